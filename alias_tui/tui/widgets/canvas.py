"""The base of our widgets: draws lines of spans, and repaints only those that changed."""

from collections.abc import Callable
from typing import TYPE_CHECKING, cast

from textual import events
from textual.geometry import Region
from textual.strip import Strip
from textual.widget import Widget

from alias_tui.text import printable
from alias_tui.tui.palette import Palette
from alias_tui.tui.spans import Line, clicked

if TYPE_CHECKING:
    from alias_tui.tui.app import AliasApp

Drawn = tuple[Line, str]  # A line, and the tone of its whole row.


class Canvas(Widget):
    ALLOW_SELECT = False

    def __init__(self, id: str | None = None) -> None:
        super().__init__(id=id)
        self._drawn: list[Drawn] = []
        self._drawn_for = (0, 0)
        self._strips: dict[int, Strip] = {}
        self._painted_with: Palette | None = None

    def draw(self, width: int, height: int) -> list[Drawn]:
        raise NotImplementedError

    @property
    def text(self) -> str:
        """What is on show."""
        return "\n".join("".join(printable(s.text) for s in line) for line, _ in self._drawn)

    @property
    def palette(self) -> Palette:
        return cast("AliasApp", self.app).palette

    def redraw(self) -> None:
        if (size := self.size) != self._drawn_for:
            self._strips.clear()
        width, height = self._drawn_for = size
        old, self._drawn = self._drawn, self.draw(width, height) if width else []
        rows = range(max(len(old), len(self._drawn)))
        changed = [y for y in rows if _looks(old, y) != _looks(self._drawn, y)]
        for y in changed:
            self._strips.pop(y, None)
        if changed:
            self.refresh(*(Region(0, y, width, 1) for y in changed))

    def render_lines(self, crop: Region) -> list[Strip]:
        size = self.size
        if size != self._drawn_for or self._painted_with is not self.palette:
            self._drawn_for, self._painted_with = size, self.palette
            self._drawn = self.draw(*size)
            self._strips.clear()
        if self.outer_size != size:
            return super().render_lines(crop)
        # With no padding there is nothing for Textual's styling pass to add, and that pass is
        # most of what a repaint costs.
        return [self._strip(y).crop(crop.x, crop.right) for y in crop.line_range]

    def render_line(self, y: int) -> Strip:
        line, tone = self._drawn[y] if y < len(self._drawn) else ((), "")
        return self.palette.strip(line, self._drawn_for[0], tone)

    def _strip(self, y: int) -> Strip:
        if y not in self._strips:
            strip = self.render_line(y)
            for line_filter in self.get_line_filters():
                strip = strip.apply_filter(line_filter, self.palette.page)
            self._strips[y] = strip
        return self._strips[y]

    def on_resize(self) -> None:
        if self._drawn_for != self.size:
            self.redraw()

    def on_click(self, event: events.Click) -> None:
        at = event.get_content_offset(self)
        if at and at.y < len(self._drawn) and (action := clicked(self._drawn[at.y][0], at.x)):
            cast("AliasApp", self.app).attempt(action)


def _looks(drawn: list[Drawn], y: int) -> object:
    return ([span[:2] for span in drawn[y][0]], drawn[y][1]) if y < len(drawn) else None


class Lines(Canvas):
    """Lines from a function of the width. With `grow`, the height follows them up to that."""

    def __init__(
        self, make: Callable[[int], list[Line]], id: str | None = None, *, grow: int = 0
    ) -> None:
        super().__init__(id)
        self._make = make
        self._grow = grow
        self._height: int | None = None

    def draw(self, width: int, height: int) -> list[Drawn]:
        lines = self._make(width)
        if self._grow and self._height != (wanted := min(len(lines), self._grow)):
            self.styles.height = self._height = wanted
        return [(line, "") for line in lines]

    def redraw(self) -> None:
        if self._grow and not self.size.width and self.is_attached:
            # With no height it was given no size, but it must find out whether it needs one now.
            self.draw(self.app.size.width, 0)
        super().redraw()
