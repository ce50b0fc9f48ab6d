"""The gate's report as text or as Markdown. Neither ever quotes a reviewed turn."""

from collections.abc import Iterator, Sequence

from alias_tui.authoring.word_changes import WayChange
from alias_tui.cli.changes import VERDICT_STYLES
from alias_tui.cli.engine_test import engine_test_lines
from alias_tui.cli.markdown import inline, table_cell
from alias_tui.cli.output import print_heading, print_table, say
from alias_tui.evaluation.flips import signed
from alias_tui.evaluation.intents import EngineTestRow
from alias_tui.project.gating import GateReport
from alias_tui.text import counted, shortened

_UNFOLDED_FAILURES = 10
_UNFOLDED_MESSAGE_CHARACTERS = 300
_LINES_IN_A_SECTION = 20
_STATUS_STYLES = {"pass": "green", "fail": "bold red", "skip": "yellow"}


def print_text(report: GateReport, engine_test: Sequence[EngineTestRow]) -> None:
    headline, *lines = _totals(report, engine_test)
    say(headline, VERDICT_STYLES.get(report.outcome.verdict if report.outcome else "", "bold"))
    for line in (*lines, ""):
        say(line)
    print_table(
        ("check", "result", "figure", "limit"),
        (
            (check.title, (check.status, _STATUS_STYLES[check.status]), check.figure, check.limit)
            for check in report.result.checks
        ),
    )
    for title, lines in _sections(report):
        print_heading(title)
        for line in lines:
            say(f"  {line}")
    say()
    say(report.headline, _STATUS_STYLES["pass" if report.result.passed else "fail"])


def print_markdown(report: GateReport, engine_test: Sequence[EngineTestRow]) -> None:
    """Print what a reviewer must see in at most 25 lines, and fold the rest."""
    headline, *lines = _totals(report, engine_test)
    print(f"## {inline(report.headline)}\n\n**{inline(headline)}**\n")
    if lines:
        print(f"{inline(' '.join(lines))}\n")
    failures = report.result.failures
    for check in failures[:_UNFOLDED_FAILURES]:
        message = shortened(check.message, _UNFOLDED_MESSAGE_CHARACTERS)
        print(f"- **{inline(check.title)}**: {inline(message)}")
    if len(failures) > _UNFOLDED_FAILURES:
        print(f"- and {len(failures) - _UNFOLDED_FAILURES} more")

    print("\n<details><summary>Every check, and the details</summary>\n")
    print("| Check | Result | Figure | Limit |\n|---|---|---|---|")
    for check in report.result.checks:
        title, figure, limit = map(table_cell, (check.title, check.figure, check.limit))
        status = "**fail**" if check.status == "fail" else check.status
        print(f"| {title} | {status} | {figure} | {limit} |")
    for title, lines in _sections(report):
        print(f"\n### {inline(title)}\n")
        for line in lines:
            print(f"- {inline(line)}")
    print("\n</details>")


def _totals(report: GateReport, engine_test: Sequence[EngineTestRow]) -> list[str]:
    """Give a headline, and the sentences that follow it."""
    scores, outcome = report.result.scores, report.outcome
    lines = [f"Totals: {scores.totals} (matcher {scores.scorer.matcher.id})."]
    if outcome:
        # The outcome starts with a line for each new failure, and the report gives those itself.
        lines = [outcome.headline, *outcome.lines()[len(outcome.new_failures) :]]
    return [*lines, *engine_test_lines(engine_test)]


def _sections(report: GateReport) -> Iterator[tuple[str, list[str]]]:
    """Give the titles that follow the table of checks, each with its lines."""
    for check in report.result.failures:
        yield f"{check.title}: {check.message}", _capped(check.brief_findings)
    if report.result.new_prompts:
        lines = [
            f'{bucket}: "{turn}" fires {counted(count, "way")}'
            for bucket, turn, count in report.result.new_prompts
        ]
        yield "New panel prompts, which are not counted as a rise", _capped(lines)
    for change in report.way_changes:
        yield f"{change.way} ({change.status}, net {signed(change.shift.net)})", _way_lines(change)
    if report.rival_flips:
        yield "By competition", _capped([f"{flip.way}: {flip}" for flip in report.rival_flips])
    if report.outcome:
        unmoved = f"It stays at {report.result.scores.bar:.3f}."
        yield "The bar", [str(report.outcome.bar_move or unmoved)]
    if report.notes:
        yield "Notes", report.notes


def _way_lines(change: WayChange) -> list[str]:
    unmeasured: dict[str, list[str]] = {}
    for word in change.words:
        if not word.effect:
            action = "added to" if word.is_added else "removed from"
            unmeasured.setdefault(f"{action} the {word.field}", []).append(word.word)
    lines = [f"{action}: {' '.join(words)}" for action, words in unmeasured.items()]
    lines += [f'added "{word.word}": {word.remark}' for word in change.words if word.effect]
    if change.shift:
        lines.append(str(change.shift))
    return [*lines, *_capped(change.flips)]


def _capped(items: Sequence[object]) -> list[str]:
    lines = [str(item) for item in items[:_LINES_IN_A_SECTION]]
    if len(items) > len(lines):
        lines.append(f"and {len(items) - len(lines):,} more, which the JSON lists")
    return lines
