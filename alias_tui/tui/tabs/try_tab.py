"""The Try tab shows all that the engine would do with one prompt or shell command."""

from functools import partial
from typing import ClassVar

from textual import on
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal
from textual.content import Content
from textual.widgets import Label, TextArea

from alias_tui.authoring.alias_edit import bare
from alias_tui.authoring.effects import Blame, most_to_blame
from alias_tui.errors import UserError
from alias_tui.evaluation.roles import NEUTRAL_REPLY, after_neutral_reply
from alias_tui.matching.reading import Ruling
from alias_tui.model.turn import Turn
from alias_tui.project import Project
from alias_tui.project.trying import TriedTurn
from alias_tui.tui import flows
from alias_tui.tui.forms import FormDialog
from alias_tui.tui.messages import OpenWay
from alias_tui.tui.session import Session
from alias_tui.tui.state import Pairing
from alias_tui.tui.tabs import try_rows
from alias_tui.tui.tabs.tab import BaseTab, action
from alias_tui.tui.widgets.lines_entry import LinesEntry
from alias_tui.tui.widgets.pane import Pane
from alias_tui.tui.widgets.text import TextLines, WrappedText
from alias_tui.tui.widgets.virtual_list import VirtualList
from alias_tui.tui.workers import in_thread, pause_in_typing, work

_MOST_WAYS_EXPLAINED = 20
_WORDS_BLAMED = 5
_INVITATION = "The ways are ranked as you type. Start with $ to try a shell command."


class TurnBoxes(Pane):
    """The boxes in which a prompt and its reply, or a command and its context, are typed."""

    DEFAULT_CSS = """
    TurnBoxes {
        height: auto;
        Horizontal { height: auto; }
        Label { width: 8; padding-left: 1; text-style: italic dim; }
        #description-row { display: none; }
        &.-command #description-row { display: block; }
        &.-command Label { width: 13; }
    }
    """

    def __init__(self) -> None:
        super().__init__()
        self.text = LinesEntry("Type or paste a prompt, or $ and a command")
        self.context = LinesEntry()
        self._description = LinesEntry("tab: the assistant's description of the command, if any")
        self._text_label, self._context_label = Label(), Label()
        self._given: tuple[Turn, tuple[str, ...]] | None = None
        self._show_lane(is_command=False)

    def compose(self) -> ComposeResult:
        yield Horizontal(self._text_label, self.text)
        yield Horizontal(self._context_label, self.context)
        yield Horizontal(Label("description"), self._description, id="description-row")

    def read(self) -> Turn | None:
        """Give the turn, or None if nothing is typed. One that cannot be scored is refused."""
        # A prompt that was handed over may itself start with $, and must stay a prompt.
        if self._given and self._given[1] == self._texts:
            return self._given[0]
        text, context, description = self._texts
        if text in ("", "$"):
            return None
        turn = Turn.typed(text, context)
        return Turn.checked(turn.text, context, "command", description) if turn.is_command else turn

    def fill(self, turn: Turn) -> None:
        self.text.text, self.context.text = turn.headline, turn.context
        self._description.text = turn.description
        self._given = turn, self._texts

    @property
    def _texts(self) -> tuple[str, ...]:
        return tuple(box.text.strip() for box in (self.text, self.context, self._description))

    @on(TextArea.Changed)
    def _follow_lane(self) -> None:
        is_command = self._texts[0].startswith("$")
        if self._given and self._given[1] == self._texts:
            is_command = self._given[0].is_command
        if is_command != self.has_class("-command"):
            self._show_lane(is_command=is_command)

    def _show_lane(self, *, is_command: bool) -> None:
        self.set_class(is_command, "-command")
        self._text_label.update("command" if is_command else "prompt")
        self._context_label.update("context" if is_command else "reply")
        before = "what the assistant said" if is_command else "the assistant's reply"
        self.context.placeholder = f"tab: {before} before it, if any"
        self.set_titles("try a shell command" if is_command else "try a prompt")


class TryTab(BaseTab):
    HELP = (
        "Every way is ranked for the prompt, or after a leading $ for the shell command. A way "
        "that fires does so by its alias, which is what breadth counts. With two sentences or "
        "more, as with any reply, ways compete for each chunk, and a way is lost at one of three "
        "stages: it is not admitted, it is capped, or it is not confirmed by its body. The other "
        "rules are shown apart: a keyword (pattern: or commands: matches, and is vetoed if the "
        "score is too low), a parent boost and a near miss. Beside a word is what it adds to the "
        "score, and [0] or [1] is the turn's label for that way."
    )
    SCOPED_CSS = False
    DEFAULT_CSS = """
    TryTab {
        #chunks { max-height: 5; border-bottom: solid $foreground 20%; }
        #ruling { height: 5; padding: 0 1; border-top: solid $foreground 20%; }
    }
    .-short TryTab #ruling { text-wrap: nowrap; text-overflow: ellipsis; }
    .-tall TryTab #chunks { max-height: 14; }
    .-tall TryTab #ruling { height: 8; }
    """
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter", "results", "results", priority=True),
        Binding("escape", "results", "leave the box"),
        action("enter", "open", "open way", "Go to the way, on the word to blame"),
        action("slash,i", "type", "type", "Change the prompt or the command"),
        action("r", "reply", "reply", "Type what the assistant said before it"),
        action("n", "neutral_reply", None, "Put a neutral reply before the prompt, or remove it"),
        action("0", "label(0)", "must not fire", "Label the turn 0: it must not fire the way"),
        action("1", "label(1)", "must fire", "Label the turn 1: it must fire the way"),
        action("f", "fix", "fix", "Find an edit that stops the way firing here, or makes it fire"),
        action("p", "add_to_panel", None, "Add the prompt to a bucket of the panel"),
        action("w", "find_way", None, "Go to any way in the ranking, by its id"),
    ]

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._boxes = TurnBoxes()
        self._chunks = TextLines("chunks")
        self._ranking = VirtualList(self._draw_ruling, key=lambda ruling: ruling.way)
        self._ruling = WrappedText("ruling")
        self._pane = Pane(self._chunks, self._ranking, self._ruling)
        self._asked: tuple[Project, Turn] | None = None
        self._trial: TriedTurn | None = None
        self._longest_id = 0
        self._explanations: dict[str, try_rows.Explanation] = {}

    def compose(self) -> ComposeResult:
        yield from (self._boxes, self._pane)

    def enter(self) -> None:
        self.screen.set_focus(self._boxes.text)
        self._explain()

    def leave(self) -> None:
        self.workers.cancel_group(self, "explain")

    def go_to(self, turn: Turn) -> None:
        self._boxes.fill(turn)
        self.action_results()

    def current_way(self) -> str | None:
        return self._ranking.current.way if self._ranking.current else None

    @on(TextArea.Changed)
    def show(self) -> None:
        state = self.state
        try:
            turn, why_empty = self._boxes.read(), _INVITATION
        except UserError as error:
            turn, why_empty = None, str(error)
        if turn is None:
            self._clear(why_empty)
        elif state.scores is None or (state.failure and not state.scores.is_ready(turn)):
            self._clear(state.waiting_text)
        elif self._asked != (state.project, turn):
            if self._trial is None or self.session.status:  # No quick answer is on its way.
                self._clear(state.waiting_text)
            self._asked = state.project, turn
            self._rank(state.project, turn)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        is_typing = isinstance(self.screen.focused, LinesEntry)
        return is_typing if action == "results" else not is_typing

    def action_results(self) -> None:
        self.screen.set_focus(self._ranking)
        self._asked = None  # Ranking again holds the next key, which is meant for the result.
        self.show()

    def action_type(self) -> None:
        self.screen.set_focus(self._boxes.text)
        self._boxes.text.select_all()

    def action_reply(self) -> None:
        self.screen.set_focus(self._boxes.context)
        self._boxes.context.select_all()

    def action_neutral_reply(self) -> None:
        context = self._boxes.context
        context.text = "" if context.text == NEUTRAL_REPLY else NEUTRAL_REPLY
        self._ranking.has_been_moved = True
        self.show()

    def action_open(self) -> None:
        self.post_message(OpenWay(*self._selected()))

    def action_label(self, label: int) -> None:
        way, turn = self._selected()
        flows.labelling.label(self.session, Pairing(turn, way), label)

    def action_fix(self) -> None:
        from alias_tui.tui.tuning.opening import fix_turn  # Only this key needs the tuner.

        fix_turn(self.session, *self._selected())

    def action_add_to_panel(self) -> None:
        flows.panel.add_to_panel(self.session, self._selected()[1])

    @work()
    async def action_find_way(self) -> None:
        workspace = self.state.workspace
        hint = "Give its id, or the end of it."
        way = await self.session.ask(FormDialog("Find a way", hint, {"": ""}, workspace.any_way))
        if way:
            self._ranking.select(way.id)
            self._follow_cursor()

    @on(VirtualList.Moved)
    def _follow_cursor(self) -> None:
        self._show_ruling()
        if self.current_way() not in self._explanations:
            self._explain()

    def _selected(self) -> tuple[str, Turn]:
        way, turn = self.current_way(), self._boxes.read()
        if not (way and turn and self._trial and self._trial.turn == turn):
            raise UserError("Type a prompt first, and let it be scored.")
        return way, turn

    def _clear(self, reason: str) -> None:
        self.workers.cancel_group(self, "rank")
        self.workers.cancel_group(self, "explain")
        self._asked = self._trial = None
        self._ranking.fill([], reason, reset=True)
        self._pane.set_titles("ways")
        self._show_chunks()
        self._show_ruling()

    @work(group="rank", exclusive=True)
    async def _rank(self, project: Project, turn: Turn) -> None:
        holds_keys = self.screen.focused is self._ranking
        trial = await in_thread(lambda: project.try_turn(turn), holds_keys=holds_keys)
        earlier, self._trial = self._trial, trial
        if not earlier or (earlier.turn, earlier.scores.aliases) != (turn, trial.scores.aliases):
            self._explanations = {}
        self._longest_id = max((len(ruling.way) for ruling in trial.rulings), default=0)
        # Under another reply, a way that was picked stays selected to show what became of it.
        if earlier is None or earlier.turn.text != turn.text:
            self._ranking.has_been_moved = False
        is_picked = self._ranking.has_been_moved
        self._ranking.fill(try_rows.ranked(trial), "There are no ways yet.", reset=not is_picked)
        self._pane.set_titles(try_rows.ranking_title(trial))
        self._show_chunks()
        self._show_ruling()
        self._explain()

    @work(group="explain", exclusive=True)
    async def _explain(self) -> None:
        """Explain the selected way, and then each way that fires."""
        await pause_in_typing()
        trial, project = self._trial, self.state.project
        if trial is None or self.state.failure or trial.scores is not self.state.scores:
            return
        fired = [ruling.way for ruling in try_rows.ranked(trial) if ruling.fires]
        for way in (self.current_way(), *fired[:_MOST_WAYS_EXPLAINED]):
            if way in project.workspace.ways and way not in self._explanations:
                explanation = await in_thread(partial(_explanation, project, way, trial.turn))
                self._explanations[way] = explanation
                self._ranking.redraw()
                self._show_ruling()

    def _show_chunks(self) -> None:
        trial = self._trial
        self._chunks.display = bool(trial and try_rows.chunk_lines(trial, self.app.size.width))
        if trial:
            self._chunks.show(lambda width, _: try_rows.chunk_lines(trial, width))

    def _show_ruling(self) -> None:
        ruling = self._ranking.current
        explanation = self._explanations.get(ruling.way) if ruling else None
        self._ruling.show(try_rows.ruling_details(ruling, explanation) if ruling else "")

    def _draw_ruling(self, ruling: Ruling, width: int, may_wrap: bool) -> list[Content]:
        labels, explanation = self.state.workspace.labels, self._explanations.get(ruling.way)
        probe = labels.get((self._trial.turn, ruling.way)) if self._trial else None
        blames = explanation.blames if explanation else []
        return [try_rows.ruling_row(ruling, probe, blames, width, self._longest_id)]


def _explanation(project: Project, way: str, turn: Turn) -> try_rows.Explanation:
    by_word: dict[str, Blame] = {}  # A word that stands in both fields is named once.
    for blame in most_to_blame(project.blame(way, turn), _WORDS_BLAMED):
        by_word.setdefault(bare(blame.word.text), blame)
    blames = list(by_word.values())
    if turn.is_bare_prompt and project.scorer.matcher.takes_replies:
        return try_rows.Explanation(blames, project.ruling(way, after_neutral_reply(turn)).reading)
    return try_rows.Explanation(blames)
