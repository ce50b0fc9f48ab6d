"""Which flips count for nothing, because the change rewrote or copied the evidence for them."""

import functools
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from alias_tui.caching import cached_property
from alias_tui.evaluation.gate.earlier import Alignment
from alias_tui.evaluation.pasting import pasted_intents, stands_in, was_copied, way_texts, words_of
from alias_tui.evaluation.roles import Role, RoleTable
from alias_tui.evaluation.scores import Scores
from alias_tui.model.turn import Turn

_JUDGED_ROLES = (Role.INTENT, Role.NEGATIVE, Role.WANTED)
# A turn is known here by its words, so that an intent and its copy after a reply go together.
_Words = tuple[str, ...]


@dataclass(frozen=True)
class _Rewrites:
    """The turns on which an earlier label or review was changed."""

    count: int
    turns: set[_Words]
    heirs: dict[_Words, list[str]]  # These ways are newly expected to fire on each such turn.


class Fairness:
    """Holds a change to the rule that rewriting or pasting evidence earns nothing."""

    def __init__(self, before: Scores, after: Scores, earlier: Alignment) -> None:
        self._before, self._after = before, after
        self._retired = earlier.retired_ways
        self._former_id = {new: old for old, new in earlier.renamed.items()}
        self._rewrites = _rewrites(
            (before.probes.table, before.reviews.table),
            (after.probes.table, after.reviews.table),
            tuple(earlier.renamed.items()),
        )
        self._texts_of = functools.cache(self._find_texts)

    @property
    def rewritten_count(self) -> int:
        return self._rewrites.count

    @cached_property
    def pasted(self) -> list[tuple[Turn, str, str | None]]:
        """The intents that stand in an edited alias on either side, with the way's two ids."""
        pasted = []
        for way, alias in self._after.aliases.items():
            former_id = self._former_id.get(way, way)
            former_alias = self._before.aliases.get(former_id)
            if alias is not former_alias and alias != former_alias:
                turns = (
                    *pasted_intents(self._after, way),
                    *pasted_intents(self._before, former_id),
                )
                earlier_id = former_id if former_alias else None
                pasted += [(turn, way, earlier_id) for turn in dict.fromkeys(turns)]
        return pasted

    def is_void(self, turn: Turn, way: str, role: Role, worth: float) -> bool:
        if way in self._retired:
            return True
        if self._rewrites.turns and words_of(turn.text) in self._rewrites.turns:
            return worth > 0 or self._passed_to_heir(turn, way, role)
        if not role.should_fire:
            return False
        before, after = self._texts_of(way)
        if before == after:
            return False
        if role is not Role.WANTED and any(
            stands_in(turn.text, side[0]) for side in (before, after)
        ):
            return True
        return worth > 0 and was_copied(turn.text, before, after)

    def _find_texts(self, way: str) -> tuple[tuple[str, str], tuple[str, str]]:
        return way_texts(self._before, self._former_id.get(way, way)), way_texts(self._after, way)

    def _passed_to_heir(self, turn: Turn, way: str, role: Role) -> bool:
        """Say whether a cost is only a turn passing to the way that it was reassigned to."""
        heirs = self._rewrites.heirs.get(words_of(turn.text), [])
        if not role.should_fire:
            return way in heirs and role is not Role.NEGATIVE
        for evidence in self._after.evidence:
            turn_index = evidence.table.turn_index.get(turn)
            if turn_index is not None:
                fires = evidence.counted_fires(evidence.matches).of_turn(turn_index)
                if any(fires[evidence.table.way_index[heir]] for heir in heirs):
                    return True
        return False


@functools.lru_cache(maxsize=4)
def _rewrites(
    before: tuple[RoleTable, ...],
    after: tuple[RoleTable, ...],
    renamed: tuple[tuple[str, str], ...],
) -> _Rewrites:
    if before == after:
        return _Rewrites(0, set(), {})
    old, new = _judgements(before, dict(renamed)), _judgements(after, {})
    later_ways = after[0].way_index
    later_turns = {turn for table in after for turn in table.turns}
    changed = [turn for turn, way, _ in old - new if way in later_ways and turn in later_turns]
    turns = {words_of(turn.text) for turn in changed}
    heirs: dict[_Words, list[str]] = {}
    for turn, way, role in new - old:
        if role.should_fire and words_of(turn.text) in turns:
            heirs.setdefault(words_of(turn.text), []).append(way)
    return _Rewrites(len(changed), turns, heirs)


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
