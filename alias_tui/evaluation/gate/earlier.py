"""The earlier side of a comparison, whether it is a baseline, a git revision or the saved files."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from typing import NamedTuple, Self

import numpy as np

from alias_tui.caching import cached_property
from alias_tui.evaluation.gate.earlier_reviews import EarlierReviews, rescored_reviews
from alias_tui.evaluation.gate.gutting import is_deeply_cut
from alias_tui.evaluation.gate.moves import moves_since_baseline
from alias_tui.evaluation.gate.recording import baseline_of
from alias_tui.evaluation.gate.removals import Removal, find_removals
from alias_tui.evaluation.roles import Role, RoleTable, after_neutral_reply
from alias_tui.evaluation.scores import Scores
from alias_tui.matching.grid import Bools, Grid
from alias_tui.model.baseline import Baseline, RecordedTurn, RecordedWay
from alias_tui.model.curve import Curve
from alias_tui.model.decision import AcceptedPair, AcceptedRemoval
from alias_tui.model.panel import Expectations, Panel
from alias_tui.model.way import Alias

_REMEMBERED_ALIGNMENTS = 3


class RecordedIntents(NamedTuple):
    """The earlier intents that are still scored, and counts of those whose way is gone."""

    pairs: Grid
    fired: Grid
    gone_count: int = 0
    gone_fired_count: int = 0


class EarlierState:
    """What the gate compares with. It can be lined up with any later scores."""

    def __init__(self, baseline: Baseline, scores: Scores | None = None) -> None:
        """A baseline that was read from its file has no `scores`."""
        self.baseline = baseline
        self.scores = scores
        self._alignments: dict[RoleTable, Alignment] = {}

    @classmethod
    def of(cls, scores: Scores) -> Self:
        return cls(baseline_of(scores), scores)

    def aligned(self, later: Scores, renamed: Mapping[str, str]) -> "Alignment":
        """Line this state up with later scores. Edits of their aliases share the result."""
        alignment = self._alignments.get(later.probes.table)
        if alignment is None:
            alignment = Alignment(self, later, renamed)
            # A new dictionary is made each time, because other threads may be reading the old one.
            recent = list(self._alignments.items())[1 - _REMEMBERED_ALIGNMENTS :]
            self._alignments = {**dict(recent), later.probes.table: alignment}
        return alignment


class Alignment:
    """An earlier state, in the ids, rows and columns of later scores."""

    def __init__(self, state: EarlierState, later: Scores, renamed: Mapping[str, str]) -> None:
        self._earlier_scores = state.scores
        self._later = later
        self._table = later.probes.table
        baseline = _with_ids(state.baseline, renamed)
        moves = moves_since_baseline(baseline, later)
        self.baseline = _with_ids(baseline, moves)
        # This gives the later id of each way that a draft has moved, or that was moved by hand.
        self.renamed = {**renamed, **moves}
        self._accepted_keys = {
            (decision.owner, decision.digest)
            for decision in later.workspace.decisions
            if isinstance(decision, AcceptedRemoval)
        }
        # Each recorded turn that is still scored stands here under its later column.
        self.rows = {
            self._table.turn_index[row.turn]: row
            for row in self.baseline.turns
            if row.turn in self._table.turn_index
        }

    @cached_property
    def expectations(self) -> Expectations:
        """The limits to judge by. A baseline holds none, so it is judged by today's."""
        today = self._later.workspace.panel
        if self._earlier_scores is None:
            return today.expectations
        return earlier_expectations(self._earlier_scores.workspace.panel, today)

    @cached_property
    def curve(self) -> Curve:
        if self._earlier_scores:
            return self._earlier_scores.curve
        fire_probability = self._later.curve.fire_probability
        return Curve(self.baseline.a, self.baseline.b, "given", fire_probability)

    def edited_aliases(self, later: Scores) -> dict[str, RecordedWay | None]:
        """Give the scored ways whose alias is not known to be as recorded, with their records."""
        edited = {}
        for way in sorted({*self._edited_in_files, *later.drafted_ways}):
            recorded = self.baseline.ways.get(way)
            if _may_differ(later.aliases[way], recorded) and way not in later.ineligible:
                edited[way] = recorded
        return edited

    @cached_property
    def is_new_way(self) -> Bools:
        """Which later ways could not fire in the earlier state."""
        return np.array([way not in self.baseline.ways for way in self._later.corpus.ways], bool)

    @cached_property
    def removals(self) -> list[Removal]:
        """All that stopped being measured, whether or not the author has accepted that."""
        return find_removals(self.baseline, self._later)

    @cached_property
    def unaccepted_removals(self) -> list[Removal]:
        return [removal for removal in self.removals if removal.key not in self._accepted_keys]

    @cached_property
    def accepted_removals(self) -> list[Removal]:
        return [removal for removal in self.removals if removal.key in self._accepted_keys]

    @cached_property
    def retired_ways(self) -> set[str]:
        """The ways that were removed on purpose, which are left out on both sides."""
        return {removal.owner for removal in self.accepted_removals if removal.is_whole_way}

    @cached_property
    def deeply_cut_ways(self) -> list[str]:
        """The ways that have less than half of the guidance that they had."""
        recorded_ways = self.baseline.ways.items()
        return [way for way, recorded in recorded_ways if is_deeply_cut(way, recorded, self._later)]

    @cached_property
    def relabelled_count(self) -> int:
        """How many recorded labels now have the other value."""
        labels = self._later.workspace.labels
        return sum(
            (row.turn, way) in labels and labels[row.turn, way].label != label
            for row in self.rows.values()
            for way, label in row.labels.items()
        )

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
    def intents(self) -> RecordedIntents:
        pairs, fired = [], []
        for column, row in self.rows.items():
            for way in self._intent_owners(row):
                cell = self._present_owner(way, column, row), column
                pairs.append(cell)
                if way in row.fires:
                    fired.append(cell)
        gone_fired = [
            way in row.fires
            for row in self.baseline.turns
            for way in self._intent_owners(row)
            if way not in self._table.way_index
        ]
        return RecordedIntents(
            self._grid(pairs), self._grid(fired), len(gone_fired), sum(gone_fired)
        )

    @cached_property
    def intents_after_reply(self) -> RecordedIntents:
        """The same as `intents`, but in the columns of the intents after a reply."""
        table = self._later.after_reply.table
        pairs, fired = [], []
        for column, row in self.rows.items():
            if row.fires_after_reply is None:
                continue
            replied_column = table.turn_index.get(after_neutral_reply(row.turn))
            if replied_column is None:
                continue
            for way in self._intent_owners(row):
                cell = self._present_owner(way, column, row), replied_column
                pairs.append(cell)
                if way in row.fires_after_reply:
                    fired.append(cell)
        return RecordedIntents(self._grid(pairs, table), self._grid(fired, table))

    @cached_property
    def bleed_pairs(self) -> Grid:
        """The pairs on which a fire is bleed by either side's labels, and is not accepted."""
        table = self._table
        must_be_silent = np.zeros(len(table.turns), bool)
        for name, turns in self.baseline.buckets.items():
            if self.expectations.rule(name).expects_silence:
                kept = table.turn_index.keys() & turns
                must_be_silent[[table.turn_index[turn] for turn in kept]] = True
        everything = Grid.of(np.ones(table.roles.shape, bool))
        silent = everything.only_turns(must_be_silent) - table.grid(Role.INTENT)
        negatives = self._grid(
            (way, column)
            for column, row in self.rows.items()
            for way, label in row.labels.items()
            if not label
        )
        pairs = table.grid(Role.NEGATIVE, Role.QUIET, Role.STRAY) | silent | negatives
        return (pairs - self.accepted_pairs).only_turns(self.has_every_fire)

    @cached_property
    def accepted_pairs(self) -> Grid:
        """The pairs that the author has accepted, less any that were confirmed as bleed since."""
        return self._grid(self._accepted_cells())

    @cached_property
    def reviews(self) -> EarlierReviews | None:
        """The reviews as the earlier ways match them, or None if the baseline is too old to say."""
        if self._earlier_scores:
            evidence, renamed = self._earlier_scores.reviews, self.renamed
        elif any(recorded.source for recorded in self.baseline.ways.values()):
            evidence, renamed = rescored_reviews(self.baseline, self.curve, self._later), {}
        else:
            return None
        return EarlierReviews.of(evidence, self._later.reviews.table, renamed, self.retired_ways)

    @cached_property
    def _edited_in_files(self) -> list[str]:
        aliases = self._later.corpus.aliases
        return [way for way in aliases if _may_differ(aliases[way], self.baseline.ways.get(way))]

    def _grid(self, cells: Iterable[tuple[str, int]], table: RoleTable | None = None) -> Grid:
        table = table or self._table
        known = [(table.way_index[way], column) for way, column in cells if way in table.way_index]
        way_indices, columns = np.array(known, np.intp).reshape(-1, 2).T
        return Grid.empty(len(table.way_index), len(table.turns)).with_cells(way_indices, columns)

    def _intent_owners(self, row: RecordedTurn) -> list[str]:
        return [
            way
            for way, label in row.labels.items()
            if label
            and way in self.baseline.ways
            and way not in self.retired_ways
            and (way, row.turn.digest) not in self._accepted_keys
        ]

    def _present_owner(self, way: str, column: int, row: RecordedTurn) -> str:
        """Give the way that an intent now belongs to, which differs if it was reassigned."""
        owners = self._table.owners.get(column, ())
        if way in owners or way not in self._table.way_index:
            return way
        return next((owner for owner in owners if not row.labels.get(owner)), way)

    def _accepted_cells(self) -> Iterator[tuple[str, int]]:
        table = self._table
        for decision in self._later.workspace.decisions:
            if isinstance(decision, AcceptedPair):
                for turn in table.turn_index.keys() & decision.cosines:
                    is_confirmed = table.role(decision.target, turn).is_confirmed_bleed
                    if not is_confirmed or turn in decision.confirmed:
                        yield decision.target, table.turn_index[turn]


def earlier_expectations(earlier: Panel, later: Panel) -> Expectations:
    """Give the earlier limits, which a change cannot loosen, with the rules of any new buckets."""
    rules = later.expectations.buckets
    of_new_buckets = {name: rule for name, rule in rules.items() if name not in earlier.buckets}
    return replace(earlier.expectations, buckets=of_new_buckets | earlier.expectations.buckets)


def _with_ids(baseline: Baseline, renamed: Mapping[str, str]) -> Baseline:
    return baseline.with_ids(lambda way: renamed.get(way, way)) if renamed else baseline


def _may_differ(alias: Alias, recorded: RecordedWay | None) -> bool:
    if recorded and recorded.source:
        return alias != recorded.source.alias
    # An old baseline holds only the length of an alias.
    return recorded is None or recorded.words != len(alias.text.split())
