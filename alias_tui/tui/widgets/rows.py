"""A list with a cursor, which draws only the rows in view."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from typing import ClassVar, Generic, TypeVar

from textual import events
from textual.binding import Binding, BindingType

from alias_tui.tui.spans import Line, Span, fitted, width_of, wrapped
from alias_tui.tui.widgets.canvas import Canvas, Drawn

T = TypeVar("T")
_WHEEL_ROWS = 2


@dataclass(frozen=True)
class Heading:
    """A row that the cursor passes over."""

    text: str


class Rows(Canvas, Generic[T], can_focus=True):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("down,j", "move(1)", show=False),
        Binding("up,k", "move(-1)", show=False),
        Binding("pagedown", "page(1)", show=False),
        Binding("pageup", "page(-1)", show=False),
        Binding("home,g", "end(-1)", show=False),
        Binding("end", "end(1)", show=False),
    ]

    def __init__(
        self,
        draw_item: Callable[[T, int], list[Line]],
        id: str | None = None,
        *,
        key: Callable[[T], Hashable] = lambda item: item,
        moved: Callable[[], object] = lambda: None,
        row_height: int = 1,
    ) -> None:
        super().__init__(id)
        self.items: Sequence[T | Heading] = ()
        self.cursor = 0
        self.empty = ""
        self._draw_item = draw_item
        self._key = key
        self._moved = moved
        self._row_height = row_height
        self._top = 0
        self._wanted: Hashable = None  # The cursor's item, kept while the list is without it.

    @property
    def current(self) -> T | None:
        item = self.items[self.cursor] if self.items else None
        return None if isinstance(item, Heading) else item

    def fill(self, items: Sequence[T | Heading], empty: str = "", *, reset: bool = False) -> None:
        """The cursor stays on its item if that is still there, and otherwise at its place."""
        if reset:
            self.cursor, self._top, self._wanted = 0, 0, None
        self.items, self.empty = items, empty
        if items:
            self._place(self._index_of(self._wanted), 1)
        self.redraw()

    def select(self, key: Hashable) -> None:
        self._wanted = key
        self.fill(self.items, self.empty)

    def draw(self, width: int, height: int) -> list[Drawn]:
        if not self.items:
            return [([Span(" "), *line], "") for line in wrapped(self.empty, width - 2, "dim")]
        page = self._page
        margin = min(1, (page - 1) // 2)
        top = min(max(self._top, self.cursor - page + 1 + margin), self.cursor - margin)
        self._top = max(0, min(top, len(self.items) - page))
        drawn: list[Drawn] = []
        for at in range(self._top, min(len(self.items), self._top + page + 1)):
            item, is_cursor = self.items[at], at == self.cursor
            lines = (
                [[Span(fitted(item.text, width - 2), "bold dim")]] + [[]] * (self._row_height - 1)
                if isinstance(item, Heading)
                else self._draw_item(item, width - 2)
            )
            tone = ("chosen" if self.has_focus else "marked") if is_cursor else ""
            mark = Span(("▌" if self.has_focus else "▏") if is_cursor else " ", "key")
            drawn += [([mark, *line], tone) for line in lines]
        return with_scrollbar(drawn, width, height, self._top, page, len(self.items))

    def action_move(self, step: int) -> None:
        if self.items:
            self._place(self.cursor + step, 1 if step > 0 else -1)
            self.redraw()
            self._moved()

    def action_page(self, direction: int) -> None:
        self.action_move(direction * self._page)

    def action_end(self, direction: int) -> None:
        self.action_move(direction * len(self.items))

    def on_click(self, event: events.Click) -> None:
        at = event.get_content_offset(self)
        if at and (index := self._top + at.y // self._row_height) < len(self.items):
            if event.chain == 2:
                self.app.simulate_key("enter")
            else:
                self.action_move(index - self.cursor)

    def on_mouse_scroll_down(self) -> None:
        self.action_move(_WHEEL_ROWS)

    def on_mouse_scroll_up(self) -> None:
        self.action_move(-_WHEEL_ROWS)

    def watch_has_focus(self, _has_focus: bool) -> None:
        super().watch_has_focus(_has_focus)
        self.redraw()

    @property
    def _page(self) -> int:
        return max(1, self.size.height // self._row_height)

    def _index_of(self, key: Hashable) -> int:
        for at in (self.cursor, *range(len(self.items))) if key is not None else ():
            item = self.items[min(at, len(self.items) - 1)]
            if not isinstance(item, Heading) and self._key(item) == key:
                return at
        return self.cursor

    def _place(self, index: int, direction: int) -> None:
        count = len(self.items)
        index = max(0, min(index, count - 1))
        onwards, back = range(index, count), range(index, -1, -1)
        for way in (onwards, back) if direction > 0 else (back, onwards):
            for at in way:
                if not isinstance(item := self.items[at], Heading):
                    self.cursor, self._wanted = at, self._key(item)
                    return
        self.cursor = index


def with_scrollbar(
    drawn: list[Drawn], width: int, height: int, top: int, page: int, count: int
) -> list[Drawn]:
    """A thumb in the last column, if `count` rows are more than a page."""
    if count <= page:
        return drawn
    size = max(1, height * page // count)
    start = (height - size) * top // (count - page)
    for y in range(start, min(start + size, len(drawn))):
        line, tone = drawn[y]
        drawn[y] = ([*line, Span(" " * (width - 1 - width_of(line))), Span("▐", "dim")], tone)
    return drawn
