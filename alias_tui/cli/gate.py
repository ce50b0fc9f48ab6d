"""alias-tui gate"""

from argparse import Namespace

from alias_tui.cli.gate_report import Report, print_markdown, print_text
from alias_tui.cli.loading import sound_workspace
from alias_tui.cli.output import note, print_json
from alias_tui.cli.revision import scores_at
from alias_tui.cli.scoring import scorer_of, scores_of
from alias_tui.evaluation.gate.comparison import compare
from alias_tui.evaluation.gate.snapshot import snapshot
from alias_tui.evaluation.gate.verdict import judge, record, recorded_baseline
from alias_tui.errors import UserError
from alias_tui.matching.registry import asked_for


def run(arguments: Namespace) -> int:
    if arguments.record and arguments.against is not None:
        raise UserError("--record and --against cannot be used together.")
    workspace, scorer, baseline = sound_workspace(arguments), scorer_of(arguments), None
    if not arguments.record and arguments.against is None:
        is_chosen = asked_for(arguments.matcher) is not None
        baseline, scorer = recorded_baseline(workspace, scorer, is_matcher_chosen=is_chosen)
    scores = scores_of(arguments, workspace, scorer)
    path = workspace.layout.baseline(scorer.embedder.model.lane)
    if arguments.record:
        report = Report(scores, record(scores), None)
        passed = report.verdict.passed
        note(f"Recorded {path}." if passed else "Not recorded: mend the failures first.")
    elif arguments.against is not None:
        then = scores_at(scores, arguments.against)
        report = Report(
            scores, judge(scores, snapshot(then)), arguments.against, compare(then, scores)
        )
    else:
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
