"""Each way's score on some texts: the alias's cosine, with the body blended in where it applies."""

from collections.abc import Mapping

import numpy as np

from alias_tui.caching import Recent
from alias_tui.embedding.encoder import Floats
from alias_tui.matching.corpus import Corpus
from alias_tui.matching.grid import Bools
from alias_tui.matching.table import ScoreTable
from alias_tui.model.way import Alias

BODY_WEIGHT = 0.25
NO_SCORE = -1.0  # No cosine is lower, so a way with this score is never among a chunk's leaders.
# Rows are remembered for every one-word variant of the few ways in hand, within a bound on memory.
_REMEMBERED_ROWS = 256
_REMEMBERED_SCORES = 2_000_000


class TextScorer:
    """Scores any alias on a fixed list of embedded texts."""

    def __init__(
        self,
        corpus: Corpus,
        vectors: Floats,
        is_blended: Bools,
        lowest_scores: Floats | None = None,
    ) -> None:
        """`lowest_scores` holds what each text's score is raised to if it is lower.

        Without it the texts are chunks, on which a way that does not compete has NO_SCORE.
        """
        self.vectors = vectors
        self._corpus = corpus
        self._is_blended = is_blended
        self._lowest_scores = lowest_scores
        self._divisor = np.float32(1 if corpus.body_rank == "on" else 1 + BODY_WEIGHT)
        self._blended = np.flatnonzero(is_blended)
        self._best_sections = corpus.bodies.best_cosines(vectors[self._blended])
        remembered = min(_REMEMBERED_ROWS, _REMEMBERED_SCORES // max(1, len(vectors)))
        self._rows: Recent[tuple[str, Alias], Floats] = Recent(remembered)

    def table(self) -> ScoreTable:
        """Score the corpus's own aliases."""
        scores = self._corpus.cosines(self.vectors)
        if len(self.vectors):
            for way_index, (way, alias) in enumerate(self._corpus.aliases.items()):
                self._finish(way, alias, scores[way_index])
        if self._lowest_scores is None:
            scores[~self._corpus.competes] = NO_SCORE
        return ScoreTable.of(scores, self._corpus.competes)

    def rows(self, aliases: Mapping[str, Alias]) -> dict[int, Floats | None]:
        """Score edited aliases, in the form that `ScoreTable.with_rows` takes."""
        return {self._corpus.index_of[way]: self._row(way, alias) for way, alias in aliases.items()}

    def line(self, way_index: int) -> tuple[Floats, Floats]:
        """Give the slope and the offset that turn a way's cosine to each text into its score."""
        slopes = np.ones(len(self.vectors), np.float32)
        offsets = np.zeros(len(self.vectors), np.float32)
        if len(self._blended) and self._corpus.bodies.counts[way_index]:
            slopes[self._blended] = 1 / self._divisor
            offsets[self._blended] = BODY_WEIGHT * self._best_sections[way_index] / self._divisor
        return slopes, offsets

    def blended_section(self, way_index: int, text_index: int) -> str | None:
        """Give the section that was blended into a way's score on a text, if one was."""
        bodies = self._corpus.bodies
        if not (self._is_blended[text_index] and bodies.counts[way_index]):
            return None
        best = bodies.cosines(way_index, self.vectors[[text_index]]).argmax()
        return bodies.sections[way_index][int(best)]

    def _row(self, way: str, alias: Alias) -> Floats | None:
        if alias == self._corpus.aliases[way]:
            return None
        return self._rows.get((way, alias), lambda: self._scores_of(way, alias))

    def _scores_of(self, way: str, alias: Alias) -> Floats:
        scores = self._corpus.way_cosines(way, alias, self.vectors)
        self._finish(way, alias, scores)
        return scores

    def _finish(self, way: str, alias: Alias, cosines: Floats) -> None:
        """Turn one way's cosines into its scores, in place."""
        corpus = self._corpus
        way_index = corpus.index_of[way]
        if len(self._blended) and corpus.bodies.counts[way_index]:
            plain = cosines[self._blended]
            blended = (plain + BODY_WEIGHT * self._best_sections[way_index]) / self._divisor
            cosines[self._blended] = np.where(plain < 0, plain, blended)
        competes = corpus.competes[way_index]
        # Saved with an empty description, the way would have no alias at all for today's engine.
        is_emptied = competes and corpus.matcher.needs_description and not alias.description.strip()
        if self._lowest_scores is None:
            if is_emptied or not competes:
                cosines[:] = NO_SCORE
        elif is_emptied:
            cosines[:] = 0
        else:
            np.maximum(cosines, self._lowest_scores, out=cosines)
