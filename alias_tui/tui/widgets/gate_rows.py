"""The rows of the Gate tab: each check, the changes since a revision, and what is behind them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from textual.content import Content

from alias_tui.authoring.word_changes import WayChange, WordChange
from alias_tui.evaluation.flips import Flip, signed
from alias_tui.evaluation.gate.check import Check
from alias_tui.model.turn import Turn
from alias_tui.project.gating import GateReport
from alias_tui.text import counted
from alias_tui.tui.content import BAD, DIM, GOOD, KEY, WARN, bold, fitted, hanging, line
from alias_tui.tui.figures import flip_style
from alias_tui.tui.widgets.virtual_list import Heading

_MARKS = {"fail": ("✗ FAIL", bold(BAD)), "pass": ("✓ pass", GOOD), "skip": ("– skip", DIM)}
_TITLE_WIDTH = 22
_FIGURE_WIDTH = 32


@dataclass(frozen=True)
class Detail:
    """One line behind a row, with the way and the turn that it opens to."""

    text: str
    way: str | None = None
    turn: Turn | None = None
    style: str = ""
    changed_word: tuple[WayChange, WordChange] | None = None


@dataclass(frozen=True, eq=False)
class GateRow:
    """A check, or with no check, the changes since a git revision."""

    title: str
    figure: str
    message: str
    details: Sequence[Detail | Heading]
    check: Check | None = None


def gate_rows(report: GateReport) -> list[GateRow]:
    """List the failures, any changes, the passes and the skips. Call this in a thread."""
    rows = {
        status: [_check_row(report, each) for each in report.result.checks if each.status == status]
        for status in _MARKS
    }
    return [*rows["fail"], *_diff_rows(report), *rows["pass"], *rows["skip"]]


def draw_row(row: GateRow, width: int, may_wrap: bool) -> list[Content]:
    mark = _MARKS[row.check.status] if row.check else ("± diff", KEY)
    lead = line(mark, " ", (fitted(row.title, _TITLE_WIDTH), "bold"))
    if row.check is None:
        return [line(lead, row.figure)]
    limit = row.check.limit if width > lead.cell_length + _FIGURE_WIDTH + 10 else ""
    return [line(lead, f"{row.figure:{_FIGURE_WIDTH - 1}} ", (limit, DIM)).truncate(width, True)]


def draw_detail(detail: Detail, width: int, may_wrap: bool) -> list[Content]:
    # A turn is indented under the way or the word that it belongs to.
    lead = line("  " if detail.turn else "")
    return hanging(lead, detail.text, width, 3 if may_wrap else 1, detail.style)


def _check_row(report: GateReport, check: Check) -> GateRow:
    details = [
        Detail(str(finding), finding.way, finding.turn, "" if finding.turn else "bold")
        for finding in check.findings
    ]
    details += [
        Detail(f'"{turn}" is new, and fires {counted(count, "way")}', turn=turn, style=DIM)
        for bucket, turn, count in report.result.new_prompts
        if bucket == (check.bucket or check.name)
    ]
    return GateRow(check.title, check.figure, check.message, details, check)


def _diff_rows(report: GateReport) -> Iterator[GateRow]:
    if report.outcome is None:
        return
    details: list[Detail | Heading] = []
    for change in report.way_changes:
        details.append(Heading(f"{change.way} ({change.status}, net {signed(change.shift.net)})"))
        details += [_word_detail(change, word) for word in change.words]
        details += map(_flip_detail, change.flips)
    if report.rival_flips:
        details += [Heading("on rivals, by competition"), *map(_flip_detail, report.rival_flips)]
    figure = f"{counted(len(report.way_changes), 'way')} changed"
    bloat = sum(word.is_bloat for change in report.way_changes for word in change.words)
    if bloat:
        figure += f", {counted(bloat, 'word')} of alias bloat"
    # The outcome starts with a line for each new failure, and those have rows of their own.
    message = " ".join(report.outcome.lines()[len(report.outcome.new_failures) :])
    yield GateRow(f"since {report.compared_with}", figure, message, details)


def _word_detail(change: WayChange, word: WordChange) -> Detail:
    text = f"{'+' if word.is_added else '−'} {word.word}"
    if word.remark:
        text += f": {word.remark}"
    return Detail(text, change.way, None, WARN if word.is_bloat else "bold", (change, word))


def _flip_detail(flip: Flip) -> Detail:
    text = f"{flip.way}: {flip}" if flip.cause == "rival" else str(flip)
    return Detail(text, flip.way, flip.turn, flip_style(flip))
