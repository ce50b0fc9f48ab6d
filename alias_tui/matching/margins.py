"""How far an alias is from firing one way on each turn, for a search that needs a slope to follow.

A margin is in units of cosine, and the way fires where it is 0 or more. All other ways keep their
aliases. Margins leave out the parent boost, a keyword's second try, and the limit on finalists, so
a search must check what it chooses with `Matches`.
"""

import numpy as np

from alias_tui.embedding.encoder import Floats
from alias_tui.matching.competition import (
    ADMITTING_PEAK,
    ADMITTING_SHARE,
    CONFIRMING_COSINE,
    LEADERS,
    TEMPERATURE,
)
from alias_tui.matching.grid import Indices
from alias_tui.matching.matches import Matches

OUT_OF_REACH = -1.0


class WayMargins:
    """The margins of one way, on those of the given turns that its alias can decide."""

    def __init__(self, matches: Matches, way: str, turn_indices: Indices) -> None:
        prepared, way_index = matches.prepared, matches.corpus.index_of[way]
        is_open = ~prepared.outright_hits.of_way(way_index)
        if matches.corpus.has_trigger[way_index]:
            is_open &= ~prepared.is_command
        turn_indices = turn_indices[is_open[turn_indices]]
        has_keyword = prepared.floored_hits.of_way(way_index)
        by_score = turn_indices[(prepared.is_decided_by_bar | has_keyword)[turn_indices]]
        slopes, offsets = matches.scorer.line(way_index)
        bars = np.where(has_keyword, matches.keyword_floor, matches.curve.bar).astype(np.float32)
        self._vectors = matches.scorer.vectors[by_score] * slopes[by_score, None]
        self._offsets = (offsets - bars)[by_score]

        contested = np.intersect1d(turn_indices[~has_keyword[turn_indices]], prepared.contested)
        self._contests = _Contests(matches, way_index, prepared.contested.searchsorted(contested))
        # The columns of `of` belong to these turns.
        self.turn_indices = np.concatenate([by_score, prepared.contested[self._contests.indices]])

    def of(self, alias_vectors: Floats) -> Floats:
        """Give a row of margins for each alias's vector."""
        by_score = alias_vectors @ self._vectors.T + self._offsets
        return np.hstack([by_score, self._contests.margins(alias_vectors)])


class _Contests:
    """The contests in which one way's body confirms some chunk, with the chunks side by side."""

    def __init__(self, matches: Matches, way_index: int, contests: Indices) -> None:
        competition, bodies = matches.competition, matches.corpus.bodies
        self.indices = contests
        if not len(contests):
            return
        counts = competition.chunk_counts[contests]
        nth = np.minimum(np.arange(counts.max()), counts[:, None] - 1)
        chunks = competition.first_chunks[contests, None] + nth
        self._has_body = bodies.counts[way_index] >= competition.confirming_rank
        confirms = np.ones(chunks.shape, bool)
        if self._has_body:
            cosines = np.sort(bodies.cosines(way_index, competition.scorer.vectors), axis=0)
            confirms = cosines[-competition.confirming_rank][chunks] >= CONFIRMING_COSINE
        is_kept = confirms.any(axis=1)
        self.indices, self._counts = contests[is_kept], counts[is_kept]
        chunks, self._confirms = chunks[is_kept], confirms[is_kept]
        self._is_chunk = np.arange(chunks.shape[1]) < self._counts[:, None]

        distinct_chunks, positions = np.unique(chunks, return_inverse=True)
        self._positions = positions.reshape(chunks.shape)
        slopes, offsets = competition.scorer.line(way_index)
        self._vectors = competition.scorer.vectors[distinct_chunks] * slopes[distinct_chunks, None]
        self._offsets = offsets[distinct_chunks]
        others = np.delete(competition.scores.of_texts(distinct_chunks), way_index, axis=0)
        rivals = np.sort(others, axis=0)[1 - LEADERS :]
        self._rival_mass = (np.exp(rivals / TEMPERATURE) * (rivals >= 0)).sum(axis=0)
        self._best_rival = rivals.max(axis=0, initial=0)
        self._is_by_top = matches.corpus.settings.admission == "chunk_top"

    def margins(self, alias_vectors: Floats) -> Floats:
        if not len(self.indices):
            return np.zeros((len(alias_vectors), 0), np.float32)
        chunk_scores = alias_vectors @ self._vectors.T + self._offsets
        scores = chunk_scores[:, self._positions]
        peak = scores.max(axis=2)
        if self._is_by_top:
            by_chunks = (chunk_scores - self._best_rival)[:, self._positions].max(axis=2)
        else:
            mass = np.exp(chunk_scores / TEMPERATURE)
            shares = (mass / (mass + self._rival_mass))[:, self._positions] * self._is_chunk
            by_chunks = TEMPERATURE * np.log(shares.sum(axis=2) / self._counts / ADMITTING_SHARE)
        admission = np.maximum(peak - ADMITTING_PEAK, by_chunks)
        if not self._has_body:
            return np.asarray(np.minimum(admission, peak - CONFIRMING_COSINE), np.float32)
        # The body is asked only about the peak chunk, so that chunk must be one that it confirms.
        confirmed_peak = np.where(self._confirms, scores, OUT_OF_REACH).max(axis=2)
        other_peak = np.where(self._confirms, OUT_OF_REACH, scores).max(axis=2)
        return np.asarray(np.minimum(admission, confirmed_peak - other_peak), np.float32)
