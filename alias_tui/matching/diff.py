"""Every fire that differs between two sets of matches, each with its cause."""

from collections.abc import Callable, Mapping
from typing import Literal

import numpy as np
from msgspec import Struct

from alias_tui.matching.grid import ABSENT, Bools, Grid, Indices
from alias_tui.matching.matches import Matches

Cause = Literal["edit", "rival", "refit"]
CAUSES: tuple[Cause, ...] = ("edit", "rival", "refit")
# This picks the fires that count from some matches, such as the semantic ones.
CountedFires = Callable[[Matches], Grid]


class Diff(Struct, frozen=True, eq=False):
    """The flips, in parallel arrays, because a moved bar can flip thousands.

    A way or a turn that one side lacks has the index ABSENT on that side.
    """

    ways: tuple[str, ...]  # These are the later ids, followed by the ways that are gone.
    way_indices: Indices  # These point into `ways`.
    ways_before: Indices
    ways_after: Indices
    turns_before: Indices
    turns_after: Indices
    starts: Bools  # A flip either starts a fire or stops one.
    causes: Indices  # These point into CAUSES.


def diff(
    before: Matches,
    after: Matches,
    renamed: Mapping[str, str],
    counted_before: CountedFires,
    counted_after: CountedFires,
) -> Diff:
    """Compare the fires on the earlier side's turns. `renamed` maps earlier ids to later ones.

    A flip is the refit's if the later ways at the earlier curve would not have made it. Otherwise
    it is the edit's if its own way changed, and a rival's if not. On a turn that the later side
    lacks, only the fires of ways that are gone count as stopped.
    """
    ways, earlier_rows, later_rows = _paired_ways(before, after, renamed)
    later_columns = _paired_turns(before, after)
    was = counted_before(before)
    if before.corpus is not after.corpus:
        was = was.take_ways(earlier_rows)

    def lined_up(matches: Matches) -> Grid:
        fires = counted_after(matches)
        if before.corpus is not after.corpus:
            fires = fires.take_ways(later_rows)
        if later_columns is None:
            return fires
        unmeasured = was.only_ways(later_rows != ABSENT).only_turns(later_columns == ABSENT)
        return fires.take_turns(later_columns) | unmeasured

    now = lined_up(after)
    way_indices, turn_indices = (was ^ now).cells()
    starts = now.at(way_indices, turn_indices)
    is_by_refit = np.zeros(len(starts), bool)
    if before.curve != after.curve and len(starts):
        unrefitted = lined_up(after.with_curve(before.curve))
        is_by_refit = unrefitted.at(way_indices, turn_indices) != starts

    is_edited = np.zeros(len(ways), bool)
    for way_index in set(way_indices[~is_by_refit].tolist()):
        earlier = _deciding_parts(before, earlier_rows[way_index])
        is_edited[way_index] = earlier != _deciding_parts(after, later_rows[way_index])
    by_way = np.where(is_edited[way_indices], CAUSES.index("edit"), CAUSES.index("rival"))
    return Diff(
        ways=ways,
        way_indices=way_indices,
        ways_before=earlier_rows[way_indices],
        ways_after=later_rows[way_indices],
        turns_before=turn_indices,
        turns_after=turn_indices if later_columns is None else later_columns[turn_indices],
        starts=starts,
        causes=np.where(is_by_refit, CAUSES.index("refit"), by_way),
    )


def _paired_ways(
    before: Matches, after: Matches, renamed: Mapping[str, str]
) -> tuple[tuple[str, ...], Indices, Indices]:
    """List the ways of both sides, with each one's row on the earlier and on the later side."""
    if before.corpus is after.corpus:
        rows = np.arange(len(after.corpus.ways))
        return after.corpus.ways, rows, rows
    earlier_row = {renamed.get(way, way): row for way, row in before.corpus.index_of.items()}
    ways = tuple(dict.fromkeys((*after.corpus.ways, *earlier_row)))
    earlier_rows = np.array([earlier_row.get(way, ABSENT) for way in ways], np.intp)
    later_rows = np.array([after.corpus.index_of.get(way, ABSENT) for way in ways], np.intp)
    return ways, earlier_rows, later_rows


def _paired_turns(before: Matches, after: Matches) -> Indices | None:
    """Give each earlier turn's column on the later side, or None if the columns are the same."""
    if before.turns is after.turns or before.turns == after.turns:
        return None
    column_of = {turn: column for column, turn in enumerate(after.turns)}
    return np.array([column_of.get(turn, ABSENT) for turn in before.turns], np.intp)


def _deciding_parts(matches: Matches, way_index: int) -> object:
    """Gather all of a way itself that bears on its fires."""
    if way_index == ABSENT:
        return None
    corpus = matches.corpus
    way = corpus.workspace.every_way[corpus.ways[way_index]]
    return (
        matches.aliases.get(way.id),
        [twin.alias for twin in way.twins],
        corpus.sections[way_index],
        corpus.triggers(way.id),
        bool(corpus.competes[way_index]),
    )
