"""The Gate tab judges the draft against the baseline, or against a git revision."""

from typing import ClassVar

from textual import on
from textual.app import ComposeResult
from textual.binding import BindingType
from textual.containers import Container
from textual.content import Content

from alias_tui.errors import UserError
from alias_tui.evaluation.flips import signed
from alias_tui.evaluation.gate.check import Check
from alias_tui.project import Project
from alias_tui.project.gating import GateReport
from alias_tui.text import counted
from alias_tui.tui.content import BAD, GOOD, WARN, Part, bold, line, lines
from alias_tui.tui.dialogs import ConfirmDialog
from alias_tui.tui.figures import verdict_badge
from alias_tui.tui.forms import FormDialog, required
from alias_tui.tui.messages import OpenWay, RunAction, TryTurn
from alias_tui.tui.session import Session
from alias_tui.tui.tabs.gate_rows import GateRow, draw_detail, draw_row, gate_rows, with_keys
from alias_tui.tui.tabs.tab import BaseTab, action
from alias_tui.tui.widgets.pane import Pane
from alias_tui.tui.widgets.text import WrappedText
from alias_tui.tui.widgets.virtual_list import VirtualList
from alias_tui.tui.workers import in_thread, work

# A check that passes lists nothing itself, so enter goes to where its prompts are shown.
_SHOWN_IN = {
    "calibration": "Calibration",
    **dict.fromkeys(("recall", "way_recall", "recall_after_reply"), "Ways"),
    **dict.fromkeys(("bleed", "way_bleed"), "Bleed"),
    **dict.fromkeys(("misfires", "wanted"), "Replay"),
    **dict.fromkeys(("off_topic", "ceiling", "breadth"), "the panel"),
}


class GateTab(BaseTab):
    HELP = (
        "This is what `alias-tui gate` would say if the draft were saved. Failures come first, "
        "with the ways and prompts behind the selected check. Compared with a git revision, the "
        "checks use it in place of the baseline, and the diff row lists every word that has "
        "changed, each of which can be reverted. Alias bloat is a word out of pattern: that does "
        "not help the alias. A way, label or panel prompt that is gone fails the coverage check "
        "until you accept its removal."
    )
    SCOPED_CSS = False
    DEFAULT_CSS = """
    GateTab {
        #gate-headline { max-height: 5; padding: 0 1; }
        #gate-panes { layout: grid; grid-size: 1 2; grid-rows: 1fr 1fr; }
        #check-message { max-height: 60%; padding: 0 1; }
    }
    .-wide GateTab #gate-panes { grid-size: 2 1; grid-columns: 84 1fr; grid-rows: 1fr; }
    .-tall GateTab #check-message { margin-bottom: 1; }
    """
    BINDINGS: ClassVar[list[BindingType]] = [
        action("enter", "open", "open", "Go to what is behind the check, and on to its way"),
        action("space", "revert_word", "revert word", "Put the word back as the revision has it"),
        action("a", "accept_removals", "accept removals", "Accept what was removed, with a reason"),
        action("c", "compare", "compare with git", "Compare with a git revision"),
        action("escape", "back", "back", "Go back to the checks, and then to the baseline"),
        action("r", "record", "record", "Record the saved files as the baseline"),
    ]

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._headline = WrappedText("gate-headline")
        self._checks = VirtualList(draw_row, "checks", key=lambda row: row.title, title="")
        self._checks.set_titles("checks", "each with its figure, and its limit")
        self._message = WrappedText("check-message")
        self._details = VirtualList(draw_detail, key=lambda detail: detail.text)
        self._detail_pane = Pane(self._message, self._details)
        self._revision: str | None = None  # None means that the baseline is compared with.
        self._judged_project: Project | None = None

    def compose(self) -> ComposeResult:
        yield self._headline
        yield Container(self._checks, self._detail_pane, id="gate-panes")

    def enter(self) -> None:
        self._compare_with(self._revision)

    def show(self) -> None:
        if not self.state.is_scored:
            self.workers.cancel_group(self, "judge")
            self._judged_project = None
            self._show_judgement(Content(), [])
        elif self._judged_project is not self.state.project:
            self._judged_project = self.state.project
            self._judge(self.state.project)

    def current_way(self) -> str | None:
        return self._details.current.way if self._details.current else None

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if action == "revert_word":
            return self._revision is not None
        if action == "back":
            return self._revision is not None or self._details.has_focus
        if action == "accept_removals":
            return self._has_removals
        return True

    def action_open(self) -> None:
        row, detail = self._checks.current, self._details.current
        if detail is None:
            shown_in = _shown_in(row)
            if shown_in:
                name = "panel" if shown_in == "the panel" else f"tab({shown_in!r})"
                self.post_message(RunAction(None, name))
        elif not self._details.has_focus:
            self.screen.set_focus(self._details)
        elif detail.way:
            word = detail.changed_word[1].word if detail.changed_word else None
            self.post_message(OpenWay(detail.way, detail.turn, word))
        elif detail.turn:
            self.post_message(TryTurn(detail.turn))

    def action_back(self) -> None:
        if self._details.has_focus:
            self.screen.set_focus(self._checks)
        else:
            self._compare_with(None)

    def action_revert_word(self) -> None:
        detail, project = self._details.current, self.session.scored_project()
        if not (self._details.has_focus and detail and detail.changed_word):
            raise UserError("Press enter on the diff row, and select a word to revert.")
        change, word = detail.changed_word
        if project.edit_of(change.way).alias.text.split() != change.edit.alias.text.split():
            raise UserError("The comparison is still being brought up to date.")
        self.session.stage(project.take_candidate(change.way, change.reverting(word)))

    @work()
    async def action_compare(self) -> None:
        hint = "Give a branch, a tag or a commit. Your files are left alone."
        dialog = FormDialog("Compare with git", hint, {"": self._revision or "HEAD"}, required)
        revision = await self.session.ask(dialog)
        if revision:
            self._compare_with(revision)

    @work()
    async def action_accept_removals(self) -> None:
        revision = self._revision
        dialog = FormDialog(
            "Accept the removals as meant",
            "Why were they removed? The reason is kept in the workspace, for whoever reviews it.",
            {"": ""},
            lambda reason: self.session.project.accept_removals(reason, revision),
        )
        change = await self.session.ask(dialog)
        if change:
            await self.session.apply(change, "Accepted.")

    @work()
    async def action_record(self) -> None:
        project = self.session.scored_project()
        report, change = await in_thread(project.record_baseline, holds_keys=True)
        if change is None:
            titles = ", ".join(check.title for check in report.result.failures)
            raise UserError(f"Nothing was recorded. These checks fail by themselves: {titles}.")
        text: list[Part] = ["From now on, the gate compares every change with today's figures."]
        failures = [check.title for check in self._failures]
        if failures and self._revision is None:
            text.append((f"That also accepts what fails now: {', '.join(failures)}.", WARN))
        dialog = ConfirmDialog("Record the baseline?", lines(text), {"enter": "record"})
        told = "Recorded the baseline. Commit it with the ways."
        if await self.session.ask(dialog) and await self.session.apply(change, told):
            self._compare_with(None)

    @on(VirtualList.Moved, "#checks")
    def _follow_cursor(self) -> None:
        self._show_details(reset=True)

    @property
    def _failures(self) -> list[Check]:
        checks = (row.check for row in self._checks.items if isinstance(row, GateRow))
        return [check for check in checks if check and check.status == "fail"]

    @property
    def _has_removals(self) -> bool:
        return any(check.name == "coverage" for check in self._failures)

    def _compare_with(self, revision: str | None) -> None:
        """Judge afresh, and start again from the first failure."""
        self.state.project.saved.forget_revisions()
        if revision != self._revision:
            self.refresh_bindings()
        self._revision, self._judged_project = revision, None
        self._checks.has_been_moved = False
        self.screen.set_focus(self._checks)
        self.show()

    @work(group="judge", exclusive=True)
    async def _judge(self, project: Project) -> None:
        judgement = await in_thread(lambda: _judgement(project, self._revision), holds_keys=True)
        self._show_judgement(*judgement)

    def _show_judgement(self, headline: Content, rows: list[GateRow]) -> None:
        earlier, had_removals = self._checks.current, self._has_removals
        is_left_alone = self._checks.has_been_moved or self._details.has_focus
        self._headline.show(headline)
        self._checks.fill(rows, self.state.waiting_text, reset=not is_left_alone)
        row = self._checks.current
        self._show_details(reset=not (row and earlier and row.title == earlier.title))
        if had_removals != self._has_removals:
            self.refresh_bindings()

    def _show_details(self, *, reset: bool) -> None:
        row = self._checks.current
        shown_in = _shown_in(row)
        empty = f"Press enter to see the prompts in {shown_in}." if shown_in else ""
        self._details.fill(row.details if row else [], empty, reset=reset)
        self._message.show(row.message if row else "")
        limit = f"limit: {row.check.limit}" if row and row.check else ""
        self._detail_pane.set_titles(row.title if row else "", limit)


def _judgement(project: Project, revision: str | None) -> tuple[Content, list[GateRow]]:
    """Give the headline and the rows."""
    try:
        report = project.gate(revision)
    except UserError as error:
        fault = lines([("The gate cannot judge.", bold(BAD)), (with_keys(str(error)), BAD)])
        return fault, gate_rows(project.gate_without_baseline())
    return _headline(report, has_draft=bool(project.draft)), gate_rows(report)


def _headline(report: GateReport, *, has_draft: bool) -> Content:
    subject = "The draft" if has_draft else "The saved workspace"
    failures = report.result.failures
    verdict = f"fails {counted(len(failures), 'check')}" if failures else "passes the gate"
    against = f", against {report.compared_with}" if report.compared_with else ", with no baseline"
    parts: list[Part] = [(f"{subject} {verdict}{against}.", bold(BAD if failures else GOOD))]
    if report.outcome:
        totals = f" {report.outcome.totals_text}; net {signed(report.outcome.net)}"
        parts.append(line(verdict_badge(report.outcome), totals))
    return lines(parts)


def _shown_in(row: GateRow | None) -> str | None:
    return _SHOWN_IN.get(row.check.name) if row and row.check else None
