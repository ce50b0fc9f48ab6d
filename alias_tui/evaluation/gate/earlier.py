"""The earlier side of a comparison, whether it is a baseline, a git revision or the saved files."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self

import numpy as np

from alias_tui.caching import cached_property
from alias_tui.evaluation.evidence import Evidence
from alias_tui.evaluation.gate.recording import (
    baseline_of,
    can_fire,
    find_moves,
    source_marks,
    source_of,
)
from alias_tui.evaluation.roles import (
    GOLDEN_NONE_SOURCE,
    Role,
    RoleTable,
    after_neutral_reply,
    bucket_source,
)
from alias_tui.evaluation.scores import Scores
from alias_tui.matching.grid import Bools, Grid
from alias_tui.model.baseline import Baseline, RecordedTurn
from alias_tui.model.curve import Curve
from alias_tui.model.decision import AcceptedPair, AcceptedRemoval
from alias_tui.model.panel import Expectations, Panel
from alias_tui.model.turn import Turn
from alias_tui.model.way import NO_ALIAS, Triggers, Way

REVIEWS_SOURCE = "reviews"
_REMEMBERED_ALIGNMENTS = 3


@dataclass(frozen=True)
class Removal:
    """A way, a label, a panel prompt or a shared review that is no longer measured."""

    owner: str  # A way's id, or the name of the listing that held the turn.
    noun: str
    turn: Turn | None = None
    cause: str = "it is gone"

    @property
    def key(self) -> tuple[str, str]:
        return self.owner, self.turn.digest if self.turn else ""


class EarlierState:
    """What the gate compares with. It can be lined up with any later scores."""

    def __init__(
        self, baseline: Baseline, scores: Scores | None = None, removals: Iterable[Removal] = ()
    ) -> None:
        """`removals` are any that the caller knows of, and the baseline cannot show."""
        self.baseline = baseline
        self.scores = scores
        self.removals = tuple(removals)
        self._alignments: dict[RoleTable, Alignment] = {}

    @classmethod
    def of(cls, scores: Scores, removals: Iterable[Removal] = ()) -> Self:
        return cls(baseline_of(scores), scores, removals)

    def aligned(self, later: Scores, renamed: Mapping[str, str]) -> "Alignment":
        """Line this state up with later scores. Edits of their aliases share the result."""
        alignment = self._alignments.get(later.probes.table)
        if alignment is None:
            alignment = Alignment(self, later, renamed)
            recent = list(self._alignments.items())[1 - _REMEMBERED_ALIGNMENTS :]
            self._alignments = {**dict(recent), later.probes.table: alignment}
        return alignment


class Alignment:
    """An earlier state, in the ids, rows and columns of later scores."""

    def __init__(self, state: EarlierState, later: Scores, renamed: Mapping[str, str]) -> None:
        self._state, self._later, self._table = state, later, later.probes.table
        baseline = state.baseline
        self.renamed = {old: new for old, new in renamed.items() if old != new}
        if state.scores is None:
            self.renamed |= _moves_since(baseline, later, self.renamed)
        if self.renamed:
            baseline = baseline.with_ids(lambda way: self.renamed.get(way, way))
        self.baseline = baseline
        self._accepted_keys = {
            (decision.owner, decision.digest)
            for decision in later.workspace.decisions
            if isinstance(decision, AcceptedRemoval)
        }
        # Each recorded turn that is still scored stands here under its later column.
        self.rows = {
            self._table.turn_index[row.turn]: row
            for row in baseline.turns
            if row.turn in self._table.turn_index
        }

    @cached_property
    def expectations(self) -> Expectations:
        """The limits to judge by. A change cannot loosen the limits that judge it."""
        today = self._later.workspace.panel.expectations
        if self._state.scores is None:
            return today
        panel = self._state.scores.workspace.panel
        of_new_buckets = {
            name: rule for name, rule in today.buckets.items() if name not in panel.buckets
        }
        return replace(panel.expectations, buckets=of_new_buckets | panel.expectations.buckets)

    @cached_property
    def curve(self) -> Curve:
        if self._state.scores:
            return self._state.scores.curve
        fire_probability = self._later.curve.fire_probability
        return Curve(self.baseline.a, self.baseline.b, "given", fire_probability)

    @cached_property
    def removals(self) -> list[Removal]:
        """All that stopped being measured, whether or not the author has accepted that."""
        removals = (*self._lost_ways(), *self._lost_turns(), *self._state.removals)
        return list({removal.key: removal for removal in removals}.values())

    @cached_property
    def unaccepted_removals(self) -> list[Removal]:
        return [removal for removal in self.removals if removal.key not in self._accepted_keys]

    @cached_property
    def retired_ways(self) -> set[str]:
        """The ways that were removed on purpose, which are left out on both sides."""
        accepted = (removal for removal in self.removals if removal.key in self._accepted_keys)
        return {removal.owner for removal in accepted if removal.turn is None}

    @cached_property
    def fires(self) -> Grid:
        return self._grid((way, column) for column, row in self.rows.items() for way in row.fires)

    @cached_property
    def has_every_fire(self) -> Bools:
        """Which later turns have all their earlier fires on record."""
        is_known = np.zeros(len(self._table.turns), bool)
        is_known[[column for column, row in self.rows.items() if row.has_every_fire]] = True
        return is_known

    @cached_property
    def intents(self) -> tuple[Grid, Grid]:
        """The recorded intents that are still scored, and those of them that fired."""
        intents, firing = [], []
        for column, row in self.rows.items():
            for way in self._intent_owners(row):
                cell = self._heir(way, column, row), column
                intents.append(cell)
                if way in row.fires:
                    firing.append(cell)
        return self._grid(intents), self._grid(firing)

    @cached_property
    def intents_of_gone_ways(self) -> tuple[int, int]:
        """How many intents the ways that are gone had, and how many of those fired."""
        fired = [
            way in row.fires
            for row in self.baseline.turns
            for way in self._intent_owners(row)
            if way not in self._table.way_index
        ]
        return len(fired), sum(fired)

    @cached_property
    def intents_after_reply(self) -> tuple[Grid, Grid]:
        """The same as `intents`, but in the columns of the intents after a reply."""
        table = self._later.after_reply.table
        intents, firing = [], []
        for column, row in self.rows.items():
            if row.fires_after_reply is None:
                continue
            replied = table.turn_index.get(after_neutral_reply(row.turn))
            if replied is None:
                continue
            for way in self._intent_owners(row):
                cell = self._heir(way, column, row), replied
                intents.append(cell)
                if way in row.fires_after_reply:
                    firing.append(cell)
        return self._grid(intents, len(table.turns)), self._grid(firing, len(table.turns))

    @cached_property
    def bleed_pairs(self) -> Grid:
        """The pairs on which a fire is bleed by either side's labels, and is not accepted."""
        table = self._table
        must_be_silent = np.zeros(len(table.turns), bool)
        for name, turns in self.baseline.buckets.items():
            if self.expectations.rule(name).expects_silence:
                must_be_silent[[table.turn_index[t] for t in turns if t in table.turn_index]] = True
        everything = Grid.of(np.ones(table.roles.shape, bool))
        silent = everything.only_turns(must_be_silent) - table.grid(Role.INTENT)
        negatives = self._grid(
            (way, column)
            for column, row in self.rows.items()
            for way, label in row.labels.items()
            if not label
        )
        pairs = table.grid(Role.NEGATIVE, Role.QUIET, Role.STRAY) | silent | negatives
        return (pairs - self._grid(self._accepted_cells())).only_turns(self.has_every_fire)

    @cached_property
    def reviews(self) -> Evidence[RoleTable] | None:
        """The reviews as the earlier ways match them, or None if the baseline is too old to say."""
        if self._state.scores:
            return self._state.scores.reviews
        today = self._later.workspace
        if not any(recorded.source for recorded in self.baseline.ways.values()):
            return None
        ways = filter(None, map(self._rebuilt_way, self.baseline.ways))
        by_id = {way.id: way for way in ways}
        rebuilt = replace(
            today,
            ways={way.id: way for way in by_id.values() if way.alias != NO_ALIAS},
            unscored={way.id: way for way in by_id.values() if way.alias == NO_ALIAS},
            ineligible={},
            probes=(),
            silent=(),
            panel=Panel(),
        )
        return self._later.scorer.with_curve(self.curve).score(rebuilt).reviews

    @property
    def ids_of_reviewed_ways(self) -> Mapping[str, str]:
        """The later id of each way of `reviews` that has moved."""
        return self.renamed if self._state.scores else {}

    def _rebuilt_way(self, way: str) -> Way | None:
        source, current = self.baseline.ways[way].source, self._later.workspace.every_way.get(way)
        if source is None:
            return current
        triggers = Triggers(
            source.pattern, source.pattern_strict, source.commands, source.has_trigger
        )
        twins = current.twins if current and source.alias != NO_ALIAS else ()
        return Way(
            way,
            Path(),
            source.alias,
            "",
            "",
            triggers,
            None,
            twins,
            recorded_sections=source.sections,
        )

    def _grid(self, cells: Iterable[tuple[str, int]], turn_count: int | None = None) -> Grid:
        way_index = self._table.way_index
        known = [(way_index[way], column) for way, column in cells if way in way_index]
        columns = len(self._table.turns) if turn_count is None else turn_count
        return Grid.empty(len(way_index), columns).with_cells(
            *np.array(known, np.intp).reshape(-1, 2).T
        )

    def _intent_owners(self, row: RecordedTurn) -> list[str]:
        return [
            way
            for way, label in row.labels.items()
            if label
            and way in self.baseline.ways
            and way not in self.retired_ways
            and (way, row.turn.digest) not in self._accepted_keys
        ]

    def _heir(self, way: str, column: int, row: RecordedTurn) -> str:
        """Give the way that an intent now belongs to, which differs if it was reassigned."""
        owners = self._table.owners.get(column, ())
        if way in owners or way not in self._table.way_index:
            return way
        return next((owner for owner in owners if not row.labels.get(owner)), way)

    def _lost_ways(self) -> Iterator[Removal]:
        corpus = self._later.corpus
        faults = {
            problem.way: f"its file is {problem.kind}: {problem.message}"
            for problem in self._later.workspace.problems
            if problem.kind in ("broken", "unscored")
        }
        for way, recorded in self.baseline.ways.items():
            if way not in corpus.index_of:
                yield Removal(way, "way", cause=faults.get(way, "it is gone"))
            elif way in corpus.switched_off or way in corpus.ineligible:
                yield Removal(
                    way, "way", cause=corpus.switched_off.get(way) or corpus.ineligible[way]
                )
            elif recorded.words and way not in corpus.aliases:
                yield Removal(way, "way", cause=faults.get(way, "it has no alias"))
            elif not can_fire(corpus, way):
                yield Removal(way, "way", cause="it has no pattern: or commands: any more")
            elif recorded.has_refire and not _has_refire(corpus.workspace.every_way[way]):
                yield Removal(way, "way", cause="it has no refire: line, so it is never shown")

    def _lost_turns(self) -> Iterator[Removal]:
        """List the labels and prompts that were deleted, but not those that were rewritten."""
        workspace, table = self._later.workspace, self._table
        silent = set(workspace.silent)
        for row in self.baseline.turns:
            owners = table.owners.get(table.turn_index.get(row.turn, -1), ())
            has_new_owner = any(not row.labels.get(owner) for owner in owners)
            for way, label in row.labels.items():
                is_kept = (row.turn, way) in workspace.labels or (label and has_new_owner)
                # The labels of a way that is gone are part of that way's removal.
                if not is_kept and way in workspace.ways:
                    yield Removal(way, "intent" if label else "negative", row.turn)
            if row.must_fire_nothing and row.turn not in silent:
                yield Removal(GOLDEN_NONE_SOURCE, "golden prompt", row.turn)
        for name, turns in self.baseline.buckets.items():
            kept = set(workspace.panel.buckets.get(name, ()))
            for turn in turns:
                if turn not in kept:
                    yield Removal(bucket_source(name), "panel prompt", turn)

    def _accepted_cells(self) -> Iterator[tuple[str, int]]:
        table = self._table
        for decision in self._later.workspace.decisions:
            if isinstance(decision, AcceptedPair):
                for turn in table.turn_index.keys() & decision.cosines:
                    is_confirmed = table.role(decision.target, turn).is_confirmed_bleed
                    if not is_confirmed or turn in decision.confirmed:
                        yield decision.target, table.turn_index[turn]


def _has_refire(way: Way) -> bool:
    return way.last_file.triggers.has_refire


def _moves_since(baseline: Baseline, later: Scores, renamed: Mapping[str, str]) -> dict[str, str]:
    """Find the ways that were moved by hand since a baseline was recorded."""
    corpus = later.corpus
    current_ids = {renamed.get(way, way) for way in baseline.ways}
    gone = {
        way: source_marks(recorded.source)
        for way, recorded in baseline.ways.items()
        if recorded.source and renamed.get(way, way) not in corpus.index_of
    }
    new = {
        way: source_marks(source_of(corpus, way, corpus.aliases.get(way, NO_ALIAS)))
        for way in corpus.ways
        if way not in current_ids
    }
    return find_moves(gone, new)
