"""The rows of the Gate tab: each check, the changes since a revision, and what is behind them."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from textual.content import Content

from alias_tui.authoring.word_changes import WayChange, WordChange
from alias_tui.evaluation.flips import Flip, signed
from alias_tui.evaluation.gate.check import Check, Finding
from alias_tui.model.turn import Turn
from alias_tui.project.gating import GateReport
from alias_tui.text import counted
from alias_tui.tui.content import BAD, DIM, GOOD, KEY, WARN, bold, fitted, hanging, line
from alias_tui.tui.figures import flip_style
from alias_tui.tui.widgets.virtual_list import Heading

_MARKS = {"fail": ("✗ FAIL", bold(BAD)), "pass": ("✓ pass", GOOD), "skip": ("– skip", DIM)}
_TITLE_WIDTH = 21
_FIGURE_WIDTH = 28
# The gate's messages name commands, and the app has a key for each.
_KEYS_FOR_COMMANDS = {
    r"`alias-tui gate --record`": "the key r",
    r"run `alias-tui gate --accept-removals.*": "press a to accept it.",
    r"with `alias-tui bleed --accept`": "in Bleed",
}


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
    """A check, the changes since a git revision, or the gate's notes."""

    mark: tuple[str, str]
    title: str
    figure: str
    message: str
    details: Sequence[Detail | Heading]
    check: Check | None = None


def gate_rows(report: GateReport) -> list[GateRow]:
    """List the failures, any changes and notes, the passes and the skips. Call this in a thread."""
    rows = {
        status: [_check_row(report, each) for each in report.result.checks if each.status == status]
        for status in _MARKS
    }
    return [*rows["fail"], *_diff_rows(report), *_note_rows(report), *rows["pass"], *rows["skip"]]


def with_keys(message: str) -> str:
    """Name the app's keys where one of the gate's messages names a command."""
    for command, key in _KEYS_FOR_COMMANDS.items():
        message = re.sub(command, key, message)
    return message


def draw_row(row: GateRow, width: int, may_wrap: bool) -> list[Content]:
    lead = line(row.mark, " ", (fitted(row.title, _TITLE_WIDTH), "bold"))
    limit = row.check.limit if row.check else ""
    text = line(lead, f"{row.figure:{_FIGURE_WIDTH}} ", (limit, DIM))
    return [text.truncate(width, ellipsis=True)]


def draw_detail(detail: Detail, width: int, may_wrap: bool) -> list[Content]:
    # A turn is indented under the way or the word that it belongs to.
    lead = line("  " if detail.turn else "")
    return hanging(lead, detail.text, width, 3 if may_wrap else 1, detail.style)


def _check_row(report: GateReport, check: Check) -> GateRow:
    details = [_finding_detail(finding, check) for finding in check.findings]
    details += [
        Detail(f'"{turn}" is new, and fires {counted(count, "way")}', turn=turn, style=DIM)
        for bucket, turn, count in report.result.new_prompts
        if bucket == (check.bucket or check.name)
    ]
    message = with_keys(check.message)
    return GateRow(_MARKS[check.status], check.title, check.figure, message, details, check)


def _finding_detail(finding: Finding, check: Check) -> Detail:
    if finding.turn is None:
        return Detail(finding.text, finding.way, style="bold" if check.status == "fail" else "")
    # What happened comes before the prompt, so that a cut line still tells it.
    name = "/".join((finding.way or "").split("/")[-2:])
    return Detail(f'{finding.text} {name}: "{finding.turn}"', finding.way, finding.turn)


def _note_rows(report: GateReport) -> Iterator[GateRow]:
    if report.notes:
        details = [Detail(with_keys(note), style=WARN) for note in report.notes]
        yield GateRow(("! note", WARN), counted(len(details), "note"), details[0].text, "", details)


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
    yield GateRow(("± diff", KEY), f"since {report.compared_with}", figure, message, details)


def _word_detail(change: WayChange, word: WordChange) -> Detail:
    text = f"{'+' if word.is_added else '−'} {word.word}"
    if word.remark:
        text += f": {word.remark}"
    return Detail(text, change.way, None, WARN if word.is_bloat else "bold", (change, word))


def _flip_detail(flip: Flip) -> Detail:
    text = f"{flip.way}: {flip}" if flip.cause == "rival" else str(flip)
    return Detail(text, flip.way, flip.turn, flip_style(flip))
