"""Prompts kept from the search, and what an edit does on them."""

import hashlib
from dataclasses import dataclass

import numpy as np

from alias_tui.evaluation.scores import Scores
from alias_tui.storage.alias import Alias
from alias_tui.storage.prompts import Prompt
from alias_tui.matching.grid import Bools, Indices
from alias_tui.evaluation.roles import Role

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
        counts = {"strays": self.strays, "firing intents": self.intents}
        told = [
            f"{name} {its.before}→{its.after} of {its.n:,}" for name, its in counts.items() if its
        ]
        untold = " or ".join(name for name, its in counts.items() if not its)
        return ", and ".join([*told, *([f"too few prompts to count {untold}"] if untold else [])])


class Holdout:
    """A quarter of the prompts, chosen by their text so that asking again cannot change it."""

    def __init__(self, scores: Scores) -> None:
        self.held: Bools = np.array([is_held(prompt) for prompt in scores.index.prompts], bool)

    def foreign(self, scores: Scores, way: str) -> tuple[Indices, Indices]:
        """Rows to learn from, and rows held back."""
        rows = scores.rows(way, Role.STRAY)
        return rows[~self.held[rows]], rows[self.held[rows]]

    def intents(self, scores: Scores, way: str) -> tuple[Indices, Indices]:
        """Rows to learn from, and rows held back: none, if the way has few."""
        rows = scores.rows(way, Role.INTENT)
        held = self.held[rows]
        if len(rows) < _ONE_IN * FEWEST_INTENTS or not FEWEST_INTENTS <= held.sum() < len(rows):
            return rows, rows[:0]
        return rows[~held], rows[held]

    def estimate(self, scores: Scores, way: str, alias: Alias) -> Estimate:
        old, new = scores.fires(way), scores.with_aliases({way: alias}, refit=False).fires(way)

        def count(rows: Indices, fewest: int) -> Count | None:
            enough = len(rows) >= fewest
            return Count(len(rows), int(old[rows].sum()), int(new[rows].sum())) if enough else None

        return Estimate(
            count(self.intents(scores, way)[1], FEWEST_INTENTS),
            count(self.foreign(scores, way)[1], FEWEST_FOREIGN),
        )


def is_held(prompt: Prompt) -> bool:
    return int.from_bytes(hashlib.sha256(prompt.text.encode()).digest()[:4]) % _ONE_IN == 0
