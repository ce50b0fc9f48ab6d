"""The earlier side of a comparison, whether it is a baseline, a git revision or the saved files."""

from collections.abc import Mapping
from typing import Self

import numpy as np
from msgspec import Struct, structs

from alias_tui.caching import Recent, cached_property
from alias_tui.evaluation.gate.earlier_bleed import EarlierBleed, columns_before_reply
from alias_tui.evaluation.gate.earlier_reviews import EarlierReviews, rescored_reviews
from alias_tui.evaluation.gate.gutting import count_proving_fires, is_alias_diluted, is_deeply_cut
from alias_tui.evaluation.gate.moves import moves_since_baseline
from alias_tui.evaluation.gate.recording import baseline_of
from alias_tui.evaluation.gate.removals import Removal, accepted_removals_in, find_removals
from alias_tui.evaluation.gate.rewording import rewordings, with_rewordings
from alias_tui.evaluation.pasting import WayText
from alias_tui.evaluation.roles import RoleTable
from alias_tui.evaluation.scores import Scores
from alias_tui.matching.grid import Bools, Grid, Indices
from alias_tui.model.baseline import Baseline, RecordedSource, RecordedTurn, RecordedWay
from alias_tui.model.curve import Curve
from alias_tui.model.panel import Expectations, Panel
from alias_tui.model.way import Alias, Triggers

_REMEMBERED_ALIGNMENTS = 3


class RecordedIntents(Struct, frozen=True, eq=False, dict=True):
    """The earlier intents that are still scored, and counts of those whose way is gone."""

    pairs: Grid
    fired: Grid
    gone_count: int = 0
    gone_fired_count: int = 0

    def firing_counts(self, fires: Grid) -> Indices:
        """Count, for each way, those of these intents that are among some fires."""
        way_indices, turn_indices = self._cells
        firing = way_indices[fires.at(way_indices, turn_indices)]
        return np.bincount(firing, minlength=len(fires.bits))

    @cached_property
    def _cells(self) -> tuple[Indices, Indices]:
        # Intents are so few of all pairs that looking each one up beats comparing whole grids.
        return self.pairs.cells()


class EarlierState:
    """What the gate compares with. It can be lined up with any later scores."""

    def __init__(self, baseline: Baseline, scores: Scores | None = None) -> None:
        """A baseline that was read from its file has no `scores`."""
        self.baseline = baseline
        self.scores = scores
        self._alignments: Recent[RoleTable, Alignment] = Recent(_REMEMBERED_ALIGNMENTS)

    @classmethod
    def of(cls, scores: Scores) -> Self:
        return cls(baseline_of(scores), scores)

    def aligned(self, later: Scores, renamed: Mapping[str, str]) -> "Alignment":
        """Line this state up with later scores. Edits of their aliases share the result."""
        return self._alignments.get(later.probes.table, lambda: Alignment(self, later, renamed))


class Alignment:
    """An earlier state, in the ids, rows and columns of later scores."""

    def __init__(self, state: EarlierState, later: Scores, renamed: Mapping[str, str]) -> None:
        self.earlier_scores = state.scores  # A baseline that was read from its file has none.
        self._later = later
        self._table = later.probes.table
        baseline = _with_ids(state.baseline, renamed)
        moves = moves_since_baseline(baseline, later)
        baseline = _with_ids(baseline, moves)
        self.reworded = rewordings(baseline, later.workspace)
        self.baseline = with_rewordings(baseline, self.reworded)
        # This gives the later id of each way that a draft has moved, or that was moved by hand.
        self.renamed = {**renamed, **moves}
        self.former_ids = {new: old for old, new in self.renamed.items()}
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
        if self.earlier_scores is None:
            return today.expectations
        return earlier_expectations(self.earlier_scores.workspace.panel, today)

    @cached_property
    def curve(self) -> Curve:
        if self.earlier_scores:
            return self.earlier_scores.curve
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

    def ways_with_edited_text(self, later: Scores) -> list[str]:
        """List the recorded ways whose alias, body or regexes differ from the record."""
        return sorted({*self._rewritten_in_files, *later.drafted_ways})

    def text_of(self, way: str) -> WayText | None:
        """Give the text that a way had, or None if the way is new or its text is not recorded."""
        recorded = self.baseline.ways.get(way)
        if recorded is None or recorded.source is None:
            return None
        if self.earlier_scores:
            return WayText.of(self.earlier_scores, self.former_ids.get(way, way))
        # A baseline holds only the first of the files that share an id.
        twins = self._later.workspace.every_way[way].twins
        aliases = [recorded.source.alias, *(twin.alias for twin in twins)]
        files: list[RecordedSource | Triggers] = [twin.triggers for twin in twins]
        return WayText.joined(aliases, recorded.source.sections, [recorded.source, *files])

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

    def unproven_ways(self, later: Scores) -> list[str]:
        """List the ways whose alias was diluted, and is never seen to fire where it should."""
        return [
            way
            for way, recorded in self.edited_aliases(later).items()
            if recorded
            and recorded.words
            and is_alias_diluted(way, recorded, later)
            and not count_proving_fires(later, way)
        ]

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
        grid_of = self._table.grid_of
        return RecordedIntents(grid_of(pairs), grid_of(fired), len(gone_fired), sum(gone_fired))

    @cached_property
    def intents_after_reply(self) -> RecordedIntents:
        """The same as `intents`, but in the columns of the intents after a reply."""
        table = self._later.after_reply.table
        pairs, fired = [], []
        for replied_column, column in columns_before_reply(self.rows, table).items():
            row = self.rows[column]
            for way in self._intent_owners(row):
                cell = self._present_owner(way, column, row), replied_column
                pairs.append(cell)
                if way in (row.fires_after_reply or ()):
                    fired.append(cell)
        return RecordedIntents(table.grid_of(pairs), table.grid_of(fired))

    @cached_property
    def bleed(self) -> EarlierBleed:
        return EarlierBleed(
            self._later, self.baseline, self.rows, self.expectations, self.earlier_scores
        )

    @cached_property
    def reviews(self) -> EarlierReviews | None:
        """The reviews as the earlier ways match them, or None if the baseline is too old to say."""
        if self.earlier_scores:
            evidence, renamed = self.earlier_scores.reviews, self.renamed
        elif any(recorded.source for recorded in self.baseline.ways.values()):
            evidence, renamed = rescored_reviews(self.baseline, self.curve, self._later), {}
        else:
            return None
        return EarlierReviews.of(evidence, self._later.reviews.table, renamed, self.retired_ways)

    @cached_property
    def _accepted_keys(self) -> set[tuple[str, str]]:
        """The keys of the removals that were accepted.

        An acceptance that the earlier side already held is of something that came back since, so
        it excuses nothing now.
        """
        accepted = set(accepted_removals_in(self._later.workspace))
        if self.earlier_scores:
            accepted.difference_update(accepted_removals_in(self.earlier_scores.workspace))
        keys = {(decision.owner, decision.digest) for decision in accepted}
        return keys.intersection(removal.key for removal in self.removals)

    @cached_property
    def _rewritten_in_files(self) -> list[str]:
        # Every draft shares this list, so it must not depend on the draft that was aligned first.
        saved = self._later.with_aliases(self._later.corpus.aliases, refit=False)
        return [
            way for way in saved.aliases if self.text_of(way) not in (None, WayText.of(saved, way))
        ]

    @cached_property
    def _edited_in_files(self) -> list[str]:
        aliases = self._later.corpus.aliases
        return [way for way in aliases if _may_differ(aliases[way], self.baseline.ways.get(way))]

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


def earlier_expectations(earlier: Panel, later: Panel) -> Expectations:
    """Give the earlier limits, which a change cannot loosen, with the rules of any new buckets."""
    rules = later.expectations.buckets
    of_new_buckets = {name: rule for name, rule in rules.items() if name not in earlier.buckets}
    buckets = of_new_buckets | earlier.expectations.buckets
    return structs.replace(earlier.expectations, buckets=buckets)


def _with_ids(baseline: Baseline, renamed: Mapping[str, str]) -> Baseline:
    return baseline.with_ids(lambda way: renamed.get(way, way)) if renamed else baseline


def _may_differ(alias: Alias, recorded: RecordedWay | None) -> bool:
    if recorded and recorded.source:
        return alias != recorded.source.alias
    # An old baseline holds only the length of an alias.
    return recorded is None or recorded.words != len(alias.text.split())
