"""Turns made ready for matching: their surfaces, their pattern hits, and the texts to embed."""

from collections.abc import Sequence

import numpy as np

from alias_tui.caching import cached_property
from alias_tui.matching.corpus import Corpus
from alias_tui.matching.grid import Grid
from alias_tui.matching.patterns import PatternSearch
from alias_tui.matching.surface import Surface
from alias_tui.model.turn import Turn


class PreparedTurns:
    """All that can be known of some turns without the encoder."""

    def __init__(
        self,
        corpus: Corpus,
        turns: Sequence[Turn],
        *,
        with_patterns: bool = True,
        with_every_score: bool = True,
    ) -> None:
        """Either option can be turned off to save time, where only some fires are wanted.

        Without patterns, only the semantic fires are right. Without every score, a prompt for
        which ways compete has a meaningful `Reading.score` only if a keyword needs one.
        """
        self.corpus = corpus
        self.turns = turns
        self.surfaces = [corpus.matcher.surface(turn) for turn in turns]
        self.is_command = np.array([turn.is_command for turn in turns], bool)
        self.is_scanned = np.array([not surface.is_skipped for surface in self.surfaces], bool)
        is_contested = np.array([surface.is_contested for surface in self.surfaces], bool)
        self.is_decided_by_bar = self.is_scanned & ~is_contested
        self.contested = np.flatnonzero(is_contested)

        # An outright hit fires its way. A floored hit does so only at the keyword floor.
        self.outright_hits = self.floored_hits = Grid.empty(len(corpus.ways), len(turns))
        if with_patterns and turns and corpus.ways:
            self.outright_hits, self.floored_hits = self._hits()
        self.floored_cells = self.floored_hits.cells()
        needs_floor = np.zeros(len(turns), bool)
        needs_floor[self.floored_cells[1]] = True

        self.scored_texts = [
            self._scored_text(surface, is_needed=with_every_score or needs_floor[turn_index])
            for turn_index, surface in enumerate(self.surfaces)
        ]
        contests = [self.surfaces[turn_index].chunks or () for turn_index in self.contested]
        self.chunk_counts = np.array([len(chunks) for chunks in contests], np.intp)
        self.chunk_texts = [chunk for chunks in contests for chunk in chunks]

        # A keyword under its floor is tried again on the prompt's score without the reply.
        has_reply = np.array([bool(turn.context) for turn in turns], bool)
        is_retried = needs_floor & has_reply & corpus.matcher.takes_replies
        self.retried = np.flatnonzero(is_retried)
        # These entries of `floored_cells` are on such a prompt.
        self.retried_cells = np.flatnonzero(is_retried[self.floored_cells[1]])
        self.bare_surfaces = [
            corpus.matcher.surface(Turn(turns[index].text)) for index in self.retried.tolist()
        ]
        self.bare_texts = [self._scored_text(surface) for surface in self.bare_surfaces]

    @property
    def texts(self) -> list[str]:
        """Every text that matching embeds: the scored texts, the chunks, and the bare prompts."""
        return [*self.scored_texts, *self.chunk_texts, *self.bare_texts]

    @cached_property
    def pairs_decided_by_bar(self) -> Grid:
        """The pairs of a way and a turn whose semantic fire depends on the bar."""
        corpus = self.corpus
        pairs = Grid.full(len(corpus.ways), len(self.turns))
        pairs = pairs.only_ways(corpus.competes).only_turns(self.is_decided_by_bar)
        return pairs - pairs.only_ways(corpus.has_trigger).only_turns(self.is_command)

    def pattern_search(self) -> PatternSearch:
        return PatternSearch(self.turns, self.is_scanned)

    def _hits(self) -> tuple[Grid, Grid]:
        search = self.pattern_search()
        rows = [search.hits(self.corpus.triggers(way)) for way in self.corpus.ways]
        outright, floored = (Grid.of(np.array(side)) for side in zip(*rows, strict=True))
        # A way with no score skips the floor.
        outright |= floored.only_ways(~self.corpus.competes)
        return outright, floored - outright

    def _scored_text(self, surface: Surface, *, is_needed: bool = True) -> str:
        if not surface.chunks:
            return surface.text
        if surface.is_contested:
            # The first chunk is embedded anyway, so it stands in for an unneeded surface for free.
            return surface.text if is_needed else surface.chunks[0]
        return surface.text if self.corpus.settings.body_rank == "off" else surface.chunks[0]
