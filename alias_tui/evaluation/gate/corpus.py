"""No way has dropped out of the engine's corpus."""

from alias_tui.evaluation.gate.check import Check, Finding, status_of
from alias_tui.evaluation.scores import Scores
from alias_tui.storage.baseline import Baseline
from alias_tui.storage.problems import Problem
from alias_tui.text import counted


def check_corpus(scores: Scores, baseline: Baseline | None) -> Check:
    workspace = scores.workspace
    gone = baseline.ways.keys() - workspace.ways.keys() if baseline else set()
    dropped = [
        problem
        for problem in workspace.problems
        if problem.kind in ("broken", "misread")
        or (problem.kind == "unscored" and problem.way in gone)
    ]
    # One that is switched off or out of scope was meant to be; one that is passed over was not.
    for way in sorted(scores.ineligible.keys() & (baseline.ways if baseline else ())):
        file = workspace.ways[way]
        if file.unscored_because or file.triggers.left_out_because:
            dropped.append(Problem(file.path, 1, scores.ineligible[way], way=way))
    findings = tuple(Finding(workspace.layout.describe(p), p.way) for p in dropped)
    count = len({problem.path for problem in dropped})
    message = "Every way reaches the engine."
    if dropped:
        message = f"{counted(count, 'way')} dropped out: {'; '.join(map(str, findings))}."
    figure = f"{count} dropped, {len(workspace.ways)} scored"
    return Check("corpus", None, status_of(dropped), figure, "0 dropped", message, findings)
