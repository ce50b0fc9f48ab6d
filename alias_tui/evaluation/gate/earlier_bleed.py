"""This works out the bleed of the state that the gate compares with, such as a baseline's.

Bleed is a way firing on a probe or a panel prompt where it should not. A `Grid` has a row for each
way and a column for each turn, and a pair is one cell of it.
"""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

import numpy as np
from msgspec import Struct

from alias_tui.caching import cached_property
from alias_tui.evaluation.bleed import acceptances
from alias_tui.evaluation.roles import Role, RoleTable, after_neutral_reply
from alias_tui.evaluation.scores import Scores
from alias_tui.matching.grid import ABSENT, Bools, Grid
from alias_tui.model.baseline import Baseline, RecordedTurn
from alias_tui.model.panel import Expectations
from alias_tui.model.turn import Turn
from alias_tui.model.way import are_kin
from alias_tui.model.workspace import Workspace

_NEGATIVE, _INTENT = 0, 1


class BleedAfterReply(NamedTuple):
    """This is the bleed of each intent when a fixed, neutral reply is put before it."""

    pairs: Grid  # A fire on one of these pairs is bleed.
    fired: Grid
    turn_count: int


class EarlierBleed(Struct, frozen=True, eq=False, dict=True):
    """Each grid has the ways and turns of the later scores, so that the two can be compared."""

    later: Scores
    baseline: Baseline  # This already has the later ids.
    rows: Mapping[int, RecordedTurn]  # The key of each of the baseline's rows is its column.
    expectations: Expectations
    earlier_scores: Scores | None

    @cached_property
    def fires(self) -> Grid:
        cells = ((way, column) for column, row in self.rows.items() for way in row.fires)
        return self.later.probes.table.grid_of(cells)

    @cached_property
    def has_every_fire(self) -> Bools:
        """Which later turns have all their earlier fires on record."""
        is_known = np.zeros(len(self.later.probes.table.turns), bool)
        is_known[[column for column, row in self.rows.items() if row.has_every_fire]] = True
        return is_known

    @cached_property
    def pairs(self) -> Grid:
        """The pairs on which a fire is bleed by either side's labels, and is not accepted.

        Both sides count, so that a change cannot hide its bleed by loosening a label or a bucket.
        """
        table = self.later.probes.table
        must_be_silent = np.zeros(len(table.turns), bool)
        for name, turns in self.baseline.buckets.items():
            if self.expectations.rule(name).expects_silence:
                kept = table.turn_index.keys() & turns
                must_be_silent[[table.turn_index[turn] for turn in kept]] = True
        in_silent_buckets = Grid.full(*table.roles.shape).only_turns(must_be_silent)
        bleed_today = table.grid(Role.NEGATIVE, Role.QUIET, Role.STRAY)
        bleed_earlier = (in_silent_buckets - table.grid(Role.INTENT)) | self._labelled(_NEGATIVE)
        excused_since = table.grid_of(self._newly_tolerated_cells()) & table.grid(Role.OTHER)
        pairs = bleed_today | bleed_earlier | excused_since
        return (pairs - self.accepted_pairs).only_turns(self.has_every_fire)

    @cached_property
    def fired(self) -> Grid:
        """The earlier fires that count as bleed."""
        return self.fires & self.pairs

    @cached_property
    def accepted_pairs(self) -> Grid:
        """The pairs that the author has accepted, less any that were confirmed as bleed since."""
        return self.later.probes.table.grid_of(self._accepted_cells())

    @cached_property
    def new_intents(self) -> Grid:
        """The intents whose pair had no label earlier. A flipped negative still counts as bleed."""
        intents = self.later.probes.table.grid(Role.INTENT)
        return intents - self._labelled(_INTENT) - self._labelled(_NEGATIVE)

    @cached_property
    def after_reply(self) -> BleedAfterReply:
        table = self.later.after_reply.table
        columns = columns_before_reply(self.rows, table)
        own_columns = [columns.get(column, ABSENT) for column in range(len(table.turns))]
        pairs = self.pairs.take_turns(np.array(own_columns, np.intp))
        fired = table.grid_of(
            (way, replied_column)
            for replied_column, column in columns.items()
            for way in self.rows[column].fires_after_reply or ()
        )
        return BleedAfterReply(pairs, fired & pairs, len(columns))

    def _labelled(self, label: int) -> Grid:
        return self.later.probes.table.grid_of(
            (way, column)
            for column, row in self.rows.items()
            for way in row.labels
            if row.labels[way] == label
        )

    def _accepted_cells(self) -> Iterator[tuple[str, int]]:
        table = self.later.probes.table
        for decision in acceptances(self.later.workspace).values():
            for turn in table.turn_index.keys() & decision.cosines:
                is_confirmed = table.role(decision.target, turn).is_confirmed_bleed
                if not is_confirmed or turn in decision.confirmed:
                    yield decision.target, table.turn_index[turn]

    def _newly_tolerated_cells(self) -> Iterator[tuple[str, int]]:
        """List the strays that stopped counting because a TSV of probes now names their way.

        A way in a row's `must_not` column must not outrank the expected way, but it may fire.
        """
        if self.earlier_scores is None:
            return
        turn_index = self.later.probes.table.turn_index
        earlier = _tolerated_strays(self.earlier_scores.workspace)
        for way, turn in _tolerated_strays(self.later.workspace) - earlier:
            yield way, turn_index[turn]


def columns_before_reply(rows: Mapping[int, RecordedTurn], replied: RoleTable) -> dict[int, int]:
    """Map the column of each intent after the reply to its own column, if both sides have it."""
    return {
        replied.turn_index[after_neutral_reply(row.turn)]: column
        for column, row in rows.items()
        if row.fires_after_reply is not None and after_neutral_reply(row.turn) in replied.turn_index
    }


def _tolerated_strays(workspace: Workspace) -> set[tuple[str, Turn]]:
    return {
        (way, probe.turn)
        for probe in workspace.probes
        for way in probe.must_not_outrank
        if not are_kin(way, probe.way)
    }
