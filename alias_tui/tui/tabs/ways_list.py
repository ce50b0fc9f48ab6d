"""The list of ways, sorted and filtered, together with the files that have problems."""

import math
from collections.abc import Callable

from textual.content import Content

from alias_tui.authoring.alias_edit import bare
from alias_tui.evaluation.intents import ENOUGH_INTENTS
from alias_tui.evaluation.tally import Tally
from alias_tui.model.panel import Weights
from alias_tui.model.problem import Problem, without_repeats
from alias_tui.tui.content import BAD, DIM, WARN, bold, fitted, fitted_id, line
from alias_tui.tui.figures import UNKNOWN, faults, successes
from alias_tui.tui.state import State
from alias_tui.tui.widgets.virtual_list import VirtualList

_ORDERS: dict[str, Callable[[Tally, Weights], float]] = {
    "worst": Tally.shortfall,
    "misfires": lambda tally, _: tally.all_misfires,
    "bleed": lambda tally, _: tally.bleed,
    "misses": lambda tally, _: tally.misses,
    "id": lambda tally, _: 0,
}
_GRAVE_KINDS = ("broken", "unreadable", "lost")
_HEIGHT_FOR_TWO_LINES = 16


class WayList(VirtualList[str | Problem]):
    DEFAULT_CSS = "WayList { border-title-align: right; border-subtitle-align: left; }"
    HELP = (
        "Each way has its misfires on reviewed turns, with any by its pattern after a +, its "
        "bleed, and how many of its intents are firing: 2/6 means that 2 of 6 fire. ● is unsaved, "
        "and ! has a warning. The worst way is the one whose faults cost most net, and the order "
        "holds while you edit. The filter matches ids and words; id:text matches only ids, "
        "word:text one whole word, and is:untested the "
        f"ways with fewer than {ENOUGH_INTENTS} intents."
    )

    def __init__(self, state: State) -> None:
        super().__init__(self._draw_entry, "ways", title="")
        self.order = next(iter(_ORDERS))
        self.filter_text = ""
        self.has_only_problems = False
        self._state = state
        self._listed_for: object = None
        self._ranks: dict[str, float] = {}  # These go by saved ids.
        self._ranked_for: object = None
        self._warned: set[str | None] = set()

    @property
    def way(self) -> str | None:
        return self.current if isinstance(self.current, str) else None

    def show(self, state: State) -> None:
        earlier, self._state = self._state, state
        is_reordered = self._rank()
        filters = self.filter_text, self.has_only_problems
        if is_reordered or filters != self._listed_for or state.workspace is not earlier.workspace:
            self._listed_for = filters
            self._list(is_back_at_top=is_reordered and not self.has_been_moved)
        elif earlier is not state:
            self.redraw()
        # The names of the counts are spaced to stand above them.
        columns = f"{'misfires ' if state.workspace.reviews else ''}bleed firing"
        only = ", only problems" if self.has_only_problems else ""
        only += ", filtered" if self.filter_text else ""
        self.set_titles(columns, f"by {self.order}{only}")

    def next_order(self) -> None:
        names = [name for name in _ORDERS if name != "misfires" or self._state.workspace.reviews]
        index = names.index(self.order) if self.order in names else 0
        self.order = names[(index + 1) % len(names)]
        self.show(self._state)
        self.action_end(-1)

    def _list(self, *, is_back_at_top: bool) -> None:
        project, workspace = self._state.project, self._state.workspace
        self._warned = {problem.way for problem in workspace.problems if problem.kind != "unscored"}
        files = without_repeats(filter(self._is_problem_wanted, workspace.problems))
        scored = filter(self._is_wanted, workspace.ways)
        entries: list[str | Problem] = [
            *(problem for problem in files if problem.kind in _GRAVE_KINDS),
            *sorted(
                scored, key=lambda way: -self._ranks.get(project.saved_id(way) or "", math.inf)
            ),
            *filter(self._is_wanted, workspace.unscored),
            *(problem for problem in files if problem.kind not in _GRAVE_KINDS),
        ]
        empty = "Nothing matches. Press esc to clear the filter."
        if not workspace.every_way:
            empty = "There are no ways yet. Press N to make one."
        self.fill(entries, empty, reset=is_back_at_top and not project.draft)

    def _rank(self) -> bool:
        """Rank only for a new order or new engine, so that no row jumps under an edit."""
        state = self._state
        wanted = self.order, state.project.scorer, bool(state.workspace.reviews)
        scores = state.scores
        if scores is None or self._ranked_for == wanted:
            return False
        self._ranked_for, self._ranks = wanted, {}
        for way in scores.aliases:
            rank = _ORDERS[self.order](scores.tally(way), scores.weights)
            is_last = way in scores.ineligible and self.order != "id"
            saved_id = state.project.saved_id(way)
            if saved_id:
                self._ranks[saved_id] = -1 if is_last else rank
        return True

    def _is_problem_wanted(self, problem: Problem) -> bool:
        is_listed_as_way = problem.way in self._state.workspace.unscored
        if problem.kind == "unscored" and (self.has_only_problems or is_listed_as_way):
            return False
        return self.filter_text.removeprefix("id:").casefold() in str(problem.path).casefold()

    def _is_wanted(self, way: str) -> bool:
        if self.has_only_problems and not (
            way in self._warned or self._tally(way).shortfall(Weights())
        ):
            return False
        return all(self._matches(way, term) for term in self.filter_text.casefold().split())

    def _tally(self, way: str) -> Tally:
        return self._state.tally(way) or self._state.saved_tally(way) or Tally()

    def _matches(self, way: str, term: str) -> bool:
        workspace = self._state.workspace
        if term == "is:untested":
            return way in workspace.ways and self._tally(way).intents < ENOUGH_INTENTS
        if term.startswith("id:"):
            return term.removeprefix("id:") in way.casefold()
        edit = self._state.project.draft.alias_edits.get(way)
        text = (edit or workspace.every_way[way]).alias.text.casefold()
        if term.startswith("word:"):
            word = term.removeprefix("word:")
            return word in text and bare(word) in map(bare, text.split())
        return term in way.casefold() or term in text

    def _draw_entry(self, entry: str | Problem, width: int, may_wrap: bool) -> list[Content]:
        has_two_lines = self.size.height >= min(_HEIGHT_FOR_TWO_LINES, 2 * len(self.items))
        if isinstance(entry, Problem):
            path = self._state.workspace.layout.short(entry.path)
            style = BAD if entry.kind in _GRAVE_KINDS else DIM if entry.kind == "unscored" else WARN
            name = line(
                (fitted_id(path, width - len(entry.kind) - 1), DIM), " ", (entry.kind, style)
            )
            return [name, line((fitted(f" {entry.message}", width), DIM))][: 1 + has_two_lines]
        project, way = self._state.project, self._state.workspace.every_way[entry]
        edit, saved = project.draft.alias_edits.get(entry), project.saved.workspace.every_way
        is_unsaved = edit is not None or way != saved.get(entry)
        mark = ("●" if is_unsaved else "") + ("!" if entry in self._warned else ""), WARN
        counts = self._counts(entry, has_two_lines)
        way_id = fitted_id(entry, width - counts.cell_length - len(mark[0]))
        words = fitted(f" {(edit or way).alias.vocabulary}", width)
        return [line(mark, (way_id, "bold"), counts), line((words, DIM))][: 1 + has_two_lines]

    def _counts(self, way: str, has_room: bool) -> Content:
        state = self._state
        scores, new = state.latest_scores, state.tally(way)
        old = state.saved_tally(way) or new
        if scores is None or old is None:
            return line((f" {UNKNOWN}", DIM))
        if way in scores.ineligible:
            return line((" never fires", DIM))
        new = new or old
        old = old if has_room else new
        misfires, style = faults(old.misfires, new.misfires)
        misfires += f"+{new.pattern_misfires}" if new.pattern_misfires else ""
        lead = _column((misfires, style), 3, new.all_misfires, BAD)
        lead = lead if state.workspace.reviews else ("", "")
        if way not in state.workspace.ways:
            return line(lead, (f"{'no alias':>13} ", DIM))
        firing, style = successes(old.firing, new.firing)
        share = f"{firing}/{new.intents}" if new.intents else "n/a"
        bleed = _column(faults(old.bleed, new.bleed), 5, new.bleed, BAD)
        return line(lead, bleed, _column((share, style), 6, new.misses, WARN), " ")


def _column(figure: tuple[str, str], width: int, fault_count: int, style: str) -> tuple[str, str]:
    """Style a count by how the draft moves it, or else by whether it shows a fault."""
    text, moved_style = figure
    return f" {text:>{width}}", bold(moved_style) if moved_style else style if fault_count else DIM
