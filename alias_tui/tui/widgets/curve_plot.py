"""The calibration curve, above the cosines that it was fitted to."""

import numpy as np
import plotext
from textual.content import Content

from alias_tui.evaluation.scores import Scores
from alias_tui.evaluation.curve import Curve
from alias_tui.tui.content import BAD, DIM, GOOD, KEY, WARN, line, lines
from alias_tui.tui.widgets.plot import begin_figure, finished_figure

_AXIS = 4  # The cells that plotext puts left of the plot: a tick's label and the frame.
_BLOCKS = " ▁▂▃▄▅▆▇█"
_BEFORE, _BAR = "·", "┊"


def curve_plot(scores: Scores, before: Curve, width: int, height: int) -> Content:
    cosines, is_intent = scores.fitted_cosines, scores.index.fitted_labels
    low = min(0.0, float(np.floor(cosines.min(initial=0) * 10)) / 10)
    high = max(0.8, float(np.ceil(cosines.max(initial=0) * 10)) / 10)
    rows, columns = max(1, (height - 8) // 6), width - _AXIS - 1
    legend = line(
        (" " * _AXIS + "⠊ now  ", KEY),
        (f"{_BEFORE} at launch  " if before != scores.curve else "", DIM),
        (f"{_BAR} bar {scores.bar:.3f}", WARN),
    )
    counts = [
        np.bincount(_columns(cosines[side], low, high, columns), minlength=columns)
        for side in (is_intent, ~is_intent)
    ]
    most = max(1, *(int(side.max()) for side in counts))
    bar = int(_columns(np.array([scores.bar]), low, high, columns)[0])
    return lines(
        [
            legend,
            _curve(scores.curve, before, (low, high), width, height - 1 - 2 * rows),
            *_histogram("int", counts[0] / most, rows, bar, GOOD),
            *_histogram("neg", counts[1] / most, rows, bar, BAD),
        ]
    )


def _columns(cosines: np.ndarray, low: float, high: float, count: int) -> np.ndarray:
    places = np.round((cosines - low) / (high - low) * (count - 1))
    return np.asarray(np.clip(places, 0, count - 1), int)


def _curve(
    now: Curve, before: Curve, limits: tuple[float, float], width: int, height: int
) -> Content:
    begin_figure(width, height)
    plotext.xlim(*limits)
    plotext.ylim(0, 1)
    plotext.yticks([0, 0.5, 1], ["0.0", "0.5", "1.0"])
    ticks = np.arange(limits[0], limits[1] + 0.01, 0.1 if width > 70 else 0.2).tolist()
    plotext.xticks(ticks, [f"{round(tick, 1) + 0:g}" for tick in ticks])
    plotext.plot([now.bar, now.bar], [0, 1], marker=_BAR)
    x = np.linspace(*limits, width).tolist()
    for curve, marker in ((before if before != now else None, _BEFORE), (now, "braille")):
        # Separable probes have a bar but no slope, so there is no curve to draw.
        if curve and curve.source != "separable":
            plotext.plot(x, [curve.probability(cosine) for cosine in x], marker=marker)
    return finished_figure({_BAR: WARN})


def _histogram(name: str, shares: np.ndarray, rows: int, bar: int, style: str) -> list[Content]:
    found = []
    for row in reversed(range(rows)):
        eighths = np.clip(np.ceil(shares * rows * 8) - row * 8, 0, 8).astype(int)
        cells = "".join(_BLOCKS[level] for level in eighths)
        middle = (_BAR, WARN) if cells[bar] == " " else (cells[bar], style)
        label = f"{'' if row else name:{_AXIS}}"
        found.append(line((label + cells[:bar], style), middle, (cells[bar + 1 :], style)))
    return found
