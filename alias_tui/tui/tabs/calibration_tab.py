"""The Calibration tab shows what each bar would give, and lets the author choose one."""

from functools import partial
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import BindingType
from textual.containers import Container, Horizontal, VerticalScroll

from alias_tui.errors import UserError
from alias_tui.evaluation.health import BarOption
from alias_tui.evaluation.scores import Scores
from alias_tui.project import Project
from alias_tui.project.labelling import REBUILD_NOTE
from alias_tui.tui import flows
from alias_tui.tui.content import DIM, WARN, line, lines
from alias_tui.tui.messages import OpenWay
from alias_tui.tui.session import Session
from alias_tui.tui.state import Pairing
from alias_tui.tui.tabs.calibration_plots import Plot, TradeOff, draw_curve
from alias_tui.tui.tabs.calibration_rows import (
    OVERLAP_HEADINGS,
    bar_cells,
    bar_headings,
    fit_lines,
    overlap_cells,
)
from alias_tui.tui.tabs.tab import BaseTab, action
from alias_tui.tui.widgets.pane import Pane
from alias_tui.tui.widgets.text import WrappedText
from alias_tui.tui.widgets.virtual_list import Heading, Table
from alias_tui.tui.workers import after_the_paint, in_thread, stop_if_cancelled, work

_NO_FIT = "To fit a curve, label prompts 0 and 1 in Try or Label, and then choose a bar here."
_NO_INTENTS = "There are no intents to plot. Add some with i in Ways."


class CalibrationTab(BaseTab):
    HELP = (
        "The table has what each bar would give with the draft: firing is the intents that fire, "
        "of all intents, and net is the gain over the bar in use. A bar is reached by choosing "
        "which labels to fit, or in a project by a setting. The first plot has firing against "
        "bleed as the bar slides. A better alias moves that curve up and left, and a refit only "
        "moves the mark along it. The other plot is p = sigmoid(a·cosine + b), above the cosines "
        "of the fitted intents and negatives. A pair of an intent and a negative is misordered if "
        "the negative scores as high; no bar cures that, but a tighter alias may. An arrow shows "
        "a change since launch. "
        f"{REBUILD_NOTE}"
    )
    SCOPED_CSS = False
    DEFAULT_CSS = """
    CalibrationTab {
        #tables { layout: grid; grid-size: 2 2; grid-columns: 1fr 26; grid-rows: 13 1fr; }
        #overlaps { column-span: 2; }
        #fit { padding-left: 1; }
        #plots { display: none; }
        #advice { max-height: 4; padding: 0 1; }
    }
    .-tall CalibrationTab #tables { height: 18; }
    .-tall CalibrationTab #plots { display: block; }
    .-narrow CalibrationTab #curve { display: none; }
    .-wide CalibrationTab #tables { grid-size: 3 1; grid-columns: 53 28 1fr; grid-rows: 1fr; }
    .-wide.-tall CalibrationTab #tables { height: 15; }
    .-wide CalibrationTab #overlaps { column-span: 1; }
    CalibrationTab.-plotting #tables, CalibrationTab.-plotting #plots Plot { display: none; }
    CalibrationTab.-plotting #plots, CalibrationTab.-plotting #plots .-enlarged { display: block; }
    """
    BINDINGS: ClassVar[list[BindingType]] = [
        action("enter", "open", "choose", "Choose the selected bar, or go to the selected way"),
        action("b", "type_bar", "type a bar", "Type a bar, and see what it takes to have it"),
        action("c", "crossed", "prompts", "Show the prompts that the selected bar would flip"),
        action("p", "probes", "probes", "Show the calibration probes by their cosines"),
        action("o", "next_plot", "plots", "Fill the tab with each plot in turn"),
        action("escape", "tables", "tables", "Go back from a plot to the tables"),
    ]

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._bars = Table[float]("bars", "")
        self._bars.set_titles("what each bar would give", "✗ fails the gate")
        self._fit = WrappedText("fit")
        self._overlaps = Table[str]("overlaps", "ways whose negatives outscore intents")
        self._trade_off = Plot("trade-off", title="intents firing, by bleed")
        self._curve = Plot("curve", title="probability by cosine")
        self._advice = WrappedText("advice")
        self._enlarged: Plot | None = None
        self._measured_project: Project | None = None
        self._bar_in_use: float | None = None

    def compose(self) -> ComposeResult:
        fit_pane = Pane(VerticalScroll(self._fit), title="the fit")
        yield Container(self._bars, fit_pane, self._overlaps, id="tables")
        yield Horizontal(self._trade_off, self._curve, id="plots")
        yield self._advice

    def enter(self) -> None:
        self._enlarge(None)

    def current_way(self) -> str | None:
        return self._overlaps.current

    def show(self) -> None:
        state = self.state
        if not state.is_scored:
            self.workers.cancel_group(self, "measure")
            self._measured_project = None
            self._bars.fill([], state.waiting_text)
            self._overlaps.fill([], state.waiting_text)
            self._fit.show("")
            self._trade_off.show(line((state.waiting_text, DIM)))
            self._curve.show(line((state.waiting_text, DIM)))
        elif self._measured_project is not state.project:
            self._measured_project = state.project
            self._measure(state.project, self.session.launch_scores or state.project.scores)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if action in ("open", "crossed"):
            return self._enlarged is None
        return self._enlarged is not None if action == "tables" else True

    def action_open(self) -> None:
        if self._overlaps.has_focus:
            self.post_message(OpenWay(self.required_way()))
        elif self._selected_bar() == self.session.scored_project().scores.bar:
            raise UserError("That bar is in use. Select another, or press b to type one.")
        else:
            flows.labelling.choose_bar(self.session, self._selected_bar())

    def action_type_bar(self) -> None:
        flows.labelling.choose_bar(self.session, None)

    @work()
    async def action_crossed(self) -> None:
        """Show what the selected bar would flip, or for the one in use, what it has flipped."""
        project, bar = self.session.scored_project(), self._selected_bar()
        before, after = project.scores.curve, project.scores.curve.with_bar(bar)
        if bar == project.scores.bar:
            before, after = (self.session.launch_scores or project.scores).curve, before
        if before.bar == after.bar:
            raise UserError("This bar has not moved since launch. Select another to compare.")
        flips = await in_thread(lambda: project.flips_between(before, after), holds_keys=True)
        verb = "stop" if after.bar > before.bar else "start"
        title = f"Prompts that {verb} firing as the bar goes {before.bar:.3f}→{after.bar:.3f}"
        await flows.account.show_flips(self.session, title, flips)

    def action_probes(self) -> None:
        scores = self.session.scored_project().scores
        fitted = zip(scores.fitted_cosines.tolist(), scores.probes.table.fitted, strict=True)
        highest_first = [probe for _, probe in sorted(fitted, key=lambda row: -row[0])]
        rows: list[Pairing | Heading] = []
        for label, name in enumerate(("negatives", "intents")):
            pairs = [Pairing(p.turn, p.way) for p in highest_first if p.label == label]
            rows += [Heading(f"{name} ({len(pairs)})"), *pairs] if pairs else []
        flows.account.show_turns(self.session, "The calibration probes", rows)

    def action_next_plot(self) -> None:
        following = {None: self._trade_off, self._trade_off: self._curve, self._curve: None}
        self._enlarge(following[self._enlarged])

    def action_tables(self) -> None:
        self._enlarge(None)

    def _enlarge(self, enlarged: Plot | None) -> None:
        """Have one plot fill the tab. None leaves it to the style sheet what there is room for."""
        self._enlarged = enlarged
        self.set_class(enlarged is not None, "-plotting")
        for plot in (self._trade_off, self._curve):
            plot.set_class(plot is enlarged, "-enlarged")
        self.can_focus = enlarged is not None  # The keys need the focus to stay in the tab.
        self.screen.set_focus(self if enlarged else self._bars)

    def _selected_bar(self) -> float:
        if self._bars.current is None:
            raise UserError("That needs scores, which are not ready.")
        return self._bars.current

    @work(group="measure", exclusive=True)
    async def _measure(self, project: Project, launch: Scores) -> None:
        scores = project.scores
        options, health, fit = await in_thread(
            lambda: (project.bar_options(), project.fit_health(), fit_lines(launch, scores)),
            holds_keys=True,
        )
        self._show_bars(options, scores, failing=set())
        if self._bar_in_use != scores.bar:
            self._bar_in_use = scores.bar
            self._bars.select(scores.bar)
        self._fit.show(fit)
        overlaps = {overlap.way: overlap_cells(overlap) for overlap in health.overlaps}
        self._overlaps.fill_rows(OVERLAP_HEADINGS, overlaps, "There are none.")
        needs_labels = not scores.fit.n and not scores.curves.is_for_project
        advice = [*health.advice, *([_NO_FIT] if needs_labels else [])]
        self._advice.show(lines((note, WARN) for note in advice))
        self._curve.show(partial(draw_curve, scores, launch.curve))

        await after_the_paint()
        if scores.totals.intents:
            self._trade_off.show((await in_thread(lambda: TradeOff.of(project))).draw)
        else:
            self._trade_off.show(line((_NO_INTENTS, DIM)))
        self._show_bars(options, scores, await in_thread(lambda: _failing_bars(project, options)))

    def _show_bars(self, options: list[BarOption], scores: Scores, failing: set[float]) -> None:
        cells = {
            each.bar: bar_cells(each, scores, fails_gate=each.bar in failing) for each in options
        }
        self._bars.fill_rows(bar_headings(scores), cells)


def _failing_bars(project: Project, options: list[BarOption]) -> set[float]:
    failing = set()
    for option in options:
        stop_if_cancelled()
        if project.would_fail_gate(option.bar):
            failing.add(option.bar)
    return failing
