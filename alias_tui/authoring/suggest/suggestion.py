"""An edit measured by the matcher, and the rules that a set of them must keep."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Self

from alias_tui.evaluation.changes import Changes, Flip
from alias_tui.authoring.effects import STRAY_WEIGHT
from alias_tui.evaluation.outcome import Outcome
from alias_tui.evaluation.scores import Scores
from alias_tui.authoring.suggest.steps import Step, stepped
from alias_tui.storage.alias import Alias
from alias_tui.evaluation.roles import Role


@dataclass(frozen=True)
class Suggestion:
    """One edit, measured on top of those before it and at today's bar."""

    step: Step
    alias: Alias  # With this edit and the earlier ones.
    source: str | None  # The prompt or the passage that an added phrase stands in.
    fixes: tuple[Flip, ...]
    costs: tuple[Flip, ...]

    @property
    def worth(self) -> float:
        return weight(self.fixes) - weight(self.costs)


@dataclass(frozen=True, eq=False)
class EditSet:
    """The suggestions for one way so far."""

    scores: Scores  # Without them.
    way: str
    suggestions: tuple[Suggestion, ...] = ()

    @property
    def alias(self) -> Alias:
        return self.suggestions[-1].alias if self.suggestions else self.scores.aliases[self.way]

    @property
    def outcome(self) -> Outcome:
        return Outcome(self.scores, self.scores.with_aliases({self.way: self.alias}))

    def with_step(self, step: Step, source: str | None) -> Self:
        alias = stepped(self.alias, [step])
        before, after = (
            self.scores.with_aliases({self.way: its}, refit=False) for its in (self.alias, alias)
        )
        flips = Changes(before, after).flips()
        fixes, costs = (tuple(f for f in flips if f.is_fix), tuple(f for f in flips if f.is_cost))
        found = Suggestion(step, alias, source, fixes, costs)
        return type(self)(self.scores, self.way, (*self.suggestions, found))

    @property
    def edits_are_sound(self) -> bool:
        """No edit only costs, and none undoes what an earlier one fixed."""
        fixed = set[tuple[object, str]]()
        for found in self.suggestions:
            costs = {(flip.prompt, flip.way) for flip in found.costs}
            if costs & fixed or (costs and not found.fixes):
                return False
            fixed |= {(flip.prompt, flip.way) for flip in found.fixes}
        return True


def is_harmful(outcome: Outcome) -> bool:
    """Whether the workspace is worse for it, or can no longer be calibrated."""
    spoils_fit = outcome.after.fit.refusal and not outcome.before.fit.refusal
    return outcome.verdict == "worse" or bool(spoils_fit)


def weight(flips: Iterable[Flip]) -> float:
    return sum(STRAY_WEIGHT if flip.role is Role.STRAY else 1 for flip in flips)
