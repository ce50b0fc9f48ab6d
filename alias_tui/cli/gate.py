"""alias-tui gate"""

from argparse import Namespace

from alias_tui.cli.gate_report import Report, print_markdown, print_text
from alias_tui.cli.output import note, print_json
from alias_tui.cli.scoring import scores_of
from alias_tui.curation.gate.verdict import judge, record, recorded_baseline, snapshot
from alias_tui.errors import UserError


def run(arguments: Namespace) -> int:
    if arguments.record and arguments.against is not None:
        raise UserError("--record and --against cannot be used together.")
    scores = scores_of(arguments)
    path = scores.workspace.layout.baseline(scores.vectors.model.lane)
    if arguments.record:
        report = Report(scores, record(scores), None)
        passed = report.verdict.passed
        note(f"Recorded {path}." if passed else "Not recorded: mend the failures first.")
    elif arguments.against is not None:
        # Imported here, so that the plain gate, which runs on every commit, stays quick.
        from alias_tui.curation.gate.comparison import compare, score_revision

        then = score_revision(scores, arguments.against)
        report = Report(
            scores, judge(scores, snapshot(then)), arguments.against, compare(then, scores)
        )
    else:
        baseline = recorded_baseline(scores)
        name = scores.workspace.layout.short(path) if baseline else None
        report = Report(scores, judge(scores, baseline), name)
    if arguments.json or arguments.format == "json":
        for text in report.verdict.notes:
            note(f"note: {text}")
        print_json(report.as_json())
    elif arguments.markdown or arguments.format == "markdown":
        print_markdown(report)
    else:
        print_text(report)
    return 0 if report.verdict.passed else 1
