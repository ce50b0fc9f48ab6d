"""Trying aliases with the real matcher, without fitting the bar again."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Self

from alias_tui.authoring.tuning.suggestion import Move, Suggestion
from alias_tui.evaluation.changes import Changes
from alias_tui.evaluation.evidence import Evidence
from alias_tui.evaluation.pasting import is_quoted_in
from alias_tui.evaluation.roles import Role, RoleTable
from alias_tui.evaluation.scores import Scores
from alias_tui.matching.grid import Grid
from alias_tui.model.panel import Weights
from alias_tui.model.turn import Turn
from alias_tui.model.way import Alias


@dataclass(frozen=True, eq=False)
class Trial:
    """All the evidence, matched with the aliases that have been tuned so far.

    `Scores` is not used for this, because all scores of a workspace share one cache of the intents
    after a reply. A search would keep replacing the results that the app's draft has there.
    """

    evidence: tuple[Evidence[RoleTable], ...]  # The reviews, the probes, and intents after a reply.
    weights: Weights

    @classmethod
    def of(cls, scores: Scores) -> Self:
        return cls(scores.evidence, scores.weights)

    @property
    def aliases(self) -> Mapping[str, Alias]:
        return self.evidence[0].matches.aliases

    def with_aliases(self, aliases: Mapping[str, Alias]) -> Self:
        curve = self.evidence[0].matches.curve
        return type(self)(tuple(p.following(aliases, curve) for p in self.evidence), self.weights)

    def quiet_fires(self) -> Grid:
        """Give the fires on the probes that should fire nothing."""
        _, probes, _ = self.evidence
        return probes.matches.fires & probes.table.grid(Role.QUIET)

    def wrong_fires(self, way: str) -> int:
        """Count a way's fires on reviewed turns and probes that are known not to want it."""
        roles = Role.MISFIRE, Role.NEGATIVE, Role.QUIET
        return sum(
            int((part.matches.fires & part.table.grid(*roles)).counts()[part.table.way_index[way]])
            for part in self.evidence
        )

    def changes_to(self, later: "Trial", way: str) -> Changes:
        """Give the flips of an edit of one way. An intent that its alias quotes earns nothing."""
        text = later.aliases[way].text

        def is_quoted(turn: Turn, flipped_way: str, role: Role, worth: float) -> bool:
            is_intent = role.should_fire and not role.is_reviewed
            return is_intent and flipped_way == way and is_quoted_in(turn.text, text)

        sides = list(zip(self.evidence, later.evidence, strict=True))
        return Changes(sides, self.weights, is_void=is_quoted)

    def suggestion(self, later: "Trial", way: str, move: Move) -> Suggestion:
        changes = self.changes_to(later, way)
        flips = tuple(flip for flip in changes.flips() if flip.worth)
        return Suggestion(way, move, self.aliases[way], later.aliases[way], changes.total, flips)
