"""A yes or no for each way and prompt, packed so that comparing or counting all is quick."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

Bools = NDArray[np.bool_]
Indices = NDArray[np.intp]


def _packed(cells: Bools) -> NDArray[np.uint64]:
    ways, prompts = cells.shape
    packed = np.zeros((ways, -(-prompts // 64) * 8), np.uint8)
    packed[:, : -(-prompts // 8)] = np.packbits(cells, axis=1, bitorder="little")
    return packed.view(np.uint64)


@dataclass(frozen=True, eq=False)
class Grid:
    """Ways × prompts. Throughout, a way has a *position* in it and a prompt a *place*."""

    words: NDArray[np.uint64]
    prompts: int

    @classmethod
    def of(cls, cells: Bools) -> Self:
        return cls(_packed(cells), cells.shape[1])

    def of_way(self, position: int) -> Bools:
        packed = self.words[position].view(np.uint8)
        return np.unpackbits(packed, count=self.prompts, bitorder="little").view(np.bool_)

    def at(self, positions: Indices | int | slice, places: Indices | int) -> Bools:
        found = self.words.view(np.uint8)[positions, places >> 3] >> (places & 7) & 1
        return np.asarray(found, bool)

    def of_prompt(self, place: int) -> Bools:
        return self.at(slice(None), place)

    def cells(self) -> tuple[Indices, Indices]:
        """The position and the place of each yes, in order."""
        at = np.flatnonzero(self.words)
        bits = np.unpackbits(self.words.ravel()[at].view(np.uint8), bitorder="little")
        found = np.flatnonzero(bits.view(np.bool_))
        positions, places = np.divmod(at[found >> 6] * 64 + (found & 63), self.words.shape[1] * 64)
        return positions, places

    def counts(self) -> NDArray[np.int64]:
        """For each way."""
        return np.asarray(np.bitwise_count(self.words).sum(axis=1, dtype=np.int64))

    def only(self, ways: Bools, prompts: Bools) -> Self:
        words = self.words & _packed(prompts[None])
        words[~ways] = 0
        return type(self)(words, self.prompts)

    def with_ways(self, ways: Mapping[int, Bools]) -> Self:
        if not ways:
            return self
        words = self.words.copy()
        words[list(ways)] = _packed(np.array(list(ways.values())))
        return type(self)(words, self.prompts)

    def with_cells(self, positions: Indices, places: Indices) -> Self:
        words = self.words.copy()
        bits = (1 << (places & 7)).astype(np.uint8)
        np.bitwise_or.at(
            words.view(np.uint8).ravel(), positions * words.shape[1] * 8 + (places >> 3), bits
        )
        return type(self)(words, self.prompts)

    def reordered(self, positions: Sequence[int]) -> Self:
        """Those ways, in that order. -1 stands for a way with no yes at all."""
        padded = np.vstack([self.words, np.zeros((1, self.words.shape[1]), np.uint64)])
        return type(self)(padded[list(positions)], self.prompts)

    def __and__(self, other: "Grid") -> Self:
        return type(self)(self.words & other.words, self.prompts)

    def __xor__(self, other: "Grid") -> Self:
        return type(self)(self.words ^ other.words, self.prompts)
