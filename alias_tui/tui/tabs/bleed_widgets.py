"""The widgets of the Bleed tab: the list of its queue, and the words that cause a row of it."""

from collections.abc import Callable, Hashable, Iterable, Sequence

from textual.content import Content

from alias_tui.evaluation.overlap import AliasPair
from alias_tui.model.turn import Turn
from alias_tui.project import Project
from alias_tui.text import counted, moved
from alias_tui.tui.content import BAD, DIM, GOOD, KEY, LABEL, WARN, bold, fitted_id, flowed, line
from alias_tui.tui.figures import UNKNOWN, blamed_word, blamed_words
from alias_tui.tui.tabs.bleed_queue import VIEWS, BleedQueue, BleedRow
from alias_tui.tui.widgets.text import TextLines
from alias_tui.tui.widgets.virtual_list import VirtualList
from alias_tui.tui.workers import in_thread, pause_in_typing, work

_KIND_STYLES = {"confirmed": bold(BAD), "suspected": WARN, "panel": KEY}
_KIND_MARKS = {"confirmed": "✗", "suspected": " ", "panel": "·"}


class BleedList(VirtualList[BleedRow]):
    HELP = (
        "Each row counts prompts. A group opens to its pairs: a source, and the way that its "
        "prompts fire. ✗ marks a pair with confirmed bleed, · one of unlabelled panel prompts, "
        "which count for nothing yet, and ! one that has got worse since it was accepted. A pair "
        "that the draft mends stays, at 0, until you save. The filter takes words of ids and "
        "prompts, from:WAY and to:WAY. The view of nearest aliases needs no probes."
    )

    def __init__(self) -> None:
        super().__init__(self._draw_row, "queue", key=lambda row: row.name, title="")
        self.filter_text = ""
        self.queue = BleedQueue()
        self._chosen_view: str | None = None
        self._opened_groups: set[str] = set()

    @property
    def view(self) -> str:
        """The view that was chosen. Until then, a workspace with no intents shows the nearest."""
        scores = self.queue.saved_scores
        lacks_intents = scores and not scores.totals.intents
        return self._chosen_view or ("nearest" if lacks_intents else "target")

    def show(self, queue: BleedQueue, *, reset: bool = False) -> None:
        self.queue, query = queue, self.filter_text
        empty = "Nothing bleeds. Press o to see the nearest aliases."
        subtitle = counted(sum(pair.passes(query) for pair in queue.drafted.values()), "pair")
        if self.view == "nearest":
            empty, subtitle = "There are no two ways that are not kin.", "cosine of the aliases"
        rows = list(queue.rows(self.view, query, self._opened_groups))
        self.fill(rows, "Nothing matches." if query else empty, reset=reset)
        self.set_titles(f"bleed, {VIEWS[self.view]}", subtitle)
        self.post_message(self.Moved(self))

    def next_view(self) -> None:
        views = list(VIEWS)
        self._chosen_view = views[(views.index(self.view) + 1) % len(views)]
        self.show(self.queue.ranked_afresh(), reset=True)

    def toggle_group(self, name: str) -> None:
        self._opened_groups ^= {name}
        self.show(self.queue)

    def _draw_row(self, row: BleedRow, width: int, may_wrap: bool) -> list[Content]:
        source, target = row.directions[0]
        count = moved(*row.counts)
        if row.aliases:
            lead = line((f"{row.aliases.cosine:6.3f} ", KEY))
            return _two_ids(lead, source, " ↔ ", target, width, may_wrap)
        if row.pair is None:
            arrow = "▾" if row.name in self._opened_groups else "▸"
            lead = line((f"{count:>4} ", bold(WARN)), f"{arrow} ")
            return [line(lead, (fitted_id(row.name, width - lead.cell_length), "bold"))]
        mark = "!" if row.pair.outgrown else _KIND_MARKS[row.pair.kind]
        lead = line((f"{count:>6}{mark} ", _KIND_STYLES[row.pair.kind] if row.counts[1] else GOOD))
        if self.view == "target":
            return [line(lead, ("← ", DIM), fitted_id(source, width - lead.cell_length - 2))]
        return _two_ids(lead, source, " → ", target, width, may_wrap)


def _two_ids(
    lead: Content, first: str, arrow: str, second: str, width: int, may_wrap: bool
) -> list[Content]:
    room = width - lead.cell_length - len(arrow)
    if may_wrap and len(first) + len(second) > room:
        return [
            line(lead, (fitted_id(first, room + len(arrow)), DIM)),
            line(" " * lead.cell_length, (arrow, DIM), fitted_id(second, room)),
        ]
    first_width = min(len(first), max(room // 2, room - len(second)))
    shown_first = fitted_id(first, first_width) + arrow, DIM
    return [line(lead, shown_first, fitted_id(second, room - first_width))]


class BlameLines(TextLines):
    def __init__(self) -> None:
        super().__init__()
        self._subject: Hashable = None

    def blame(self, project: Project, way: str, turns: Sequence[Turn]) -> None:
        """Name the words of a way that raise it most on some turns."""
        subject = project, way, *turns
        self._follow(
            subject, "to blame:", lambda: map(blamed_word, project.blame_turns(way, turns))
        )

    def show_pull(self, project: Project, pair: AliasPair) -> None:
        """Name the words that pull two aliases together."""

        def words() -> list[Content]:
            pulling = dict.fromkeys(pull.word for pull in project.pulling_words(pair))
            return [line((word, bold(WARN))) for word in pulling]

        self._follow((project, pair), "pulled together by:", words)

    def clear(self) -> None:
        self.workers.cancel_node(self)
        self._subject = None
        self.show(Content())

    def _follow(self, subject: Hashable, lead: str, find: Callable[[], Iterable[Content]]) -> None:
        if subject != self._subject:
            self._subject = subject
            self.show(line((f"{lead} ", LABEL), (UNKNOWN, DIM)))
            self._find_words(lead, find)

    @work(exclusive=True)
    async def _find_words(self, lead: str, find: Callable[[], Iterable[Content]]) -> None:
        await pause_in_typing()  # No word is scored for a row that the cursor only passes over.
        first, *rest = list(await in_thread(find)) or [blamed_words([])]
        self.show(lambda width, _: flowed([line((f"{lead} ", LABEL), first), *rest], " · ", width))
