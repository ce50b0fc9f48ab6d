"""A border with plain-text titles."""

from typing import Self

from textual.containers import Vertical
from textual.content import Content
from textual.geometry import Region

from alias_tui.text import printable


class Pane(Vertical):
    _titles = ("", "")
    _is_retitling = False

    def set_titles(self, title: str, subtitle: str = "") -> Self:
        if self._titles != (title, subtitle):
            self._titles, self._is_retitling = (title, subtitle), True
            self.border_title = Content(printable(title))
            self.border_subtitle = Content(printable(subtitle))
            self._is_retitling = False
        return self

    def refresh(self, *regions: Region, **how: bool) -> Self:
        if self._is_retitling and self.is_mounted:
            # Titles hold figures. Only the two edges are repainted for them, not all within.
            width, height = self.outer_size
            edges = Region(0, 0, width, 1), Region(0, height - 1, width, 1)
            regions = tuple(edge.translate(-self.content_offset) for edge in edges)
        return super().refresh(*regions, **how)
