"""The Gate tab: the verdict for the draft, live, and the comparison with a git revision."""

from collections.abc import Iterator
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import BindingType
from textual.containers import Vertical
from textual.content import Content

from alias_tui.authoring.alias_edit import AliasEdit
from alias_tui.evaluation.changes import Flip
from alias_tui.evaluation.gate.check import Check, Finding
from alias_tui.evaluation.gate.comparison import Comparison, WayChange, WordChange
from alias_tui.evaluation.gate.verdict import Verdict, record
from alias_tui.errors import UserError
from alias_tui.storage.prompts import Prompt
from alias_tui.text import counted
from alias_tui.tui.content import (
    BAD,
    DIM,
    GOOD,
    KEY,
    WARN,
    Part,
    bold,
    fitted,
    line,
    lines,
    set_titles,
    wrapped,
)
from alias_tui.tui.dialogs.confirm import ConfirmDialog
from alias_tui.tui.dialogs.form import FormDialog, required
from alias_tui.tui.figures import verdict
from alias_tui.tui.flows.context import Context
from alias_tui.tui.messages import TryPrompt
from alias_tui.tui.session.gate_run import GateResult, GateRun
from alias_tui.tui.tabs.tab import BaseTab, action
from alias_tui.tui.widgets.text_view import TextView
from alias_tui.tui.widgets.virtual_list import Heading, VirtualList

_MARKS = {"fail": ("✗ FAIL", bold(BAD)), "pass": ("✓ pass", GOOD), "skip": ("– skip", DIM)}

Entry = Check | Comparison
Detail = Finding | Flip | tuple[WayChange, WordChange]


class GateTab(BaseTab):
    HELP = (
        "What `alias-tui gate` would say if the draft were saved. Under the checks are the prompts "
        "and ways behind the selected one. Compared with a git revision, the checks use it in "
        "place of the baseline, and the first row lists every word changed since, each of which "
        "can be reverted. Alias bloat is a word out of pattern: that is not discriminating."
    )
    BINDINGS: ClassVar[list[BindingType]] = [
        action("enter", "open", "open", "Go to what is behind the check, and on to its way"),
        action(
            "space", "revert_word", "revert word", "Put the word back as it was at the revision"
        ),
        action("c", "compare", "compare with git", "Compare with a git revision"),
        action("escape", "stop_comparing", "baseline", "Go back to the recorded baseline"),
        action("r", "record", "record", "Record the saved state as the baseline"),
    ]

    def __init__(self, context: Context, id: str) -> None:
        super().__init__(context, id)
        self._checks = VirtualList(
            self._draw_entry, key=lambda its: its.title if isinstance(its, Check) else ""
        )
        self._details = VirtualList(_draw_detail, "findings", key=str)
        self._headline, self._message = (
            TextView("verdict", grows=True),
            TextView("finding", grows=True),
        )
        self._pane = Vertical(self._message, self._details, id="findings-pane", classes="pane")
        self._check_pane = Vertical(self._checks, id="checks", classes="pane")
        self._run = GateRun(None)
        self._result: GateResult | None = None
        self._judged: object = ()
        self._detailed: Entry | None = None

    def compose(self) -> ComposeResult:
        set_titles(self._check_pane, "checks", "figure, and limit")
        yield from (self._headline, self._check_pane, self._pane)

    def enter(self) -> None:
        self._compare_with(self._run.revision)  # The baseline or the revision may have moved.

    def show(self) -> None:
        state, run = self.state, self._run
        if self._judged != (judged := (scores := state.scores, run)):
            self._judged = judged
            self.session.jobs.cancel("gate")
            if scores:
                self.session.jobs.start(
                    "gate", lambda job: run.judge(state, scores), self._arrived, holds_keys=True
                )
            else:
                self._arrived(None)
        if self._checks.current is not self._detailed:
            self._show_details(reset=True)

    def _arrived(self, result: GateResult | None) -> None:
        was_comparing, self._result = bool(self._result and self._result.comparison), result
        entries: list[Entry] = []
        if result:
            checks = sorted(result.verdict.checks, key=lambda check: check.status != "fail")
            entries = [*filter(None, [result.comparison]), *checks]
        self._check_pane.styles.height = max(1, len(entries)) + 2
        is_other_kind = bool(result and result.comparison) != was_comparing
        self._checks.fill(
            entries, self.state.waiting, reset=is_other_kind or not self._checks.has_been_moved
        )
        self._show_details(reset=False)
        self._headline.show(lines(self._headline_parts(result)) if result else Content())
        self.refresh_bindings()

    def _show_details(self, *, reset: bool) -> None:
        entry = self._detailed = self._checks.current
        rows: list[Detail | Heading] = list(entry.findings) if isinstance(entry, Check) else []
        if isinstance(entry, Comparison):
            for change in entry.ways:
                words = ((change, word) for word in change.words)
                rows += [Heading(f"{change.way} ({change.status})"), *words, *change.flips]
            if rivals := entry.outcome.changes.flips(None, "rival"):
                rows += [Heading("on rivals, by competition"), *rivals]
        elif entry and entry.subject and self._result:
            new = (its for its in self._result.verdict.new_prompts if its[0] == entry.subject)
            rows += [
                Finding(f"is new, and fires {count}", None, Prompt(text)) for _, text, count in new
            ]
        self._details.fill(rows, reset=reset)
        message = (
            entry.message
            if isinstance(entry, Check)
            else " ".join(entry.outcome.lines())
            if entry
            else ""
        )
        self._message.show(line(message))
        set_titles(
            self._pane, entry.title if isinstance(entry, Check) else "changes" if entry else ""
        )

    def _headline_parts(self, result: GateResult) -> Iterator[Part]:
        if result.fault:
            yield from (("The gate cannot judge.", bold(BAD)), (result.fault, BAD))
            return
        subject = "The draft" if self.state.draft else "The saved workspace"
        against = f", against {self._run.revision}" if result.comparison else ""
        if result.verdict.passed:
            yield f"{subject} passes the gate{against}.", bold(GOOD)
        else:
            yield (
                f"{subject} fails {counted(len(result.verdict.failures), 'check')}{against}.",
                bold(BAD),
            )
        if result.comparison:
            yield line(verdict(result.comparison.outcome), f" {result.comparison.outcome.totals}")
        if notes := result.verdict.notes:
            yield " ".join(notes).replace("`alias-tui gate --record`", "r"), WARN

    def _draw_entry(self, entry: Entry, width: int, may_wrap: bool) -> list[Content]:
        if isinstance(entry, Comparison):
            bloat = sum(word.is_bloat for change in entry.ways for word in change.words)
            text = f"{counted(len(entry.ways), 'way')} changed since {self._run.revision}"
            return [line(("± diff ", KEY), text, (f", {bloat} alias bloat" if bloat else "", WARN))]
        mark, style = _MARKS[entry.status]
        figure = fitted(entry.figure, min(40, width - 7 - 21 - 19))
        return [
            line((f"{mark} ", style), (fitted(entry.title, 21), "bold"), figure, (entry.limit, DIM))
        ]

    def current_way(self) -> str | None:
        detail = self._details.current
        return detail[0].way if isinstance(detail, tuple) else detail.way if detail else None

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return (
            self._run.revision is not None if action in ("revert_word", "stop_comparing") else True
        )

    def action_open(self) -> None:
        detail = self._details.current
        prompt = detail.prompt if isinstance(detail, Finding | Flip) else None
        if not self._details.has_focus:
            self.screen.set_focus(self._details)
        elif way := self.current_way():
            self.context.open_way(way, prompt)
        elif prompt:
            self.post_message(TryPrompt(prompt))

    def action_revert_word(self) -> None:
        detail = self._details.current
        if not self._details.has_focus or not isinstance(detail, tuple):
            raise UserError("Press enter on the diff row, and select a word to revert.")
        change, word = detail
        edit = self.state.edit_of(change.way)
        if edit is None or edit.alias.text.split() != change.edit.alias.text.split():
            raise UserError("The comparison is still being brought up to date.")
        reverted = AliasEdit.of(edit.base, change.reverting(word))
        self.session.stage_edits(f'revert "{word.word}" in {change.way}', {change.way: reverted})

    def action_compare(self) -> None:
        hint, fields = (
            "A branch, tag or commit. The work tree is left alone.",
            {"": self._run.revision or "HEAD"},
        )
        self.context.ask(FormDialog("Compare with git", hint, fields, required), self._compare_with)

    def action_stop_comparing(self) -> None:
        self._compare_with(None)

    def _compare_with(self, revision: str | None) -> None:
        self._run = GateRun(revision)
        self.screen.set_focus(self._checks)
        self.show()

    def action_record(self) -> None:
        if self.state.draft:
            raise UserError("A baseline is of the saved files: save or revert the draft first.")
        scores = self.session.needs_scores()

        def recorded(result: Verdict) -> None:
            if not result.passed:
                raise UserError("Not recorded: mend the failures that need no baseline first.")
            self.context.tell("Recorded the baseline.", GOOD)
            self._run = GateRun(None)
            self.show()

        text = "From now on, breadth, recall and bleed are compared with today's figures."
        self.context.ask(
            ConfirmDialog("Record the baseline?", text, {"enter": "record"}),
            lambda _: self.session.jobs.write(
                lambda: record(scores), recorded, self.session.job_failed
            ),
        )


def _draw_detail(detail: Detail, width: int, may_wrap: bool) -> list[Content]:
    if not isinstance(detail, tuple):
        text = (
            f"{detail.way}: {detail}"
            if isinstance(detail, Flip) and detail.cause == "rival"
            else str(detail)
        )
        return [
            line((row, DIM if isinstance(detail, Flip) else ""))
            for row in wrapped(text, width, 3 if may_wrap else 1)
        ]
    word = detail[1]
    sign, style = ("+", GOOD) if word.added else ("−", BAD)
    return [
        line((f"{sign} {word.word} ", bold(style)), (word.remark, WARN if word.is_bloat else DIM))
    ]
