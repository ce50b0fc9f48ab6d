"""Which ways are alike, and which ones a way is most often mixed up with."""

import itertools
from collections import Counter

import numpy as np
from msgspec import Struct

from alias_tui.embedding.encoder import Floats
from alias_tui.evaluation.roles import Role
from alias_tui.evaluation.scores import Scores
from alias_tui.model.way import are_kin

_MOST_RIVALS = 8


class AliasPair(Struct, frozen=True):
    ways: tuple[str, str]
    cosine: float


class Rival(Struct, frozen=True):
    """Another way, as seen from the way in hand."""

    id: str
    cosine: float  # This is the cosine of the two aliases.
    outranks: int  # The rival scores highest on this many of the way's intents.
    fires_on_ours: int  # This many of the way's intents fire the rival.
    we_fire_on: int  # This many of the rival's intents fire the way.

    @property
    def crossings(self) -> int:
        return self.outranks + self.fires_on_ours + self.we_fire_on


def closest_pairs(scores: Scores, limit: int) -> list[AliasPair]:
    """List the closest aliases first, without kin, which are meant to be alike."""
    ways = scores.competitors
    vectors = alias_vectors(scores, ways)
    rows, columns = np.triu_indices(len(ways), 1)
    cosines = (vectors @ vectors.T)[rows, columns]
    pairs = (
        AliasPair((ways[rows[index]], ways[columns[index]]), float(cosines[index]))
        for index in np.argsort(-cosines, kind="stable")
    )
    return list(itertools.islice((pair for pair in pairs if not are_kin(*pair.ways)), limit))


def alias_cosines(scores: Scores, way: str) -> dict[str, float]:
    """Give the cosine of a way's alias to that of each competitor that is not kin."""
    others = [other for other in scores.competitors if other != way and not are_kin(way, other)]
    vectors = alias_vectors(scores, [way, *others])
    return dict(zip(others, (vectors[1:] @ vectors[0]).tolist(), strict=True))


def rivals_of(scores: Scores, way: str) -> list[Rival]:
    """List the rivals with the most crossings first, and then those with the nearest aliases."""
    table, matches = scores.probes.table, scores.probes.matches
    intents = table.indices(way, Role.INTENT)
    foreign = table.indices(way, Role.STRAY, Role.NEGATIVE)
    bleeding = foreign[scores.fires(way)[foreign]].tolist()
    fired_on = Counter(
        owner for turn_index in bleeding for owner in table.owners.get(turn_index, ())
    )
    rivals = []
    for other, cosine in alias_cosines(scores, way).items():
        other_index = table.way_index[other]
        outranks = int(matches.comes_first(np.full(len(intents), other_index), intents).sum())
        fires_on_ours = int(matches.fires.at(other_index, intents).sum())
        rivals.append(Rival(other, cosine, outranks, fires_on_ours, fired_on[other]))
    return sorted(rivals, key=lambda rival: (-rival.crossings, -rival.cosine))[:_MOST_RIVALS]


def alias_vectors(scores: Scores, ways: list[str]) -> Floats:
    return scores.embedder.embed([scores.aliases[way].text for way in ways], shareable=True)
