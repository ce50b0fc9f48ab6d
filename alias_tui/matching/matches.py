"""Matches say which ways fire on which turns, by each of the engine's rules."""

import functools
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from alias_tui.caching import cached_property
from alias_tui.embedding.encoder import Floats
from alias_tui.matching.competition import Competition
from alias_tui.matching.corpus import Corpus
from alias_tui.matching.grid import Bools, Grid, Indices
from alias_tui.matching.patterns import PatternHits
from alias_tui.matching.prepared import PreparedTurns
from alias_tui.matching.reading import Hurdle, Reading
from alias_tui.matching.surface import Surface
from alias_tui.matching.table import ScoreTable
from alias_tui.matching.text_scores import NO_SCORE, TextScorer
from alias_tui.model.curve import Curve
from alias_tui.model.turn import Turn
from alias_tui.model.way import Alias

_NOT_SCANNED = "the engine does not scan the harness's own messages"
_HAS_TRIGGER = "a way with a trigger: key takes no part in a command's semantic test"


@dataclass(frozen=True, eq=False)
class Matches:
    """Every way of a corpus against some turns. A method blocks while it embeds anything new."""

    prepared: PreparedTurns
    aliases: Mapping[str, Alias]  # These differ from the corpus's where they have been edited.
    curve: Curve
    scorer: TextScorer
    scores: ScoreTable
    competition: Competition
    bare_scorer: TextScorer
    bare_scores: ScoreTable  # These are of the prompts in `prepared.retried`, without the reply.

    @classmethod
    def of(cls, prepared: PreparedTurns, curve: Curve, vectors: Floats | None = None) -> Self:
        """Match the corpus's own aliases. `vectors` are those of `prepared.texts`, if known."""
        corpus = prepared.corpus
        if vectors is None:
            vectors = corpus.embedder.embed(prepared.texts)
        ends = np.cumsum([len(prepared.scored_texts), len(prepared.chunk_texts)])
        scored_vectors, chunk_vectors, bare_vectors = np.split(vectors, ends)
        scored_vectors[~prepared.is_scanned] = 0  # Every way scores 0 on a turn that is skipped.
        scorer = _turn_scorer(corpus, prepared.surfaces, scored_vectors)
        bare_scorer = _turn_scorer(corpus, prepared.bare_surfaces, bare_vectors)
        return cls(
            prepared=prepared,
            aliases=corpus.aliases,
            curve=curve,
            scorer=scorer,
            scores=scorer.table(),
            competition=Competition.of(corpus, chunk_vectors, prepared.chunk_counts),
            bare_scorer=bare_scorer,
            bare_scores=bare_scorer.table(),
        )

    @property
    def corpus(self) -> Corpus:
        return self.prepared.corpus

    @property
    def turns(self) -> Sequence[Turn]:
        return self.prepared.turns

    def with_aliases(self, aliases: Mapping[str, Alias]) -> Self:
        """Match edited aliases. This is cheap for one way, since the other rows are kept."""
        edited = changed_aliases(self.aliases, aliases)
        if not edited:
            return self
        if not self.turns:
            return replace(self, aliases={**self.aliases, **edited})
        return replace(
            self,
            aliases={**self.aliases, **edited},
            scores=self.scores.with_rows(self.scorer.rows(edited)),
            competition=self.competition.with_aliases(edited),
            bare_scores=self.bare_scores.with_rows(self.bare_scorer.rows(edited)),
        )

    def with_curve(self, curve: Curve) -> Self:
        return self if curve == self.curve else replace(self, curve=curve)

    @cached_property
    def fires(self) -> Grid:
        """The semantic fires."""
        way_indices, contests = self.competition.fires()
        by_bar = self._reaching(self.curve.bar)
        return by_bar.with_cells(way_indices, self.prepared.contested[contests])

    @cached_property
    def keyword_fires(self) -> Grid:
        """The fires by `pattern:` or `commands:`, whether or not the alias fires too."""
        prepared = self.prepared
        way_indices, turn_indices = prepared.floored_cells
        if not len(way_indices):
            return prepared.outright_hits
        scores = self.scores.at(way_indices, turn_indices)
        retried = prepared.retried_cells
        bare_indices = prepared.retried.searchsorted(turn_indices[retried])
        bare_scores = self.bare_scores.at(way_indices[retried], bare_indices)
        scores[retried] = np.maximum(scores[retried], bare_scores)
        passes = scores >= self.keyword_floor
        return prepared.outright_hits.with_cells(way_indices[passes], turn_indices[passes])

    @cached_property
    def injected(self) -> Grid:
        """The fires by any rule: the alias, a keyword, or the boost from a parent that fired."""
        boosted_bar = self.curve.score_for(self.corpus.settings.boosted_fire_probability)
        boostable = self._reaching(boosted_bar).bits
        injected = (self.fires | self.keyword_fires).bits
        has_fired_ancestor = np.zeros_like(injected)
        for children, parents in self.corpus.generations:
            has_fired_ancestor[children] = has_fired_ancestor[parents] | injected[parents]
            injected[children] |= has_fired_ancestor[children] & boostable[children]
        return Grid(injected, len(self.turns))

    @property
    def keyword_floor(self) -> float:
        """The score that a way needs for a hit of its `pattern:` on a prompt to fire it."""
        return self.curve.score_for(self.corpus.settings.keyword_floor_probability)

    def pattern_fires(
        self, way: str, hits: PatternHits, floor_probability: float | None = None
    ) -> Bools:
        """Say which turns some hits would fire a way on, at today's keyword floor or another."""
        way_index = self.corpus.index_of[way]
        if not self.corpus.competes[way_index]:
            return hits.outright | hits.floored
        floor = self.keyword_floor
        if floor_probability is not None:
            floor = self.curve.score_for(floor_probability)
        return hits.outright | (hits.floored & (self.scores.of_way(way_index) >= floor))

    def figures(self, way: str) -> Floats:
        """Give a way's `Reading.figure` on every turn."""
        way_index = self.corpus.index_of[way]
        figures = self.scores.of_way(way_index)
        if len(self.prepared.contested) and self.corpus.competes[way_index]:
            figures = figures.copy()
            figures[self.prepared.contested] = self.competition.peaks(way_index)
        return figures

    def ways_by_turn(self, grid: Grid) -> dict[Turn, list[str]]:
        """List the ways that a grid, such as `fires`, marks on each turn."""
        ways: dict[Turn, list[str]] = {turn: [] for turn in self.turns}
        for way_index, turn_index in np.transpose(grid.cells()).tolist():
            ways[self.turns[turn_index]].append(self.corpus.ways[way_index])
        return ways

    def nearly_fires(self, way: str, slack: float) -> Bools:
        """Say which turns fire a way, or have a figure that is within `slack` of the bar."""
        fires = self.fires.of_way(self.corpus.index_of[way])
        return np.asarray(fires | (self.figures(way) >= self.curve.bar - slack))

    def comes_first(self, way_indices: Indices, turn_indices: Indices) -> Bools:
        """Say whether each of these ways scores highest on its turn."""
        scores = self.scores.at(way_indices, turn_indices)
        return np.asarray((scores >= self.scores.highest[turn_indices]) & (scores > 0))

    def chunk_leaders(self, turn_index: int, count: int) -> list[list[tuple[str, float]]]:
        """Give the leading ways of each chunk with their cosines, if ways compete for the turn."""
        if not self.prepared.surfaces[turn_index].is_contested or not self.corpus.ways:
            return []
        chunks = self.competition.chunks_of(self._contest_of(turn_index))
        leaders = []
        for way_indices, cosines in zip(
            *self.competition.scores.leaders(chunks, count), strict=True
        ):
            pairs = zip(way_indices.tolist(), cosines.tolist(), strict=True)
            leaders.append([(self.corpus.ways[i], cosine) for i, cosine in pairs if cosine >= 0])
        return leaders

    def bar_for_recall(
        self, way_indices: Indices, turn_indices: Indices, firing: int, preferred: float
    ) -> float:
        """Find the bar nearest to `preferred` at which `firing` of these pairs fire.

        If no bar gives that count, this finds one that comes as near to it as can be.
        """
        by_bar = self.prepared.is_decided_by_bar[turn_indices]
        needed = firing - int(self.fires.at(way_indices[~by_bar], turn_indices[~by_bar]).sum())
        scores = np.sort(self.scores.at(way_indices[by_bar], turn_indices[by_bar]))[::-1]
        needed = max(0, min(needed, len(scores)))
        highest = float(scores[needed - 1]) if needed else np.inf
        lowest = -np.inf
        if needed < len(scores):
            lowest = float(np.nextafter(scores[needed], np.float32(2)))
        return min(max(preferred, lowest), highest)

    def reading(self, way: str, turn_index: int) -> Reading:
        """Explain the semantic test of a scored way on one turn."""
        way_index, turn = self.corpus.index_of[way], self.turns[turn_index]
        surface = self.prepared.surfaces[turn_index]
        score = float(self.scores.of_way(way_index)[turn_index])
        fires = bool(self.fires.at(way_index, turn_index))
        plain = functools.partial(Reading, way, turn, score, self.curve.probability(score), fires)
        close_call = self.corpus.embedder.model.close_call

        if surface.is_skipped:
            return plain(excluded_because=_NOT_SCANNED)
        if way in self.corpus.ineligible:
            return plain(excluded_because=self.corpus.ineligible[way])
        if turn.is_command and self.corpus.has_trigger[way_index]:
            return plain(excluded_because=_HAS_TRIGGER)
        if surface.chunks and surface.is_contested:
            standing = self.competition.standing(way_index, self._contest_of(turn_index))
            return plain(
                hurdles=standing.hurdles,
                is_close=abs(standing.margin) <= close_call,
                chunk=surface.chunks[standing.peak_chunk],
                section=standing.section,
                stage=standing.stage,
                peak=standing.peak,
                share=standing.share,
                confirm=standing.confirm,
            )
        hurdle = Hurdle("score", score, self.curve.bar)
        return plain(
            hurdles=(hurdle,),
            is_close=abs(hurdle.margin) <= close_call,
            chunk=surface.chunks[0] if surface.chunks else None,
            section=self.scorer.blended_section(way_index, turn_index) if score > 0 else None,
        )

    def _reaching(self, bar: float) -> Grid:
        """Give the pairs whose score reaches `bar`, where a bar is what decides."""
        pairs = self.prepared.pairs_decided_by_bar
        return self.scores.at_least(bar) & pairs if pairs.total() else pairs

    def _contest_of(self, turn_index: int) -> int:
        return int(self.prepared.contested.searchsorted(turn_index))


def changed_aliases(old: Mapping[str, Alias], new: Mapping[str, Alias]) -> dict[str, Alias]:
    """Give those of the new aliases that differ from the old."""
    # Most aliases are the very same object, which is far quicker to test than equality.
    return {way: alias for way, alias in new.items() if alias is not old[way] and alias != old[way]}


def _turn_scorer(corpus: Corpus, surfaces: Sequence[Surface], vectors: Floats) -> TextScorer:
    has_one_chunk = np.array([len(surface.chunks or ()) == 1 for surface in surfaces], bool)
    # A negative cosine counts as 0, except on a turn that is scored as a whole.
    lowest = [NO_SCORE if surface.chunks is None else 0 for surface in surfaces]
    is_blended = has_one_chunk & (corpus.body_rank != "off")
    return TextScorer(corpus, vectors, is_blended, np.array(lowest, np.float32))
