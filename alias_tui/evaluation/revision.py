"""Scoring a git revision, so that it can be compared with today."""

from dataclasses import replace

from alias_tui.evaluation.scores import Scores
from alias_tui.storage.git import load_revision
from alias_tui.storage.ways import Way
from alias_tui.storage.workspace import Workspace
from alias_tui.text import listed


def score_revision(now: Scores, revision: str) -> Scores:
    """The revision's ways and curve on today's prompts, so that like is compared with like."""
    today = now.workspace
    then = load_revision(today.layout, revision)
    curve = now.scorer.score(then.for_the_fit()).curve
    moved = _moves(then, today)
    ways = {moved.get(id, id): replace(way, id=moved.get(id, id)) for id, way in then.ways.items()}
    aligned = replace(
        then,
        ways=dict(sorted(ways.items())),
        ineligible={moved.get(way, way): reason for way, reason in then.ineligible.items()},
        probes=tuple(replace(probe, fitted=False) for probe in today.probes),
        silent=today.silent,
        panel=today.panel,
    )
    return now.scorer.with_curve(curve).score(aligned, now.index.prompts)


def revision_warnings(then: Scores, revision: str) -> list[str]:
    """Of what could not be read there, and so makes it look other than it was."""
    layout = then.workspace.layout
    lost = [
        layout.describe(problem)
        for problem in then.workspace.problems
        if problem.kind == "broken"
        or (problem.kind in ("lost", "unreadable") and problem.path == layout.probes)
    ]
    return [f"At {revision}, {listed(lost, 3, '; ')}."] if lost else []


def _moves(then: Workspace, today: Workspace) -> dict[str, str]:
    """Today's id of each way that moved: one with its alias, or with its file's name and body."""

    def marks(way: Way) -> tuple[object, ...]:
        return (way.alias, (way.path.name, way.body)) if way.body.strip() else (way.alias,)

    new = {mark: id for id, way in today.ways.items() if id not in then.ways for mark in marks(way)}
    gone = (way for way in then.ways.values() if way.id not in today.ways)
    old_by_new = {new[mark]: way.id for way in gone for mark in marks(way)[::-1] if mark in new}
    return {old: new_id for new_id, old in old_by_new.items()}
