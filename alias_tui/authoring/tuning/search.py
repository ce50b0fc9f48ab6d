"""A greedy search for the edits of one way.

Encoding an alias is the cost. So the search guesses how each move shifts the alias's vector, and
encodes only the few moves that look best. What it measures then replaces the guess.
"""

from collections.abc import Mapping

import numpy as np

from alias_tui.authoring.tuning.merit import Merit
from alias_tui.authoring.tuning.moves import WayMoves
from alias_tui.authoring.tuning.subject import Embed, Subject, unit
from alias_tui.authoring.tuning.suggestion import Move
from alias_tui.embedding.encoder import Floats
from alias_tui.model.way import Alias

LEAST_GAIN = 0.3
# A guess that is taken unmeasured must promise more, since the best of many guesses is too high.
_LEAST_GUESSED_GAIN = 0.6
# People read an alias too, so a move must gain this much more if it makes the alias read worse.
COST_OF_A_DESCRIPTION_CUT = 0.5
COST_OF_AN_ADDED_PHRASE = 0.1
# Most of the gain lies in a few ways. Where wrong fires cost this much, more moves are measured.
THOROUGH_FROM_COST = 12
_MOST_MEASURED_REMOVALS = 40
_MOVES_MEASURED_A_STEP = 5
# The search ends once the moves that looked best have gained too little this many times.
_MOST_DISAPPOINTMENTS = 5
# A text of n words moves the alias's vector by about this share of its own, times n to the power.
_SHARE_OF_A_WORD = {"remove": -0.065, "add": 0.085}
_POWER_OF_THE_LENGTH = 0.6


class WaySearch:
    """Proposes the next edit of one alias, which the caller checks and then takes or drops."""

    def __init__(self, moves: WayMoves, subject: Subject, merit: Merit, embed: Embed) -> None:
        self._moves, self._merit, self._embed = moves, merit, embed
        self.alias, self._vector = moves.start, embed([moves.start.text])[0]
        self._quoted = list(moves.pasted)
        self._disappointments = 0
        self._is_thorough = merit.cost_of_wrong_fires(self._vector) >= THOROUGH_FROM_COST
        removals = moves.removals()
        self._shifts = self._guessed_shifts([*removals, *subject.additions(moves)])
        self._costs = {move: self._cost(move) for move in self._shifts}
        if self._is_thorough:
            removals = self.most_promising(removals)
            self._measure(self._aliases_after(removals, _MOST_MEASURED_REMOVALS))

    def best_move(self) -> tuple[Move, Alias] | None:
        """Give the move that gains most, with the alias that it makes, if any gains enough."""
        count = _MOVES_MEASURED_A_STEP if self._is_thorough else 1
        while self._disappointments < _MOST_DISAPPOINTMENTS:
            aliases = self._aliases_after(self._hopeful_moves(LEAST_GAIN / 2), count)
            if not aliases:
                break
            gains = self._gains(self._measure(aliases))
            best = _best_first(gains)[0]
            if gains[best] >= LEAST_GAIN:
                return best, aliases[best]
            self._disappointments += 1
        return None

    def take_guessed_moves(self, count: int) -> int:
        """Take up to `count` moves unmeasured, encode the result, and say how many were taken."""
        taken_count = 0
        while taken_count < count:
            aliases = self._aliases_after(self._hopeful_moves(_LEAST_GUESSED_GAIN), 1)
            if not aliases:
                break
            [(move, self.alias)] = aliases.items()
            self._vector = unit(self._vector + self._shifts.pop(move))
            self._quoted += filter(None, [move.example])
            taken_count += 1
        self._vector = self._embed([self.alias.text])[0]
        return taken_count

    def drop(self, move: Move) -> None:
        del self._shifts[move]

    def take(self, move: Move, alias: Alias) -> None:
        self.drop(move)
        self.alias, self._vector = alias, self._embed([alias.text])[0]
        self._quoted += filter(None, [move.example])

    def most_promising(self, moves: list[Move]) -> list[Move]:
        """Order moves by the gain that is guessed for them."""
        return _best_first(self._gains(self._guessed_shifts(moves)))

    def _hopeful_moves(self, least_gain: float) -> list[Move]:
        hopes = self._gains(self._shifts)
        return [move for move in _best_first(hopes) if hopes[move] >= least_gain]

    def _guessed_shifts(self, moves: list[Move]) -> dict[Move, Floats]:
        shifts = {}
        for move, vector in zip(moves, self._embed([move.text for move in moves]), strict=True):
            share = _SHARE_OF_A_WORD[move.action] * len(move.text.split()) ** _POWER_OF_THE_LENGTH
            shifts[move] = share * (vector - (vector @ self._vector) * self._vector)
        return shifts

    def _aliases_after(self, moves: list[Move], count: int) -> dict[Move, Alias]:
        """Make each of the first `count` moves that the rules allow now."""
        aliases: dict[Move, Alias] = {}
        for move in moves:
            alias = self._moves.applied(move, self.alias)
            if alias:
                aliases[move] = alias
            if len(aliases) == count:
                break
        return aliases

    def _measure(self, aliases: Mapping[Move, Alias]) -> dict[Move, Floats]:
        vectors = self._embed([alias.text for alias in aliases.values()])
        measured = dict(zip(aliases, vectors - self._vector, strict=True))
        self._shifts.update(measured)
        return measured

    def _cost(self, move: Move) -> float:
        if move.action == "add":
            return 0 if move.example else COST_OF_AN_ADDED_PHRASE
        alias = self._moves.applied(move, self.alias) or self.alias
        return COST_OF_A_DESCRIPTION_CUT * (alias.description != self.alias.description)

    def _gains(self, shifts: Mapping[Move, Floats]) -> dict[Move, float]:
        if not shifts:
            return {}
        vectors = unit(self._vector + np.array(list(shifts.values())))
        quoted = [[*self._quoted, *filter(None, [move.example])] for move in shifts]
        gains = self._merit.gains(self._vector, vectors, quoted).tolist()
        return {m: gain - self._costs.get(m, 0) for m, gain in zip(shifts, gains, strict=True)}


def _best_first(gains: Mapping[Move, float]) -> list[Move]:
    return sorted(gains, key=lambda move: -gains[move])
