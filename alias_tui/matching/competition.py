"""On a prompt of two chunks or more, ways compete for each chunk and their bodies confirm.

Each such prompt is a *contest*. Contests are numbered from 0, and chunks across all contests.
"""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import NamedTuple, Self

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from alias_tui.embedding.encoder import Floats
from alias_tui.matching.corpus import Corpus
from alias_tui.matching.grid import ABSENT, Bools, Indices
from alias_tui.matching.reading import Hurdle, Stage
from alias_tui.matching.table import ScoreTable
from alias_tui.matching.text_scores import TextScorer
from alias_tui.model.way import Alias

LEADERS = 8  # Only a chunk's highest ways get a share of it.
TEMPERATURE = 0.08
ADMITTING_PEAK = 0.50
ADMITTING_SHARE = 0.15
FINALISTS = 6  # Only the admitted ways with the highest peaks go on to be confirmed.
CONFIRMING_COSINE = 0.35
_CONTESTS_AT_ONCE = 400


class _Entrants(NamedTuple):
    """Parallel arrays with an entry for each way that leads some chunk of a contest."""

    contest: Indices
    way_index: Indices
    share: Floats
    lead: Floats  # The way's best margin over all others on one chunk. It tops a chunk at 0.
    peak: Floats
    peak_chunk: Indices
    rank: Indices  # The way's rank by peak among the admitted, or ABSENT.
    confirm: Floats  # A way that is no finalist has NaN.


class _Finalists(NamedTuple):
    """Matrices with a row for each contest, and a column for each rank."""

    way_index: Indices
    peak_chunk: Indices
    confirm: Floats


class Standing(Struct, frozen=True):
    """How far one way got in one contest."""

    stage: Stage
    peak: float
    peak_chunk: int  # This counts within the prompt.
    share: float
    hurdles: tuple[Hurdle, ...]
    confirm: float | None = None
    section: str | None = None

    @property
    def margin(self) -> float:
        """The margin on the deciding hurdle. One hurdle admits a way, but all must let it fire."""
        margins = [hurdle.margin for hurdle in self.hurdles]
        return max(margins) if self.stage == "not-admitted" else min(margins)


@dataclass(frozen=True, eq=False)
class Competition:
    corpus: Corpus
    first_chunks: Indices
    chunk_counts: Indices
    scorer: TextScorer
    scores: ScoreTable  # The body is blended into these if the settings say so.
    plain_scorer: TextScorer
    plain_scores: ScoreTable  # These are the cosines of the aliases alone.
    entry_scores: Floats  # It takes this score to be among each chunk's leaders.
    finalists: _Finalists
    entrants: NDArray[np.object_]  # Each contest points to the batch of entrants that holds it.

    @classmethod
    def of(cls, corpus: Corpus, chunk_vectors: Floats, chunk_counts: Indices) -> Self:
        chunk_count, contest_count = len(chunk_vectors), len(chunk_counts)
        scorer = plain_scorer = TextScorer(corpus, chunk_vectors, np.zeros(chunk_count, bool))
        scores = plain_scores = scorer.table()
        if corpus.body_rank in ("on", "scaled"):
            scorer = TextScorer(corpus, chunk_vectors, np.ones(chunk_count, bool))
            scores = scorer.table()
        nobody = np.full((contest_count, FINALISTS), ABSENT, np.intp)
        undecided = cls(
            corpus=corpus,
            first_chunks=np.cumsum(chunk_counts) - chunk_counts,
            chunk_counts=chunk_counts,
            scorer=scorer,
            scores=scores,
            plain_scorer=plain_scorer,
            plain_scores=plain_scores,
            entry_scores=np.zeros(chunk_count, np.float32),
            finalists=_Finalists(nobody, nobody, np.full(nobody.shape, np.nan, np.float32)),
            entrants=np.empty(contest_count, object),
        )
        return undecided._decided(np.arange(contest_count if corpus.ways else 0))

    def with_aliases(self, aliases: Mapping[str, Alias]) -> Self:
        """Decide again only the contests in which an edited way is, or was, among the leaders."""
        if not len(self.chunk_counts):
            return self
        rows = self.scorer.rows(aliases)
        scores = self.scores.with_rows(rows)
        is_touched = np.zeros(len(self.entry_scores), bool)
        for way_index in rows:
            higher = np.maximum(self.scores.of_way(way_index), scores.of_way(way_index))
            is_touched |= higher >= self.entry_scores
        contests = np.flatnonzero(np.logical_or.reduceat(is_touched, self.first_chunks))
        plain_scores = self.plain_scores.with_rows(self.plain_scorer.rows(aliases))
        return replace(self, scores=scores, plain_scores=plain_scores)._decided(contests)

    def fires(self) -> tuple[Indices, Indices]:
        """List the way and the contest of each fire."""
        contests, ranks = np.nonzero(self.finalists.confirm >= CONFIRMING_COSINE)
        return self.finalists.way_index[contests, ranks], contests

    def peaks(self, way_index: int) -> Floats:
        """Give a way's highest score in each contest."""
        return np.maximum(np.maximum.reduceat(self.scores.of_way(way_index), self.first_chunks), 0)

    def chunks_of(self, contest: int) -> Indices:
        first = self.first_chunks[contest]
        return np.arange(first, first + self.chunk_counts[contest])

    def standing(self, way_index: int, contest: int) -> Standing:
        batch, chunks = self.entrants[contest], self.chunks_of(contest)
        in_contest = slice(*batch.contest.searchsorted([contest, contest + 1]))
        entrants = _Entrants(*(column[in_contest] for column in batch))
        scores = self.scores.of_way(way_index)[chunks]
        peak, peak_chunk = max(0.0, float(scores.max())), int(scores.argmax())
        entries = np.flatnonzero(entrants.way_index == way_index)
        if not len(entries):
            hurdle = Hurdle("share", 0.0, ADMITTING_SHARE)
            if peak >= ADMITTING_PEAK:
                nearest = int((scores - self.entry_scores[chunks]).argmax())
                needed = float(self.entry_scores[chunks[nearest]])
                hurdle = Hurdle(f"outside the top {LEADERS}:", float(scores[nearest]), needed)
            return Standing("not-admitted", peak, peak_chunk, 0.0, (hurdle,))

        entry = entries[0]
        share, rank = float(entrants.share[entry]), entrants.rank[entry]
        by_chunks = Hurdle("share", share, ADMITTING_SHARE)
        if self.corpus.settings.admission == "chunk_top":
            by_chunks = Hurdle("lead on a chunk", float(entrants.lead[entry]), 0.0)
        admissions = (Hurdle("peak", peak, ADMITTING_PEAK), by_chunks)
        if rank == ABSENT:
            return Standing("not-admitted", peak, peak_chunk, share, admissions)

        hurdles = [max(admissions, key=lambda hurdle: hurdle.margin)]
        is_capped = rank >= FINALISTS
        rival_peaks = entrants.peak[entrants.rank == (FINALISTS - 1 if is_capped else FINALISTS)]
        if len(rival_peaks):
            name = f"peak for one of {FINALISTS} places"
            hurdles.append(Hurdle(name, peak, float(rival_peaks[0])))
        if is_capped:
            return Standing("capped", peak, peak_chunk, share, tuple(hurdles))

        confirm = entrants.confirm[entry]
        hurdles.append(Hurdle("confirm", float(confirm), CONFIRMING_COSINE))
        stage: Stage = "fired" if confirm >= CONFIRMING_COSINE else "not-confirmed"
        section = self._confirming_section(way_index, int(chunks[peak_chunk]))
        return Standing(stage, peak, peak_chunk, share, tuple(hurdles), float(confirm), section)

    @property
    def confirming_rank(self) -> int:
        """Which section confirms. It is the second best where the best was already blended in."""
        return 2 if self.corpus.settings.body_rank in ("on", "scaled") else 1

    def _confirming_section(self, way_index: int, chunk: int) -> str | None:
        bodies = self.corpus.bodies
        if bodies.counts[way_index] < self.confirming_rank:
            return None
        cosines = bodies.cosines(way_index, self.scorer.vectors[[chunk]])[:, 0]
        return bodies.sections[way_index][int(cosines.argsort()[-self.confirming_rank])]

    def _decided(self, contests: Indices) -> Self:
        entry_scores, entrants = self.entry_scores.copy(), self.entrants.copy()
        finalists = _Finalists._make(matrix.copy() for matrix in self.finalists)
        finalists.way_index[contests] = ABSENT
        finalists.confirm[contests] = np.nan
        for start in range(0, len(contests), _CONTESTS_AT_ONCE):
            batch_contests = contests[start : start + _CONTESTS_AT_ONCE]
            batch, chunks, batch_entry_scores = self._run(batch_contests)
            entry_scores[chunks] = batch_entry_scores
            for contest in batch_contests.tolist():
                entrants[contest] = batch
            is_finalist = ~np.isnan(batch.confirm)
            cells = batch.contest[is_finalist], batch.rank[is_finalist]
            finalists.way_index[cells] = batch.way_index[is_finalist]
            finalists.peak_chunk[cells] = batch.peak_chunk[is_finalist]
            finalists.confirm[cells] = batch.confirm[is_finalist]
        return replace(self, entry_scores=entry_scores, finalists=finalists, entrants=entrants)

    def _run(self, contests: Indices) -> tuple[_Entrants, Indices, Floats]:
        """Give the entrants of some contests, their chunks, and each chunk's entry score."""
        counts = self.chunk_counts[contests]
        offsets = np.cumsum(counts) - counts
        owners = np.repeat(np.arange(len(contests)), counts)
        chunks = self.first_chunks[contests][owners] + np.arange(len(owners)) - offsets[owners]

        leaders, top = self.scores.leaders(chunks, LEADERS)
        competes = top >= 0
        mass = np.exp(top / TEMPERATURE) * competes
        mass /= np.maximum(mass.sum(axis=1, keepdims=True), 1)
        runner_up = top[:, 1:2] if top.shape[1] > 1 else 0
        leads = top - np.where(top == top[:, :1], runner_up, top[:, :1])
        entry_scores = np.maximum(top[:, -1], 0) * (top.shape[1] == LEADERS)

        way_count = len(self.corpus.ways)
        pairs = (owners[:, None] * way_count + leaders)[competes]
        keys, entry_of_pair = np.unique(pairs, return_inverse=True)
        owner, way_index = np.divmod(keys, way_count)
        share = (np.bincount(entry_of_pair, mass[competes]) / counts[owner]).astype(np.float32)
        lead = np.full(len(keys), -np.inf, np.float32)
        np.maximum.at(lead, entry_of_pair, leads[competes])

        # A contest with fewer chunks than the longest repeats its last, which cannot win a tie.
        nth = np.minimum(np.arange(counts.max()), counts[owner, None] - 1)
        scores = self.scores.at(way_index, chunks[offsets[owner, None] + nth].T).T
        contest = contests[owner]
        peak, peak_chunk = scores.max(axis=1), self.first_chunks[contest] + scores.argmax(axis=1)

        by_top = self.corpus.settings.admission == "chunk_top"
        is_admitted = (peak >= ADMITTING_PEAK) | (lead >= 0 if by_top else share >= ADMITTING_SHARE)
        rank = _ranks_by_peak(owner, peak, is_admitted)
        is_finalist = (rank != ABSENT) & (rank < FINALISTS)
        confirm = np.full(len(keys), np.nan, np.float32)
        confirm[is_finalist] = self._confirms(
            contest[is_finalist], way_index[is_finalist], peak_chunk[is_finalist]
        )
        entrants = _Entrants(contest, way_index, share, lead, peak, peak_chunk, rank, confirm)
        return entrants, chunks, entry_scores

    def _confirms(self, contests: Indices, way_indices: Indices, chunks: Indices) -> Floats:
        """Give each finalist's cosine of its peak chunk to its body, or else to its alias."""
        bodies, former = self.corpus.bodies, self.finalists
        confirms = self.plain_scores.at(way_indices, chunks)
        has_body = bodies.counts[way_indices] >= self.confirming_rank
        # No alias bears on a body's cosine, so one that was worked out before an edit still holds.
        is_same = (former.way_index[contests] == way_indices[:, None]) & (
            former.peak_chunk[contests] == chunks[:, None]
        )
        known, former_ranks = np.nonzero(is_same & has_body[:, None])
        confirms[known] = former.confirm[contests[known], former_ranks]
        is_new = has_body & ~is_same.any(axis=1)
        for way_index in set(way_indices[is_new].tolist()):
            entries = np.flatnonzero(is_new & (way_indices == way_index))
            cosines = bodies.cosines(way_index, self.scorer.vectors[chunks[entries]])
            confirms[entries] = np.sort(cosines, axis=0)[-self.confirming_rank]
        return confirms


def _ranks_by_peak(contest: Indices, peak: Floats, is_admitted: Bools) -> Indices:
    # Entries come in the order of their ids, which a stable sort keeps for equal peaks.
    admitted = np.flatnonzero(is_admitted)
    order = admitted[np.lexsort((-peak[admitted], contest[admitted]))]
    ranks = np.full(len(contest), ABSENT, np.intp)
    ranks[order] = np.arange(len(order)) - np.searchsorted(contest[order], contest[order])
    return ranks
