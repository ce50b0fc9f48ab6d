"""A yes or no for each way and turn, packed into bits so that comparing and counting are quick."""

from collections.abc import Mapping, Sequence
from typing import Self

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from alias_tui.caching import cached_property

Bools = NDArray[np.bool_]
Indices = NDArray[np.intp]
ABSENT = -1  # In a list of indices, this stands for a way or a turn that the grid does not have.


class Grid(Struct, frozen=True, eq=False, dict=True):
    """A matrix of bits with a row for each way and a column for each turn."""

    bits: NDArray[np.uint64]
    turn_count: int

    @classmethod
    def of(cls, cells: Bools) -> Self:
        return cls(_packed(cells), cells.shape[1])

    @classmethod
    def empty(cls, way_count: int, turn_count: int) -> Self:
        return cls(np.zeros((way_count, -(-turn_count // 64)), np.uint64), turn_count)

    @classmethod
    def full(cls, way_count: int, turn_count: int) -> Self:
        return cls(_packed(np.ones((1, turn_count), bool)).repeat(way_count, axis=0), turn_count)

    @classmethod
    def joined(cls, way_count: int, grids: Sequence["Grid"]) -> Self:
        """Put grids side by side. Each but the last must have a multiple of 64 turns."""
        bits = np.hstack([np.zeros((way_count, 0), np.uint64), *(grid.bits for grid in grids)])
        return cls(bits, sum(grid.turn_count for grid in grids))

    def of_way(self, way_index: int) -> Bools:
        row = self.bits[way_index].view(np.uint8)
        return np.unpackbits(row, count=self.turn_count, bitorder="little").view(np.bool_)

    def of_turn(self, turn_index: int) -> Bools:
        return self.at(slice(None), turn_index)

    def at(self, way_indices: Indices | int | slice, turn_indices: Indices | int) -> Bools:
        octets = self.bits.view(np.uint8)[way_indices, turn_indices >> 3]
        return np.asarray(octets >> (turn_indices & 7) & 1, bool)

    def cells(self) -> tuple[Indices, Indices]:
        """List the way and the turn of each yes, by way and then by turn."""
        filled = np.flatnonzero(self.bits)
        unpacked = np.unpackbits(self.bits.ravel()[filled].view(np.uint8), bitorder="little")
        ones = np.flatnonzero(unpacked.view(np.bool_))
        offsets = filled[ones >> 6] * 64 + (ones & 63)
        way_indices, turn_indices = np.divmod(offsets, max(1, self.bits.shape[1] * 64))
        return way_indices, turn_indices

    def counts(self) -> NDArray[np.int64]:
        """Count the yeses of each way. The result is kept, so it must not be changed."""
        return self._counts

    def total(self) -> int:
        return int(self._counts.sum())

    @cached_property
    def _counts(self) -> NDArray[np.int64]:
        counts = np.add.reduce(np.bitwise_count(self.bits), axis=1, dtype=np.uint32)
        return np.asarray(counts, np.int64)

    def filled_turns(self) -> Bools:
        """Say which turns have a yes for any way."""
        merged = np.bitwise_or.reduce(self.bits, axis=0, keepdims=True)
        return Grid(merged, self.turn_count).of_way(0)

    def only_ways(self, is_kept: Bools) -> Self:
        return type(self)(self.bits * is_kept[:, None], self.turn_count)

    def only_turns(self, is_kept: Bools) -> Self:
        return type(self)(self.bits & _packed(is_kept[None]), self.turn_count)

    def with_rows(self, rows: Mapping[int, Bools]) -> Self:
        if not rows:
            return self
        bits = self.bits.copy()
        bits[list(rows)] = _packed(np.array(list(rows.values())))
        return type(self)(bits, self.turn_count)

    def with_cells(self, way_indices: Indices, turn_indices: Indices) -> Self:
        bits = self.bits.copy()
        octets = way_indices * bits.shape[1] * 8 + (turn_indices >> 3)
        masks = (1 << (turn_indices & 7)).astype(np.uint8)
        np.bitwise_or.at(bits.view(np.uint8).ravel(), octets, masks)
        return type(self)(bits, self.turn_count)

    def take_ways(self, way_indices: Sequence[int] | Indices) -> Self:
        """Give these ways' rows, in this order. An ABSENT way has no yes."""
        padded = np.vstack([self.bits, np.zeros((1, self.bits.shape[1]), np.uint64)])
        return type(self)(padded[np.asarray(way_indices, np.intp)], self.turn_count)

    def take_turns(self, turn_indices: Indices) -> Self:
        """Give these turns' columns, in this order. An ABSENT turn has no yes."""
        octets = self.bits.view(np.uint8)
        padded = np.unpackbits(octets, axis=1, count=self.turn_count + 1, bitorder="little")
        padded[:, -1] = 0
        return self.of(padded[:, turn_indices].view(np.bool_))

    def __and__(self, other: "Grid") -> Self:
        return type(self)(self.bits & other.bits, self.turn_count)

    def __or__(self, other: "Grid") -> Self:
        return type(self)(self.bits | other.bits, self.turn_count)

    def __xor__(self, other: "Grid") -> Self:
        return type(self)(self.bits ^ other.bits, self.turn_count)

    def __sub__(self, other: "Grid") -> Self:
        return type(self)(self.bits & ~other.bits, self.turn_count)


def _packed(cells: Bools) -> NDArray[np.uint64]:
    way_count, turn_count = cells.shape
    octets = np.zeros((way_count, -(-turn_count // 64) * 8), np.uint8)
    octets[:, : -(-turn_count // 8)] = np.packbits(cells, axis=1, bitorder="little")
    return octets.view(np.uint64)
