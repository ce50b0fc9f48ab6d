"""What a way is about, as a direction among the model's vectors."""

from collections.abc import Callable, Sequence

import numpy as np

from alias_tui.authoring.tuning.moves import WayMoves
from alias_tui.authoring.tuning.suggestion import Move
from alias_tui.authoring.tuning.wording import terms_of
from alias_tui.embedding.encoder import Floats
from alias_tui.evaluation.roles import Role
from alias_tui.evaluation.scores import Scores
from alias_tui.matching.sections import way_sections

Embed = Callable[[Sequence[str]], Floats]

# Intents are what a way is for, so its own text weighs little once it has a few of them.
WEIGHT_OF_OWN_TEXT = 0.15
LEAST_TOPICAL_COSINE = 0.2
LEAST_EXAMPLE_COSINE = 0.1
PHRASES_OF_AN_INTENT = 8


class Subject:
    def __init__(self, scores: Scores, way: str, embed: Embed) -> None:
        saved, labels = scores.workspace.ways[way], scores.workspace.labels
        self._embed = embed
        self._alias = embed([saved.alias.text])[0]
        sections = way_sections(saved)
        self._own_text = self._alias + (unit(embed(sections).sum(axis=0)) if sections else 0)
        # Calibration probes are left out, as an alias drawn towards them raises every way's bar.
        intents = [
            turn.text
            for turn in scores.probes.table.turns_of(way, Role.INTENT)
            if not (turn.is_command or labels[turn, way].is_fitted)
        ]
        self._intents = embed(intents).sum(axis=0)
        self.direction = unit(self._intents + WEIGHT_OF_OWN_TEXT * self._own_text)

    def additions(self, moves: WayMoves) -> list[Move]:
        """Give the moves that add a text about the subject, and not a detail of one intent."""
        everything = self._own_text + self._intents
        # An example is a whole intent, so it need only have some bearing on the saved alias.
        additions = self._near(moves.examples(), self._alias, LEAST_EXAMPLE_COSINE)
        additions += self._near(
            [*moves.repeats(), *moves.terms()], everything, LEAST_TOPICAL_COSINE
        )
        for intent, phrases in moves.phrases().items():
            # Every phrase is near the intent that it is from, so that intent is subtracted.
            others = everything - self._embed([intent.text])[0]
            additions += self._near(self._shortlist(phrases, others), others, LEAST_TOPICAL_COSINE)
        return list(dict.fromkeys(additions))

    def _shortlist(self, phrases: list[Move], direction: Floats) -> list[Move]:
        """Rank phrases by the vectors of their words, of which there are far fewer to encode."""
        # Encoding all of the words in one batch is quicker, and the embedder keeps their vectors.
        self._embed([term for phrase in phrases for term in terms_of(phrase.text)])

        def nearness(phrase: Move) -> float:
            return float(unit(self._embed(terms_of(phrase.text)).sum(axis=0)) @ direction)

        return sorted(phrases, key=nearness, reverse=True)[:PHRASES_OF_AN_INTENT]

    def _near(self, moves: list[Move], direction: Floats, least_cosine: float) -> list[Move]:
        cosines = self._embed([move.text for move in moves]) @ unit(direction)
        return [move for move, cosine in zip(moves, cosines, strict=True) if cosine >= least_cosine]


def unit(vectors: Floats) -> Floats:
    return np.asarray(vectors / np.linalg.norm(vectors, axis=-1, keepdims=True))
