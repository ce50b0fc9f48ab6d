"""Panes, and the base of every widget that is drawn line by line.

Textual repaints a whole widget for a new title or one changed line, and gives each piece of text a
style of its own so that it can be selected. In `benchmarks.speed`, that was most of a key's time.
"""

import itertools
from collections.abc import Sequence
from typing import Self

from textual.content import Content
from textual.geometry import Region, Size
from textual.strip import Strip
from textual.widget import Widget

from alias_tui.tui.content import Part, line


class Pane(Widget):
    """A widget with a border that has titles. With None for its `title`, it has no border."""

    ALLOW_SELECT = False
    DEFAULT_CSS = "Pane { width: 1fr; height: 1fr; }"

    _retitled_edge: Region | None = None  # While this is set, `refresh` repaints nothing else.

    def __init__(self, *children: Widget, id: str | None = None, title: str | None = "") -> None:
        super().__init__(*children, id=id, classes="" if title is None else "pane")
        self.auto_links = False
        self._titles = {"border_title": Content(), "border_subtitle": Content()}
        self.set_titles(title or "")

    def set_titles(self, title: Part, subtitle: Part = "") -> None:
        """Set the titles of the upper and the lower edge, and repaint only an edge that changes."""
        width, height = self.outer_size
        for name, part, y in (
            ("border_title", title, 0),
            ("border_subtitle", subtitle, height - 1),
        ):
            text = line(part)
            if not text.is_same(self._titles[name]):
                self._titles[name] = text
                self._retitled_edge = Region(0, y, width, 1) - self.content_offset
                setattr(self, name, text)
                self._retitled_edge = None

    def refresh(self, *regions: Region, **options: bool) -> Self:
        if self._retitled_edge is not None:
            regions = (self._retitled_edge,)
        return super().refresh(*regions, **options)


class LineView(Pane):
    """A subclass gives its lines in `draw`, and calls `redraw` when they may have changed."""

    def __init__(self, id: str | None = None, *, title: str | None = None) -> None:
        super().__init__(id=id, title=title)
        self._lines: Sequence[Content] = ()
        self._drawn_size: Size | None = None  # None means that the lines must be drawn again.
        self._wants_redraw = False

    def draw(self, width: int, height: int) -> Sequence[Content]:
        raise NotImplementedError

    def redraw(self) -> None:
        """Draw again once the pending messages are handled, and repaint the lines that differ."""
        self._wants_redraw = True
        self.check_idle()

    def on_idle(self) -> None:
        if not self._wants_redraw:
            return
        self._wants_redraw = False
        size, is_auto = self.size, self.styles.is_auto_height
        if not size.width:
            self.refresh(layout=bool(is_auto))
            return
        old, self._lines, self._drawn_size = self._lines, self.draw(*size), size
        if is_auto and len(self._lines) != size.height:
            self.refresh(layout=True)
            return
        pairs = itertools.zip_longest(old, self._lines, fillvalue=Content())
        for y, (was, now) in enumerate(pairs):
            if not was.is_same(now):
                self.refresh(Region(0, y, size.width, 1))

    def refresh(self, *regions: Region, **options: bool) -> Self:
        if not regions and self._retitled_edge is None:
            self._drawn_size = None
        return super().refresh(*regions, **options)

    def get_content_height(self, container: Size, viewport: Size, width: int) -> int:
        return len(self.draw(width, viewport.height)) if width else 0

    def render_lines(self, crop: Region) -> list[Strip]:
        size = self.size
        if size != self._drawn_size:
            self._lines, self._drawn_size = self.draw(*size) if size.width else (), size
        self._base_style, self._width = self.visual_style, size.width
        return super().render_lines(crop)

    def render_line(self, y: int) -> Strip:
        text = self._lines[y] if y < len(self._lines) else Content()
        text = text.truncate(self._width, ellipsis=True, pad=True)
        return Strip(text.render_segments(self._base_style), self._width)
