"""The tables of the Calibration tab: the bars to choose from, the fit, and the overlapping ways."""

from textual.content import Content

from alias_tui.evaluation.flips import signed
from alias_tui.evaluation.health import SATURATED, BarOption, ClassOverlap, saturated_count
from alias_tui.evaluation.scores import Scores
from alias_tui.text import moved, share
from alias_tui.tui.content import BAD, DIM, WARN, Part, bold, fitted, line, lines
from alias_tui.tui.figures import faults, gain_style, successes
from alias_tui.tui.widgets.virtual_list import Cell

_NAME_WIDTH = 11
OVERLAP_HEADINGS = ("way", "pairs misordered", "lowest intent", "highest negative")


def bar_headings(scores: Scores) -> list[str]:
    reviewed = ["misfires", "wanted"] if scores.workspace.reviews else []
    return ["bar", *reviewed, "firing", "bleed", "net"]


def bar_cells(option: BarOption, scores: Scores, *, fails_gate: bool) -> list[Cell]:
    totals, is_in_use = option.totals, option.bar == scores.bar
    texts = [f"{option.bar:.3f}", share(totals.firing, totals.intents), str(totals.bleed)]
    if scores.workspace.reviews:
        texts[1:1] = str(totals.misfires), share(totals.wanted_firing, totals.wanted)
    if is_in_use:
        return [*((text, "bold") for text in texts), ("in use", bold(WARN))]
    # A gain in `net` is not coloured as good if the gate would refuse it.
    mark, style = ("✗", BAD) if fails_gate else (" ", gain_style(option.net))
    return [*((text, "") for text in texts), (f"{signed(round(option.net))} {mark}", style)]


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


def overlap_cells(overlap: ClassOverlap) -> list[Cell]:
    return [
        (overlap.way, "bold"),
        (f"{overlap.inverted} of {overlap.pairs}", ""),
        (f"{overlap.lowest_intent:.2f}", ""),
        (f"{overlap.highest_negative:.2f}", ""),
    ]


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
