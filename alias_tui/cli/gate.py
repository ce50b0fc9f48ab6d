"""`alias-tui gate` exits 0 if the workspace is fit to ship, and 1 if it is not."""

from argparse import Namespace

from alias_tui.cli.gate_json import gate_json
from alias_tui.cli.gate_report import print_markdown, print_text
from alias_tui.cli.opening import note_all, noted_scores, open_project
from alias_tui.cli.output import note, print_json
from alias_tui.errors import UserError
from alias_tui.project import Project
from alias_tui.project.gating import GateReport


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
    engine_test = project.engine_test(noted_scores(project, report.result.scores))

    if arguments.json or arguments.format == "json":
        note_all(report.notes)
        print_json(arguments, gate_json(report, engine_test, brief=arguments.brief))
    elif arguments.markdown or arguments.format == "markdown":
        print_markdown(report, engine_test)
    else:
        print_text(report, engine_test)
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
