"""A greedy search for the edits of one way.

Encoding is the cost. So each move is encoded once, alone, and the vector of several moves is taken
to be the alias's plus what each did to it. Encoding them again at each step gains nothing.
"""

from collections.abc import Callable, Sequence

import numpy as np

from alias_tui.authoring.tuning.merit import Merit
from alias_tui.authoring.tuning.moves import WayMoves
from alias_tui.authoring.tuning.suggestion import Move
from alias_tui.embedding.encoder import Floats
from alias_tui.model.way import Alias

Embed = Callable[[Sequence[str]], Floats]

LEAST_GAIN = 0.3
MOST_REMOVALS = 40
MOST_TERMS = 8
LEAST_TOPICAL_COSINE = 0.2
_MOST_EXAMPLES = 8
_WORD_SHARE = 0.15  # One word is taken to be about this much of an alias's vector.


class WaySearch:
    """Proposes the next edit of one alias, which the caller checks and then takes or drops."""

    def __init__(self, moves: WayMoves, merit: Merit, embed: Embed) -> None:
        self._moves, self._merit, self._embed = moves, merit, embed
        self.alias, self._vector = moves.start, embed([moves.start.text])[0]
        self._quoted = list(moves.pasted)
        candidates = [
            *self.most_promising(moves.removals(), MOST_REMOVALS),
            *self._most_topical(moves.examples(), _MOST_EXAMPLES),
            *moves.allowed(self._most_topical(moves.terms(), MOST_TERMS)),
        ]
        aliases = {move: moves.applied(move, moves.start) for move in candidates}
        vectors = embed([alias.text for alias in aliases.values() if alias])
        self._shifts = dict(zip(aliases, vectors - self._vector, strict=True)) if aliases else {}

    def best_move(self) -> tuple[Move, Alias] | None:
        """Give the move that gains most, with the alias that it makes, if any gains enough."""
        gains = self._gains(self._shifts)
        for move in sorted(gains, key=lambda move: -gains[move]):
            if gains[move] < LEAST_GAIN:
                break
            alias = self._moves.applied(move, self.alias)
            if alias:
                return move, alias
        return None

    def drop(self, move: Move) -> None:
        del self._shifts[move]

    def take(self, move: Move, alias: Alias) -> None:
        vector = self._vector + self._shifts.pop(move)
        self.alias, self._vector = alias, vector / np.linalg.norm(vector)
        self._quoted += filter(None, [move.example])

    def most_promising(self, moves: list[Move], count: int) -> list[Move]:
        """Shortlist removals by the vectors of their own words, which are quick to encode."""
        if len(moves) <= count:
            return moves
        shifts = -_WORD_SHARE * self._embed([move.text for move in moves])
        gains = self._gains(dict(zip(moves, shifts, strict=True)))
        return sorted(moves, key=lambda move: -gains[move])[:count]

    def _gains(self, shifts: dict[Move, Floats]) -> dict[Move, float]:
        if not shifts:
            return {}
        vectors = self._vector + np.array(list(shifts.values()))
        vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
        quoted = [[*self._quoted, *filter(None, [move.example])] for move in shifts]
        gains = self._merit.gains(self._vector, vectors, quoted)
        return dict(zip(shifts, gains.tolist(), strict=True))

    def _most_topical(self, moves: list[Move], count: int) -> list[Move]:
        """Keep the texts nearest to the way's subject, and not the details of some example."""
        if not moves:
            return moves
        cosines = self._embed([move.text for move in moves]) @ self._merit.subject
        nearest = np.argsort(-cosines, kind="stable")[:count]
        return [moves[index] for index in nearest if cosines[index] >= LEAST_TOPICAL_COSINE]
