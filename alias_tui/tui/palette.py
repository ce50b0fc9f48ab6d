"""Turning spans into segments, in the colours of the current theme."""

import functools

from rich.segment import Segment
from rich.style import Style
from textual.color import Color
from textual.strip import Strip

from alias_tui.text import printable
from alias_tui.tui.spans import Line

_COLOURS = {
    "bad": "text-error",
    "good": "text-success",
    "warn": "text-warning",
    "key": "text-primary",
}
_ATTRIBUTES = ("bold", "strike", "reverse", "underline", "italic")


class Palette:
    def __init__(self, variables: dict[str, str]) -> None:
        text, page = Color.parse(variables["foreground"]), Color.parse(variables["background"])
        self.page = page
        self._base = Style(color=text.rich_color, bgcolor=page.rich_color)
        self._tones = {name: Style.parse(name) for name in _ATTRIBUTES}
        for tone, variable in _COLOURS.items():
            self._tones[tone] = Style(color=Color.parse(variables[variable]).rich_color)
        if page.ansi is None:
            primary = Color.parse(variables["primary"])
            self._tones["dim"] = Style(color=text.blend(page, 0.38).rich_color)
            self._tones["chosen"] = Style(bgcolor=page.blend(primary, 0.3).rich_color)
            self._tones["marked"] = Style(bgcolor=page.blend(text, 0.1).rich_color)
        else:  # The terminal's own colours cannot be blended.
            self._tones |= {"dim": Style(dim=True), "chosen": Style(bold=True), "marked": Style()}
        self.style = functools.cache(self._style)

    def strip(self, line: Line, width: int, row_tone: str = "") -> Strip:
        segments = [Segment(printable(s.text), self.style(row_tone, s.tone)) for s in line]
        return Strip(segments).adjust_cell_length(width, self.style(row_tone, ""))

    def _style(self, row_tone: str, tone: str) -> Style:
        return sum((self._tones[name] for name in f"{row_tone} {tone}".split()), self._base)
