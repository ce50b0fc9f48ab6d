"""A matrix of scores in which one way's row can be replaced without copying the other rows."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import NamedTuple, Self

import numpy as np

from alias_tui.caching import Recent, cached_property
from alias_tui.embedding.encoder import Floats
from alias_tui.matching.grid import Bools, Grid, Indices

# A refit after one edit moves the bar by less than this, so only scores this near it can flip.
_NEAR_THE_BAR = 0.03
_REMEMBERED_BARS = 8
# A text's shortlist has the 8 ways that compete for it, and some to move up when those are edited.
_SHORTLIST_LENGTH = 14
_TEXTS_AT_ONCE = 1000


class _Borderline(NamedTuple):
    """The scores sorted into those well above a bar, and those near enough to it to flip."""

    bar: float
    well_above: Grid
    way_indices: Indices
    text_indices: Indices
    scores: Floats


class _OriginalScores:
    """The scores before any row was replaced, with the answers that all derived tables reuse."""

    def __init__(self, scores: Floats, competes: Bools) -> None:
        self.scores = scores
        self.competes = competes
        self._borderline: _Borderline | None = None
        self._grids: Recent[float, Grid] = Recent(_REMEMBERED_BARS)

    @cached_property
    def highest(self) -> Floats:
        return _highest(self.scores, self.competes)

    @cached_property
    def shortlist(self) -> tuple[Indices, Floats]:
        """Each text's highest ways, in no order, and their scores."""
        way_count, text_count = self.scores.shape
        length = min(way_count, _SHORTLIST_LENGTH)
        way_indices = np.zeros((text_count, length), np.intp)
        for start in range(0, text_count, _TEXTS_AT_ONCE):
            batch = slice(start, start + _TEXTS_AT_ONCE)
            scores = np.ascontiguousarray(self.scores[:, batch].T)
            way_indices[batch] = np.argpartition(scores, way_count - length, axis=1)[:, -length:]
        return way_indices, np.take_along_axis(self.scores.T, way_indices, axis=1)

    def at_least(self, bar: float) -> Grid:
        return self._grids.get(bar, lambda: self._compare_with(bar))

    def _compare_with(self, bar: float) -> Grid:
        if self._borderline is None:
            well_above = Grid.of(self.scores >= bar + _NEAR_THE_BAR)
            cells = (Grid.of(self.scores >= bar - _NEAR_THE_BAR) - well_above).cells()
            self._borderline = _Borderline(bar, well_above, *cells, self.scores[cells])
        near = self._borderline
        if abs(bar - near.bar) >= _NEAR_THE_BAR:
            return Grid.of(self.scores >= bar)
        reaches = near.scores >= bar
        return near.well_above.with_cells(near.way_indices[reaches], near.text_indices[reaches])


@dataclass(frozen=True, eq=False)
class ScoreTable:
    """The scores have a row for each way and a column for each text."""

    _original: _OriginalScores
    _replaced: Mapping[int, Floats] = field(default_factory=dict)

    @classmethod
    def of(cls, scores: Floats, competes: Bools) -> Self:
        return cls(_OriginalScores(scores, competes))

    def with_rows(self, rows: Mapping[int, Floats | None]) -> Self:
        """Replace some ways' scores. None gives a way its original scores back."""
        merged = {**self._replaced, **rows}
        kept = {way_index: row for way_index, row in merged.items() if row is not None}
        return replace(self, _replaced=kept)

    def of_way(self, way_index: int) -> Floats:
        return self._replaced.get(way_index, self._original.scores[way_index])

    def of_texts(self, text_indices: Indices) -> Floats:
        scores = self._original.scores.take(text_indices, axis=1)
        for way_index, row in self._replaced.items():
            scores[way_index] = row[text_indices]
        return scores

    def at(self, way_indices: Indices, text_indices: Indices) -> Floats:
        """Look up pairs. `text_indices` may have several rows, each with a text for every way."""
        scores = self._original.scores[way_indices, text_indices]
        for way_index, row in self._replaced.items():
            entries = np.flatnonzero(way_indices == way_index)
            scores[..., entries] = row[text_indices[..., entries]]
        return scores

    def at_least(self, bar: float) -> Grid:
        replaced = {way_index: row >= bar for way_index, row in self._replaced.items()}
        return self._original.at_least(bar).with_rows(replaced)

    def leaders(self, text_indices: Indices, count: int) -> tuple[Indices, Floats]:
        """Give each text's highest ways and their scores, best first. The earlier way wins ties."""
        way_count = len(self._original.scores)
        if count > _SHORTLIST_LENGTH:
            return self._leaders_among_all(text_indices, count)
        listed_ways, listed_scores = self._original.shortlist
        way_indices, scores = listed_ways[text_indices], listed_scores[text_indices]
        highest_unlisted = scores.min(axis=1) if way_count > _SHORTLIST_LENGTH else -np.inf
        if self._replaced:
            is_replaced = np.zeros(way_count, bool)
            is_replaced[list(self._replaced)] = True
            scores[is_replaced[way_indices]] = -np.inf
            replaced = np.tile(list(self._replaced), (len(text_indices), 1))
            way_indices = np.hstack((way_indices, replaced))
            rows = (row[text_indices] for row in self._replaced.values())
            scores = np.column_stack((scores, *rows))
        way_indices, scores = _best(way_indices, scores, min(count, way_count))
        unsure = np.flatnonzero(scores[:, -1] <= highest_unlisted)
        if len(unsure):
            way_indices[unsure], scores[unsure] = self._leaders_among_all(
                text_indices[unsure], count
            )
        return way_indices, scores

    @cached_property
    def highest(self) -> Floats:
        """Each text's highest score among the ways that compete."""
        original = self._original
        highest = original.highest
        has_lost_leader = np.zeros(len(highest), bool)
        for way_index, row in self._replaced.items():
            if original.competes[way_index]:
                has_lost_leader |= original.scores[way_index] >= original.highest
                highest = np.maximum(highest, row)
        text_indices = np.flatnonzero(has_lost_leader)
        if len(text_indices):
            highest[text_indices] = _highest(self.of_texts(text_indices), original.competes)
        return highest

    def _leaders_among_all(self, text_indices: Indices, count: int) -> tuple[Indices, Floats]:
        scores = self.of_texts(text_indices).T
        return _best(np.indices(scores.shape)[1], scores, count)


def _highest(scores: Floats, competes: Bools) -> Floats:
    return np.asarray(scores.max(axis=0, initial=-np.inf, where=competes[:, None]))


def _best(way_indices: Indices, scores: Floats, count: int) -> tuple[Indices, Floats]:
    order = np.lexsort((way_indices, -scores), axis=1)[:, :count]
    return np.take_along_axis(way_indices, order, axis=1), np.take_along_axis(scores, order, axis=1)
