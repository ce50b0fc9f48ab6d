"""Scoring a git revision, so that it can be compared with today on the same turns."""

from collections.abc import Hashable, Iterator
from dataclasses import dataclass, replace

from alias_tui.evaluation.gate.earlier import REVIEWS_SOURCE, EarlierState, Removal
from alias_tui.evaluation.gate.recording import find_moves
from alias_tui.evaluation.outcome import StartingPoint
from alias_tui.evaluation.roles import GOLDEN_NONE_SOURCE, bucket_source
from alias_tui.evaluation.scores import Scores
from alias_tui.model.panel import Panel
from alias_tui.model.probe import Probe
from alias_tui.model.review import Review
from alias_tui.model.way import NO_ALIAS, Way
from alias_tui.model.workspace import Workspace
from alias_tui.storage.git import load_revision
from alias_tui.text import listed


@dataclass(frozen=True)
class Revision:
    start: StartingPoint  # The ways have today's ids here, even if they have moved since.
    warnings: list[str]  # These say what could not be read, and so makes it look other than it was.


def score_revision(now: Scores, name: str, baseline: EarlierState | None = None) -> Revision:
    """Score a revision's ways, curve and limits on today's turns.

    A label that has been rewritten since keeps its old value, and one that was added counts on
    both sides. One that was deleted counts on neither, and is reported as a removal.
    """
    today = now.workspace
    then = load_revision(today.layout, name)
    curve = now.scorer.score(then.without_evidence()).curve
    then = _with_todays_ids(then, today)
    aligned = replace(
        then,
        probes=tuple(replace(probe, is_fitted=False) for probe in _shared_probes(then, today)),
        silent=today.silent,
        panel=_shared_panel(then, today),
        reviews=_shared_reviews(then, today),
    )
    scores = now.scorer.with_curve(curve).score(aligned)
    return Revision(StartingPoint(scores, baseline, _deletions(then, today)), _warnings(then, name))


def _with_todays_ids(then: Workspace, today: Workspace) -> Workspace:
    moves = find_moves(
        {way.id: _marks(way) for way in then.every_way.values() if way.id not in today.every_way},
        {way.id: _marks(way) for way in today.every_way.values() if way.id not in then.every_way},
    )

    def renamed(way: str) -> str:
        return moves.get(way, way)

    def with_new_ids(ways: dict[str, Way]) -> dict[str, Way]:
        moved = (replace(way, id=renamed(way.id)) for way in ways.values())
        return {way.id: way for way in sorted(moved, key=lambda way: way.id)}

    return replace(
        then,
        ways=with_new_ids(then.ways),
        unscored=with_new_ids(then.unscored),
        ineligible={renamed(way): reason for way, reason in then.ineligible.items()},
        probes=tuple(replace(probe, way=renamed(probe.way)) for probe in then.probes),
        reviews=tuple(review.with_ids(renamed) for review in then.reviews),
    )


def _marks(way: Way) -> list[Hashable]:
    """List what tells a way from others: its whole text, its alias, or its name and its body."""
    marks: list[Hashable] = [way.text]
    if way.alias != NO_ALIAS:
        marks.append(way.alias)
    if way.body.strip():
        marks.append((way.path.name, way.body))
    return marks


def _shared_probes(then: Workspace, today: Workspace) -> list[Probe]:
    todays_turns = set(today.turns)
    kept = [
        probe
        for probe in then.labels.values()
        if probe.turn in todays_turns or probe.way not in today.ways
    ]
    rewritten = {
        probe.turn
        for probe in kept
        if probe.way in today.ways and (probe.turn, probe.way) not in today.labels
    }
    added = [
        probe
        for pair, probe in today.labels.items()
        if pair not in then.labels and probe.turn not in rewritten
    ]
    # Today's order of turns is kept where it can be, since equal orders are quicker to compare.
    order = {turn: index for index, turn in enumerate(today.turns)}
    return sorted((*kept, *added), key=lambda probe: order.get(probe.turn, len(order)))


def _shared_panel(then: Workspace, today: Workspace) -> Panel:
    old = then.panel.expectations
    rules = today.panel.expectations.buckets
    of_new_buckets = {name: rule for name, rule in rules.items() if name not in then.panel.buckets}
    return Panel(today.panel.buckets, replace(old, buckets=of_new_buckets | old.buckets))


def _shared_reviews(then: Workspace, today: Workspace) -> tuple[Review, ...]:
    """Give today's reviews, with a shared one as the revision had it if it has been rewritten."""
    return tuple(
        then.review_of.get(review.turn, review) if review.is_shared else review
        for review in today.reviews
    )


def _deletions(then: Workspace, today: Workspace) -> Iterator[Removal]:
    """List what the earlier side is scored without, because today's files no longer hold it."""
    todays_turns = set(today.turns)
    for (turn, way), probe in then.labels.items():
        if turn not in todays_turns and way in today.ways:
            yield Removal(way, "intent" if probe.label else "negative", turn)
    for turn in set(then.silent).difference(today.silent):
        yield Removal(GOLDEN_NONE_SOURCE, "golden prompt", turn)
    for name, turns in then.panel.buckets.items():
        for turn in turns:
            if turn not in today.panel.buckets.get(name, ()):
                yield Removal(bucket_source(name), "panel prompt", turn)
    for review in then.reviews:
        if review.is_shared and review.turn not in today.review_of:
            yield Removal(REVIEWS_SOURCE, "shared review", review.turn)


def _warnings(then: Workspace, name: str) -> list[str]:
    layout = then.layout
    faults = [
        layout.describe(problem)
        for problem in then.problems
        if problem.kind == "broken"
        or (problem.kind in ("lost", "unreadable") and problem.path == layout.probes)
    ]
    return [f"At {name}, {listed(faults, 3, '; ')}."] if faults else []
