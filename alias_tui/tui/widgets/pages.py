"""Text that scrolls."""

from collections.abc import Callable
from typing import ClassVar

from textual.binding import Binding, BindingType

from alias_tui.tui.spans import Line
from alias_tui.tui.widgets.canvas import Canvas, Drawn
from alias_tui.tui.widgets.rows import with_scrollbar


class Pages(Canvas, can_focus=True):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("down,j", "move(1)", show=False),
        Binding("up,k", "move(-1)", show=False),
        Binding("pagedown,space", "page(1)", show=False),
        Binding("pageup", "page(-1)", show=False),
    ]

    def __init__(self, make: Callable[[int], list[Line]], id: str | None = None) -> None:
        super().__init__(id)
        self._make = make
        self._top = 0

    def draw(self, width: int, height: int) -> list[Drawn]:
        lines = self._make(width - 1)
        self._top = max(0, min(self._top, len(lines) - height))
        drawn: list[Drawn] = [(line, "") for line in lines[self._top : self._top + height]]
        return with_scrollbar(drawn, width, height, self._top, height, len(lines))

    def get_content_height(self, container: object, viewport: object, width: int) -> int:
        return len(self._make(width - 1))

    def action_move(self, step: int) -> None:
        self._top += step
        self.redraw()

    def action_page(self, direction: int) -> None:
        self.action_move(direction * self.size.height)

    def on_mouse_scroll_down(self) -> None:
        self.action_move(3)

    def on_mouse_scroll_up(self) -> None:
        self.action_move(-3)
