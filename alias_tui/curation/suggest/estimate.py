"""Prompts kept from the search, and what an edit does on them."""

import hashlib
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from alias_tui.files.alias import Alias
from alias_tui.scoring.roles import Role
from alias_tui.scoring.scores import Scores
from alias_tui.text import counted

_ONE_IN = 4
FEWEST_INTENTS = 3  # To report on. A way needs four times as many before any can be spared.
FEWEST_FOREIGN = 20


@dataclass(frozen=True)
class Count:
    n: int
    before: int
    after: int


@dataclass(frozen=True)
class Estimate:
    """None where there are too few prompts to say."""

    intents: Count | None
    strays: Count | None

    def __str__(self) -> str:
        def told(count: Count | None, noun: str) -> str:
            if count is None:
                return "too few prompts"
            return f"{count.before}→{count.after} of {counted(count.n, noun)}"

        return f"strays: {told(self.strays, 'prompt')}; recall: {told(self.intents, 'intent')}"


class Holdout:
    """A quarter of the prompts, chosen by their text so that asking again cannot change it."""

    def __init__(self, scores: Scores) -> None:
        draws = np.array([_draw(prompt) for prompt in scores.index.prompts], np.uint32)
        self.held: NDArray[np.bool_] = draws % _ONE_IN == 0

    def foreign(self, scores: Scores, way: str) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
        """Rows to learn from, and rows held back."""
        rows = scores.columns[way].rows(Role.STRAY)
        return rows[~self.held[rows]], rows[self.held[rows]]

    def intents(self, scores: Scores, way: str) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
        """Rows to learn from, and rows held back: none, if the way has few."""
        rows = scores.columns[way].rows(Role.INTENT)
        held = self.held[rows]
        if len(rows) < _ONE_IN * FEWEST_INTENTS or not FEWEST_INTENTS <= held.sum() < len(rows):
            return rows, rows[:0]
        return rows[~held], rows[held]

    def estimate(self, scores: Scores, way: str, before: Alias, after: Alias) -> Estimate:
        old, new = (
            scores.column_for(way, alias).cosines >= scores.bar for alias in (before, after)
        )

        def count(rows: NDArray[np.intp], fewest: int) -> Count | None:
            enough = len(rows) >= fewest
            return Count(len(rows), int(old[rows].sum()), int(new[rows].sum())) if enough else None

        return Estimate(
            count(self.intents(scores, way)[1], FEWEST_INTENTS),
            count(self.foreign(scores, way)[1], FEWEST_FOREIGN),
        )


def _draw(prompt: str) -> int:
    return int.from_bytes(hashlib.sha256(prompt.encode()).digest()[:4])
