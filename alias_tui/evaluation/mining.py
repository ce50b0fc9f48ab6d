"""Choosing the pairs of a turn and a way that are most worth a label."""

import heapq
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Literal

import numpy as np
from msgspec import Struct

from alias_tui.evaluation.roles import Role
from alias_tui.evaluation.scores import Scores
from alias_tui.model.decision import SkippedCandidate
from alias_tui.model.probe import ListedTurn
from alias_tui.model.turn import Turn
from alias_tui.model.workspace import check_size

Origin = Literal["neighbour", "panel", "real"]
NEAR_DUPLICATE = 0.9
# A pair may be this far under the bar and still teach the fit something.
_SLACK = 0.1
_WAYS_FOR_A_REAL_PROMPT = 3
# Each earlier candidate of the same way, or of the same turn, takes this much off a priority.
_SAME_WAY_PENALTY = 0.08
_SAME_TURN_PENALTY = 0.05
_REAL_PROMPT_BONUS = 1.0


class LabelCandidate(Struct, frozen=True):
    turn: Turn
    way: str
    source: str
    figure: float
    origin: Origin

    @property
    def skip(self) -> SkippedCandidate:
        return SkippedCandidate.of(self.turn, self.way)


def mine(scores: Scores, limit: int, listed: Sequence[ListedTurn] = ()) -> list[LabelCandidate]:
    """List the highest pairs first, but spread over ways and turns. Prompts from real use lead."""
    workspace = scores.workspace
    skipped = {
        decision for decision in workspace.decisions if isinstance(decision, SkippedCandidate)
    }
    skips_by_way = Counter(skip.way for skip in skipped)
    pool = [*_listed_candidates(scores, listed), *_probe_candidates(scores, limit, skips_by_way)]
    asked: dict[str, list[Turn]] = {}
    for turn, way in workspace.labels:
        asked.setdefault(way, []).append(turn)
    for candidate in pool:
        if candidate.way in skips_by_way and candidate.skip in skipped:
            asked.setdefault(candidate.way, []).append(candidate.turn)

    way_counts: Counter[str] = Counter()
    turn_counts: Counter[Turn] = Counter()

    def priority(candidate: LabelCandidate) -> float:
        bonus = _REAL_PROMPT_BONUS if candidate.origin == "real" else 0
        penalty = _SAME_WAY_PENALTY * way_counts[candidate.way]
        penalty += _SAME_TURN_PENALTY * turn_counts[candidate.turn]
        return candidate.figure + bonus - penalty

    heap = [(-priority(candidate), index) for index, candidate in enumerate(pool)]
    heapq.heapify(heap)
    chosen: list[LabelCandidate] = []
    while heap and len(chosen) < limit:
        negated_priority, index = heapq.heappop(heap)
        candidate = pool[index]
        # Priorities only fall, so one that is out of date can go back and wait.
        if -negated_priority > priority(candidate):
            heapq.heappush(heap, (-priority(candidate), index))
        elif not _repeats(scores, candidate.turn, asked.setdefault(candidate.way, [])):
            chosen.append(candidate)
            asked[candidate.way].append(candidate.turn)
            way_counts[candidate.way] += 1
            turn_counts[candidate.turn] += 1
    return chosen


def _probe_candidates(
    scores: Scores, limit: int, skips_by_way: Counter[str]
) -> Iterator[LabelCandidate]:
    """Give each way's nearest unlabelled turns among other ways' intents and the panel."""
    table, matches = scores.probes.table, scores.probes.matches
    depth = max(20, 4 * limit // max(1, len(scores.aliases)))
    for way in scores.competitors:
        figures, roles = matches.figures(way), table.roles[table.way_index[way]]
        indices = np.flatnonzero(matches.nearly_fires(way, _SLACK))
        indices = indices[np.isin(roles[indices], (Role.STRAY, Role.QUIET, Role.PANEL))]
        nearest = indices[np.argsort(-figures[indices])[: depth + skips_by_way[way]]]
        for turn_index in nearest.tolist():
            is_intent = turn_index in table.owners
            # A panel prompt that is also an intent of this way's kin is expected to fire it.
            if not (is_intent and roles[turn_index] == Role.PANEL.value):
                turn, source = table.turns[turn_index], table.source(turn_index)
                origin: Origin = "neighbour" if is_intent else "panel"
                yield LabelCandidate(turn, way, source, float(figures[turn_index]), origin)


def _listed_candidates(scores: Scores, listed: Sequence[ListedTurn]) -> Iterator[LabelCandidate]:
    """Pair each turn with the way that it fired, its nearest way, and others that nearly fire."""
    ways = scores.competitors
    if not listed or not ways:
        return
    check_size(len(ways), len(listed))
    matches = scores.match([row.turn for row in listed])
    figures = np.array([matches.figures(way) for way in ways])
    is_near = np.array([matches.nearly_fires(way, _SLACK / 2) for way in ways])
    for turn_index, row in enumerate(listed):
        nearest, *others = np.argsort(-figures[:, turn_index])[:_WAYS_FOR_A_REAL_PROMPT].tolist()
        chosen = {nearest, *(way_index for way_index in others if is_near[way_index, turn_index])}
        if row.way and row.way in scores.aliases and row.way not in scores.ineligible:
            chosen.add(ways.index(row.way))
        for way_index in sorted(chosen):
            figure = float(figures[way_index, turn_index])
            yield LabelCandidate(row.turn, ways[way_index], row.source, figure, "real")


def _repeats(scores: Scores, turn: Turn, earlier: list[Turn]) -> bool:
    vectors = scores.embedder.embed([each.text for each in (turn, *earlier)])
    return bool((vectors[1:] @ vectors[0] > NEAR_DUPLICATE).any())
