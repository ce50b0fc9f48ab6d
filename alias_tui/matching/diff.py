"""Every fire that differs between two results, with its cause."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

import numpy as np

from alias_tui.matching.matches import Matches
from alias_tui.matching.grid import Bools, Grid, Indices

Cause = Literal["edit", "rival", "refit"]
CAUSES: tuple[Cause, ...] = ("edit", "rival", "refit")


@dataclass(frozen=True, eq=False)
class Diff:
    """One entry for each flip, in arrays, because a moved bar can flip thousands."""

    before: Matches  # On the same prompts as `after`.
    after: Matches
    ways: tuple[str, ...]  # Those of `after`, then those that are gone.
    former: tuple[str | None, ...]  # Each one's id in `before`.
    positions: Indices  # In `ways`.
    places: Indices
    starts: Bools  # Firing; or else it stops.
    causes: Indices  # In CAUSES.


def diff(before: Matches, after: Matches, renamed: Mapping[str, str] | None = None) -> Diff:
    """A flip is the refit's if the new ways at the old curve would not have made it.

    Otherwise it is the edit's if its own way changed, and a rival's if not.
    """
    if before.prompts is not after.prompts and before.prompts != after.prompts:
        before = before.on(after.prompts)
    ways, former = _paired(before, after, renamed or {})
    was = _lined_up(before, former)
    now = _lined_up(after, ways)
    positions, places = (was ^ now).cells()
    starts = now.at(positions, places)
    unrefitted = _lined_up(after.with_curve(before.curve), ways).at(positions, places)
    is_edited = np.zeros(len(ways), bool)
    for position in np.flatnonzero(np.bincount(positions[unrefitted == starts])).tolist():
        is_edited[position] = _own_part(before, former[position]) != _own_part(
            after, ways[position]
        )
    causes = np.where(unrefitted != starts, 2, np.where(is_edited[positions], 0, 1))
    return Diff(before, after, ways, former, positions, places, starts, causes)


def _paired(
    before: Matches, after: Matches, renamed: Mapping[str, str]
) -> tuple[tuple[str, ...], tuple[str | None, ...]]:
    if before.corpus is after.corpus:
        return after.corpus.ways, after.corpus.ways
    old_id = {renamed.get(way, way): way for way in before.corpus.ways}
    ways = tuple(dict.fromkeys((*after.corpus.ways, *old_id)))
    return ways, tuple(map(old_id.get, ways))


def _lined_up(matches: Matches, ways: tuple[str | None, ...]) -> Grid:
    if ways is matches.corpus.ways:
        return matches.fires
    return matches.fires.reordered([matches.corpus.position.get(way or "", -1) for way in ways])


def _own_part(matches: Matches, way: str | None) -> object:
    """All of a way itself that bears on its fires."""
    if way is None or way not in matches.aliases:
        return None
    file = matches.corpus.workspace.ways[way]
    twins = [twin.alias for twin in file.twins]
    return matches.aliases[way], twins, file.last.body, way in matches.corpus.ineligible
