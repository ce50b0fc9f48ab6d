"""The list of ways: sorted, filtered, with the files that are not scored at its end."""

import math
from collections.abc import Callable

from textual.content import Content

from alias_tui.authoring.alias_edit import bare
from alias_tui.evaluation.coverage import ENOUGH_INTENTS
from alias_tui.authoring.effects import STRAY_WEIGHT
from alias_tui.evaluation.scores import Tally
from alias_tui.storage.problems import Problem
from alias_tui.tui import figures
from alias_tui.tui.content import BAD, DIM, WARN, fitted, fitted_id, line
from alias_tui.tui.snapshot import Snapshot
from alias_tui.tui.widgets.virtual_list import VirtualList

ORDERS: dict[str, Callable[[Tally], float]] = {
    "worst": lambda tally: tally.confirmed + tally.misses + STRAY_WEIGHT * tally.strays,
    "bleed": lambda tally: tally.bleed,
    "misses": lambda tally: tally.misses,
    "id": lambda tally: 0,
}
_KIND_STYLES = {"broken": BAD, "unreadable": BAD, "lost": BAD, "unscored": DIM}


class WayList(VirtualList[str | Problem]):
    HELP = (
        "Every way, with its bleed (confirmed and strays), its misses of its intents, and its "
        f"vocabulary. ● is unsaved and ! has a warning. Untested has under {ENOUGH_INTENTS} "
        "intents. Worst counts confirmed bleed and misses in full, and strays at a quarter. The "
        "order holds while you edit. The filter matches ids and words; id:text matches ids only, "
        "word:text one whole word, and is:untested those ways."
    )

    def __init__(self, state: Snapshot) -> None:
        super().__init__(self._draw_entry, "ways")
        self.order = next(iter(ORDERS))
        self.filter_text = ""
        self.problems_only = False
        self._state = state
        self._listed_for: object = None
        self._ranks: dict[str, float] = {}
        self._ranked_for: object = None
        self._warned: set[str | None] = set()

    @property
    def way(self) -> str | None:
        return self.current if isinstance(self.current, str) else None

    def show(self, state: Snapshot) -> None:
        earlier, self._state = self._state, state
        wanted = (
            self.order,
            self.filter_text,
            self.problems_only,
            state.scores is None and not self._ranks,
        )
        if (wanted, earlier.base) == (
            self._listed_for,
            state.base,
        ) and earlier.staged is state.staged:
            if (earlier.outcome, earlier.draft.words) != (state.outcome, state.draft.words):
                self.refresh()
            return
        self._listed_for, is_reordered = wanted, self._rank()
        problems = state.workspace.problems
        self._warned = {problem.way for problem in problems if problem.kind != "unscored"}
        files = [
            problem
            for problem in problems
            if self.filter_text.removeprefix("id:").casefold() in str(problem.path).casefold()
            and not (self.problems_only and problem.kind == "unscored")
        ]
        ways = filter(self._is_wanted, state.workspace.ways)
        self.fill(
            [
                *(problem for problem in files if _KIND_STYLES.get(problem.kind) == BAD),
                *sorted(
                    ways, key=lambda way: -self._ranks.get(state.saved_id(way) or "", math.inf)
                ),
                *(problem for problem in files if problem.kind not in _KIND_STYLES),
                *(problem for problem in files if problem.kind == "unscored"),
            ],
            "Nothing matches. Esc clears the filter."
            if state.workspace.ways
            else "No ways yet. N makes one.",
            reset=is_reordered and not self.has_been_moved and not state.draft,
        )

    def next_order(self) -> None:
        names = list(ORDERS)
        self.order = names[(names.index(self.order) + 1) % len(names)]
        self.show(self._state)
        self.action_end(-1)

    def _rank(self) -> bool:
        """Only when asked for an order, or first scored: rows must not jump under an edit."""
        state, wanted = self._state, (self.order, self._state.scorer)
        if (scores := state.scores) is None or self._ranked_for == wanted:
            return False
        self._ranked_for = wanted
        self._ranks = {
            former: -1
            if way in scores.ineligible and self.order != "id"
            else ORDERS[self.order](scores.tally(way))
            for way in scores.aliases
            if (former := state.saved_id(way))
        }
        return True

    def _is_wanted(self, way: str) -> bool:
        if self.problems_only and way not in self._warned and not self._tally(way).faults:
            return False
        return all(self._matches(way, term) for term in self.filter_text.casefold().split())

    def _tally(self, way: str) -> Tally:
        return self._state.tally(way) or self._state.saved_tally(way) or Tally()

    def _matches(self, way: str, term: str) -> bool:
        if term == "is:untested":
            return self._tally(way).intents < ENOUGH_INTENTS
        if term.startswith("id:"):
            return term[3:] in way.casefold()
        alias = self._state.draft.alias(self._state.workspace.ways[way]).text.casefold()
        if term.startswith("word:"):
            return term[5:] in alias and bare(term[5:]) in map(bare, alias.split())
        return term in way.casefold() or term in alias

    def _draw_entry(self, entry: str | Problem, width: int, may_wrap: bool) -> list[Content]:
        state = self._state
        if isinstance(entry, Problem):
            name = fitted_id(state.workspace.layout.short(entry.path), width - len(entry.kind) - 1)
            kind = entry.kind, _KIND_STYLES.get(entry.kind, WARN)
            return [
                line((f"{name} ", DIM), kind),
                line((f" {fitted(entry.message, width - 1)}", DIM)),
            ]
        way = state.workspace.ways[entry]
        alias = state.draft.alias(way)
        is_unsaved = alias != way.alias or state.saved_id(entry) != entry
        mark = ("●" if is_unsaved else "") + ("!" if entry in self._warned else "")
        counts = self._counts(entry)
        room = width - len(mark) - counts.cell_length
        if len(entry) > room:  # The id matters more than the words.
            words = fitted(f" {alias.vocabulary}", width - counts.cell_length)
            name = fitted_id(entry, width - len(mark))
            return [line((mark, WARN), (name, "bold")), line((words, DIM), counts)]
        return [
            line((mark, WARN), (fitted(entry, room), "bold"), counts),
            line((fitted(f" {alias.vocabulary}", width), DIM)),
        ]

    def _counts(self, way: str) -> Content:
        state = self._state
        if (old := state.saved_tally(way)) is None:
            return line((f" {figures.UNKNOWN}", DIM))
        if state.base and way in state.base.ineligible:
            return line((" never fires", DIM))
        new = state.tally(way)
        now = new or old
        misses = (
            "untested"
            if now.intents < ENOUGH_INTENTS and not now.misses
            else figures.misses(old, new)
        )
        return line(
            (f" {figures.bleed(old, new)}", BAD if now.bleed else DIM),
            (f" {misses:>5}", WARN if now.misses else DIM),
        )
