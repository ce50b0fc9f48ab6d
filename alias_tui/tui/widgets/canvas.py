"""The base of our widgets: draws lines of spans, and repaints only those that changed."""

from collections.abc import Callable
from typing import TYPE_CHECKING, cast

from textual import events
from textual.content import Content
from textual.geometry import Region
from textual.strip import Strip
from textual.widget import Widget

from alias_tui.text import printable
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

    def draw(self, width: int, height: int) -> list[Drawn]:
        raise NotImplementedError

    @property
    def text(self) -> str:
        """What is on show."""
        return "\n".join("".join(printable(s.text) for s in line) for line, _ in self._drawn)

    def redraw(self) -> None:
        width, height = self._drawn_for = self.size
        old, self._drawn = self._drawn, self.draw(width, height) if width else []
        changed = [
            Region(0, y, width, 1)
            for y in range(min(height, max(len(old), len(self._drawn))))
            if _looks(old, y) != _looks(self._drawn, y)
        ]
        if changed:
            self.refresh(*changed)

    def render_line(self, y: int) -> Strip:
        if self._drawn_for != self.size:  # Painted before the resize event has come.
            self._drawn_for = self.size
            self._drawn = self.draw(*self.size)
        line, tone = self._drawn[y] if y < len(self._drawn) else ((), "")
        return cast("AliasApp", self.app).palette.strip(line, self._drawn_for[0], tone)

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


def set_titles(widget: Widget, title: str, subtitle: str = "") -> None:
    """Plain text, and only on a change: a new title repaints the whole pane."""
    if vars(widget).get("titles") != (title, subtitle):
        vars(widget)["titles"] = (title, subtitle)
        widget.border_title = Content(printable(title))
        widget.border_subtitle = Content(printable(subtitle))
