"""The calibration curve, above the cosines that it was fitted to."""

import itertools

import numpy as np
import plotext

from alias_tui.scoring.curve import Curve
from alias_tui.scoring.scores import Scores
from alias_tui.tui.spans import Line, Span

_AXIS = 4  # The cells that plotext puts left of the plot: a tick's label and the frame.
_BLOCKS = " ▁▂▃▄▅▆▇█"
_BEFORE, _BAR = "·", "┊"


def plot_lines(scores: Scores, before: Curve | None, width: int, height: int) -> list[Line]:
    cosines = scores.fitted_cosines
    is_intent = scores.index.fitted_labels
    low = min(0.0, np.floor(cosines.min(initial=0) * 10) / 10)
    high = max(0.8, np.ceil(cosines.max(initial=0) * 10) / 10)
    rows = max(1, (height - 8) // 6)
    if width < 20 or height < 2 * rows + 6:
        return []
    legend = [
        Span(" " * _AXIS + "⠊ now  ", "key"),
        Span(f"{_BEFORE} at launch  " * (before not in (None, scores.curve)), "dim"),
        Span(f"{_BAR} bar {scores.bar:.3f}", "warn"),
    ]
    columns = width - _AXIS - 1
    counts = [
        np.bincount(_columns(cosines[side], low, high, columns), minlength=columns)
        for side in (is_intent, ~is_intent)
    ]
    most = max(1, *(int(side.max()) for side in counts))
    bar = int(_columns(np.array([scores.bar]), low, high, columns)[0])
    return [
        legend,
        *_curve(scores.curve, before, (float(low), float(high)), width, height - 1 - 2 * rows),
        *_histogram("int", counts[0] / most, rows, bar, "good"),
        *_histogram("neg", counts[1] / most, rows, bar, "bad"),
    ]


def _columns(cosines: np.ndarray, low: float, high: float, count: int) -> np.ndarray:
    places = np.round((cosines - low) / (high - low) * (count - 1))
    return np.asarray(np.clip(places, 0, count - 1), int)


def _curve(
    now: Curve, before: Curve | None, limits: tuple[float, float], width: int, height: int
) -> list[Line]:
    plotext.clear_figure()
    plotext.limit_size(False, False)
    plotext.plot_size(width, height)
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
    return [
        [Span("".join(run), tone) for tone, run in itertools.groupby(row, _tone)]
        for row in plotext.uncolorize(plotext.build()).splitlines()
    ]


def _tone(character: str) -> str:
    return "key" if "⠀" <= character <= "⣿" else "warn" if character == _BAR else "dim"


def _histogram(name: str, shares: np.ndarray, rows: int, bar: int, tone: str) -> list[Line]:
    lines: list[Line] = []
    for row in reversed(range(rows)):
        eighths = np.clip(np.ceil(shares * rows * 8) - row * 8, 0, 8).astype(int)
        cells = "".join(_BLOCKS[level] for level in eighths)
        middle = Span(_BAR, "warn") if cells[bar] == " " else Span(cells[bar], tone)
        label = Span(f"{'' if row else name:{_AXIS}}", tone)
        lines.append([label, Span(cells[:bar], tone), middle, Span(cells[bar + 1 :], tone)])
    return lines
