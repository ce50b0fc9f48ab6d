"""Scoring a git revision, so that it can be compared with today on the same turns."""

from dataclasses import replace

from msgspec import Struct

from alias_tui.evaluation.gate.earlier import EarlierState, earlier_expectations
from alias_tui.evaluation.gate.moves import moves_between
from alias_tui.evaluation.outcome import StartingPoint
from alias_tui.evaluation.scores import Scores
from alias_tui.model.panel import Panel
from alias_tui.model.probe import Probe
from alias_tui.model.review import Review
from alias_tui.model.way import Way
from alias_tui.model.workspace import Workspace
from alias_tui.storage.git import load_revision
from alias_tui.text import listed

_FAULTS_NAMED = 3


class Revision(Struct, frozen=True):
    start: StartingPoint  # The ways have today's ids here, even if they have moved since.
    warnings: list[str]  # These say what could not be read, and so makes it look other than it was.


def score_revision(now: Scores, name: str, baseline: EarlierState | None = None) -> Revision:
    """Score a revision's ways, curve and limits, both on its own turns and on today's.

    On today's turns, a label that has been rewritten since keeps its old value, and one that was
    added counts on both sides. One that was deleted counts on neither.
    """
    today = now.workspace
    then = _with_todays_ids(load_revision(today.layout, name), today)
    on_own_turns = now.scorer.score(then)
    with_todays_turns = replace(
        then,
        probes=tuple(replace(probe, is_fitted=False) for probe in _shared_probes(then, today)),
        silent=today.silent,
        panel=Panel(today.panel.buckets, earlier_expectations(then.panel, today.panel)),
        reviews=_shared_reviews(then, today),
    )
    scorer = now.scorer.with_curve(on_own_turns.curve)
    on_todays_turns = scorer.score(with_todays_turns, on_own_turns)
    return Revision(StartingPoint(on_todays_turns, baseline, on_own_turns), _warnings(then, name))


def _with_todays_ids(then: Workspace, today: Workspace) -> Workspace:
    moves = moves_between(then, today)

    def renamed(way: str) -> str:
        return moves.get(way, way)

    def with_new_ids(ways: dict[str, Way]) -> dict[str, Way]:
        moved = (replace(way, id=renamed(way.id)) for way in ways.values())
        return {way.id: way for way in sorted(moved, key=lambda way: way.id)}

    probes = (
        replace(
            probe,
            way=renamed(probe.way),
            must_not_outrank=tuple(map(renamed, probe.must_not_outrank)),
        )
        for probe in then.probes
    )
    return replace(
        then,
        ways=with_new_ids(then.ways),
        unscored=with_new_ids(then.unscored),
        ineligible={renamed(way): reason for way, reason in then.ineligible.items()},
        probes=tuple(probes),
        reviews=tuple(review.with_ids(renamed) for review in then.reviews),
        decisions=tuple(decision.with_ids(renamed) for decision in then.decisions),
    )


def _shared_probes(then: Workspace, today: Workspace) -> list[Probe]:
    column_today = {turn: column for column, turn in enumerate(today.turns)}
    kept = [
        probe
        for probe in then.labels.values()
        if probe.turn in column_today or probe.way not in today.ways
    ]
    reassigned = {
        probe.turn
        for probe in kept
        if probe.way in today.ways and (probe.turn, probe.way) not in today.labels
    }
    added = [
        probe
        for pair, probe in today.labels.items()
        if pair not in then.labels and probe.turn not in reassigned
    ]
    # Today's order of turns is kept where it can be, since equal orders are quicker to compare.
    last = len(column_today)
    return sorted((*kept, *added), key=lambda probe: column_today.get(probe.turn, last))


def _shared_reviews(then: Workspace, today: Workspace) -> tuple[Review, ...]:
    """Give today's reviews, with a shared one as the revision had it if it has been rewritten."""
    return tuple(
        then.review_of.get(review.turn, review) if review.is_shared else review
        for review in today.reviews
    )


def _warnings(then: Workspace, name: str) -> list[str]:
    layout = then.layout
    faults = [
        layout.describe(problem)
        for problem in then.problems
        if problem.kind == "broken"
        or (
            problem.kind in ("lost", "unreadable") and problem.path in (layout.probes, layout.panel)
        )
    ]
    if not then.every_way and not faults:
        return [f"At {name} there are no ways, so every way counts as new."]
    return [f"At {name}, {listed(faults, _FAULTS_NAMED, '; ')}."] if faults else []
