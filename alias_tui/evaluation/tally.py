"""A tally counts what fires that should, and what fires that should not."""

from dataclasses import asdict, dataclass

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from alias_tui.evaluation.evidence import Evidence
from alias_tui.evaluation.roles import ProbeTable, Role, RoleTable
from alias_tui.matching.grid import Grid
from alias_tui.model.panel import Weights
from alias_tui.text import moved


@dataclass(frozen=True)
class Tally:
    """The counts of one way, or of the whole workspace."""

    intents: int = 0
    firing: int = 0  # This many of the intents fire their way.
    first: int = 0  # On this many of the intents, their own way scores highest.
    confirmed: int = 0
    strays: int = 0
    wanted: int = 0
    wanted_firing: int = 0  # This many of the wanted ways fire, by any rule.
    misfires: int = 0  # These are semantic, so an edit of an alias can cure them.
    pattern_misfires: int = 0  # These fire by a regex alone.

    @property
    def misses(self) -> int:
        return self.intents - self.firing

    @property
    def bleed(self) -> int:
        return self.confirmed + self.strays

    @property
    def all_misfires(self) -> int:
        return self.misfires + self.pattern_misfires

    @property
    def has_reviews(self) -> bool:
        return bool(self.wanted or self.all_misfires)

    def shortfall(self, weights: Weights) -> float:
        """Give the `net` that mending every miss and every wrong fire would gain."""
        missed = self.misses + self.wanted - self.wanted_firing
        wrong = self.confirmed + self.all_misfires
        return weights.wanted * missed + weights.wrong * wrong + weights.stray * self.strays

    def as_json(self) -> dict[str, int]:
        return {**asdict(self), "bleed": self.bleed}

    def __str__(self) -> str:
        return compared_tallies(self, self)


class Breadth(Struct, frozen=True):
    """The number of ways that each prompt of a bucket fires."""

    counts: tuple[int, ...]

    @property
    def mean(self) -> float:
        return sum(self.counts) / max(1, len(self.counts))

    @property
    def max(self) -> int:
        return max(self.counts, default=0)


def compared_tallies(before: Tally, after: Tally) -> str:
    """Put two tallies on one line. Reviews lead, since real turns outrank invented ones."""
    parts = []
    if before.has_reviews or after.has_reviews:
        parts.append(f"misfires {moved(before.misfires, after.misfires)}")
        if before.pattern_misfires or after.pattern_misfires:
            parts.append(f"by pattern {moved(before.pattern_misfires, after.pattern_misfires)}")
        wanted_firing = moved(before.wanted_firing, after.wanted_firing)
        parts.append(f"wanted {wanted_firing} of {moved(before.wanted, after.wanted)}")
    if before.intents or after.intents:
        firing = moved(before.firing, after.firing)
        parts.append(f"firing {firing} of {moved(before.intents, after.intents)}")
        parts.append(f"first {moved(before.first, after.first)}")
    else:
        parts.append("firing n/a")
    return ", ".join([*parts, f"bleed {moved(before.bleed, after.bleed)}"])


def review_faults(reviews: Evidence[RoleTable]) -> tuple[Grid, Grid, Grid]:
    """Mark the semantic misfires, the misfires by a regex alone, and the wanted ways that miss."""
    matches, unwanted = reviews.matches, reviews.table.grid(Role.MISFIRE)
    by_regex = (unwanted & matches.keyword_fires) - matches.fires
    return unwanted & matches.fires, by_regex, reviews.table.grid(Role.WANTED) - matches.injected


def count_by_way(probes: Evidence[ProbeTable], reviews: Evidence[RoleTable]) -> NDArray[np.int64]:
    """Give a matrix with a row for each way, and a column for each field of a Tally."""
    table, fires = probes.table, probes.matches.fires
    way_indices, turn_indices = table.intent_cells
    of_intents = (
        way_indices,
        way_indices[fires.at(way_indices, turn_indices)],
        way_indices[probes.matches.comes_first(way_indices, turn_indices)],
    )
    wanted = reviews.table.grid(Role.WANTED)
    misfires, pattern_misfires, missed = review_faults(reviews)
    grids = (
        fires & table.grid(Role.NEGATIVE, Role.QUIET),
        fires & table.grid(Role.STRAY),
        wanted,
        wanted - missed,
        misfires,
        pattern_misfires,
    )
    intent_counts = (np.bincount(ways, minlength=len(table.way_index)) for ways in of_intents)
    return np.column_stack([*intent_counts, *(grid.counts() for grid in grids)])
