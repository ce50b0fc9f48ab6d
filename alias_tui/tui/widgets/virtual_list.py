"""A list with a cursor, which draws only the rows in view."""

from collections.abc import Callable, Container, Hashable, Mapping, Sequence
from dataclasses import dataclass
from typing import ClassVar, Generic, TypeVar

from textual import events, on
from textual.binding import Binding, BindingType
from textual.content import Content
from textual.message import Message
from textual.widget import Widget

from alias_tui.tui.content import DIM, KEY, LABEL, WARN, fitted, fitted_id, line, wrapped
from alias_tui.tui.widgets.pane import LineView

T = TypeVar("T")
# This is given an item, the width and whether there is room to wrap, and gives the item's lines.
Draw = Callable[[T, int, bool], Sequence[Content]]
Cell = tuple[str, str]  # This is a text and its style.

_WHEEL_ROWS = 2
_HEIGHT_TO_WRAP_ALL = 20
_LEAST_NAME_WIDTH = 20


@dataclass(frozen=True)
class Heading:
    """A row that the cursor passes over."""

    text: str


class VirtualList(LineView, Generic[T], can_focus=True):
    """`OptionList` and `DataTable` measure every row, and one toggle can change thousands.

    A double click presses enter, so the list's owner needs only a binding for that key.
    """

    DEFAULT_CSS = """
    VirtualList {
        height: 1fr;
        & > .virtual-list--cursor { background: $foreground 8%; }
        &:focus > .virtual-list--cursor { background: $primary 30%; }
        &:ansi > .virtual-list--cursor, &:ansi:focus > .virtual-list--cursor {
            background: transparent;
            text-style: bold;
        }
    }
    """
    COMPONENT_CLASSES: ClassVar[set[str]] = {"virtual-list--cursor"}
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("down,j", "move(1)", show=False),
        Binding("up,k", "move(-1)", show=False),
        Binding("pagedown", "page(1)", show=False),
        Binding("pageup", "page(-1)", show=False),
        Binding("home,g", "end(-1)", show=False),
        Binding("end", "end(1)", show=False),
    ]

    @dataclass
    class Moved(Message):
        """The cursor may be on another item, by the user's doing."""

        virtual_list: Widget

        @property
        def control(self) -> Widget:
            return self.virtual_list

    def __init__(
        self,
        draw: Draw[T],
        id: str | None = None,
        *,
        key: Callable[[T], Hashable] = lambda item: item,
        title: str | None = None,
    ) -> None:
        """The `key` of an item tells whether it is still there after the list is filled again."""
        super().__init__(id, title=title)
        self.items: Sequence[T | Heading] = ()
        self.cursor = 0
        self.has_been_moved = False
        self._empty_text = ""
        self._draw_lines = draw
        self._key = key
        self._top = 0
        self._index_by_line: list[int] = []
        self._cursor_key: Hashable = None  # This outlasts a time when the list lacks the item.

    @property
    def current(self) -> T | None:
        item = self.items[self.cursor] if self.items else None
        return None if isinstance(item, Heading) else item

    def fill(self, items: Sequence[T | Heading], empty: str = "", *, reset: bool = False) -> None:
        """Show new items. The cursor stays on its item if it can, and otherwise on its row."""
        if reset:
            self.cursor, self._top, self._cursor_key = 0, 0, None
        self.items, self._empty_text = items, empty
        if items:
            self._put_cursor(self._index_of(self._cursor_key), 1)
        self.redraw()

    def select(self, key: Hashable) -> None:
        self._cursor_key, self.has_been_moved = key, True
        self.fill(self.items, self._empty_text)

    def scroll_to_row(self, index: int) -> None:
        """Bring a row to the top, with the cursor on it or, if it is a heading, just below it."""
        self._top = self.cursor = index
        self.action_move(0, direction=1)

    def draw(self, width: int, height: int) -> list[Content]:
        if not self.items:
            rows = wrapped(self._empty_text, width - 2, height or 1)
            return [line((f" {row}", DIM)) for row in rows]
        drawn = self._window(width - 2, height)
        self._index_by_line = [index for index, _ in drawn]
        shown, count = len(set(self._index_by_line)), len(self.items)
        thumb_height = max(1, height * shown // count) if shown < count else 0
        thumb_top = (height - thumb_height) * self._top // max(1, count - shown)
        return [
            self._framed(row, width, index == self.cursor, 0 <= y - thumb_top < thumb_height)
            for y, (index, row) in enumerate(drawn)
        ]

    def action_move(self, step: int, direction: int = 0) -> None:
        if self.items:
            self.has_been_moved = True
            self._put_cursor(self.cursor + step, direction or step)
            self.redraw()
            self.post_message(self.Moved(self))

    def action_page(self, direction: int) -> None:
        self.action_move(direction * max(1, len(set(self._index_by_line)) - 1))

    def action_end(self, direction: int) -> None:
        self.action_move(direction * len(self.items))

    def move_to_click(self, event: events.Click) -> bool:
        """Move the cursor to the row that was clicked, and say whether there is one."""
        offset = event.get_content_offset(self)
        if offset is None or offset.y >= len(self._index_by_line):
            return False
        self.action_move(self._index_by_line[offset.y] - self.cursor)
        return True

    @on(events.Click)
    def _follow_click(self, event: events.Click) -> None:
        if event.chain == 2:
            self.app.simulate_key("enter")
        else:
            self.move_to_click(event)

    @on(events.MouseScrollDown)
    @on(events.MouseScrollUp)
    def _move_by_wheel(self, event: events.MouseEvent) -> None:
        is_down = isinstance(event, events.MouseScrollDown)
        self.action_move(_WHEEL_ROWS if is_down else -_WHEEL_ROWS)

    def _window(self, width: int, height: int) -> list[tuple[int, Content]]:
        """Draw the lines in view, scrolling just enough to show the cursor and the item above."""
        drawn_items: dict[int, list[tuple[int, Content]]] = {}
        has_room = height >= min(_HEIGHT_TO_WRAP_ALL, 2 * len(self.items))

        def lines_of(index: int) -> list[tuple[int, Content]]:
            if index not in drawn_items:
                may_wrap = has_room or (index == self.cursor and self.has_focus)
                rows = self._draw_item(self.items[index], width, may_wrap)
                drawn_items[index] = [(index, row) for row in rows]
            return drawn_items[index]

        top, drawn = self.cursor, list(lines_of(self.cursor))
        wanted_top = max(0, min(self._top, self.cursor - 1))
        while top > wanted_top and len(drawn) + len(lines_of(top - 1)) <= height:
            top -= 1
            drawn[:0] = lines_of(top)
        for index in range(self.cursor + 1, len(self.items)):
            if len(drawn) >= height:
                break
            drawn += lines_of(index)
        # If the list has shrunk, earlier items fill the room that is left.
        while top and len(drawn) < height and len(drawn) + len(lines_of(top - 1)) <= height:
            top -= 1
            drawn[:0] = lines_of(top)
        self._top = top
        return drawn[:height]

    def _draw_item(self, item: T | Heading, width: int, may_wrap: bool) -> Sequence[Content]:
        if isinstance(item, Heading):
            return [line((fitted(item.text, width), f"bold {DIM}"))]
        return self._draw_lines(item, width, may_wrap)

    def _framed(self, row: Content, width: int, is_cursor: bool, is_thumb: bool) -> Content:
        mark = ("▌" if self.has_focus else "▏", KEY) if is_cursor else " "
        thumb = ("▐", DIM) if is_thumb else " "
        framed = line(mark, row.truncate(max(0, width - 2), pad=True), thumb)
        if not is_cursor:
            return framed
        return framed.stylize_before(self.get_visual_style("virtual-list--cursor", partial=True))

    def _index_of(self, key: Hashable) -> int:
        if key is None:
            return self.cursor
        for index in (min(self.cursor, len(self.items) - 1), *range(len(self.items))):
            item = self.items[index]
            if not isinstance(item, Heading) and self._key(item) == key:
                return index
        return self.cursor

    def _put_cursor(self, index: int, direction: int) -> None:
        """Put the cursor on the nearest item that is no heading, looking in `direction` first."""
        self.cursor = max(0, min(index, len(self.items) - 1))
        onwards, back = range(self.cursor, len(self.items)), range(self.cursor, -1, -1)
        for indices in (onwards, back) if direction > 0 else (back, onwards):
            for nearest in indices:
                item = self.items[nearest]
                if not isinstance(item, Heading):
                    self.cursor, self._cursor_key = nearest, self._key(item)
                    return


class Table(VirtualList[T]):
    """A list whose rows have a name and then figures, under a line of headings.

    Where room is short, the last columns are left out.
    """

    def __init__(self, id: str, title: str) -> None:
        super().__init__(self._draw_row, id, title=title)
        self.unsaved: Container[T] | None = None  # Given these, the table marks their rows.
        self._headings: Sequence[Cell] = ()
        self._cells: Mapping[T, Sequence[Cell]] = {}
        self._widths: list[int] = []

    def fill_rows(
        self,
        headings: Sequence[str],
        cells: Mapping[T, Sequence[Cell]],
        empty: str = "",
        *,
        reset: bool = False,
    ) -> None:
        self._headings, self._cells = [(heading, LABEL) for heading in headings], cells
        columns = zip(self._headings, *cells.values(), strict=True)
        self._widths = [max(len(text) for text, _ in column) for column in columns]
        self.fill(list(cells), empty, reset=reset)

    def draw(self, width: int, height: int) -> list[Content]:
        if not self.items:
            return super().draw(width, height)
        rows = super().draw(width, max(1, height - 1))
        self._index_by_line.insert(0, self._top)
        return [line(" ", self._aligned(self._headings, width - 2, is_unsaved=False)), *rows]

    def _draw_row(self, item: T, width: int, may_wrap: bool) -> list[Content]:
        return [self._aligned(self._cells[item], width, is_unsaved=item in (self.unsaved or ()))]

    def _aligned(self, cells: Sequence[Cell], width: int, *, is_unsaved: bool) -> Content:
        mark = "" if self.unsaved is None else "● " if is_unsaved else "  "
        room, widths = width - len(mark), [2 + each for each in self._widths[1:]]
        while len(widths) > 1 and room - sum(widths) < min(self._widths[0], _LEAST_NAME_WIDTH):
            widths.pop()
        (name, name_style), *figures = cells
        name_width = min(room - sum(widths), self._widths[0])
        return line(
            (mark, WARN),
            (fitted_id(name, name_width), name_style),
            *(
                (text.rjust(each), style)
                for (text, style), each in zip(figures, widths, strict=False)
            ),
        )
