"""A greedy search for the edits of one way.

Encoding is the cost. So each move is encoded once, and what it did to the alias's vector then
serves as a guess of what it would do later. Only the most promising moves are encoded again.
"""

from collections.abc import Iterator, Sequence

import numpy as np

from alias_tui.authoring.tuning.merit import Merit
from alias_tui.authoring.tuning.moves import Move, WayMoves
from alias_tui.embedding.encoder import Floats
from alias_tui.evaluation.pasting import pasted_intents
from alias_tui.evaluation.scores import Scores
from alias_tui.model.turn import Turn
from alias_tui.model.way import Alias

MOST_EDITS = 8
LEAST_GAIN = 0.3
_MOST_REMOVALS = 40
_TOPICAL_TERMS = 20
_TERMS_TRIED = 6
_TRIED_A_STEP = 3
EXAMPLES = True


class WaySearch:
    """Proposes the next edits of one alias, best first. The caller checks one and takes it."""

    def __init__(self, scores: Scores, moves: WayMoves) -> None:
        self.alias = moves.start
        self._moves, self._embedder = moves, scores.embedder
        self._merit = Merit(scores, moves.way)
        self._vector = self._embed([self.alias.text])[0]
        self._copied: tuple[Turn, ...] = tuple(pasted_intents(scores, moves.way))
        self._shifts: dict[Move, Floats] = {}  # This is what each move last did to the vector.
        terms = self._most_promising(self._topical(moves.terms()), _TERMS_TRIED)
        removals = self._most_promising(moves.removals(), _MOST_REMOVALS)
        self._measure([*removals, *(moves.examples() if EXAMPLES else ()), *terms])

    def proposals(self) -> Iterator[tuple[Move, Alias]]:
        """Give the moves that gain enough, each with the alias that it makes. None comes twice."""
        for _ in range(2):
            guesses = self._gains(list(self._shifts))
            hopeful = [move for move, gain in guesses.items() if gain >= LEAST_GAIN]
            aliases = self._measure(hopeful, _TRIED_A_STEP)
            for move, gain in self._gains(list(aliases)).items():
                if gain >= LEAST_GAIN:
                    del self._shifts[move]
                    yield move, aliases[move]

    def take(self, move: Move, alias: Alias) -> None:
        self.alias, self._vector = alias, self._embed([alias.text])[0]
        self._copied += move.taken_from

    def _measure(self, moves: Sequence[Move], most: int | None = None) -> dict[Move, Alias]:
        aliases: dict[Move, Alias] = {}
        for move in moves:
            alias = self._moves.applied(move, self.alias)
            if alias and alias not in aliases.values():
                aliases[move] = alias
            if len(aliases) == most:
                break
        vectors = self._embed([alias.text for alias in aliases.values()])
        self._shifts.update(zip(aliases, vectors - self._vector, strict=True))
        return aliases

    def _gains(self, moves: Sequence[Move], shifts: Floats | None = None) -> dict[Move, float]:
        """Give the gain in merit of each move, the greatest first."""
        if not moves:
            return {}
        if shifts is None:
            shifts = np.array([self._shifts[move] for move in moves])
        vectors = self._vector + shifts
        vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
        unfair = [(*self._copied, *move.taken_from) for move in moves]
        gains = self._merit.gains(self._vector, vectors, unfair)
        return {moves[index]: float(gains[index]) for index in np.argsort(-gains, kind="stable")}

    def _most_promising(self, moves: list[Move], count: int) -> list[Move]:
        """Shortlist moves by the vectors of their own words, which are quick to encode."""
        if len(moves) <= count:
            return moves
        signs = np.array([1 if move.action == "add" else -1 for move in moves], np.float32)
        shifts = self._embed([move.text for move in moves]) * signs[:, None]
        return list(self._gains(moves, shifts * 0.15))[:count]

    def _topical(self, moves: list[Move]) -> list[Move]:
        """Keep the words nearest to the way's subject, and not the details of some example."""
        if len(moves) < 2:
            return moves
        cosines = self._embed([move.text for move in moves]) @ self._merit.subject
        return [moves[index] for index in np.argsort(-cosines)[: len(moves) // 2]]

    def _embed(self, texts: Sequence[str]) -> Floats:
        return self._embedder.embed(texts, shareable=True)
