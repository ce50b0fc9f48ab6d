"""Every probe counts: no row is unreadable, and none was left behind by a way that moved."""

from alias_tui.evaluation.gate.check import Check, Finding, status_of
from alias_tui.storage.baseline import Baseline
from alias_tui.storage.orphans import Orphans
from alias_tui.storage.workspace import Workspace
from alias_tui.text import counted, listed


def check_rows(workspace: Workspace) -> Check:
    lost = [problem for problem in workspace.problems if problem.kind in ("lost", "unreadable")]
    findings = tuple(Finding(workspace.layout.describe(problem)) for problem in lost)
    message = "Every probe row is read."
    if lost:
        message = f"{counted(len(lost), 'row')} cannot be read: {listed(findings, 3, '; ')}."
    figure = f"{len(lost)} unread, {len(workspace.probes)} read"
    return Check("probes", None, status_of(lost), figure, "0 unread", message, findings)


def check_orphans(workspace: Workspace, baseline: Baseline | None) -> Check:
    """The probes of a way that was deleted are only named."""
    layout = workspace.layout

    def was_left_behind(orphans: Orphans) -> bool:
        # Those that a version 1 baseline already lacked passed when it was recorded.
        is_old = baseline is not None and baseline.version == 1 and orphans.way not in baseline.ways
        can_follow = any(not layout.read_only_because(probe.path) for probe in orphans.probes)
        return orphans.has_moved and can_follow and not is_old

    def finding(orphans: Orphans) -> Finding:
        count = counted(len(orphans.probes), "probe")
        return Finding(f"{orphans.way} is no way, but has {count}{orphans.cure}", orphans.likely)

    moved = [finding(orphans) for orphans in workspace.orphans if was_left_behind(orphans)]
    findings = tuple(dict.fromkeys((*moved, *map(finding, workspace.orphans))))
    message = f"{listed(moved or findings, 3, '. ')}." if findings else "Every probe has its way."
    figure = counted(sum(len(orphans.probes) for orphans in workspace.orphans), "orphaned probe")
    return Check(
        "orphans", None, status_of(moved), figure, "none of a moved way", message, findings
    )
