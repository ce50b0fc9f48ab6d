"""No way has dropped out of the engine's corpus."""

from alias_tui.curation.gate.check import Check, Finding, status_of
from alias_tui.files.baseline import Baseline
from alias_tui.files.workspace import Workspace
from alias_tui.text import counted


def check_corpus(workspace: Workspace, baseline: Baseline | None) -> Check:
    gone = baseline.ways.keys() - workspace.ways.keys() if baseline else set()
    dropped = [
        problem
        for problem in workspace.problems
        if problem.kind in ("broken", "misread")
        or (problem.kind == "unscored" and problem.way in gone)
    ]
    findings = tuple(Finding(workspace.layout.describe(p), p.way) for p in dropped)
    count = len({problem.path for problem in dropped})
    message = "Every way reaches the engine."
    if dropped:
        message = f"{counted(count, 'way')} dropped out: {'; '.join(map(str, findings))}."
    figure = f"{count} dropped, {len(workspace.ways)} scored"
    return Check("corpus", None, status_of(dropped), figure, "0 dropped", message, findings)
