"""`alias-tui gate` exits 0 if the workspace is fit to ship, and 1 if it is not.

Its report is text, Markdown or JSON, none of which ever quotes a reviewed turn.
"""

from argparse import Namespace
from collections.abc import Iterator, Sequence

from alias_tui.authoring.word_changes import WayChange
from alias_tui.cli.changes import VERDICT_STYLES
from alias_tui.cli.json_forms import curve_json, engine_test_json, gained_and_lost, probe_flips_json
from alias_tui.cli.markdown import inline, table_cell
from alias_tui.cli.opening import open_project, print_score_notes
from alias_tui.cli.output import Json, note, note_all, print_heading, print_json, print_table, say
from alias_tui.cli.wording import engine_test_lines
from alias_tui.errors import UserError
from alias_tui.evaluation.flips import signed
from alias_tui.evaluation.gate.check import Check
from alias_tui.evaluation.intents import EngineTestRow
from alias_tui.project import Project
from alias_tui.project.gating import GateReport
from alias_tui.text import counted, shortened

_UNFOLDED_FAILURES = 10
_UNFOLDED_MESSAGE_CHARACTERS = 300
_LINES_IN_A_SECTION = 20
_STATUS_STYLES = {"pass": "green", "fail": "bold red", "skip": "yellow"}
_BRIEF_WAYS = 8


def run(arguments: Namespace) -> int:
    if arguments.record and (arguments.against is not None or arguments.accept_removals):
        raise UserError("--record cannot be used together with --against or --accept-removals.")
    if arguments.reason is not None and not arguments.accept_removals:
        raise UserError("--reason goes with --accept-removals.")
    if arguments.accept_removals and not (arguments.reason or "").strip():
        raise UserError("--accept-removals needs a --reason, for whoever reads the decision later.")
    project = open_project(arguments)
    if arguments.accept_removals:
        project = _accept_removals(arguments, project)
    report = _record(project) if arguments.record else project.gate(arguments.against)
    engine_test = project.engine_test(print_score_notes(project, report.result.scores))

    if arguments.json or arguments.format == "json":
        note_all(report.notes)
        print_json(arguments, _gate_json(report, engine_test, brief=arguments.brief))
    elif arguments.markdown or arguments.format == "markdown":
        _print_markdown(report, engine_test)
    else:
        _print_text(report, engine_test)
    return 0 if report.result.passed else 1


def _record(project: Project) -> GateReport:
    report, change = project.record_baseline()
    if change is None:
        note("The baseline was not recorded. Mend the failures first.")
    else:
        project.apply(change)
        note(f"Recorded {project.layout.baseline(project.scorer.embedder.model.lane)}.")
    return report


def _accept_removals(arguments: Namespace, project: Project) -> Project:
    change = project.accept_removals(arguments.reason, arguments.against)
    project.apply(change)
    note_all(change.notes)
    note(f"The removals are accepted in {project.layout.decisions}. Commit it with the change.")
    return project.reloaded()


def _print_text(report: GateReport, engine_test: Sequence[EngineTestRow]) -> None:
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


def _print_markdown(report: GateReport, engine_test: Sequence[EngineTestRow]) -> None:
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


def _gate_json(report: GateReport, engine_test: Sequence[EngineTestRow], *, brief: bool) -> Json:
    result, outcome, scores = report.result, report.outcome, report.result.scores
    essentials = {
        "passed": result.passed,
        **(outcome.as_json(brief=brief) if outcome else {"totals": scores.totals.as_json()}),
        "baseline": report.compared_with,
        "engine_test": engine_test_json(engine_test, brief=brief),
    }
    if brief:
        return {
            **essentials,
            "failures": list(map(_brief_check_json, result.failures)),
            "skipped": [check.title for check in result.checks if check.status == "skip"],
        }
    comparison = outcome and {
        "bar_before": outcome.before.bar,
        "bar_after": outcome.after.bar,
        "ways": list(map(_way_change_json, report.way_changes)),
        "rivals": probe_flips_json(report.rival_flips),
    }
    return {
        **essentials,
        "matcher": scores.scorer.matcher.id,
        "failures": list(map(_check_json, result.failures)),
        "checks": list(map(_check_json, result.checks)),
        "calibration": curve_json(scores.curve),
        "new_prompts": [
            {"bucket": bucket, "prompt": turn.text, "count": count}
            for bucket, turn, count in result.new_prompts
        ],
        "notes": report.notes,
        "comparison": comparison,
    }


def _check_json(check: Check) -> Json:
    return {
        "check": check.name,
        "bucket": check.bucket,
        "status": check.status,
        "message": check.message,
        "figure": check.figure,
        "limit": check.limit,
        "findings": [
            {
                "message": str(finding),
                "way": finding.way,
                "prompt": finding.turn and finding.turn.text,
            }
            for finding in check.findings
        ],
    }


def _brief_check_json(check: Check) -> Json:
    ways = dict.fromkeys(finding.way for finding in check.brief_findings if finding.way)
    return {
        "check": check.name,
        "bucket": check.bucket,
        "figure": check.figure,
        "limit": check.limit,
        "findings": len(check.findings),
        "ways": list(ways)[:_BRIEF_WAYS],
    }


def _way_change_json(change: WayChange) -> Json:
    return {
        "id": change.way,
        "status": change.status,
        "net": change.shift.net,
        "added": [
            {
                "field": word.field,
                "word": word.word,
                "verdict": word.effect and word.effect.verdict,
                "from_pattern": word.is_from_pattern,
                "alias_bloat": word.is_bloat,
            }
            for word in change.words
            if word.is_added
        ],
        "removed": [
            {"field": word.field, "word": word.word} for word in change.words if not word.is_added
        ],
        **gained_and_lost(change.flips),
        "warnings": [f'"{word.word}" is {word.remark}' for word in change.words if word.is_bloat],
    }
