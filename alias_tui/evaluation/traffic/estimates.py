"""Estimates for all of the traffic, made from the reviews of turns that were drawn at random."""

import math

import numpy as np
from msgspec import Struct

from alias_tui.evaluation.roles import Role
from alias_tui.evaluation.scores import Scores
from alias_tui.matching.grid import Bools, Grid

_Z = 1.96  # The ranges hold 95%.


class ShareEstimate(Struct, frozen=True):
    share: float
    low: float
    high: float
    n: int  # The share is of this many fires, or wanted ways.

    def __str__(self) -> str:
        return f"{self.share:.0%} ({self.low:.0%} to {self.high:.0%}, n {self.n:,})"


class TrafficEstimate(Struct, frozen=True):
    reviews: int
    wrong: ShareEstimate | None  # This is the share of the semantic fires that are misfires.
    wanted_firing: ShareEstimate | None

    def __str__(self) -> str:
        return (
            f"From {self.reviews:,} random reviews: wrong fires {self.wrong or 'n/a'}; "
            f"wanted ways that fire {self.wanted_firing or 'n/a'}."
        )


def estimate_traffic(scores: Scores) -> TrafficEstimate:
    reviews, table, matches = scores.workspace.reviews, scores.reviews.table, scores.reviews.matches
    is_sampled = np.array([review.is_random and not review.undecided for review in reviews], bool)
    wanted = table.grid(Role.WANTED)
    return TrafficEstimate(
        int(is_sampled.sum()),
        _share(matches.fires & table.grid(Role.MISFIRE), matches.fires, is_sampled),
        _share(matches.injected & wanted, wanted, is_sampled),
    )


def _share(part: Grid, whole: Grid, is_sampled: Bools) -> ShareEstimate | None:
    """Give Wilson's range. One turn's fires go together, so the sample's size is its turns."""
    _, turn_indices = whole.only_turns(is_sampled).cells()
    if not len(turn_indices):
        return None
    share = int(part.only_turns(is_sampled).counts().sum()) / len(turn_indices)
    size = len(set(turn_indices.tolist()))
    centre = (share + _Z**2 / (2 * size)) / (1 + _Z**2 / size)
    margin = _Z * math.sqrt(share * (1 - share) / size + _Z**2 / (4 * size**2)) / (1 + _Z**2 / size)
    return ShareEstimate(share, max(0, centre - margin), min(1, centre + margin), len(turn_indices))
