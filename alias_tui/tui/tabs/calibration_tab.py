"""The Calibration tab shows what each bar would give, and lets the author choose one."""

import asyncio
from functools import partial
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import BindingType
from textual.containers import Container, Horizontal, Vertical, VerticalScroll
from textual.content import Content

from alias_tui.errors import UserError
from alias_tui.evaluation.health import BarOption
from alias_tui.evaluation.scores import Scores
from alias_tui.project import Project
from alias_tui.project.labelling import REBUILD_NOTE
from alias_tui.tui import flows
from alias_tui.tui.content import WARN, lines, set_titles
from alias_tui.tui.flows import choosing_bar
from alias_tui.tui.messages import OpenWay
from alias_tui.tui.session import Session
from alias_tui.tui.state import Pairing
from alias_tui.tui.tabs.tab import BaseTab, action
from alias_tui.tui.widgets.calibration_rows import bar_headings, bar_row, fit_lines, overlap_row
from alias_tui.tui.widgets.plots import Plot, TradeOff, draw_curve
from alias_tui.tui.widgets.text_view import TextView
from alias_tui.tui.widgets.virtual_list import Heading, VirtualList
from alias_tui.tui.workers import AFTER_THE_PAINT, in_thread, stop_if_cancelled, work

_NO_FIT = "To fit a curve, label prompts 0 and 1 in Try or Label, and then choose a bar here."


class CalibrationTab(BaseTab):
    HELP = (
        "The table has what each bar would give with the draft: firing is the intents that fire, "
        "of all intents, and net is the gain over the bar in use. A bar is reached by choosing "
        "which labels to fit, or in a project by a setting. The first plot has firing against "
        "bleed as the bar slides. A better alias moves that curve up and left, and a refit only "
        "moves the mark along it. The other plot is p = sigmoid(a·cosine + b), above the cosines "
        "of the fitted intents (int) and negatives (neg). Where a way's negatives outscore its "
        "intents, the cure is a tighter alias. An arrow shows a change since launch. "
        f"{REBUILD_NOTE}"
    )
    SCOPED_CSS = False
    DEFAULT_CSS = """
    CalibrationTab {
        #tables { layout: grid; grid-size: 2 2; grid-columns: 1fr 28; grid-rows: 13 1fr; }
        #overlaps { column-span: 2; }
        #bar-headings, #fit { padding-left: 1; }
        #plots { display: none; }
        Plot { width: 1fr; height: 1fr; }
        #advice { max-height: 4; padding: 0 1; }
    }
    .-tall CalibrationTab #tables { height: 18; }
    .-tall CalibrationTab #plots { display: block; }
    .-narrow CalibrationTab #curve { display: none; }
    .-wide CalibrationTab #tables { grid-size: 3 1; grid-columns: 52 32 1fr; grid-rows: 1fr; }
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
        self._headings = TextView("bar-headings")
        self._bars = VirtualList(self._draw_option, key=lambda option: option.bar)
        self._fit = TextView("fit", grows=True)
        self._overlaps = VirtualList(overlap_row, key=lambda overlap: overlap.way)
        self._trade_off = Plot("trade-off", "intents firing, by bleed")
        self._curve = Plot("curve", "probability by cosine")
        self._advice = TextView("advice", grows=True)
        self._enlarged: Plot | None = None
        self._measured_project: Project | None = None
        self._shown_scores: Scores | None = None
        self._failing_bars: set[float] = set()

    def compose(self) -> ComposeResult:
        bar_pane = Vertical(self._headings, self._bars, classes="pane")
        fit_pane = VerticalScroll(self._fit, classes="pane")
        overlap_pane = Vertical(self._overlaps, id="overlaps", classes="pane")
        set_titles(bar_pane, "bars: the intents firing, and the bleed", "✗ fails the gate")
        set_titles(fit_pane, "the fit")
        set_titles(overlap_pane, "ways whose negatives outscore intents")
        yield Container(bar_pane, fit_pane, overlap_pane, id="tables")
        yield Horizontal(self._trade_off, self._curve, id="plots")
        yield self._advice

    def enter(self) -> None:
        self._enlarge(None)

    def current_way(self) -> str | None:
        return self._overlaps.current.way if self._overlaps.current else None

    def show(self) -> None:
        state = self.state
        if not state.is_scored:
            self.workers.cancel_group(self, "measure")
            self._measured_project = None
            self._bars.fill([], state.waiting_text)
            self._overlaps.fill([], state.waiting_text)
            self._fit.show(Content())
            self._trade_off.say(state.waiting_text)
            self._curve.say(state.waiting_text)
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
            choosing_bar.choose_bar(self.session, self._selected_bar())

    def action_type_bar(self) -> None:
        choosing_bar.choose_bar(self.session, None)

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
        flows.account.show_flips(self.session, title, flips)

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
        return self._bars.current.bar

    @work(group="measure", exclusive=True)
    async def _measure(self, project: Project, launch: Scores) -> None:
        scores = project.scores
        options, health, fit = await in_thread(
            lambda: (project.bar_options(), project.fit_health(), fit_lines(launch, scores)),
            holds_keys=True,
        )
        earlier, self._shown_scores = self._shown_scores, scores
        self._failing_bars = set()
        self._headings.show(bar_headings(scores))
        self._bars.fill(options)
        if earlier is None or earlier.bar != scores.bar:
            self._bars.select(scores.bar)
        self._fit.show(fit)
        self._overlaps.fill(health.overlaps, "There are none.")
        needs_labels = not scores.fit.n and not scores.curves.is_for_project
        advice = [*health.advice, *([_NO_FIT] if needs_labels else [])]
        self._advice.show(lines((note, WARN) for note in advice))
        self._curve.show(partial(draw_curve, scores, launch.curve))

        await asyncio.sleep(AFTER_THE_PAINT)
        if scores.totals.intents:
            self._trade_off.show((await in_thread(lambda: TradeOff.of(project))).draw)
        else:
            self._trade_off.say("There are no intents to plot. Add some with i in Ways.")
        self._failing_bars = await in_thread(lambda: _failing_bars(project, options))
        self._bars.refresh()

    def _draw_option(self, option: BarOption, width: int, may_wrap: bool) -> list[Content]:
        assert self._shown_scores is not None
        return [bar_row(option, self._shown_scores, fails_gate=option.bar in self._failing_bars)]


def _failing_bars(project: Project, options: list[BarOption]) -> set[float]:
    failing = set()
    for option in options:
        stop_if_cancelled()
        if project.would_fail_gate(option.bar):
            failing.add(option.bar)
    return failing
