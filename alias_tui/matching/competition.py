"""Prompts of two chunks or more: ways compete for each chunk, and their bodies confirm."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from alias_tui.storage.settings import Settings
from alias_tui.matching.reading import Stage, Test
from alias_tui.matching.sections import Bodies
from alias_tui.matching.table import ScoreTable
from alias_tui.embedding.encoder import Floats
from alias_tui.matching.grid import Bools, Indices

NOT_COMPETING = -1.0

_TOP, _TEMPERATURE = 8, 0.08
_ADMITTING_PEAK, _ADMITTING_SHARE = 0.50, 0.15
_PLACES = 6
_CONFIRMING = 0.35
_PROMPTS_AT_ONCE = 400


class _Standings(NamedTuple):
    """An entry for each way that is in the top 8 of some chunk of a prompt."""

    prompt: Indices
    way: Indices
    share: Floats
    lead: Floats  # Its best margin over every other way on one chunk: 0 or more if it tops one.
    peak: Floats
    peak_chunk: Indices
    rank: Indices  # By peak among the admitted, or -1.
    confirm: Floats  # NaN for a way that got no place.


@dataclass(frozen=True)
class Standing:
    """How far one way got on one prompt."""

    stage: Stage
    peak: float
    peak_chunk: int  # Counted within the prompt.
    share: float
    tests: tuple[Test, ...]
    confirm: float | None = None
    section: str | None = None


@dataclass(frozen=True, eq=False)
class Competition:
    """Prompts are numbered among those that compete, and chunks across all of them."""

    settings: Settings
    bodies: Bodies
    vectors: Floats  # Of the chunks.
    starts: Indices  # Each prompt's first chunk.
    counts: Indices
    cosines: ScoreTable  # Ways × chunks, with the body blended in if the settings say so.
    plain: ScoreTable  # The same, of the alias alone.
    entry: Floats  # The cosine that it takes to be in each chunk's top 8.
    winners: Indices  # Prompts × places: the way that fires from each, or -1.
    decided_in: NDArray[np.object_]  # For each prompt, the batch of standings that holds it.
    known_confirms: Floats  # Ways × chunks, or 0. No alias bears on it, so all edits share it.

    @classmethod
    def of(
        cls,
        settings: Settings,
        bodies: Bodies,
        vectors: Floats,
        counts: Sequence[int],
        cosines: ScoreTable,
        plain: ScoreTable,
    ) -> Self:
        sizes = np.array(counts, np.intp)
        entry, winners = np.zeros(len(vectors), np.float32), np.full((len(sizes), _PLACES), -1)
        starts = np.cumsum(sizes) - sizes
        memory = (
            np.empty(len(sizes), object),
            np.zeros((len(bodies.counts), len(vectors)), np.float32),
        )
        blank = cls(
            settings, bodies, vectors, starts, sizes, cosines, plain, entry, winners, *memory
        )
        return blank._decided(np.arange(len(sizes)))

    def with_ways(
        self, cosines: Mapping[int, Floats | None], plain: Mapping[int, Floats | None]
    ) -> Self:
        """Decides again only the prompts on which those ways are, or were, in a top 8."""
        if not len(self.counts):
            return self
        table = self.cosines.with_ways(cosines)
        is_touched = np.zeros(len(self.entry), bool)
        for position in cosines:
            higher = np.maximum(self.cosines.of_way(position), table.of_way(position))
            is_touched |= higher >= self.entry
        prompts = np.flatnonzero(np.logical_or.reduceat(is_touched, self.starts))
        return replace(self, cosines=table, plain=self.plain.with_ways(plain))._decided(prompts)

    def fired(self) -> tuple[Indices, Indices]:
        """The way and the prompt of each fire."""
        prompts, places = np.nonzero(self.winners >= 0)
        return self.winners[prompts, places], prompts

    def peaks(self, position: int) -> Floats:
        return np.maximum(np.maximum.reduceat(self.cosines.of_way(position), self.starts), 0)

    def chunks_of(self, prompt: int) -> Indices:
        return np.arange(self.starts[prompt], self.starts[prompt] + self.counts[prompt])

    def standing(self, position: int, prompt: int) -> Standing:
        batch, chunks = self.decided_in[prompt], self.chunks_of(prompt)
        own_entries = slice(*batch.prompt.searchsorted([prompt, prompt + 1]))
        found = _Standings(*(values[own_entries] for values in batch))
        own = self.cosines.of_way(position)[chunks]
        peak, best = max(0.0, float(own.max())), int(own.argmax())
        if not len(entries := np.flatnonzero(found.way == position)):
            nearest = int((own - self.entry[chunks]).argmax())
            cosine, entry = float(own[nearest]), float(self.entry[chunks[nearest]])
            by_share = Test("share", 0.0, _ADMITTING_SHARE)
            test = (
                Test("outside the top 8:", cosine, entry) if peak >= _ADMITTING_PEAK else by_share
            )
            return Standing("not-admitted", peak, best, 0.0, (test,))
        at = entries[0]
        share, by_peak = float(found.share[at]), Test("peak", peak, _ADMITTING_PEAK)
        other = Test("share", share, _ADMITTING_SHARE)
        if self.settings.admission == "chunk_top":
            other = Test("lead on a chunk", float(found.lead[at]), 0.0)
        if found.rank[at] < 0:
            return Standing("not-admitted", peak, best, share, (by_peak, other))
        tests = [max(by_peak, other, key=lambda test: test.margin)]
        is_capped = found.rank[at] >= _PLACES
        if len(rival := found.peak[found.rank == (_PLACES - 1 if is_capped else _PLACES)]):
            tests.append(Test(f"peak for one of {_PLACES} places", peak, float(rival[0])))
        if is_capped:
            return Standing("capped", peak, best, share, tuple(tests))
        confirm = float(found.confirm[at])
        tests.append(Test("confirm", confirm, _CONFIRMING))
        stage: Stage = "fired" if position in self.winners[prompt] else "not-confirmed"
        section = self._confirming_section(position, int(chunks[best]))
        return Standing(stage, peak, best, share, tuple(tests), confirm, section)

    @property
    def _confirming_rank(self) -> int:
        """Where the best section was already blended in, the next one confirms."""
        return 2 if self.settings.body_rank in ("on", "scaled") else 1

    def _confirming_section(self, position: int, chunk: int) -> str | None:
        if self.bodies.counts[position] < self._confirming_rank:
            return None
        cosines = self.bodies.cosines(position, self.vectors[[chunk]])[:, 0]
        return self.bodies.sections[position][int(cosines.argsort()[-self._confirming_rank])]

    def _decided(self, prompts: Indices) -> Self:
        entry, winners, decided_in = self.entry.copy(), self.winners.copy(), self.decided_in.copy()
        winners[prompts] = -1
        for first in range(0, len(prompts) if len(self.bodies.counts) else 0, _PROMPTS_AT_ONCE):
            found, chunks, lowest = self._standings(
                batch := prompts[first : first + _PROMPTS_AT_ONCE]
            )
            entry[chunks] = lowest
            for prompt in batch.tolist():
                decided_in[prompt] = found
            fires = found.confirm >= _CONFIRMING
            winners[found.prompt[fires], found.rank[fires]] = found.way[fires]
        return replace(self, entry=entry, winners=winners, decided_in=decided_in)

    def _standings(self, prompts: Indices) -> tuple[_Standings, Indices, Floats]:
        """Also the prompts' chunks, and the cosine that it takes to be in each one's top 8."""
        counts = self.counts[prompts]
        firsts = np.cumsum(counts) - counts
        owner = np.repeat(np.arange(len(prompts)), counts)
        chunks = self.starts[prompts][owner] + np.arange(len(owner)) - firsts[owner]
        ways = len(self.bodies.counts)

        leaders, top = self.cosines.leaders(chunks, _TOP)
        competes = top >= 0
        mass = np.exp(top / _TEMPERATURE) * competes
        mass /= np.maximum(mass.sum(axis=1, keepdims=True), 1)
        ranked = np.sort(np.pad(top, ((0, 0), (_TOP - top.shape[1], 0))), axis=1)
        leads = top - np.where(top == ranked[:, -1:], ranked[:, -2:-1], ranked[:, -1:])

        keys, group = np.unique((owner[:, None] * ways + leaders)[competes], return_inverse=True)
        prompt, way = np.divmod(keys, ways)
        share = (np.bincount(group, mass[competes]) / counts[prompt]).astype(np.float32)
        lead = np.full(len(keys), -np.inf, np.float32)
        np.maximum.at(lead, group, leads[competes])
        # A prompt with fewer chunks than the longest repeats its last, which cannot win a tie.
        nth = np.minimum(np.arange(counts.max()), counts[prompt, None] - 1)
        own = self.cosines.at(way, chunks[firsts[prompt, None] + nth].T).T
        peak, peak_chunk = own.max(axis=1), self.starts[prompts][prompt] + own.argmax(axis=1)

        by_chunks = (
            lead >= 0 if self.settings.admission == "chunk_top" else share >= _ADMITTING_SHARE
        )
        rank = _ranks(prompt, peak, (peak >= _ADMITTING_PEAK) | by_chunks)
        placed = (rank >= 0) & (rank < _PLACES)
        confirm = np.full(len(keys), np.nan, np.float32)
        confirm[placed] = self._confirms(way[placed], peak_chunk[placed])
        found = _Standings(prompts[prompt], way, share, lead, peak, peak_chunk, rank, confirm)
        return found, chunks, np.maximum(ranked[:, 0], 0)

    def _confirms(self, ways: Indices, chunks: Indices) -> Floats:
        has_body = self.bodies.counts[ways] >= self._confirming_rank
        new = np.flatnonzero(has_body & (self.known_confirms[ways, chunks] == 0))
        order = new[np.argsort(ways[new], kind="stable")]
        for own in np.split(order, np.flatnonzero(np.diff(ways[order])) + 1) if len(new) else ():
            cosines = self.bodies.cosines(position := ways[own[0]], self.vectors[chunks[own]])
            ranked = np.sort(cosines, axis=0)
            self.known_confirms[position, chunks[own]] = ranked[-self._confirming_rank]
        return np.where(has_body, self.known_confirms[ways, chunks], self.plain.at(ways, chunks))


def _ranks(prompt: Indices, peak: Floats, is_admitted: Bools) -> Indices:
    """Entries come in the order of their ids, which a stable sort keeps for equal peaks."""
    admitted = np.flatnonzero(is_admitted)
    order = admitted[np.lexsort((-peak[admitted], prompt[admitted]))]
    ranks = np.full(len(prompt), -1, np.intp)
    ranks[order] = np.arange(len(order)) - np.searchsorted(prompt[order], prompt[order])
    return ranks
