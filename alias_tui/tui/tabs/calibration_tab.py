"""The Calibration tab: the trade-off that the bar makes, the curve, and choosing a bar."""

import functools
from collections.abc import Iterator
from typing import ClassVar

import numpy as np
from textual.app import ComposeResult
from textual.binding import BindingType
from textual.containers import Container, Vertical, VerticalScroll
from textual.content import Content

from alias_tui.evaluation.changes import Changes
from alias_tui.evaluation.health import Overlap, floor_advice, overlaps, saturated
from alias_tui.authoring.labelling import REBUILD_NOTE
from alias_tui.evaluation.scores import Scores
from alias_tui.errors import UserError
from alias_tui.evaluation.calibration import AUC_FLOOR
from alias_tui.text import moved, share
from alias_tui.tui.content import (
    BAD,
    DIM,
    KEY,
    WARN,
    Part,
    fitted,
    fitted_id,
    line,
    lines,
    set_titles,
)
from alias_tui.tui.dialogs.pick import PickDialog
from alias_tui.tui.figures import trend
from alias_tui.tui.flows import account, labelling
from alias_tui.tui.flows.context import Context
from alias_tui.tui.tabs.tab import BaseTab, action
from alias_tui.tui.widgets.curve_plot import curve_plot
from alias_tui.tui.widgets.plot import Plot
from alias_tui.tui.widgets.text_view import TextView
from alias_tui.tui.widgets.trade_off_plot import TradeOff
from alias_tui.tui.widgets.virtual_list import Heading, VirtualList

_NO_INTENTS = "There are no intents to plot. Add some with i in Ways."


class CalibrationTab(BaseTab):
    HELP = (
        "The first plot has the intents that fire against the bleed, as the bar slides. A better "
        "alias moves that curve up and left; a refit only moves the mark along it. The other is "
        "p = sigmoid(a·cosine + b), above the cosines of the fitted intents (int) and negatives "
        "(neg). Easy negatives give a steep curve, a low bar and many saturated probabilities. "
        f"Where a way's negatives outscore its intents, the cure is a tighter alias. {REBUILD_NOTE}"
    )
    BINDINGS: ClassVar[list[BindingType]] = [
        action("b", "choose_bar", "choose bar", "Choose a bar, and see which rows to fit for it"),
        action("o", "other_plot", "other plot", "Show the other plot"),
        action("c", "crossed", "crossed", "Show the prompts that the bar has moved across"),
        action("p", "probes", "probes", "Show the calibration probes by cosine"),
        action("enter", "open", None, "Go to the overlapping way"),
    ]

    def __init__(self, context: Context, id: str) -> None:
        super().__init__(context, id)
        self._trade_off, self._curve = Plot("trade-off"), Plot("curve")
        self._figures, self._advice = TextView(grows=True), TextView("advice", grows=True)
        self._list = VirtualList(_draw_overlap, key=lambda found: found.way)
        self._shown: object = ()

    def compose(self) -> ComposeResult:
        figures = VerticalScroll(self._figures, classes="pane")
        overlapping = Vertical(self._list, id="overlaps", classes="pane")
        set_titles(self._trade_off, "intents firing, by bleed")
        set_titles(self._curve, "probability by cosine")
        set_titles(figures, "launch → now")
        set_titles(overlapping, "ways whose intents and negatives overlap most")
        yield from (
            Container(self._trade_off, self._curve, id="plots"),
            figures,
            overlapping,
            self._advice,
        )

    def enter(self) -> None:
        self.screen.set_focus(self._list)

    def current_way(self) -> str | None:
        return self._list.current.way if self._list.current else None

    def show(self) -> None:
        state = self.state
        first, saved, scores = state.first, state.saved, state.scores
        if self._shown == (shown := (scores, state.failure)):
            return
        self._shown = shown
        self._list.fill(overlaps(scores) if scores else [], "None." if scores else state.waiting)
        self.session.jobs.cancel("trade-off")
        if not (first and saved and scores):
            for plot in (self._trade_off, self._curve):
                plot.show(lambda width, height: line((state.waiting, DIM)))
            return
        self._curve.show(functools.partial(curve_plot, scores, first.curve))
        self._figures.show(lines(_figure_lines(first, scores)))
        self._advice.show(lines((note, WARN) for note in _advice(scores)))
        if scores.total().intents:
            self.session.jobs.start(
                "trade-off", lambda job: TradeOff.of(saved, scores).plot, self._trade_off.show
            )
        else:
            self._trade_off.show(lambda width, height: line((_NO_INTENTS, DIM)))

    def action_choose_bar(self) -> None:
        labelling.choose_bar(self.context)

    def action_other_plot(self) -> None:
        self.toggle_class("-curve")

    def action_open(self) -> None:
        self.context.open_way(self.needs_way())

    def action_crossed(self) -> None:
        scores, first = self.session.needs_scores(), self.state.first
        if first is None or first.bar == scores.bar:
            raise UserError("The bar has not moved since launch.")
        title = (
            f"Prompts that {'stop' if scores.bar > first.bar else 'start'} firing by the bar's move"
        )
        account.show_flips(
            self.context, title, Changes(scores.with_curve(first.curve), scores).flips()
        )

    def action_probes(self) -> None:
        scores = self.session.needs_scores()
        probes, cosines = scores.index.fitted, scores.fitted_cosines

        def draw(number: int, width: int, may_wrap: bool) -> list[Content]:
            probe, room = probes[number], width // 3
            prompt = fitted(probe.prompt.text, width - room - 8)
            return [
                line(
                    (f"{cosines[number]:6.3f} ", KEY),
                    prompt,
                    (f" {fitted_id(probe.way, room)}", DIM),
                )
            ]

        rows: list[int | Heading] = []
        for label, name in enumerate(("negatives", "intents")):
            found = [at for at in np.argsort(-cosines).tolist() if probes[at].label == label]
            rows += [Heading(f"{name} ({len(found)})"), *found] if found else []
        dialog = PickDialog("Calibration probes", rows, draw, "open way", empty="None.")
        self.context.ask(
            dialog, lambda at: self.context.open_way(probes[at].way, probes[at].prompt)
        )


def _figure_lines(first: Scores, scores: Scores) -> Iterator[Part]:
    def row(name: str, figure: str, style: str = "") -> Content:
        return line((fitted(name, 14), DIM), (figure, style))

    def of_fit(key: str, spec: str) -> str:
        values = (getattr(side.fit, key) for side in (first, scores))
        return moved(*("n/a" if value is None else format(value, spec) for value in values))

    yield row("a", of_fit("a", ".2f"))
    yield row("b", of_fit("b", ".3f"))
    yield row("bar", moved(first.bar, scores.bar, ".3f"), "bold")
    yield row(f"AUC (≥ {AUC_FLOOR:.2f})", of_fit("auc", ".3f"), BAD if scores.fit.refusal else "")
    yield row("n (int+neg)", f"{of_fit('n', 'd')} ({scores.fit.intents}+{scores.fit.negatives})")
    yield row(
        "saturated",
        moved(*(f"{saturated(s) / s.fit.n:.0%}" if s.fit.n else "n/a" for s in (first, scores))),
    )
    yield row("curve in use", scores.curve.source)
    yield "the bar's move, on all ways", "bold"
    unmoved = scores.with_curve(first.curve)
    old, new, breadths = unmoved.total(), scores.total(), unmoved.breadths()
    misses = f"{moved(old.misses, new.misses)}/{new.intents}" if new.intents else "n/a"
    yield row("misses", misses, trend(old.misses, new.misses))
    yield row("bleed", moved(old.bleed, new.bleed), trend(old.bleed, new.bleed))
    for name, after in scores.breadths().items():
        yield row(
            name,
            moved(breadths[name].mean, after.mean, ".1f"),
            trend(breadths[name].mean, after.mean),
        )


def _advice(scores: Scores) -> Iterator[str]:
    yield from filter(None, (floor_advice(scores), scores.curves.drift(scores.fit)))
    if not scores.fit.n and not scores.curves.for_project:
        yield "To fit a curve, label prompts 0 and 1 in Try or Label, then choose a bar with b."


def _draw_overlap(found: Overlap, width: int, may_wrap: bool) -> list[Content]:
    figures = (
        f"{share(found.inverted, found.pairs):>8} misordered, "
        f"intents ≥{found.lowest_intent:5.2f}, neg. ≤{found.highest_negative:5.2f}"
    )
    return [line((fitted_id(found.way, min(60, width - len(figures))), "bold"), (figures, DIM))]
