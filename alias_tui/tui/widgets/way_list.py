"""The list of ways: sorted, filtered, with the files that are not scored at its end."""

import math
from collections.abc import Callable

from alias_tui.curation.effects import STRAY_WEIGHT
from alias_tui.curation.wording import bare
from alias_tui.files.problems import Problem
from alias_tui.scoring.column import Tally
from alias_tui.tui import figures
from alias_tui.tui.spans import Line, Span, fitted, fitted_id
from alias_tui.tui.state.studio import Studio
from alias_tui.tui.widgets.rows import Rows

ORDERS: dict[str, Callable[[Tally], float]] = {
    "worst": lambda tally: tally.confirmed + tally.misses + STRAY_WEIGHT * tally.strays,
    "bleed": lambda tally: tally.bleed,
    "misses": lambda tally: tally.misses,
    "id": lambda tally: 0,
}
_KINDS = {
    "broken": "bad",
    "unreadable": "bad",
    "misread": "warn",
    "warning": "warn",
    "unscored": "dim",
}


class WayList(Rows[str | Problem]):
    HELP = (
        "Every way, with its bleed (confirmed and strays), its misses of its intents, and its "
        "vocabulary. ● is unsaved and ! has a warning. Worst counts confirmed bleed and misses "
        "in full, and strays at a quarter. The order holds while you edit. The filter matches "
        "ids and words; id:text matches ids only, and word:text one whole word in any alias."
    )

    def __init__(self, studio: Studio, moved: Callable[[], object]) -> None:
        super().__init__(self._draw_entry, "ways", moved=moved, row_height=2)
        self.studio = studio
        self.order = next(iter(ORDERS))
        self.filter_text = ""
        self.problems_only = False
        self._listed_for: object = None
        self._ranks: dict[str, float] = {}
        self._ranked_for: object = None
        self._warned: set[str | None] = set()
        self._is_untouched = True

    @property
    def way(self) -> str | None:
        current = self.current
        return (
            current if isinstance(current, str) and current in self.studio.workspace.ways else None
        )

    def action_move(self, step: int) -> None:
        self._is_untouched = False
        super().action_move(step)

    def go_to(self, way: str) -> None:
        self._is_untouched = False
        self.show()
        self.select(way)

    def show(self) -> None:
        studio = self.studio
        wanted = (
            id(studio.workspace),
            id(studio.saved),
            self.order,
            self.filter_text,
            self.problems_only,
        )
        if wanted == self._listed_for:
            self.redraw()
            return
        self._listed_for = wanted
        self._held = (studio.workspace, studio.saved)  # Held, so that their ids stay theirs.
        is_reordered = self._rank()
        problems = studio.workspace.problems
        self._warned = {problem.way for problem in problems if problem.kind != "unscored"}
        ways = filter(self._is_wanted, studio.workspace.ways)
        files = [
            problem
            for problem in problems
            if self.filter_text.removeprefix("id:").casefold() in str(problem.path).casefold()
            and not (self.problems_only and problem.kind == "unscored")
        ]
        self.fill(
            [
                *(problem for problem in files if _KINDS[problem.kind] == "bad"),
                *sorted(ways, key=lambda way: -self._ranks.get(way, -math.inf)),
                *(problem for problem in files if _KINDS[problem.kind] == "warn"),
                *(problem for problem in files if problem.kind == "unscored"),
            ],
            "Nothing matches. Esc clears the filter.",
            reset=is_reordered and self._is_untouched and not studio.draft.edits,
        )

    def next_order(self) -> None:
        names = list(ORDERS)
        self.order = names[(names.index(self.order) + 1) % len(names)]
        self.show()
        self.action_end(-1)

    def _rank(self) -> bool:
        """Only when asked for an order, or first scored: rows must not jump under an edit."""
        scores = self.studio.scores or self.studio.saved
        wanted = (self.order, self.studio.curves.model)
        if scores is None or self._ranked_for == wanted:
            return False
        self._ranked_for = wanted
        self._ranks = {way: ORDERS[self.order](scores.tally(way)) for way in scores.columns}
        return True

    def _is_wanted(self, way: str) -> bool:
        if self.problems_only and way not in self._warned:
            scores = self.studio.scores or self.studio.saved
            if not scores or not ((tally := scores.tally(way)).bleed or tally.misses):
                return False
        return all(self._matches(way, term) for term in self.filter_text.casefold().split())

    def _matches(self, way: str, term: str) -> bool:
        if term.startswith("id:"):
            return term[3:] in way.casefold()
        alias = self.studio.draft.alias(self.studio.workspace.ways[way]).text.casefold()
        if term.startswith("word:"):
            return term[5:] in alias and bare(term[5:]) in map(bare, alias.split())
        return term in way.casefold() or term in alias

    def _draw_entry(self, entry: str | Problem, width: int) -> list[Line]:
        studio = self.studio
        if isinstance(entry, Problem):
            name = fitted_id(studio.workspace.layout.short(entry.path), width - len(entry.kind) - 1)
            return [
                [Span(f"{name} ", "dim"), Span(entry.kind, _KINDS[entry.kind])],
                [Span(" " + fitted(entry.message, width - 1), "dim")],
            ]
        if (way := studio.workspace.ways.get(entry)) is None:
            return [[], []]
        alias = studio.draft.alias(way)
        mark = "●" * (alias != way.alias) + "!" * (entry in self._warned)
        counts = [Span(f" {figures.UNKNOWN}", "dim")]
        if studio.saved:
            old = studio.saved.tally(entry)
            new = studio.scores.tally(entry) if studio.scores else None
            now = new or old
            counts = [
                Span(f" {figures.bleed(old, new)}", "bad" if now.bleed else "dim"),
                Span(f" {figures.misses(old, new):>5}", "warn" if now.misses else "dim"),
            ]
        room = width - len(mark) - sum(len(span.text) for span in counts)
        return [
            [Span(mark, "warn"), Span(fitted_id(entry, room), "bold"), *counts],
            [Span(" " + fitted(alias.vocabulary, width - 1), "dim")],
        ]
