"""The tables of the Calibration tab: the bars to choose from, the fit, and the overlapping ways."""

from collections.abc import Callable
from dataclasses import dataclass

from textual.content import Content

from alias_tui.evaluation.flips import signed
from alias_tui.evaluation.health import SATURATED, BarOption, ClassOverlap, saturated_count
from alias_tui.evaluation.scores import Scores
from alias_tui.evaluation.tally import Tally
from alias_tui.text import moved, share
from alias_tui.tui.content import BAD, DIM, LABEL, WARN, Part, bold, fitted, fitted_id, line, lines
from alias_tui.tui.figures import faults, gain_style, successes

_NAME_WIDTH = 11
_WIDEST_ID = 60


@dataclass(frozen=True)
class _Column:
    title: str
    width: int
    cell: Callable[[Tally], str]


_PROBE_COLUMNS = (
    _Column("firing", 10, lambda totals: share(totals.firing, totals.intents)),
    _Column("bleed", 6, lambda totals: str(totals.bleed)),
)
_REVIEW_COLUMNS = (
    _Column("wanted", 9, lambda totals: share(totals.wanted_firing, totals.wanted)),
    _Column("misfires", 9, lambda totals: str(totals.misfires)),
)


def bar_headings(scores: Scores) -> Content:
    titles = "".join(f"{column.title:>{column.width}}" for column in _columns(scores))
    return line((f"{'bar':>5}{titles}{'net':>7}", LABEL))


def bar_row(option: BarOption, scores: Scores, *, fails_gate: bool) -> Content:
    cells = "".join(f"{column.cell(option.totals):>{column.width}}" for column in _columns(scores))
    if option.bar == scores.bar:
        return line((f"{option.bar:5.3f}{cells}", "bold"), (f"{'in use':>7}", bold(WARN)))
    # A gain in `net` is not coloured as good if the gate would refuse it.
    net = f"{signed(round(option.net)):>7}", BAD if fails_gate else gain_style(option.net)
    return line(f"{option.bar:5.3f}{cells}", net, (" ✗" if fails_gate else "", bold(BAD)))


def fit_lines(launch: Scores, now: Scores) -> Content:
    """Show the fit, and what any move of the bar since launch did. Call this in a thread."""

    def of_fit(name: str, spec: str) -> str:
        values = (getattr(side.fit, name) for side in (launch, now))
        return moved(*("n/a" if value is None else format(value, spec) for value in values))

    saturated = moved(*(share(saturated_count(side), side.fit.n) for side in (launch, now)))
    rows = [
        _named("bar", (moved(launch.bar, now.bar, ".3f"), "bold")),
        _named("AUC", (of_fit("auc", ".3f"), BAD if now.fit.refusal and now.fit.n else "")),
        _named("a", of_fit("a", ".2f")),
        _named("b", of_fit("b", ".2f")),
        _named("intents", of_fit("intents", "d")),
        _named("negatives", of_fit("negatives", "d")),
        _named(f"p > {SATURATED}", saturated),
        _named("curve", now.curve.source),
    ]
    if launch.bar != now.bar:
        rows += _bar_move_lines(now.with_curve(launch.curve), now)
    return lines(rows)


def overlap_row(overlap: ClassOverlap, width: int, may_wrap: bool) -> list[Content]:
    figures = (
        f"{overlap.inverted:>3} of {overlap.pairs:<3} misordered; "
        f"int ≥{overlap.lowest_intent:5.2f}, neg ≤{overlap.highest_negative:5.2f}"
    )
    way = fitted_id(overlap.way, min(_WIDEST_ID, width - len(figures)))
    return [line((way, "bold"), (figures, DIM))]


def _columns(scores: Scores) -> tuple[_Column, ...]:
    return (*_REVIEW_COLUMNS, *_PROBE_COLUMNS) if scores.workspace.reviews else _PROBE_COLUMNS


def _bar_move_lines(unmoved: Scores, now: Scores) -> list[Content]:
    before, after, breadths = unmoved.totals, now.totals, unmoved.breadths()
    firing: list[Part] = [successes(before.firing, after.firing), f"/{after.intents}"]
    rows = [
        line(("by the bar's move alone", "bold")),
        _named("firing", *(firing if after.intents else ["n/a"])),
        _named("bleed", faults(before.bleed, after.bleed)),
    ]
    for name, breadth in now.breadths().items():
        means = breadths[name].mean, breadth.mean
        figure = moved(*means, ".1f") if breadth.counts else "n/a"
        rows.append(_named(name, (figure, gain_style(means[0] - means[1]))))
    return rows


def _named(name: str, *figure: Part) -> Content:
    return line((f"{fitted(name, _NAME_WIDTH - 1)} ", DIM), *figure)
