"""A list with a cursor, which draws only the rows in view."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from typing import ClassVar, Generic, TypeVar

from textual import events
from textual.binding import Binding, BindingType
from textual.content import Content
from textual.message import Message
from textual.widget import Widget

from alias_tui.tui.content import DIM, KEY, fitted, line, lines, wrapped

T = TypeVar("T")
Draw = Callable[[T, int, bool], Sequence[Content]]  # An item, the width, and whether it may wrap.

_WHEEL_ROWS = 2
_HEIGHT_TO_WRAP_ALL = 20


@dataclass(frozen=True)
class Heading:
    """A row that the cursor passes over."""

    text: str


class VirtualList(Widget, Generic[T], can_focus=True):
    """`OptionList` and `DataTable` measure every row, and a toggle changes thousands."""

    ALLOW_SELECT = False
    COMPONENT_CLASSES: ClassVar[set[str]] = {"virtual-list--cursor"}
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("down,j", "move(1)", show=False),
        Binding("up,k", "move(-1)", show=False),
        Binding("pagedown", "page(1)", show=False),
        Binding("pageup", "page(-1)", show=False),
        Binding("home,g", "end(-1)", show=False),
        Binding("end", "end(1)", show=False),
    ]

    class Moved(Message):
        pass

    def __init__(
        self, draw: Draw[T], id: str | None = None, *, key: Callable[[T], Hashable] = lambda it: it
    ) -> None:
        super().__init__(id=id)
        self.auto_links = False
        self.items: Sequence[T | Heading] = ()
        self.cursor = 0
        self.has_been_moved = False
        self._empty = ""
        self._draw = draw
        self._key = key
        self._top = 0
        self._in_view: list[int] = []  # The item on each line.
        self._wanted: Hashable = None  # The cursor's item, kept while the list is without it.

    @property
    def current(self) -> T | None:
        item = self.items[self.cursor] if self.items else None
        return None if isinstance(item, Heading) else item

    def fill(self, items: Sequence[T | Heading], empty: str = "", *, reset: bool = False) -> None:
        """The cursor stays on its item if that is still there, and otherwise at its place."""
        if reset:
            self.cursor, self._top, self._wanted = 0, 0, None
        self.items, self._empty = items, empty
        if items:
            self._place(self._index_of(self._wanted), 1)
        self.refresh()

    def select(self, key: Hashable) -> None:
        self._wanted, self.has_been_moved = key, True
        self.fill(self.items, self._empty)

    def render(self) -> Content:
        width, height = self.size
        if not self.items:
            return lines((f" {text}", DIM) for text in wrapped(self._empty, width - 2, height or 1))
        drawn = self._window(width - 2, height)
        self._in_view = [at for at, _ in drawn]
        shown, count = len(set(self._in_view)), len(self.items)
        size = max(1, height * shown // count) if shown < count else 0
        thumb = (height - size) * self._top // max(1, count - shown)
        return lines(
            self._framed(row, width, at == self.cursor, thumb <= y < thumb + size)
            for y, (at, row) in enumerate(drawn)
        )

    def action_move(self, step: int) -> None:
        if self.items:
            self.has_been_moved = True
            self._place(self.cursor + step, 1 if step > 0 else -1)
            self.refresh()
            self.post_message(self.Moved())

    def action_page(self, direction: int) -> None:
        self.action_move(direction * max(1, len(set(self._in_view)) - 1))

    def action_end(self, direction: int) -> None:
        self.action_move(direction * len(self.items))

    def on_click(self, event: events.Click) -> None:
        if (at := event.get_content_offset(self)) and at.y < len(self._in_view):
            if event.chain == 2:
                self.app.simulate_key("enter")
            else:
                self.action_move(self._in_view[at.y] - self.cursor)

    def on_mouse_scroll_down(self) -> None:
        self.action_move(_WHEEL_ROWS)

    def on_mouse_scroll_up(self) -> None:
        self.action_move(-_WHEEL_ROWS)

    def _window(self, width: int, height: int) -> list[tuple[int, Content]]:
        """Scrolls as little as it takes to show the cursor's item, and the one before it."""
        rows: dict[int, Sequence[Content]] = {}
        has_room = height >= min(_HEIGHT_TO_WRAP_ALL, 2 * len(self.items))

        def row(at: int) -> Sequence[Content]:
            if at not in rows:
                may_wrap = has_room or (at == self.cursor and self.has_focus)
                if isinstance(item := self.items[at], Heading):
                    rows[at] = [line((fitted(item.text, width), f"bold {DIM}"))]
                else:
                    rows[at] = self._draw(item, width, may_wrap)
            return rows[at]

        top, used = self.cursor, len(row(self.cursor))
        highest = max(0, min(self._top, self.cursor - 1))
        while top > highest and (used := used + len(row(top - 1))) <= height:
            top -= 1
        drawn: list[tuple[int, Content]] = []
        for at in range(top, len(self.items)):
            if len(drawn) >= height:
                break
            drawn += [(at, its) for its in row(at)]
        while top and len(drawn) + len(row(top - 1)) <= height:  # The list has shrunk.
            top -= 1
            drawn[:0] = [(top, its) for its in row(top)]
        self._top = top
        return drawn[:height]

    def _framed(self, row: Content, width: int, is_cursor: bool, is_thumb: bool) -> Content:
        mark = ("▌" if self.has_focus else "▏", KEY) if is_cursor else " "
        framed = line(
            mark, row.truncate(max(0, width - 2), pad=True), ("▐", DIM) if is_thumb else " "
        )
        if not is_cursor:
            return framed
        return framed.stylize_before(self.get_visual_style("virtual-list--cursor", partial=True))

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
        for places in (onwards, back) if direction > 0 else (back, onwards):
            for at in places:
                if not isinstance(item := self.items[at], Heading):
                    self.cursor, self._wanted = at, self._key(item)
                    return
        self.cursor = index
