"""One alias against every prompt."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from alias_tui.scoring.encoder import Floats
from alias_tui.scoring.roles import Role

NEAREST = 10  # `nearest_strays` holds at least so many, if the way has them.
LOWEST_USUAL_BAR = 0.2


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

    def plus(self, other: Self, times: int = 1) -> Self:
        pairs = zip(vars(self).values(), vars(other).values(), strict=True)
        return type(self)(*(own + times * its for own, its in pairs))


class Column:
    def __init__(self, cosines: Floats, roles: NDArray[np.int8]) -> None:
        self.cosines = cosines
        self.roles = roles
        # Sorted once, so that counting under a moved bar is a search and not a scan.
        self.intents = np.sort(cosines[roles == Role.INTENT.value])
        is_confirmed = (roles == Role.NEGATIVE.value) | (roles == Role.QUIET.value)
        self.confirmed = np.sort(cosines[is_confirmed])
        is_stray = roles == Role.STRAY.value
        # Nearly all strays lie far under any usual bar, and a sorted copy would double the memory.
        near = cosines[is_stray & (cosines >= LOWEST_USUAL_BAR)]
        self.nearest_strays = np.sort(near if len(near) >= NEAREST else cosines[is_stray])

    def role(self, row: int) -> Role:
        return Role(self.roles[row])

    def rows(self, *roles: Role) -> NDArray[np.intp]:
        is_wanted = np.array([role in roles for role in Role])
        return np.flatnonzero(is_wanted[self.roles])

    def tally(self, bar: float) -> Tally:
        strays = self.nearest_strays
        if bar < LOWEST_USUAL_BAR:
            strays = np.sort(self.cosines[(self.cosines >= bar) & (self.roles == Role.STRAY.value)])
        return _tally(self.intents, self.confirmed, strays, bar)


class Pool:
    """Many columns merged, to count them all at once under a usual bar."""

    def __init__(self, columns: Iterable[Column]) -> None:
        parts = [(c.intents, c.confirmed, c.nearest_strays) for c in columns]
        empty = np.zeros(0, np.float32)
        self._intents, self._confirmed, self._strays = (
            np.sort(np.concatenate(kind)) for kind in zip((empty,) * 3, *parts, strict=True)
        )

    def tally(self, bar: float) -> Tally:
        return _tally(self._intents, self._confirmed, self._strays, bar)


def _tally(intents: Floats, confirmed: Floats, strays: Floats, bar: float) -> Tally:
    level = np.float32(bar)  # Or NumPy would convert the whole array to compare with it.
    firing = (len(kind) - int(kind.searchsorted(level)) for kind in (intents, confirmed, strays))
    return Tally(len(intents), *firing)
