"""Candidate aliases of one way, ranked by what each does to the whole workspace."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import ClassVar, Literal

from textual.binding import Binding, BindingType
from textual.content import Content

from alias_tui.errors import UserError
from alias_tui.evaluation.flips import Flip, signed
from alias_tui.model.way import FIELDS, Alias
from alias_tui.project.editing import CandidateOutcome
from alias_tui.text import counted
from alias_tui.tui.content import DIM, WARN, bold, fitted, key_hints, line
from alias_tui.tui.figures import VERDICT_STYLES, gain_style, outcome_summary
from alias_tui.tui.session import Session
from alias_tui.tui.tuning.choice_screen import ChoiceScreen
from alias_tui.tui.widgets.virtual_list import Heading
from alias_tui.tui.workers import in_thread, work

_KEYS = {"y": "take", "e": "change the candidates", "tab": "turns", "escape": "close"}
_HEADING = Heading(f"line {'verdict':9} {'net':>7} {'held back':>10}  alias")


@dataclass(frozen=True)
class _Row:
    """All that is shown of a candidate. Its scores are not kept, as there may be a thousand."""

    line: int
    alias: Alias
    rank: tuple[bool, float]
    figures: Content
    summary: Content
    flips: list[Flip]


class CandidatesScreen(ChoiceScreen[_Row, Literal["change"]]):
    """The answer is "change" if the author wants to go back to the candidates' text."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("y,enter", "take", show=False),
        Binding("e", "dismiss('change')", show=False),
    ]

    def __init__(self, session: Session, way: str, candidates: Mapping[int, Alias]) -> None:
        super().__init__(session, self._draw_row, lambda row: row.line)
        self._compared_way, self._candidates = way, candidates
        self._present = session.project.edit_of(way).alias

    def on_mount(self) -> None:
        self.keys.show(key_hints(_KEYS))
        self._show_rows([])
        self._score()

    def show_selected(self) -> None:
        row = self.list.current
        if row:
            self.summary.show(row.summary)
            aliases = self._present, row.alias
            self.show_effect(self._compared_way, aliases, row.flips, "Nothing starts or stops.")

    def action_take(self) -> None:
        row = self.list.current
        if row is None:
            return
        try:
            change = self.session.project.take_candidate(self._compared_way, row.alias)
        except UserError as error:
            self.show_error(error)
            return
        self.dismiss()
        self.session.stage_and_tell(change)

    @work()
    async def _score(self) -> None:
        outcomes = self.session.project.compare(self._compared_way, self._candidates)
        rows = []
        try:
            for _ in self._candidates:
                rows.append(await in_thread(lambda: _row_of(next(outcomes))))
                self._show_rows(rows)
        except UserError as error:
            self.show_error(error)

    def _show_rows(self, rows: list[_Row]) -> None:
        ranked = sorted(rows, key=lambda row: row.rank)
        is_unmoved = not self.list.has_been_moved
        self.list.fill([_HEADING, *ranked] if rows else [], "Scoring…", reset=is_unmoved)
        count = counted(len(self._candidates), "candidate")
        is_done = len(rows) == len(self._candidates)
        self.list_pane.set_titles("Candidates", count if is_done else f"{len(rows)} of {count}")
        self.show_selected()

    def _draw_row(self, row: _Row, width: int, may_wrap: bool) -> list[Content]:
        changed = [row.alias[field] for field in FIELDS if row.alias[field] != self._present[field]]
        room = width - row.figures.cell_length
        text = fitted(" | ".join(changed), room) if changed else ("as it is", DIM)
        return [line(row.figures, text)]


def _row_of(candidate: CandidateOutcome) -> _Row:
    outcome, held_back = candidate.outcome, candidate.held_back.net
    figures = line(
        (f"{candidate.line:>4} ", DIM),
        (f"{outcome.verdict:9} ", bold(VERDICT_STYLES[outcome.verdict])),
        (f"{signed(outcome.net):>7} ", gain_style(outcome.net)),
        (f"{signed(held_back):>10}  ", gain_style(held_back)),
    )
    summary = outcome_summary(outcome)
    if candidate.is_overfitted:
        warning = "It loses on the turns that a brief holds back, so it may be overfitted."
        summary = Content("\n").join([summary, line((warning, WARN))])
    flips = outcome.changes.flips()
    return _Row(candidate.line, candidate.alias, outcome.rank, figures, summary, flips)
