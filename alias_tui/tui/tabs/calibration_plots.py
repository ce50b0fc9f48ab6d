"""The plots of the Calibration tab: the trade-off that the bar makes, and the curve itself."""

import itertools
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
import plotext
from numpy.typing import ArrayLike, NDArray
from textual.content import Content

from alias_tui.authoring.draft import Draft
from alias_tui.evaluation.health import BarOption
from alias_tui.evaluation.scores import Scores
from alias_tui.model.curve import Curve
from alias_tui.project import Project
from alias_tui.tui.content import BAD, DIM, GOOD, KEY, WARN, bold, line
from alias_tui.tui.widgets.text import TextLines

_LEAST_WIDTH, _LEAST_HEIGHT = 20, 8
_AXIS_WIDTH = 4  # plotext puts a tick's label and the frame to the left of the plot.
_BLOCKS = " ▁▂▃▄▅▆▇█"
_EARLIER_LINE, _EARLIER_POINT, _POINT, _BAR_LINE = "·", "○", "●", "┊"
# The trade-off is drawn through this many bars, from a little under those in use to well over.
_STEPS, _REACH_UNDER, _REACH_OVER = 23, 0.06, 0.16


class Plot(TextLines):
    DEFAULT_CSS = "Plot { height: 1fr; padding: 0; }"

    def draw(self, width: int, height: int) -> Sequence[Content]:
        has_room = width >= _LEAST_WIDTH and height >= _LEAST_HEIGHT
        return super().draw(width, height) if has_room else []


@dataclass(frozen=True)
class _Sweep:
    """The totals of one set of aliases at many bars, and at the bar that it has."""

    options: Sequence[BarOption]
    in_use: BarOption

    @classmethod
    def of(cls, project: Project, bars: Sequence[float]) -> Self:
        *options, in_use = project.bar_options([*bars, project.scores.bar])
        return cls(options, in_use)


@dataclass(frozen=True)
class TradeOff:
    """The intents that fire against the bleed, as the bar slides."""

    now: _Sweep
    saved: _Sweep | None  # This is None if there is no draft.

    @classmethod
    def of(cls, project: Project) -> Self:
        """Score the draft and the saved files at many bars. Call this in a thread."""
        low, high = sorted((project.saved.scores.bar, project.scores.bar))
        steps = np.linspace(low - _REACH_UNDER, high + _REACH_OVER, _STEPS).tolist()
        bars = sorted({low, high, *steps})
        saved = _Sweep.of(project.with_draft(Draft()), bars) if project.draft else None
        return cls(_Sweep.of(project, bars), saved)

    def draw(self, width: int, height: int) -> list[Content]:
        sweeps = [(self.saved, _EARLIER_LINE, _EARLIER_POINT)] if self.saved else []
        sweeps.append((self.now, "braille", _POINT))
        _begin_figure(width, height - 1)
        bleeds, firings = _coordinates([each for sweep, _, _ in sweeps for each in sweep.options])
        plotext.xticks(*_whole_ticks(bleeds, width // 12))
        plotext.yticks(*_whole_ticks(firings, height // 4))
        for sweep, marker, _ in sweeps:
            plotext.plot(*_coordinates(sweep.options), marker=marker)
        for sweep, _, marker in sweeps:
            plotext.scatter(*_coordinates([sweep.in_use]), marker=marker)
        legend = line(
            ("⠊ draft  " if self.saved else "", KEY),
            (f"{_EARLIER_LINE}{_EARLIER_POINT} saved  " if self.saved else "", DIM),
            (f"{_POINT} bar {self.now.in_use.bar:.3f}", bold(WARN)),
            ("  better is up and left", DIM),
        )
        figure = _finish_figure({_POINT: bold(WARN), _EARLIER_POINT: "bold"})
        return [legend, *figure]


def draw_curve(scores: Scores, at_launch: Curve, width: int, height: int) -> list[Content]:
    """Draw the curve, above histograms of the cosines that it was fitted to."""
    cosines, is_intent = scores.fitted_cosines, scores.probes.table.fitted_labels
    low = min(0.0, float(np.floor(cosines.min(initial=0) * 10)) / 10)
    high = max(0.8, float(np.ceil(cosines.max(initial=0) * 10)) / 10)
    row_count, column_count = max(1, (height - 8) // 6), width - _AXIS_WIDTH - 1

    def columns_of(values: ArrayLike) -> NDArray[np.intp]:
        shares = np.clip((np.asarray(values) - low) / (high - low), 0, 1)
        return np.asarray(np.round(shares * (column_count - 1)), np.intp)

    intents, negatives = (
        np.bincount(columns_of(cosines[is_in_class]), minlength=column_count)
        for is_in_class in (is_intent, ~is_intent)
    )
    tallest, bar_column = max(1, intents.max(), negatives.max()), int(columns_of(scores.bar))
    legend = line(
        (" " * _AXIS_WIDTH + "⠊ now  ", KEY),
        (f"{_EARLIER_LINE} at launch  " if at_launch != scores.curve else "", DIM),
        (f"{_BAR_LINE} bar {scores.bar:.3f}  ", WARN),
        ("1 intents  ", GOOD),
        ("0 negatives", BAD),
    )
    return [
        legend,
        *_sigmoids(scores.curve, at_launch, low, high, width, height - 1 - 2 * row_count),
        *_histogram("1", intents / tallest, row_count, bar_column, GOOD),
        *_histogram("0", negatives / tallest, row_count, bar_column, BAD),
    ]


def _coordinates(options: Sequence[BarOption]) -> tuple[list[int], list[int]]:
    return [each.totals.bleed for each in options], [each.totals.firing for each in options]


def _whole_ticks(values: list[int], count: int) -> tuple[list[int], list[str]]:
    ticks = sorted({round(tick) for tick in np.linspace(min(values), max(values), max(2, count))})
    return ticks, list(map(str, ticks))


def _sigmoids(
    now: Curve, earlier: Curve, low: float, high: float, width: int, height: int
) -> list[Content]:
    _begin_figure(width, height)
    plotext.xlim(low, high)
    plotext.ylim(0, 1)
    plotext.yticks([0, 0.5, 1], ["0.0", "0.5", "1.0"])
    ticks = np.arange(low, high + 0.01, 0.1 if width > 70 else 0.2).tolist()
    plotext.xticks(ticks, [f"{round(tick, 1) + 0:g}" for tick in ticks])
    plotext.plot([now.bar, now.bar], [0, 1], marker=_BAR_LINE)
    cosines = np.linspace(low, high, width).tolist()
    # Equal curves share a key, so only the later marker is drawn.
    for curve, marker in {earlier: _EARLIER_LINE, now: "braille"}.items():
        # Separable probes have a bar but no slope, so there is no curve to draw.
        if curve.source != "separable":
            plotext.plot(cosines, list(map(curve.probability, cosines)), marker=marker)
    return _finish_figure({_BAR_LINE: WARN})


def _histogram(
    name: str, heights: NDArray[np.float64], row_count: int, bar_column: int, style: str
) -> list[Content]:
    rows = []
    for row in reversed(range(row_count)):
        eighths = np.clip(np.ceil(heights * row_count * 8) - row * 8, 0, 8).astype(int)
        cells = "".join(_BLOCKS[level] for level in eighths)
        left, middle, right = cells[:bar_column], cells[bar_column], cells[bar_column + 1 :]
        at_bar = (_BAR_LINE, WARN) if middle == " " else (middle, style)
        label = f"{'' if row else name:{_AXIS_WIDTH}}"
        rows.append(line((label + left, style), at_bar, (right, style)))
    return rows


def _begin_figure(width: int, height: int) -> None:
    plotext.clear_figure()
    plotext.limit_size(False, False)
    plotext.plot_size(width, height)


def _finish_figure(styles: Mapping[str, str]) -> list[Content]:
    """Colour the figure by its characters, so that it follows the theme."""

    def style_of(character: str) -> str:
        is_braille = "⠀" <= character <= "⣿"
        return KEY if is_braille else styles.get(character, DIM)

    return [
        line(*(("".join(run), style) for style, run in itertools.groupby(row, style_of)))
        for row in plotext.uncolorize(plotext.build()).splitlines()
    ]
