"""What the earlier ways fired on the reviewed turns."""

from collections.abc import Collection, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Self

import numpy as np
from msgspec import Struct

from alias_tui.evaluation.evidence import Evidence
from alias_tui.evaluation.roles import Role, RoleTable
from alias_tui.evaluation.scores import Scores
from alias_tui.matching.grid import ABSENT, Grid
from alias_tui.model.baseline import Baseline, RecordedSource
from alias_tui.model.curve import Curve
from alias_tui.model.panel import Panel
from alias_tui.model.way import NO_ALIAS, Triggers, Way


class EarlierReviews(Struct, frozen=True, eq=False):
    """Grids in the rows and columns of the later reviews, for the turns that both sides have."""

    count: int
    wanted: Grid
    unwanted: Grid
    wanted_fires: Grid
    misfires: Grid

    @classmethod
    def of(
        cls,
        earlier: Evidence[RoleTable],
        later: RoleTable,
        renamed: Mapping[str, str],
        retired_ways: Collection[str],
    ) -> Self:
        """A way keeps its earlier role on a turn, so that rewriting a review excuses nothing."""
        row_of = {renamed.get(way, way): row for way, row in earlier.table.way_index.items()}
        rows = np.array([row_of.get(way, ABSENT) for way in later.way_index], np.intp)
        column_of = earlier.table.turn_index
        columns = np.array([column_of.get(turn, ABSENT) for turn in later.turns], np.intp)
        is_compared = np.array([way not in retired_ways for way in later.way_index], bool)

        def lined_up(grid: Grid) -> Grid:
            return grid.take_ways(rows).take_turns(columns)

        def pairs_with(role: Role) -> Grid:
            of_new_ways = later.grid(role).only_ways(rows == ABSENT).only_turns(columns != ABSENT)
            return (lined_up(earlier.table.grid(role)) | of_new_ways).only_ways(is_compared)

        injected = lined_up(earlier.matches.injected)
        wanted, unwanted = pairs_with(Role.WANTED), pairs_with(Role.MISFIRE)
        count = int((columns != ABSENT).sum())
        return cls(count, wanted, unwanted, injected & wanted, injected & unwanted)


def rescored_reviews(baseline: Baseline, curve: Curve, later: Scores) -> Evidence[RoleTable]:
    """Match today's reviews with the recorded ways. A baseline holds no fire on a review."""
    today = later.workspace
    ways = {}
    for way, recorded in baseline.ways.items():
        current = today.every_way.get(way)
        # An installed way is recorded without its text, so it is taken as it is today.
        rebuilt = _rebuilt_way(way, recorded.source, current) if recorded.source else current
        if rebuilt:
            ways[way] = rebuilt
    recorded_workspace = replace(
        today,
        ways={way: file for way, file in ways.items() if file.alias != NO_ALIAS},
        unscored={way: file for way, file in ways.items() if file.alias == NO_ALIAS},
        ineligible={},
        probes=(),
        silent=(),
        panel=Panel(),
    )
    return later.scorer.with_curve(curve).score(recorded_workspace).reviews


def _rebuilt_way(way: str, source: RecordedSource, current: Way | None) -> Way:
    return Way(
        id=way,
        path=Path(),
        alias=source.alias,
        triggers=Triggers(
            source.pattern, source.pattern_strict, source.commands, source.has_trigger
        ),
        twins=current.twins if current and source.alias != NO_ALIAS else (),
        recorded_sections=source.sections,
    )
