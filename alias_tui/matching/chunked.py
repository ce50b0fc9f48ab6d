"""Today's engine: the body is blended in, and on several sentences ways compete."""

import functools
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple, Self

import numpy as np

from alias_tui.storage.alias import Alias
from alias_tui.storage.eligibility import unscored_by_engine
from alias_tui.storage.prompts import Prompt
from alias_tui.storage.settings import Settings
from alias_tui.storage.ways import Triggers
from alias_tui.storage.workspace import Workspace
from alias_tui.matching.competition import NOT_COMPETING, Competition
from alias_tui.matching.corpus import Corpus
from alias_tui.matching.matches import REMEMBERED_ALIASES, Matcher, Matches
from alias_tui.matching.reading import Reading
from alias_tui.matching.sections import Bodies, sections_of
from alias_tui.matching.surface import Surface, surface_of
from alias_tui.matching.table import ScoreTable
from alias_tui.evaluation.curve import Curve
from alias_tui.embedding.embedder import Embedder
from alias_tui.embedding.encoder import Floats
from alias_tui.matching.grid import Bools, Grid, Indices

BODY_WEIGHT = 0.25
_ALWAYS_RECORDED = ("semantic_fire_probability", "admission", "body_rank")
_SKIPPED = "the engine does not scan the harness's own messages"


class _WayScores(NamedTuple):
    """Each is None for the workspace's own alias."""

    prompts: Floats | None = None
    chunks: Floats | None = None
    plain_chunks: Floats | None = None


class _Blend:
    """Turns the cosines of aliases to some texts into the scores that the engine ranks by."""

    def __init__(self, bodies: Bodies, vectors: Floats, is_blended: Bools, rank: str) -> None:
        self._bodies, self._is_blended = bodies, is_blended
        self._divisor = np.float32(1 if rank == "on" else 1 + BODY_WEIGHT)
        self._places = np.flatnonzero(is_blended)
        self._best = bodies.best(vectors[self._places])

    def applies(self, position: int, place: int) -> bool:
        return bool(self._is_blended[place] and self._bodies.counts[position])

    def apply(self, position: int, cosines: Floats) -> None:
        """In place. A negative cosine is left as it is."""
        if len(self._places) and self._bodies.counts[position]:
            alias = cosines[self._places]
            blended = (alias + BODY_WEIGHT * self._best[position]) / self._divisor
            cosines[self._places] = np.where(alias < 0, alias, blended)


@dataclass(frozen=True, eq=False)
class ChunkedMatches(Matches):
    bodies: Bodies
    vectors: Floats  # Of the text that each prompt's score is taken against.
    blend: _Blend
    competing: Indices  # The places of the prompts with two chunks or more.
    competition: Competition
    scores_of: Callable[[str, Alias], _WayScores]

    @classmethod
    def of(
        cls,
        matcher: Matcher,
        corpus: Corpus,
        bodies: Bodies,
        prompts: Sequence[Prompt],
        curve: Curve,
    ) -> Self:
        settings, embed = corpus.workspace.settings, corpus.embedder.embed
        rank = settings.body_rank if _blends(corpus.embedder) else "off"
        surfaces = [surface_of(prompt) for prompt in prompts]
        counts = np.array([len(surface.chunks or ()) for surface in surfaces], np.intp)
        is_scanned = np.array([not surface.is_skipped for surface in surfaces], bool)
        competing = np.flatnonzero(counts > 1)
        vectors = embed([_scored_text(surface, settings) for surface in surfaces])
        chunks = embed([chunk for at in competing for chunk in surfaces[at].chunks or ()])
        blend = _Blend(bodies, vectors, (counts == 1) & (rank != "off"), rank)
        blends_chunks = rank in ("on", "scaled")
        chunk_blend = _Blend(bodies, chunks, np.full(len(chunks), blends_chunks), rank)

        def finish(way: str, alias: Alias, scores: Floats, of_chunks: Floats) -> None:
            position = corpus.position[way]
            blend.apply(position, scores)
            chunk_blend.apply(position, of_chunks)
            # Saved so, the way would have no alias at all for the engine.
            is_emptied = not alias.description.strip() and way not in corpus.ineligible
            np.maximum(scores, 0, out=scores)
            scores *= is_scanned & (not is_emptied)
            if is_emptied or way in corpus.ineligible:
                of_chunks[:] = NOT_COMPETING

        @functools.lru_cache(maxsize=REMEMBERED_ALIASES)
        def scores_of(way: str, alias: Alias) -> _WayScores:
            if alias == corpus.aliases[way]:
                return _WayScores()
            scores, plain = (corpus.way_cosines(way, alias, its) for its in (vectors, chunks))
            finish(way, alias, scores, ranked := plain.copy() if blends_chunks else plain)
            return _WayScores(scores, ranked, plain)

        scores, plain = corpus.cosines(vectors), corpus.cosines(chunks)
        ranked = plain.copy() if blends_chunks else plain
        for position, (way, alias) in enumerate(corpus.aliases.items()):
            finish(way, alias, scores[position], ranked[position])
        tables = (ScoreTable.of(table, corpus.eligible) for table in (ranked, plain))
        return cls(
            matcher=matcher,
            corpus=corpus,
            aliases=corpus.aliases,
            prompts=prompts,
            curve=curve,
            scores=ScoreTable.of(scores, corpus.eligible),
            by_bar=(counts < 2) & is_scanned,
            bodies=bodies,
            vectors=vectors,
            blend=blend,
            competing=competing,
            competition=Competition.of(
                settings, bodies, chunks, counts[competing].tolist(), *tables
            ),
            scores_of=scores_of,
        )

    def with_aliases(self, aliases: Mapping[str, Alias]) -> Self:
        if not (changed := self._changed(aliases)):
            return self
        ways = {self.corpus.position[w]: self.scores_of(w, new) for w, new in changed.items()}
        return replace(
            self,
            aliases={**self.aliases, **changed},
            scores=self.scores.with_ways({at: its.prompts for at, its in ways.items()}),
            competition=self.competition.with_ways(
                {at: its.chunks for at, its in ways.items()},
                {at: its.plain_chunks for at, its in ways.items()},
            ),
        )

    def on(self, prompts: Sequence[Prompt]) -> Self:
        matches = self.of(self.matcher, self.corpus, self.bodies, prompts, self.curve)
        return matches.with_aliases(self.aliases)

    def figures(self, way: str) -> Floats:
        scores = super().figures(way)
        if len(self.competing) and way not in self.corpus.ineligible:
            scores = scores.copy()
            scores[self.competing] = self.competition.peaks(self.corpus.position[way])
        return scores

    def leaders(self, place: int, count: int) -> list[list[tuple[str, float]]]:
        if (number := self._number_of(place)) is None:
            return []
        ways, cosines = self.competition.cosines.leaders(self.competition.chunks_of(number), count)
        return [
            [(self.corpus.ways[at], cosine) for at, cosine in zip(*its, strict=True) if cosine >= 0]
            for its in zip(ways.tolist(), cosines.tolist(), strict=True)
        ]

    def reading(self, way: str, place: int) -> Reading:
        found, position = super().reading(way, place), self.corpus.position[way]
        surface = surface_of(self.prompts[place])
        if surface.is_skipped:
            return replace(found, decided_by=None, excluded_because=_SKIPPED)
        if found.excluded_because or not surface.chunks:
            return found
        if (number := self._number_of(place)) is None:
            section = None
            if self.blend.applies(position, place) and found.score > 0:
                best = self.bodies.cosines(position, self.vectors[[place]]).argmax()
                section = self.bodies.sections[position][int(best)]
            return replace(found, chunk=surface.chunks[0], section=section)
        standing = self.competition.standing(position, number)
        # Either test would have admitted it; past that, it had to pass them all.
        pick = max if standing.stage == "not-admitted" else min
        return replace(
            found,
            decided_by=pick(standing.tests, key=lambda test: test.margin),
            tests=standing.tests,
            chunk=surface.chunks[standing.peak_chunk],
            section=standing.section,
            stage=standing.stage,
            peak=standing.peak,
            share=standing.share,
            confirm=standing.confirm,
        )

    def _decide(self) -> Grid:
        if not len(self.competing):
            return super()._decide()
        positions, numbers = self.competition.fired()
        return super()._decide().with_cells(positions, self.competing[numbers])

    def _number_of(self, place: int) -> int | None:
        number = int(self.competing.searchsorted(place))
        return number if number < len(self.competing) and self.competing[number] == place else None


class Chunked:
    id = "chunked"

    def settings(self, workspace: Workspace) -> Settings:
        return workspace.settings

    def recorded_settings(self, workspace: Workspace) -> dict[str, object]:
        given, defaults = vars(workspace.settings), vars(Settings())
        return {k: its for k, its in given.items() if k in _ALWAYS_RECORDED or its != defaults[k]}

    def ineligible(self, workspace: Workspace) -> dict[str, str]:
        scored = {way: why for way, why in workspace.ineligible.items() if way in workspace.ways}
        return unscored_by_engine(workspace.ways.values()) | scored

    def keyword_only(self, workspace: Workspace) -> dict[str, Triggers]:
        unscored = unscored_by_engine(workspace.ways.values())
        found = workspace.unscored | {way: workspace.ways[way].triggers for way in unscored}
        return {way: its for way, its in found.items() if way not in workspace.ineligible}

    def surface(self, prompt: Prompt) -> Surface:
        return surface_of(prompt)

    def way_texts(self, workspace: Workspace) -> list[str]:
        return [text for way in workspace.ways.values() for text in sections_of(way.last.body)]

    def prompt_texts(self, workspace: Workspace, prompt: Prompt) -> list[str]:
        surface = surface_of(prompt)
        chunks = surface.chunks if surface.chunks and len(surface.chunks) > 1 else ()
        return [_scored_text(surface, workspace.settings), *chunks]

    def match(
        self, workspace: Workspace, prompts: Sequence[Prompt], embedder: Embedder, curve: Curve
    ) -> Matches:
        corpus = Corpus(workspace, embedder, self.ineligible(workspace))
        bodies = Bodies([way.last.body for way in workspace.ways.values()], embedder)
        return ChunkedMatches.of(self, corpus, bodies, prompts, curve)


def _scored_text(surface: Surface, settings: Settings) -> str:
    if surface.chunks and len(surface.chunks) == 1 and settings.body_rank != "off":
        return surface.chunks[0]
    return surface.text


def _blends(embedder: Embedder) -> bool:
    return embedder.model.lane == "en"  # The engine never blends on the multilingual lane.
