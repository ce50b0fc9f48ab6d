"""Which flips count for nothing, because the change rewrote or copied the evidence for them."""

import functools
from collections import Counter
from collections.abc import Mapping
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from msgspec import Struct, field

from alias_tui.caching import cached_property
from alias_tui.evaluation.gate.earlier import Alignment
from alias_tui.evaluation.pasting import WayText, is_quoted_in, pasted_intents, was_copied, words_of
from alias_tui.evaluation.roles import Role, RoleTable
from alias_tui.evaluation.scores import Scores
from alias_tui.evaluation.tally import Tally
from alias_tui.model.turn import Turn

_JUDGED_ROLES = (Role.INTENT, Role.NEGATIVE, Role.WANTED)
# A turn is known here by its words, so that an intent and its copy after a reply go together.
_Words = tuple[str, ...]


class PastedIntent(NamedTuple):
    turn: Turn
    way: str
    former_id: str


class _Rewrites(Struct, frozen=True):
    """The turns that the earlier side had, and whose labels or reviews were changed."""

    count: int = 0
    overruled: set[_Words] = field(default_factory=set)  # An earlier judgement of these is gone.
    # Each of these turns has ways that it newly should fire.
    new_owners: dict[_Words, set[str]] = field(default_factory=dict)


class Fairness:
    """Holds a change to the rule that rewriting or pasting evidence earns nothing."""

    def __init__(
        self, before: Scores, after: Scores, earlier: Alignment, on_own_turns: Scores
    ) -> None:
        """`on_own_turns` is the earlier side with the labels and reviews that it had itself."""
        self._before, self._after, self._earlier = before, after, earlier
        self._on_own_turns = on_own_turns
        self._rewrites = _rewrites(
            (on_own_turns.probes.table, on_own_turns.reviews.table),
            (after.probes.table, after.reviews.table),
            tuple(earlier.renamed.items()),
        )
        self._texts: dict[str, tuple[WayText, WayText]] = {}

    @property
    def rewritten_count(self) -> int:
        return self._rewrites.count

    @cached_property
    def has_fed_fit(self) -> bool:
        """Whether the fit has gained a row that was no label before, or a repeat of a row."""
        own, later = self._on_own_turns, self._after.probes.table
        if later is own.probes.table:
            return False
        former_ids = self._earlier.former_ids
        was = Counter((probe.turn, probe.way) for probe in own.probes.table.fitted)
        now = Counter((probe.turn, former_ids.get(probe.way, probe.way)) for probe in later.fitted)
        return any(pair not in own.workspace.labels or now[pair] > 1 for pair in now - was)

    @cached_property
    def pasted(self) -> list[PastedIntent]:
        """The intents that stand in an edited alias, before the edit or after it."""
        pasted = []
        for way in self._earlier.edited_aliases(self._after):
            former_id = self._earlier.former_ids.get(way, way)
            turns = (*pasted_intents(self._after, way), *pasted_intents(self._before, former_id))
            pasted += [PastedIntent(turn, way, former_id) for turn in dict.fromkeys(turns)]
        return pasted

    def totals(self) -> tuple[Tally, Tally]:
        """Give the totals before and after, both without the pasted intents."""
        before, after = self._before.totals, self._after.totals
        for turn, way, former_id in self.pasted:
            before = _without_intent(before, self._before, turn, former_id)
            after = _without_intent(after, self._after, turn, way)
        return before, after

    def is_void(self, turn: Turn, way: str, role: Role, worth: float) -> bool:
        """Say whether a flip counts for nothing."""
        if way in self._earlier.retired_ways:
            return True
        if self._rewrites.count:
            words = words_of(turn.text)
            new_owners = self._rewrites.new_owners.get(words, set())
            if way in new_owners:
                # A new label does not excuse a fire that an earlier label had forbidden.
                return worth > 0 or role is not Role.NEGATIVE
            if words in self._rewrites.overruled:
                return worth > 0 or (role.should_fire and self._fires_any(turn, new_owners))
        return role.should_fire and self._is_pasted(turn, way, role, worth)

    def _is_pasted(self, turn: Turn, way: str, role: Role, worth: float) -> bool:
        before, after = self._texts_of(way)
        if before == after:
            return False
        is_in_alias = is_quoted_in(turn.text, before.alias) or is_quoted_in(turn.text, after.alias)
        if is_in_alias and role is not Role.WANTED:
            return True
        return worth > 0 and was_copied(turn.text, before, after)

    def _texts_of(self, way: str) -> tuple[WayText, WayText]:
        """Give a way's text before the change, and after it."""
        if way not in self._texts:
            former_id = self._earlier.former_ids.get(way, way)
            self._texts[way] = WayText.of(self._before, former_id), WayText.of(self._after, way)
        return self._texts[way]

    def _fires_any(self, turn: Turn, ways: set[str]) -> bool:
        """Say whether a turn fires one of some ways after the change, in any set of evidence."""
        for evidence in self._after.evidence:
            turn_index = evidence.table.turn_index.get(turn)
            if turn_index is not None:
                fires = evidence.counted_fires(evidence.matches).of_turn(turn_index)
                if any(fires[evidence.table.way_index[way]] for way in ways):
                    return True
        return False


@functools.lru_cache(maxsize=4)
def _rewrites(
    before: tuple[RoleTable, ...],
    after: tuple[RoleTable, ...],
    renamed: tuple[tuple[str, str], ...],
) -> _Rewrites:
    if before == after:
        return _Rewrites()
    old, new = _judgements(before, dict(renamed)), _judgements(after, {})
    later_ways = after[0].way_index
    later_turns = {turn for table in after for turn in table.turns}
    overruled = {turn for turn, way, _ in old - new if way in later_ways and turn in later_turns}
    judged_before = {turn for table in before for turn in table.turns}
    rewritten, new_owners = set(overruled), dict[_Words, set[str]]()
    for turn, way, role in new - old:
        if role.should_fire and turn in judged_before:
            rewritten.add(turn)
            new_owners.setdefault(words_of(turn.text), set()).add(way)
    return _Rewrites(len(rewritten), {words_of(turn.text) for turn in overruled}, new_owners)


def _judgements(
    tables: tuple[RoleTable, ...], renamed: Mapping[str, str]
) -> set[tuple[Turn, str, Role]]:
    judgements = set()
    for table in tables:
        ways = [renamed.get(way, way) for way in table.way_index]
        for role in _JUDGED_ROLES:
            for way_index, turn_index in np.transpose(table.grid(role).cells()).tolist():
                judgements.add((table.turns[turn_index], ways[way_index], role))
    return judgements


def _without_intent(totals: Tally, scores: Scores, turn: Turn, way: str) -> Tally:
    table, matches = scores.probes.table, scores.probes.matches
    if way in scores.ineligible or table.role(way, turn) is not Role.INTENT:
        return totals
    cell = np.array([table.way_index[way]]), np.array([table.turn_index[turn]])
    return replace(
        totals,
        intents=totals.intents - 1,
        firing=totals.firing - int(matches.fires.at(*cell).sum()),
        first=totals.first - int(matches.comes_first(*cell).sum()),
    )
