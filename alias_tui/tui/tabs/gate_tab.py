"""The Gate tab: the verdict for the draft, live, and the comparison with a git revision."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, ClassVar

from textual.app import ComposeResult
from textual.binding import BindingType

from alias_tui.curation.gate.check import Check, Finding
from alias_tui.curation.gate.comparison import (
    Comparison,
    WayChange,
    WordChange,
    compare,
    score_revision,
)
from alias_tui.curation.gate.verdict import Verdict, judge, record, recorded_baseline, snapshot
from alias_tui.curation.wording import Wording
from alias_tui.errors import UserError
from alias_tui.scoring.scores import Scores
from alias_tui.text import counted
from alias_tui.tui.dialogs import Ask, Sheet
from alias_tui.tui.spans import Line, Span, fitted, wrapped
from alias_tui.tui.state.jobs import Job
from alias_tui.tui.tabs.tab import Tab, action
from alias_tui.tui.widgets.canvas import Lines
from alias_tui.tui.widgets.pane import Pane
from alias_tui.tui.widgets.rows import Heading, Rows

if TYPE_CHECKING:
    from alias_tui.tui.app import AliasApp

_MARKS = {"pass": ("✓ pass", "good"), "fail": ("✗ FAIL", "bad bold"), "skip": ("– skip", "dim")}

Entry = Check | Comparison
Detail = Finding | tuple[WayChange, WordChange]


@dataclass(frozen=True)
class _Result:
    verdict: Verdict
    comparison: Comparison | None = None
    fault: str | None = None  # Why the baseline could not be used.


class GateTab(Tab):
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

    def __init__(self, host: "AliasApp") -> None:
        super().__init__(host)
        self.checks = Rows(self._draw_entry, key=_key, moved=self._show_details)
        self.details = Rows(self._draw_detail, "findings", key=id)
        self.result: _Result | None = None
        self._headline = Lines(self._headline_lines, "verdict", grow=4)
        self._message = Lines(self._message_lines, grow=3)
        self._pane = Pane(self._message, self.details, id="findings-pane")
        self._check_pane = Pane(self.checks, id="checks").set_titles("checks", "figure, and limit")
        self._revision: str | None = None
        self._then: tuple[object, Scores] | None = None
        self._judged: object = ()

    def compose(self) -> ComposeResult:
        yield from (self._headline, self._check_pane, self._pane)

    def enter(self) -> None:
        self.screen.set_focus(self.checks)
        self._judged = self._then = None  # The baseline or the revision may have moved.
        self.show()

    def show(self) -> None:
        scores, revision = self.studio.scores, self._revision
        if self._judged == (judged := (scores, revision)):
            return
        self._judged = judged
        if scores is None:
            self.studio.jobs.cancel("gate")
            self._arrived(None)
        else:
            self.studio.jobs.start(
                "gate", lambda job: self._judge(scores, revision, job), self._arrived
            )

    def _judge(self, scores: Scores, revision: str | None, job: Job) -> _Result:
        try:
            if revision is None:
                return _Result(judge(scores, recorded_baseline(scores)))
            if self._then is None or self._then[0] != (revision, scores.index):
                self._then = ((revision, scores.index), score_revision(scores, revision))
            then = self._then[1]
            job.check()
            return _Result(judge(scores, snapshot(then)), compare(then, scores))
        except UserError as error:
            return _Result(judge(scores, None), fault=str(error))

    def _arrived(self, result: _Result | None) -> None:
        is_other_kind = bool(result and result.comparison) != bool(
            self.result and self.result.comparison
        )
        self.result = result
        entries: list[Entry] = []
        if result:
            entries = [*filter(None, [result.comparison]), *result.verdict.checks]
        self._check_pane.styles.height = max(1, len(entries)) + 2
        self.checks.fill(entries, self.waiting, reset=is_other_kind)
        self._show_details(reset=False)
        self._headline.redraw()
        self.refresh_bindings()

    def _show_details(self, *, reset: bool = True) -> None:
        entry = self.checks.current
        rows: list[Detail | Heading] = list(entry.findings) if isinstance(entry, Check) else []
        for change in entry.ways if isinstance(entry, Comparison) else ():
            rows += [
                Heading(f"{change.way} ({change.status})"),
                *((change, w) for w in change.words),
            ]
            rows += [_FlipFinding(str(flip), flip.way, flip.prompt) for flip in change.flips]
        if isinstance(entry, Check) and entry.subject and self.result:
            new = self.result.verdict.new_prompts
            rows += [
                Finding(f"is new, and fires {n}", None, p) for b, p, n in new if b == entry.subject
            ]
        self.details.fill(rows, reset=reset)
        self._message.redraw()
        self._pane.set_titles(entry.title if isinstance(entry, Check) else "changes" * bool(entry))

    def _headline_lines(self, width: int) -> list[Line]:
        if (result := self.result) is None:
            return [[]]
        subject = "The draft" if self.studio.draft.edits else "The saved workspace"
        against = f", against {self._revision}" if result.comparison else ""
        failed = counted(len(result.verdict.failures), "check")
        text, tone = f"{subject} fails {failed}{against}.", "bad bold"
        if result.verdict.passed:
            text, tone = f"{subject} passes the gate{against}.", "good bold"
        if result.fault:
            return [
                *wrapped("The gate cannot judge.", width, "bad bold"),
                *wrapped(result.fault, width, "bad", 3),
            ]
        notes = " ".join(result.verdict.notes).replace("`alias-tui gate --record`", "r")
        return [*wrapped(text, width, tone), *wrapped(notes, width, "warn", 2)]

    def _message_lines(self, width: int) -> list[Line]:
        entry = self.checks.current
        if isinstance(entry, Comparison):
            return wrapped(str(entry.bar_move or "The bar has not moved."), width, "", 3)
        return wrapped(entry.message, width, "", 3) if entry else []

    def _draw_entry(self, entry: Entry, width: int) -> list[Line]:
        if isinstance(entry, Comparison):
            bloat = sum(word.is_bloat for change in entry.ways for word in change.words)
            text = f"{counted(len(entry.ways), 'way')} changed since {self._revision}"
            return [
                [
                    Span("± diff ", "key"),
                    Span(text),
                    Span(f", {bloat} alias bloat" * bool(bloat), "warn"),
                ]
            ]
        mark, tone = _MARKS[entry.status]
        room = min(36, width - 7 - 21 - 19)
        return [
            [
                Span(f"{mark} ", tone),
                Span(fitted(entry.title, 21), "bold"),
                Span(fitted(entry.figure, room)),
                Span(fitted(entry.limit, 19), "dim"),
            ]
        ]

    def _draw_detail(self, detail: Detail, width: int) -> list[Line]:
        if isinstance(detail, _FlipFinding):
            return [[Span(fitted(detail.text, width), "dim")]]
        if isinstance(detail, Finding):
            if not (detail.prompt and detail.way):
                return [[Span(fitted(str(detail), width))]]
            tail = f" {detail.text} {'/'.join(detail.way.split('/')[-2:])}"
            return [[Span(fitted(detail.prompt, width - len(tail)).rstrip()), Span(tail, "dim")]]
        word = detail[1]
        sign, tone = ("+", "good bold") if word.added else ("−", "bad bold")
        return [
            [
                Span(f"{sign} {word.word} ", tone),
                Span(word.remark, "warn" if word.is_bloat else "dim"),
            ]
        ]

    def current_way(self) -> str | None:
        detail = self.details.current
        return detail[0].way if isinstance(detail, tuple) else detail.way if detail else None

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return self._revision is not None if action in ("revert_word", "stop_comparing") else True

    def action_open(self) -> None:
        detail = self.details.current
        prompt = detail.prompt if isinstance(detail, Finding) else None
        if not self.details.has_focus:
            self.screen.set_focus(self.details)
        elif way := self.current_way():
            self.host.go_to_way(way, prompt)
        elif prompt:
            self.host.try_prompt(prompt)

    def action_revert_word(self) -> None:
        detail = self.details.current
        if not self.details.has_focus or not isinstance(detail, tuple):
            raise UserError("Press enter on the diff row, and select a word to revert.")
        change, word = detail
        wording = (
            self.studio.wording(change.way) if change.way in self.studio.workspace.ways else None
        )
        if wording is None or wording.alias.text.split() != change.wording.alias.text.split():
            raise UserError("The comparison is still being brought up to date.")
        reverted = Wording.of(wording.base, change.reverting(word))
        self.studio.stage(f'revert "{word.word}" in {change.way}', {change.way: reverted})

    def action_compare(self) -> None:
        hint = "A branch, tag or commit. The work tree is left alone."
        self.host.ask(Ask("Compare with git", hint, self._revision or "HEAD"), self._compare_with)

    def action_stop_comparing(self) -> None:
        self._compare_with(None)

    def _compare_with(self, revision: str | None) -> None:
        self._revision = revision
        self.enter()

    def action_record(self) -> None:
        def write(_: str) -> None:
            if self.studio.draft.edits or not record(self.needs_scores()).passed:
                raise UserError("Not recorded: mend the failures that need no baseline first.")
            self.host.tell("Recorded the baseline.", "good")
            self._compare_with(None)

        if self.studio.draft.edits:
            raise UserError("A baseline is of the saved files: save or revert the draft first.")
        text = "From now on, rises in breadth and falls in recall are counted from today's figures."
        self.host.ask(Sheet("Record the baseline?", text, {"enter": "record"}), write)


class _FlipFinding(Finding):
    """A finding whose text already names its prompt."""


def _key(entry: Entry) -> str:
    return entry.title if isinstance(entry, Check) else ""
