"""The ways that one way is most mixed up with."""

from collections import Counter
from dataclasses import dataclass

import numpy as np

from alias_tui.evaluation.overlap import alias_cosines
from alias_tui.evaluation.scores import Scores
from alias_tui.evaluation.roles import Role

_MOST_RIVALS = 8


@dataclass(frozen=True)
class Rival:
    id: str
    cosine: float  # Of the two aliases.
    outranks: int  # The way's intents on which the rival scores highest.
    fires_on_ours: int  # The way's intents that fire the rival,
    we_fire_on: int  # and the rival's that fire the way.

    @property
    def crossings(self) -> int:
        return self.outranks + self.fires_on_ours + self.we_fire_on


def rivals_of(scores: Scores, way: str) -> list[Rival]:
    """Most crossings first, and then the nearest aliases. Kin are no rivals."""
    index, own = scores.index, scores.rows(way, Role.INTENT)
    strays = scores.rows(way, Role.STRAY, Role.NEGATIVE)
    bleeding = strays[scores.fires(way)[strays]].tolist()
    theirs = Counter(owner for place in bleeding for owner in index.owners.get(place, ()))
    found = []
    for other, cosine in alias_cosines(scores, way).items():
        outranks = scores.matches.comes_first(np.full(len(own), index.position[other]), own)
        fires = scores.matches.fires.at(index.position[other], own)
        found.append(Rival(other, cosine, int(outranks.sum()), int(fires.sum()), theirs[other]))
    return sorted(found, key=lambda rival: (-rival.crossings, -rival.cosine))[:_MOST_RIVALS]
