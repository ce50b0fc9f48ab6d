"""A plot that is drawn anew for each size."""

import itertools
from collections.abc import Callable, Mapping

import plotext
from textual.content import Content
from textual.widget import Widget

from alias_tui.tui.content import DIM, KEY, line, lines

_SMALLEST = (20, 8)


class Plot(Widget):
    ALLOW_SELECT = False

    def __init__(self, id: str) -> None:
        super().__init__(id=id, classes="pane")
        self._draw: Callable[[int, int], Content] = lambda width, height: Content()

    def show(self, draw: Callable[[int, int], Content]) -> None:
        self._draw = draw
        self.refresh()

    def render(self) -> Content:
        width, height = self.size
        return (
            self._draw(width, height)
            if width >= _SMALLEST[0] and height >= _SMALLEST[1]
            else Content()
        )


def begin_figure(width: int, height: int) -> None:
    plotext.clear_figure()
    plotext.limit_size(False, False)
    plotext.plot_size(width, height)


def finished_figure(styles: Mapping[str, str]) -> Content:
    """Coloured by character, so that it follows the theme. Braille is the main line."""

    def style(character: str) -> str:
        return KEY if "⠀" <= character <= "⣿" else styles.get(character, DIM)

    return lines(
        line(*(("".join(run), its) for its, run in itertools.groupby(row, style)))
        for row in plotext.uncolorize(plotext.build()).splitlines()
    )
