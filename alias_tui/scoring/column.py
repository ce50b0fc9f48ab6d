"""One alias against every prompt."""

from bisect import bisect_left
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from alias_tui.scoring.encoder import Floats
from alias_tui.scoring.roles import Role


@dataclass(frozen=True)
class Tally:
    intents: int = 0
    firing: int = 0  # Of the intents.
    confirmed: int = 0
    strays: int = 0

    @property
    def misses(self) -> int:
        return self.intents - self.firing

    @property
    def bleed(self) -> int:
        return self.confirmed + self.strays


class Column:
    def __init__(self, cosines: Floats, roles: NDArray[np.int8]) -> None:
        self.cosines = cosines
        self.roles = roles
        # Sorted once, so that counting under a moved bar is a search and not a scan.
        self.intents = np.sort(cosines[roles == Role.INTENT.value])
        self.confirmed = np.sort(
            cosines[(roles == Role.NEGATIVE.value) | (roles == Role.QUIET.value)]
        )
        self.strays = np.sort(cosines[roles == Role.STRAY.value])

    def role(self, row: int) -> Role:
        return Role(self.roles[row])

    def rows(self, *roles: Role) -> NDArray[np.intp]:
        return np.flatnonzero(np.isin(self.roles, roles))

    def counts(self, bar: float) -> tuple[int, int, int, int]:
        """The fields of a Tally."""
        intents, confirmed, strays = self.intents, self.confirmed, self.strays
        return (
            len(intents),
            len(intents) - bisect_left(intents.data, bar),
            len(confirmed) - bisect_left(confirmed.data, bar),
            len(strays) - bisect_left(strays.data, bar),
        )

    def tally(self, bar: float) -> Tally:
        return Tally(*self.counts(bar))
