"""The Calibration tab: the curve, its figures, and what its move has done."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, ClassVar

import numpy as np
from textual.app import ComposeResult
from textual.binding import BindingType

from alias_tui.curation.health import Overlap, floor_advice, overlaps, saturated
from alias_tui.curation.labelling import REBUILD_NOTE
from alias_tui.errors import UserError
from alias_tui.scoring.calibration import AUC_FLOOR
from alias_tui.scoring.roles import Role
from alias_tui.scoring.scores import Scores
from alias_tui.text import moved, share
from alias_tui.tui.dialogs import Pick
from alias_tui.tui.figures import trend
from alias_tui.tui.spans import Line, Span, fitted, fitted_id, wrapped
from alias_tui.tui.tabs.tab import Tab, action
from alias_tui.tui.widgets.canvas import Lines
from alias_tui.tui.widgets.pages import Pages
from alias_tui.tui.widgets.pane import Pane
from alias_tui.tui.widgets.plot import plot_lines
from alias_tui.tui.widgets.prompts import Match
from alias_tui.tui.widgets.rows import Heading, Rows

if TYPE_CHECKING:
    from alias_tui.tui.app import AliasApp


class CalibrationTab(Tab):
    HELP = (
        "One curve, p = sigmoid(a·cosine + b), is fitted to the calibration probes after every "
        "label and edit; figures read at launch → now. Under it are the cosines of the intents "
        "(int) and negatives (neg). Easy negatives give a steep curve, a low bar and many "
        "saturated probabilities (above 0.99). Where a way's negatives outscore its intents, the "
        f"cure is a tighter alias. {REBUILD_NOTE}"
    )
    BINDINGS: ClassVar[list[BindingType]] = [
        action("enter", "open", "open way", "Go to the overlapping way"),
        action("c", "crossed", "crossed", "Show the prompts that the bar has moved across"),
        action("p", "probes", "probes", "Show the calibration probes by cosine"),
    ]

    def __init__(self, host: "AliasApp") -> None:
        super().__init__(host)
        self._plot = Lines(self._plot_lines, "plot")
        self._figures = Pages(lambda width: list(self._figure_lines(width)), "figures")
        self._advice = Lines(self._advice_lines, "advice", grow=4)
        self.rows = Rows(self._draw_overlap, key=lambda found: found.way)
        self._shown: object = ()

    def compose(self) -> ComposeResult:
        yield Pane(self._plot).set_titles("probability by cosine")
        yield Pane(self._figures).set_titles("launch → now")
        yield Pane(self.rows, id="overlaps").set_titles(
            "ways whose intents and negatives overlap most"
        )
        yield self._advice

    def enter(self) -> None:
        self.screen.set_focus(self.rows)

    def current_way(self) -> str | None:
        return self.rows.current.way if self.rows.current else None

    def show(self) -> None:
        scores = self.studio.scores
        if self._shown != (shown := (scores, self.studio.failure)):
            self._shown = shown
            self.rows.fill(overlaps(scores) if scores else [], "None." if scores else self.waiting)
            for widget in (self._plot, self._figures, self._advice):
                widget.redraw()

    def _plot_lines(self, width: int) -> list[Line]:
        scores, first = self.studio.scores, self.studio.first
        if scores is None:
            return wrapped(self.waiting, width, "dim")
        return plot_lines(scores, first.curve if first else None, width, self._plot.size.height)

    def _figure_lines(self, width: int) -> Iterator[Line]:
        first, scores = self.studio.first, self.studio.scores
        if first is None or scores is None:
            return

        def row(name: str, figure: str, tone: str = "") -> Line:
            return [Span(fitted(name, min(16, width - len(figure))), "dim"), Span(figure, tone)]

        def fit_figure(key: str, spec: str) -> str:
            values = (getattr(side.fit, key) for side in (first, scores))
            return moved(*("n/a" if value is None else format(value, spec) for value in values))

        yield row("a", fit_figure("a", ".2f"))
        yield row("b", fit_figure("b", ".3f"))
        yield row("bar", moved(first.bar, scores.bar, ".3f"), "bold")
        yield row(
            f"AUC (≥ {AUC_FLOOR:.2f})", fit_figure("auc", ".3f"), "bad" * bool(scores.fit.refusal)
        )
        yield row(
            "n (int+neg)", f"{fit_figure('n', 'd')} ({scores.fit.intents}+{scores.fit.negatives})"
        )
        counts = [saturated(side) / side.fit.n if side.fit.n else None for side in (first, scores)]
        yield row("saturated", moved(*("n/a" if c is None else f"{c:.0%}" for c in counts)))
        yield [Span("the bar's move, on all ways", "bold")]
        old, new = scores.total(first.bar), scores.total()
        misses = f"{moved(old.misses, new.misses)}/{new.intents}" if new.intents else "n/a"
        yield row("misses", misses, trend(old.misses, new.misses))
        yield row("bleed", moved(old.bleed, new.bleed), trend(old.bleed, new.bleed))
        breadths = scores.breadths(first.bar)
        for name, after in scores.breadths().items():
            before = breadths[name].mean
            yield row(name, moved(before, after.mean, ".1f"), trend(before, after.mean))

    def _advice_lines(self, width: int) -> list[Line]:
        scores = self.studio.scores
        if scores is None:
            return []
        notes = [floor_advice(scores), scores.curves.drift(scores.fit)]
        if not scores.fit.n:
            path = scores.workspace.layout.short(scores.workspace.layout.probes)
            notes.append(
                f"To fit a curve, label prompts 0 and 1 in Try or Label. They go to {path}."
            )
        return [line for note in filter(None, notes) for line in wrapped(note, width, "warn")]

    def _draw_overlap(self, found: Overlap, width: int) -> list[Line]:
        figures = (
            f"{share(found.inverted, found.pairs):>8} misordered, "
            f"intents ≥{found.lowest_intent:5.2f}, neg. ≤{found.highest_negative:5.2f}"
        )
        return [
            [
                Span(fitted_id(found.way, min(60, width - len(figures))), "bold"),
                Span(figures, "dim"),
            ]
        ]

    def action_open(self) -> None:
        if way := self.current_way():
            self.host.go_to_way(way)

    def action_crossed(self) -> None:
        scores, first = self.needs_scores(), self.studio.first
        low, high = sorted((first.bar if first else scores.bar, scores.bar))
        if low == high:
            raise UserError("The bar has not moved since launch.")
        groups: dict[Role, list[Match]] = {role: [] for role in Role if role is not Role.OTHER}
        for way, column in scores.columns.items():
            for row in np.flatnonzero((column.cosines >= low) & (column.cosines < high)).tolist():
                groups.get(column.role(row), []).append(Match(scores.index.prompts[row], way))
        verb = "no longer fire" if scores.bar == high else "now fire"
        self._pick(
            f"Prompts that {verb}", {role.name.lower(): found for role, found in groups.items()}
        )

    def action_probes(self) -> None:
        scores = self.needs_scores()
        groups: dict[str, list[Match]] = {"negative": [], "intent": []}
        for at in np.argsort(-scores.fitted_cosines).tolist():
            probe = scores.index.fitted[at]
            groups["intent" if probe.label else "negative"].append(Match(probe.prompt, probe.way))
        self._pick("Calibration probes", groups)

    def _pick(self, title: str, groups: dict[str, list[Match]]) -> None:
        scores: Scores = self.needs_scores()

        def draw(match: Match, width: int) -> list[Line]:
            room = width // 3
            cosine = Span(f"{scores.cosine(*match):6.3f} ", "key")
            way = Span(" " + fitted_id(match.way, room), "dim")
            return [[cosine, Span(fitted(match.prompt, width - room - 8)), way]]

        rows: list[Match | Heading] = []
        for name, found in groups.items():
            rows += [Heading(f"{name} ({len(found)})"), *found] if found else []
        picker = Pick(title, rows, draw, "open way", "None.")
        self.host.ask(picker, lambda match: self.host.go_to_way(match.way, match.prompt))
