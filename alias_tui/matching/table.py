"""A matrix of scores in which replacing one way's does not copy the others'."""

import functools
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Self

import numpy as np

from alias_tui.scoring.encoder import Floats
from alias_tui.scoring.grid import Bools, Grid, Indices

# A refit after one edit moves the bar by less than this, so only scores this near it can flip.
_NEAR = 0.03
_REMEMBERED_BARS = 4


class _Original:
    """The scores as first worked out, and what every table derived from them asks again."""

    def __init__(self, scores: Floats, eligible: Bools) -> None:
        self.scores, self.eligible = scores, eligible
        self._near: tuple[float, Grid, Indices, Indices, Floats] | None = None
        self._recent: list[tuple[float, Grid]] = []

    @functools.cached_property
    def highest(self) -> Floats:
        return _highest(self.scores, self.eligible)

    @functools.cached_property
    def transposed(self) -> Floats:
        return np.ascontiguousarray(self.scores.T)

    def at_least(self, bar: float) -> Grid:
        found = next((grid for its, grid in self._recent if its == bar), None) or self._at_least(
            bar
        )
        others = [pair for pair in self._recent if pair[0] != bar]
        self._recent = [(bar, found), *others[: _REMEMBERED_BARS - 1]]
        return found

    def _at_least(self, bar: float) -> Grid:
        if self._near is None:
            above = Grid.of(self.scores >= bar + _NEAR)
            positions, places = (Grid.of(self.scores >= bar - _NEAR) ^ above).cells()
            self._near = (bar, above, positions, places, self.scores[positions, places])
        first_bar, above, positions, places, near = self._near
        if abs(bar - first_bar) >= _NEAR:
            return Grid.of(self.scores >= bar)
        reaching = np.flatnonzero(near >= bar)
        return above.with_cells(positions[reaching], places[reaching])


@dataclass(frozen=True, eq=False)
class ScoreTable:
    """Ways × texts."""

    _original: _Original
    _replaced: Mapping[int, Floats] = field(default_factory=dict)

    @classmethod
    def of(cls, scores: Floats, eligible: Bools) -> Self:
        return cls(_Original(scores, eligible))

    def with_ways(self, ways: Mapping[int, Floats | None]) -> Self:
        """None gives a way its original scores back."""
        merged = {**self._replaced, **ways}
        return replace(self, _replaced={at: its for at, its in merged.items() if its is not None})

    def of_way(self, position: int) -> Floats:
        return self._replaced.get(position, self._original.scores[position])

    def of_texts(self, places: Indices) -> Floats:
        found = self._original.scores.take(places, axis=1)
        for position, scores in self._replaced.items():
            found[position] = scores[places]
        return found

    def by_texts(self, places: Indices) -> Floats:
        """`of_texts`, transposed. It keeps a second copy of the scores, and is far quicker."""
        found = self._original.transposed[places]
        for position, scores in self._replaced.items():
            found[:, position] = scores[places]
        return found

    def at(self, positions: Indices, places: Indices) -> Floats:
        found = self._original.scores[positions, places]
        for position, scores in self._replaced.items():
            own = positions == position
            found[own] = scores[places[own]]
        return found

    def at_least(self, bar: float) -> Grid:
        replaced = {position: scores >= bar for position, scores in self._replaced.items()}
        return self._original.at_least(bar).with_ways(replaced)

    @functools.cached_property
    def highest(self) -> Floats:
        """For each text, among the eligible ways."""
        original = self._original
        highest, has_lost_leader = original.highest, np.zeros(len(original.highest), bool)
        for position, scores in self._replaced.items():
            if original.eligible[position]:
                has_lost_leader |= original.scores[position] >= original.highest
                highest = np.maximum(highest, scores)
        if len(places := np.flatnonzero(has_lost_leader)):
            highest[places] = _highest(self.of_texts(places), original.eligible)
        return highest


def _highest(scores: Floats, eligible: Bools) -> Floats:
    return np.asarray(scores.max(axis=0, initial=-np.inf, where=eligible[:, None]))
