"""The pane that lists the queue of bleed, with its views and its filter."""

from textual.content import Content

from alias_tui.text import counted, moved
from alias_tui.tui.content import BAD, DIM, GOOD, KEY, WARN, bold, fitted_id, line
from alias_tui.tui.tabs.bleed_queue import VIEWS, BleedQueue, QueueRow
from alias_tui.tui.widgets.virtual_list import VirtualList

_KIND_STYLES = {"confirmed": bold(BAD), "suspected": WARN, "panel": KEY}
_KIND_MARKS = {"confirmed": "✗", "suspected": " ", "panel": "·"}


class BleedList(VirtualList[QueueRow]):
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

    def _draw_row(self, row: QueueRow, width: int, may_wrap: bool) -> list[Content]:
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
