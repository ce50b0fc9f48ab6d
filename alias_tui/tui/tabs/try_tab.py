"""The Try tab: one prompt, and the reply before it, against every way."""

from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal, Vertical
from textual.content import Content
from textual.widgets import Label

from alias_tui.authoring.alias_edit import AliasEdit
from alias_tui.authoring.effects import Blame, blame, most_to_blame, variants
from alias_tui.evaluation.scores import Scores
from alias_tui.errors import UserError
from alias_tui.storage.prompts import Prompt, checked_prompt, prompt_fault
from alias_tui.matching.matches import Matches
from alias_tui.matching.rules import Ruling, rulings
from alias_tui.tui.content import set_titles
from alias_tui.tui.dialogs.form import FormDialog
from alias_tui.tui.flows import labelling, panel
from alias_tui.tui.flows.context import Context
from alias_tui.tui.session.jobs import Job
from alias_tui.tui.snapshot import Pairing
from alias_tui.tui.tabs.tab import BaseTab, action
from alias_tui.tui.widgets.lines_entry import LinesEntry
from alias_tui.tui.widgets.ranking import chunks_text, detail_text, ranking_title, ruling_row
from alias_tui.tui.widgets.text_view import TextView
from alias_tui.tui.widgets.virtual_list import VirtualList

_TYPING_PAUSE = 0.15
_MOST_EXPLAINED = 20


class TryTab(BaseTab):
    HELP = (
        "Every way, ranked for the prompt. fires is the semantic fire that breadth counts. With "
        "two sentences or more, as with any reply, ways compete for each chunk: a way is not "
        "admitted, capped, not confirmed by its body, or fires. The engine's other rules are shown "
        "apart: boost (an ancestor fired), keyword (pattern: matches), vetoed (it matches, but the "
        "score is too low) and near miss. Beside each word is what it adds to the score."
    )
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter", "results", "results", priority=True),
        Binding("escape", "results", "leave the box"),
        action("enter", "open", "open way", "Go to the way, on the word to blame"),
        action("slash,i", "type", "type", "Change the prompt"),
        action("r", "reply", "reply", "Type the assistant's reply that came before the prompt"),
        action("0", "label(0)", "must not fire", "Label the prompt 0 for the way"),
        action("1", "label(1)", "must fire", "Label the prompt 1 for the way"),
        action("p", "add_to_panel", None, "Add the prompt to a panel bucket"),
        action("w", "find_way", None, "Go to any way in the ranking, by its id"),
    ]

    def __init__(self, context: Context, id: str) -> None:
        super().__init__(context, id)
        self._prompt = LinesEntry("Type or paste a prompt", "prompt")
        self._reply = LinesEntry("tab: the assistant's reply before it, if any", "reply")
        self._list = VirtualList(self._draw, "ranking", key=lambda found: found.way)
        self._chunks, self._detail = TextView("chunks", grows=True), TextView("try-detail")
        self._pane = Vertical(
            self._chunks, self._list, self._detail, id="ranking-pane", classes="pane"
        )
        self._asked: tuple[Scores, Prompt] | None = None
        self._ranked: tuple[Scores, Matches] | None = None
        self._blames: dict[str, list[Blame]] = {}

    def compose(self) -> ComposeResult:
        named = {"prompt": self._prompt, "reply": self._reply}
        rows = (Horizontal(Label(name), entry) for name, entry in named.items())
        box = Vertical(*rows, id="prompt-box", classes="pane")
        set_titles(box, "try a prompt")
        yield from (box, self._pane)

    def enter(self) -> None:
        self.screen.set_focus(self._prompt)
        self._explain()

    def leave(self) -> None:
        self.session.jobs.cancel("try blame")

    def current_way(self) -> str | None:
        ruling = self._list.current
        return ruling.way if ruling and ruling.reading else None

    def go_to(self, way: str | None, prompt: Prompt | None) -> None:
        if prompt:
            self._prompt.text, self._reply.text = prompt.text, prompt.reply
            self.action_results()

    @property
    def _typed(self) -> Prompt:
        return Prompt(self._prompt.text.strip(), self._reply.text.strip())

    def show(self) -> None:
        scores, prompt = self.state.scores, self._typed
        fault = prompt_fault(prompt.text, prompt.reply)
        if fault or scores is None or (self.state.failure and not scores.is_ready(prompt)):
            hint = (
                f"Cannot be scored: {fault}." if prompt.text else "The ways are ranked as you type."
            )
            self.session.jobs.cancel("try")
            self._asked = None
            self._clear(hint if fault else self.state.waiting)
        elif self._asked != (scores, prompt):
            self._asked = (scores, prompt)
            self.session.jobs.start("try", lambda job: _rank(scores, prompt), self._arrived)
            if self._ranked is None or self.state.status:  # No quick answer is on its way.
                self._clear(self.state.waiting)
        self._show_detail()

    def on_text_area_changed(self) -> None:
        self.show()

    def on_virtual_list_moved(self) -> None:
        if self.current_way() not in self._blames:
            self._explain()

    def _clear(self, why: str) -> None:
        self._ranked = None
        self._list.fill([], why)
        self._chunks.show(Content())
        set_titles(self._pane, "ways")

    def _arrived(self, result: tuple[Scores, Matches, list[Ruling]]) -> None:
        scores, matches, found = result
        is_new = self._ranked is not None and self._ranked[1].prompts != matches.prompts
        self._ranked, self._blames = (scores, matches), {}
        self._list.fill(found, reset=is_new)
        self._chunks.show(chunks_text(scores, matches, self._pane.size.width - 2))
        set_titles(self._pane, ranking_title(scores, found))
        self._explain()
        self._show_detail()

    def _show_detail(self) -> None:
        ruling = self._list.current
        self._detail.show(detail_text(ruling, self._worst(ruling.way, 5)) if ruling else Content())

    def _worst(self, way: str, count: int) -> list[Blame] | None:
        return most_to_blame(self._blames[way], count) if way in self._blames else None

    def _explain(self) -> None:
        """Find the words behind the selected way's score, and then behind each fire."""
        if self._ranked is None:
            return
        scores, (prompt,) = self._ranked[0], self._ranked[1].prompts
        fired = [row.way for row in self._list.items if isinstance(row, Ruling) and row.fires]
        wanted = dict.fromkeys(filter(None, (self.current_way(), *fired[:_MOST_EXPLAINED])))
        ways = [way for way in wanted if way not in self._blames]

        def explain(job: Job) -> None:
            job.check(_TYPING_PAUSE)
            for way in ways:
                for alias in variants(edit := AliasEdit.of(scores.aliases[way])):
                    job.check()
                    scores.embedder.prepare([alias.text])
                job.send(self._explained, (way, blame(scores, way, edit, prompt)))

        self.session.embedding("try blame", explain)

    def _explained(self, found: tuple[str, list[Blame]]) -> None:
        self._blames[found[0]] = found[1]
        self._list.refresh()
        self._show_detail()

    def _draw(self, ruling: Ruling, width: int, may_wrap: bool) -> list[Content]:
        workspace = self.state.workspace
        prompt = ruling.reading and workspace.spelling_of(ruling.reading.prompt)
        probe = workspace.labels.get((prompt, ruling.way)) if prompt else None
        return [ruling_row(ruling, probe, self._worst(ruling.way, 3 if width > 120 else 1), width)]

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        is_typing = isinstance(self.screen.focused, LinesEntry)
        return is_typing if action == "results" else not is_typing

    def action_results(self) -> None:
        self.screen.set_focus(self._list)
        self.show()
        self.session.jobs.hold_keys_for("try")  # The next key is meant for this prompt's ranking.

    def action_type(self) -> None:
        self.enter()
        self._prompt.select_all()

    def action_reply(self) -> None:
        self.screen.set_focus(self._reply)
        self._reply.select_all()

    def action_open(self) -> None:
        prompt, way = self._chosen()
        self.context.open_way(way, prompt)

    def action_label(self, label: int) -> None:
        labelling.label(self.context, self._chosen(), label)

    def action_find_way(self) -> None:
        def find(way: str) -> None:
            self._list.select(way)
            self.action_results()
            self._explain()

        dialog = FormDialog(
            "Find a way",
            "Its id, or the end of it.",
            {"": ""},
            lambda name: self.state.workspace.way(name).id,
        )
        self.context.ask(dialog, find)

    def action_add_to_panel(self) -> None:
        if self._typed.reply:
            raise UserError("A panel prompt has no reply. A label can keep one.")
        panel.add_prompt(self.context, checked_prompt(self._typed.text).text)

    def _chosen(self) -> Pairing:
        way, prompt = self.current_way(), self._typed
        if self._ranked is None or tuple(self._ranked[1].prompts) != (prompt,):
            raise UserError("Type a prompt first, and let it be scored.")
        if way is None:
            raise UserError("That way has no alias.")
        return Pairing(self.state.workspace.spelling_of(prompt), way)


def _rank(scores: Scores, prompt: Prompt) -> tuple[Scores, Matches, list[Ruling]]:
    matches = scores.on(prompt, urgent=True)
    return scores, matches, sorted(rulings(matches), key=lambda ruling: ruling.order)
