"""All the flips between two scorings, each with its role and its worth."""

import math
from collections.abc import Callable, Mapping, Sequence

import numpy as np
from msgspec import structs

from alias_tui.caching import cached_property
from alias_tui.evaluation.evidence import Evidence
from alias_tui.evaluation.flips import Flip, Shift
from alias_tui.evaluation.roles import Role, RoleTable
from alias_tui.matching.diff import CAUSES, Cause, Diff, diff
from alias_tui.matching.grid import ABSENT, Bools, Indices
from alias_tui.matching.matches import Matches
from alias_tui.matching.reading import Reading
from alias_tui.model.panel import Weights
from alias_tui.model.turn import Turn

Sides = tuple[Evidence[RoleTable], Evidence[RoleTable]]
# This is given a flip's turn, way, role and worth, and says whether it counts for nothing.
IsVoid = Callable[[Turn, str, Role, float], bool]

_ROLES = tuple(Role)
# This gives each role's pair of fields in a Shift. Flips of the other roles are worth nothing.
_SHIFT_KINDS = {
    Role.MISFIRE: 0,
    Role.WANTED: 1,
    Role.NEGATIVE: 2,
    Role.QUIET: 2,
    Role.STRAY: 2,
    Role.INTENT: 3,
    Role.INTENT_AFTER_REPLY: 4,
}
_KIND_OF_ROLE = np.array([_SHIFT_KINDS.get(role, 0) for role in Role])
_SHIFT_COUNTS = 2 * len(set(_SHIFT_KINDS.values()))


class Changes:
    """A flip has the role that it had before the change, so rewriting a label cannot redeem it."""

    def __init__(
        self,
        sides: Sequence[Sides],
        weights: Weights,
        renamed: Mapping[str, str] | None = None,
        is_void: IsVoid | None = None,
    ) -> None:
        self._sides = sides
        self._diffs = [
            diff(old.matches, new.matches, renamed or {}, old.counted_fires, new.counted_fires)
            for old, new in sides
        ]
        self.ways = self._diffs[0].ways
        lengths = [len(flips.starts) for flips in self._diffs]
        self._side_of = np.repeat(np.arange(len(lengths)), lengths)
        self._entry_of = np.concatenate([np.arange(length) for length in lengths])
        self._way_indices = np.concatenate([flips.way_indices for flips in self._diffs])
        self._starts = np.concatenate([flips.starts for flips in self._diffs])
        self._causes = np.concatenate([flips.causes for flips in self._diffs])
        self._roles = np.concatenate(list(map(_roles_of, self._diffs, sides)))
        worth_of_role = np.array([role.worth(weights) for role in Role], np.float64)
        self._worths = worth_of_role[self._roles] * np.where(self._starts, 1, -1)
        if is_void:
            self._void(is_void)

    @cached_property
    def total(self) -> Shift:
        return self.shift()

    @property
    def is_within_chance(self) -> bool:
        """Whether there are both gains and costs, and `net` moved too little to trust."""
        return self.are_within_chance(*CAUSES)

    def are_within_chance(self, *causes: Cause) -> bool:
        """Say the same as `is_within_chance`, of the flips that have one of these causes.

        Had each flip fallen either way by chance, `net` would spread by the root of the summed
        squares of their worths. A move within that spread is not trusted.
        """
        worths = self._worths[self._chosen(None, causes)]
        has_both = (worths > 0).any() and (worths < 0).any()
        return bool(has_both and abs(worths.sum()) < math.sqrt(worths @ worths))

    def cost(self, *causes: Cause) -> float:
        """Give the `net` that the harmful flips lose, before any gains are set against it."""
        return -float(np.minimum(self._worths[self._chosen(None, causes)], 0).sum())

    def shift(self, way: str | None = None, *causes: Cause) -> Shift:
        """Count the flips of one way or of all, that have one of these causes or any."""
        return self._counted(self._chosen(way, causes))

    def shift_on(self, is_counted: Callable[[Turn], bool]) -> Shift:
        """Count the flips on some of the turns."""
        turns = (self._pair(index)[0] for index in range(len(self._starts)))
        return self._counted(np.array(list(map(is_counted, turns)), bool))

    @cached_property
    def by_way(self) -> dict[str, Shift]:
        """The shift of each way that has any flip which counts."""
        way_indices = sorted(set(self._way_indices[self._worths != 0].tolist()))
        return {
            self.ways[index]: self._counted(self._way_indices == index) for index in way_indices
        }

    def flips(self, way: str | None = None, *causes: Cause) -> list[Flip]:
        """List the flips of one way or of all, real turns first and then by role and score."""
        is_listed = self._chosen(way, causes) & (self._roles != Role.OTHER.value)
        flips = map(self._flip, np.flatnonzero(is_listed).tolist())
        return sorted(flips, key=lambda flip: (not flip.role.is_reviewed, flip.role, -flip.before))

    def pairs(self, way: str | None = None, *causes: Cause) -> list[tuple[Turn, str, Role]]:
        """List each flip's turn, way and role. This is far cheaper than `flips`, and unsorted."""
        is_listed = self._chosen(way, causes) & (self._roles != Role.OTHER.value)
        return [self._pair(index) for index in np.flatnonzero(is_listed).tolist()]

    @cached_property
    def close_calls(self) -> int:
        """How many of the flips that count the engine may not see."""
        return sum(self._flip(index).is_close for index in np.flatnonzero(self._worths).tolist())

    def _void(self, is_void: IsVoid) -> None:
        for index in np.flatnonzero(self._worths).tolist():
            if is_void(*self._pair(index), self._worths[index]):
                self._worths[index] = 0

    def _chosen(self, way: str | None, causes: Sequence[Cause]) -> Bools:
        is_chosen = np.array([not causes or cause in causes for cause in CAUSES])[self._causes]
        if way is not None:
            is_chosen &= self._way_indices == (self.ways.index(way) if way in self.ways else ABSENT)
        return np.asarray(is_chosen)

    def _counted(self, is_chosen: Bools) -> Shift:
        counts = is_chosen & (self._worths != 0)
        fields = 2 * _KIND_OF_ROLE[self._roles[counts]] + ~self._starts[counts]
        net = round(float(self._worths[counts].sum()), 9) + 0.0
        shift = Shift(*np.bincount(fields, minlength=_SHIFT_COUNTS).tolist())
        return structs.replace(shift, net=net)

    def _pair(self, index: int) -> tuple[Turn, str, Role]:
        side = self._side_of[index]
        turn_index = self._diffs[side].turns_before[self._entry_of[index]]
        turn = self._sides[side][0].table.turns[turn_index]
        return turn, self.ways[self._way_indices[index]], _ROLES[self._roles[index]]

    def _flip(self, index: int) -> Flip:
        side, entry = self._side_of[index], self._entry_of[index]
        flips, (old, new) = self._diffs[side], self._sides[side]
        return Flip(
            *self._pair(index),
            starts=bool(self._starts[index]),
            cause=CAUSES[self._causes[index]],
            worth=float(self._worths[index]) + 0.0,
            was=_reading(old.matches, flips.ways_before[entry], flips.turns_before[entry]),
            now=_reading(new.matches, flips.ways_after[entry], flips.turns_after[entry]),
        )


def _roles_of(flips: Diff, sides: Sides) -> Indices:
    old, new = sides
    roles = np.zeros(len(flips.starts), np.intp)
    is_old = flips.ways_before != ABSENT
    roles[is_old] = old.table.roles[flips.ways_before[is_old], flips.turns_before[is_old]]
    roles[~is_old] = new.table.roles[flips.ways_after[~is_old], flips.turns_after[~is_old]]
    return roles


def _reading(matches: Matches, way_index: int, turn_index: int) -> Reading | None:
    if ABSENT in (way_index, turn_index) or matches.corpus.ways[way_index] not in matches.aliases:
        return None
    return matches.reading(matches.corpus.ways[way_index], int(turn_index))
