"""A matrix of scores in which replacing one way's does not copy the others'."""

import functools
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Self

import numpy as np

from alias_tui.embedding.encoder import Floats
from alias_tui.matching.grid import Bools, Grid, Indices

# A refit after one edit moves the bar by less than this, so only scores this near it can flip.
_NEAR = 0.03
_REMEMBERED_BARS = 4
# Ways kept for each text: the 8 that compete, and some to move up when those are edited.
_SHORTLIST = 14
_TEXTS_AT_ONCE = 1000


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
    def shortlist(self) -> tuple[Indices, Floats]:
        """Texts × their highest ways, in no order, and those ways' scores."""
        ways, texts = self.scores.shape
        positions = np.zeros((texts, kept := min(ways, _SHORTLIST)), np.intp)
        for first in range(0, texts, _TEXTS_AT_ONCE):
            some = slice(first, first + _TEXTS_AT_ONCE)
            scores = np.ascontiguousarray(self.scores[:, some].T)
            positions[some] = np.argpartition(scores, ways - kept, axis=1)[:, -kept:]
        return positions, np.take_along_axis(self.scores.T, positions, axis=1)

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

    def leaders(self, places: Indices, count: int) -> tuple[Indices, Floats]:
        """Texts × their highest ways, best first, and their scores. The earlier way wins a tie."""
        ways = len(self._original.scores)
        if count > _SHORTLIST:
            return self._leaders_among_all(places, count)
        positions, scores = (its[places] for its in self._original.shortlist)
        highest_unlisted = scores.min(axis=1) if ways > _SHORTLIST else -np.inf
        replaced = np.array(list(self._replaced), np.intp)
        scores[np.isin(positions, replaced)] = -np.inf
        positions, scores = _best(
            np.hstack((positions, np.tile(replaced, (len(places), 1)))),
            np.column_stack((scores, *(its[places] for its in self._replaced.values()))),
            min(count, ways),
        )
        if len(unsure := np.flatnonzero(scores[:, -1] <= highest_unlisted)):
            positions[unsure], scores[unsure] = self._leaders_among_all(places[unsure], count)
        return positions, scores

    def _leaders_among_all(self, places: Indices, count: int) -> tuple[Indices, Floats]:
        scores = self.of_texts(places).T
        return _best(np.indices(scores.shape)[1], scores, count)

    def at(self, positions: Indices, places: Indices) -> Floats:
        """`places` may have several rows, each with a place for every position."""
        found = self._original.scores[positions, places]
        for position, scores in self._replaced.items():
            own = np.flatnonzero(positions == position)
            found[..., own] = scores[places[..., own]]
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


def _best(positions: Indices, scores: Floats, count: int) -> tuple[Indices, Floats]:
    order = np.lexsort((positions, -scores), axis=1)[:, :count]
    return np.take_along_axis(positions, order, axis=1), np.take_along_axis(scores, order, axis=1)
