"""The gate's report as JSON. It never quotes a reviewed turn."""

from collections.abc import Sequence

from alias_tui.authoring.word_changes import WayChange
from alias_tui.cli.engine_test import engine_test_json
from alias_tui.cli.json_forms import curve_json, gained_and_lost, probe_flips_json
from alias_tui.cli.output import Json
from alias_tui.evaluation.gate.check import Check
from alias_tui.evaluation.intents import EngineTestRow
from alias_tui.project.gating import GateReport

_BRIEF_WAYS = 8


def gate_json(report: GateReport, engine_test: Sequence[EngineTestRow], *, brief: bool) -> Json:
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
