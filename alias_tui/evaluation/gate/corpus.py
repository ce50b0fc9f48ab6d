"""These checks fail if a way or a row of evidence cannot be read, or has lost its owner."""

from alias_tui.evaluation.gate.check import Check, Finding, status_of
from alias_tui.evaluation.gate.earlier import Alignment
from alias_tui.evaluation.scores import Scores
from alias_tui.model.probe import Orphans
from alias_tui.model.problem import Problem
from alias_tui.model.workspace import Workspace
from alias_tui.text import counted, listed

_FAULTS_NAMED = 5


def check_corpus(scores: Scores, earlier: Alignment | None) -> Check:
    """Check that every way reaches the engine."""
    workspace = scores.workspace
    removals = earlier.unaccepted_removals if earlier else []
    lost = {removal.owner for removal in removals if removal.is_whole_way}
    dropped = [
        problem
        for problem in workspace.problems
        if problem.kind in ("broken", "misread")
        or (problem.kind == "unscored" and problem.way in lost)
    ]
    for way in sorted(lost.intersection(scores.ineligible)):
        file = workspace.ways[way]
        if file.unscored_because or file.triggers.left_out_because:
            dropped.append(Problem(file.path, 1, scores.ineligible[way], way=way))
    if scores.corpus.matcher.needs_description:
        for way in scores.drafted_ways:
            if way not in scores.ineligible and not scores.aliases[way].description.strip():
                path = workspace.ways[way].path
                dropped.append(Problem(path, 1, "the description is empty", way=way))

    findings = [Finding(workspace.layout.describe(problem), problem.way) for problem in dropped]
    count = len({problem.path for problem in dropped})
    message = "Every way reaches the engine."
    if dropped:
        message = f"{counted(count, 'way')} dropped out: {listed(findings, _FAULTS_NAMED, '; ')}."
    figure = f"{count} dropped, {len(workspace.ways)} scored"
    status = status_of(dropped)
    return Check(
        "corpus", status, figure, "0 dropped", message, lambda: findings, fault_count=count
    )


def check_rows(workspace: Workspace) -> Check:
    """Check that every row of the probes and the reviews can be read."""
    lost = [problem for problem in workspace.problems if problem.kind in ("lost", "unreadable")]
    findings = [Finding(workspace.layout.describe(problem)) for problem in lost]
    message = "Every probe row is read."
    if lost:
        message = f"{counted(len(lost), 'row')} cannot be read: {listed(findings, 3, '; ')}."
    figure = f"{len(lost)} unread, {len(workspace.probes)} read"
    status = status_of(lost)
    return Check(
        "probes", status, figure, "0 unread", message, lambda: findings, fault_count=len(lost)
    )


def check_orphans(workspace: Workspace) -> Check:
    """Check that no probe was left behind by a way that moved. A deleted way's are only named."""

    def finding(orphans: Orphans) -> Finding:
        text = f"{orphans.way} is no way, but has {counted(len(orphans.probes), 'probe')}"
        return Finding(text + orphans.cure, orphans.likely_way)

    left_behind = [
        finding(orphans)
        for orphans in workspace.orphans
        if orphans.has_moved
        and any(not workspace.layout.read_only_because(probe.path) for probe in orphans.probes)
    ]
    findings = list(dict.fromkeys((*left_behind, *map(finding, workspace.orphans))))
    message = "Every probe has its way."
    if findings:
        message = f"{listed(left_behind or findings, 3, '. ')}."
    figure = counted(sum(len(orphans.probes) for orphans in workspace.orphans), "orphaned probe")
    limit = "none of a moved way"
    return Check("orphans", status_of(left_behind), figure, limit, message, lambda: findings)
