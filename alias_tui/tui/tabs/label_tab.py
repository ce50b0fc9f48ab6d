"""The Label tab asks about one pair of a prompt and a way at a time, and one key answers."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import ClassVar

from textual import events, on
from textual.app import ComposeResult
from textual.binding import BindingType
from textual.containers import Container
from textual.content import Content

from alias_tui.errors import UserError
from alias_tui.evaluation.health import floor_advice
from alias_tui.evaluation.mining import LabelCandidate
from alias_tui.evaluation.scores import Scores
from alias_tui.model.decision import SkippedCandidate
from alias_tui.model.probe import ListedTurn, Probe
from alias_tui.model.problem import Problem
from alias_tui.project import Change, Project
from alias_tui.project.inputs import engine_log, read_listed_turns
from alias_tui.project.labelling import REBUILD_NOTE
from alias_tui.text import counted, moved
from alias_tui.tui import flows
from alias_tui.tui.content import DIM, GOOD, LABEL, WARN, Part, line, lines, wrapped
from alias_tui.tui.forms import FormDialog, required
from alias_tui.tui.messages import OpenWay
from alias_tui.tui.session import Session
from alias_tui.tui.state import Pairing
from alias_tui.tui.tabs.label_cards import Answer, LabelQueue, answer_row, card_text, pair_of
from alias_tui.tui.tabs.tab import BaseTab, action
from alias_tui.tui.widgets.text import TextLines, WrappedText
from alias_tui.tui.widgets.virtual_list import VirtualList
from alias_tui.tui.workers import in_thread, work

_CARDS_IN_A_ROUND = 100
_NO_CARDS = (
    "No unlabelled prompt is near the bar. Press i to add real prompts, or write some in Try."
)
_URGENT_CARDS_DONE = (
    "That was the last of those pairs. Press H to hold the bar, or C to choose one."
)
_IMPORT_HINT = (
    "Name the engine's events.jsonl, a text file with one prompt a line, or a CSV or JSON file. "
    "The log holds private text: only the prompts that you label are written to the workspace."
)


class LabelTab(BaseTab):
    HELP = (
        "Should the prompt fire the way? 0 says no and 1 says yes, and the label is saved at once. "
        "A skip is not a 0, and that pair is not asked again. A label is evidence: it counts for "
        "misses and bleed, and moves nothing else. e moves labels into the fit, which moves the "
        "bar for every way, after showing the outcome. Among the earlier answers, 0 and 1 change "
        f"the selected one. {REBUILD_NOTE}"
    )
    SCOPED_CSS = False
    DEFAULT_CSS = """
    LabelTab {
        #label-panes { layout: grid; grid-size: 1 2; grid-rows: 1fr 5; }
        #card { height: 1fr; }
        #label-effect { max-height: 3; padding: 0 1; }
    }
    .-tall LabelTab #label-panes { grid-rows: 3fr 2fr; }
    .-short LabelTab.-browsing #label-panes { grid-rows: 6 1fr; }
    .-wide LabelTab #label-panes, .-wide LabelTab.-browsing #label-panes {
        grid-size: 2 1;
        grid-rows: 1fr;
    }
    .-tall LabelTab #card { padding: 1 2; }
    """
    BINDINGS: ClassVar[list[BindingType]] = [
        action("0", "label(0)", "no", "Label the pair 0: it must not fire"),
        action("1", "label(1)", "yes", "Label the pair 1: it must fire"),
        action("s,space", "skip", "skip", "Skip the pair, and never be asked it again"),
        action("space", "mark", "mark", "Mark an earlier label, for e to move"),
        action("x", "unlabel", "take back", "Take the selected earlier answer back"),
        action("e", "fit", "fit", "Move the selected, marked or new labels into the fit, or out"),
        action("tab", "other_pane", "card/earlier", "Go between the card and the earlier answers"),
        action("i", "import", "import", "Add real prompts from the engine's log or a file"),
        action("enter", "open", None, "Go to the way, with the prompt pinned"),
    ]

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._queue = LabelQueue()
        self._card: LabelCandidate | None = None
        self._card_view = TextLines("card", title="")
        self._card_view.can_focus = True
        self._earlier = VirtualList[Answer](self._draw_answer, key=pair_of, title="")
        self._effect = WrappedText("label-effect")
        self._marked: set[Pairing] = set()
        self._real_turns: list[ListedTurn] = []
        self._mined_scores: Scores | None = None
        self._is_mining = False

    def compose(self) -> ComposeResult:
        yield Container(self._card_view, self._earlier, id="label-panes")
        yield self._effect

    def enter(self) -> None:
        self.screen.set_focus(self._card_view)
        scores, mined = self.state.scores, self._mined_scores
        if scores and mined and (scores.aliases, scores.scorer) != (mined.aliases, mined.scorer):
            self._start_mining()

    def ask_first(self, candidates: Sequence[LabelCandidate]) -> None:
        """Put at the head of the queue the pairs whose labels would bring a bar within reach."""
        self._queue.put_first(candidates)
        self.show()

    def current_way(self) -> str | None:
        chosen = self._selected or self._card
        return chosen.way if chosen else None

    def show(self) -> None:
        # The session's project may be a moment newer than the state, and know the last answer.
        project, scores = self.session.project, self.state.scores
        cards = self._queue.open_cards(project)
        is_used_up = not (cards or self._is_mining or self._queue.being_written)
        if is_used_up and scores and scores is not self._mined_scores:
            self._start_mining()
        self._card = cards[0] if cards else None
        self._card_view.show(self._draw_card)
        self._card_view.set_titles(self._card_title(cards), self._progress(project, len(cards)))
        answers = self._queue.every_answer(project)
        if answers != self._earlier.items:
            self._earlier.fill(answers, "There are none yet.", reset=not self._earlier.has_focus)
        self._earlier.set_titles(counted(len(answers), "earlier answer"))
        self._show_effect()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if action in ("unlabel", "mark"):
            return self._earlier.has_focus
        return not self._earlier.has_focus if action == "skip" else True

    def action_label(self, label: int) -> None:
        chosen = self._selected or self._required_card()
        if isinstance(chosen, Answer) and chosen.probe:
            flows.labelling.label(self.session, pair_of(chosen), label, is_quiet=True)
        else:
            change = self.session.project.label(chosen.way, [chosen.turn], label)
            self._answer(pair_of(chosen), change)

    def action_skip(self) -> None:
        card = self._required_card()
        self._answer(pair_of(card), self.session.project.skip_candidate(card))

    def action_mark(self) -> None:
        if self._selected:
            self._marked ^= {pair_of(self._selected)}
            self._earlier.action_move(1)

    def action_unlabel(self) -> None:
        answer, project = self._selected, self.session.project
        if answer is None:
            raise UserError("There is no earlier answer to take back.")
        if answer.probe is None:
            self.session.apply(project.withdraw(SkippedCandidate.of(answer.turn, answer.way)))
        elif answer.probe.is_fitted:
            title = "Take this label away, and so out of the fit?"
            self._confirm(title, project.unlabel(answer.way, answer.turn))
        else:
            self.session.apply(project.unlabel(answer.way, answer.turn))

    def action_fit(self) -> None:
        change = self.session.scored_project().move_across_fit(self._probes_to_move())
        self._confirm(f"{change.name[0].upper()}{change.name[1:]}?", change)
        self._marked = set()
        self._earlier.redraw()

    def action_other_pane(self) -> None:
        self.screen.set_focus(self._card_view if self._earlier.has_focus else self._earlier)

    def action_open(self) -> None:
        chosen = self._selected or self._required_card()
        self.post_message(OpenWay(chosen.way, chosen.turn))

    @work()
    async def action_import(self) -> None:
        def read(name: str) -> tuple[list[ListedTurn], list[Problem]]:
            path = Path(name).expanduser() if name.startswith("~/") else Path(required(name))
            return read_listed_turns(path.absolute())  # A bare "-" would mean the terminal.

        dialog = FormDialog("Add real prompts", _IMPORT_HINT, {"": str(engine_log())}, read)
        answer = await self.session.ask(dialog)
        if answer is None:
            return
        turns, problems = answer
        self._start_mining(turns)
        told = f"Read {counted(len(turns), 'prompt')}."
        if problems:
            told += f" {counted(len(problems), 'warning')}, and the first is {problems[0]}"
        self.session.tell(told, WARN if problems else GOOD)

    @on(events.DescendantFocus)
    def _follow_focus(self) -> None:
        self.set_class(self._earlier.has_focus, "-browsing")

    @property
    def _selected(self) -> Answer | None:
        return self._earlier.current if self._earlier.has_focus else None

    def _required_card(self) -> LabelCandidate:
        if self._card is None or self._earlier.has_focus:
            raise UserError("There is nothing to answer here.")
        return self._card

    def _answer(self, pair: Pairing, change: Change) -> None:
        """Show the next card at once, so that no second key can answer this one again."""
        self._queue.note_answer(pair)
        self._queue.being_written.add(pair)
        self.show()
        self._write_answer(pair, change)

    @work()
    async def _write_answer(self, pair: Pairing, change: Change) -> None:
        """Write an answer. If that fails, its card comes back."""
        await self.session.apply(change)
        self._queue.being_written.discard(pair)
        self.show()
        is_next_urgent = self._card and pair_of(self._card) in self._queue.urgent
        if pair in self._queue.urgent and not is_next_urgent and not self._earlier.has_focus:
            self.session.tell(_URGENT_CARDS_DONE, GOOD)

    @work()
    async def _confirm(self, title: str, change: Change) -> None:
        await flows.labelling.confirm_refit(self.session, title, change)

    def _probes_to_move(self) -> list[Probe]:
        """Give the marked labels, or the selected one, or else all that are new since launch."""
        project, launch = self.session.project, self.session.launch_scores
        answers = self._queue.every_answer(project)
        if self._marked:
            answers = [answer for answer in answers if pair_of(answer) in self._marked]
        elif self._selected:
            answers = [self._selected]
        else:
            old_pairs = (launch or project.scores).workspace.labels
            answers = [answer for answer in answers if pair_of(answer) not in old_pairs]
        return [answer.probe for answer in answers if answer.probe]

    def _start_mining(self, more_real_turns: Sequence[ListedTurn] = ()) -> None:
        self._is_mining, self._mined_scores = True, self.state.scores
        self._mine(self.state.project, [*self._real_turns, *more_real_turns])

    @work(group="mine", exclusive=True)
    async def _mine(self, project: Project, real_turns: list[ListedTurn]) -> None:
        try:
            cards = await in_thread(
                lambda: project.mine(_CARDS_IN_A_ROUND, real_turns), holds_keys=True
            )
        except UserError:
            self._is_mining = False
            self.show()
            raise
        self._is_mining, self._real_turns = False, real_turns
        self._queue.start_round(cards)
        self.show()

    @work(group="effect", exclusive=True)
    async def _show_effect(self) -> None:
        launch, saved = self.session.launch_scores, self.state.saved_scores
        if launch and saved:
            self._effect.show(await in_thread(lambda: _effect_text(launch, saved)))

    def _draw_card(self, width: int, height: int) -> list[Part]:
        if self._card and self._card.way in self.state.workspace.ways:
            return card_text(self.state, self._card, width, height)
        is_coming = self._is_mining or self._queue.being_written
        text = "Looking for pairs…" if is_coming else _NO_CARDS
        text = text if self.state.is_scored else self.state.waiting_text
        return [(row, DIM) for row in wrapped(text, width, max(1, height))]

    def _card_title(self, cards: list[LabelCandidate]) -> str:
        urgent_count = sum(pair_of(card) in self._queue.urgent for card in cards)
        if urgent_count:
            return f"{counted(urgent_count, 'pair')} whose 0 would help to reach the bar"
        return "each answer is saved as evidence"

    def _progress(self, project: Project, open_count: int) -> str:
        answers = self._queue.own_answers(project)
        counts = Counter(answer.probe.label if answer.probe else None for answer in answers)
        return f"{counts[0]} no · {counts[1]} yes · {counts[None]} skipped · {open_count} to go"

    def _draw_answer(self, answer: Answer, width: int, may_wrap: bool) -> list[Content]:
        return answer_row(answer, width, may_wrap, is_marked=pair_of(answer) in self._marked)


def _effect_text(launch: Scores, saved: Scores) -> Content:
    """Say what has changed since launch, and what to do if the fit is about to be refused."""
    before, after = launch.totals, saved.totals
    firing = f"{moved(before.firing, after.firing)} of {moved(before.intents, after.intents)}"
    figures = (
        f"firing {firing if after.intents else 'n/a'}",
        f"bleed {moved(before.bleed, after.bleed)}",
        f"confirmed {moved(before.confirmed, after.confirmed)}",
        f"bar {moved(launch.bar, saved.bar, '.3f')}",
    )
    totals, advice = line(("since launch: ", LABEL), " · ".join(figures)), floor_advice(saved)
    return lines([totals, (advice, WARN)] if advice else [totals])
