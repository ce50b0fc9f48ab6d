"""Cross-validation: tuning without some conversations and intents, and counting on those alone."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from alias_tui.authoring.tuning.trial import Trial
from alias_tui.evaluation.pasting import words_of
from alias_tui.evaluation.roles import Role
from alias_tui.evaluation.scores import Scores
from alias_tui.matching.grid import Bools, Grid
from alias_tui.model.review import Review
from alias_tui.model.turn import Turn
from alias_tui.model.way import Alias
from alias_tui.model.workspace import Workspace


@dataclass(frozen=True)
class Fold:
    """The reviewed turns and the intents that one search is not given."""

    reviewed: frozenset[Turn]
    intents: frozenset[Turn]

    def taken_from(self, workspace: Workspace, most_reviews: int | None = None) -> Workspace:
        """Give the workspace without this fold, and with at most so many reviews, drawn by hash."""
        reviews = [review for review in workspace.reviews if review.turn not in self.reviewed]
        if most_reviews is not None:
            reviews = sorted(reviews, key=lambda review: review.turn.digest)[:most_reviews]
        probes = tuple(probe for probe in workspace.probes if probe.turn not in self.intents)
        return replace(workspace, reviews=tuple(reviews), probes=probes)


class Fires(NamedTuple):
    """The fires that tuning is judged by. Two grids are of the reviews, and two of the probes."""

    misfires: Grid
    wanted: Grid  # These are by any rule.
    intents: Grid
    strays: Grid

    @classmethod
    def of(cls, trial: Trial) -> "Fires":
        reviews, probes, _ = trial.evidence
        return cls(
            reviews.matches.fires & reviews.table.grid(Role.MISFIRE),
            reviews.matches.injected & reviews.table.grid(Role.WANTED),
            probes.matches.fires & probes.table.grid(Role.INTENT),
            probes.matches.fires & probes.table.grid(Role.STRAY),
        )

    def on(self, scores: Scores, folds: Collection[Fold]) -> "Fires":
        """Keep only the fires on the turns of some folds."""
        is_reviewed = _among(scores.reviews.table.turns, [fold.reviewed for fold in folds])
        is_intent = _among(scores.probes.table.turns, [fold.intents for fold in folds])
        masks = is_reviewed, is_reviewed, is_intent, is_intent
        return Fires(*map(Grid.only_turns, self, masks))

    def merged(self, other: "Fires") -> "Fires":
        return Fires(*map(Grid.__or__, self, other))


def folds_of(workspace: Workspace, count: int) -> list[Fold]:
    """Deal out whole conversations, and each way's intents, as evenly as can be."""
    reviewed: list[set[Turn]] = [set() for _ in range(count)]
    for group in sorted(review_groups(workspace.reviews, count), key=len, reverse=True):
        min(reviewed, key=len).update(review.turn for review in group)

    # A fitted row would move the bar by leaving, and a panel prompt cannot leave.
    fitted = (probe.turn for probe in workspace.probes if probe.is_fitted)
    staying = {*fitted, *workspace.panel.turns}
    fold_of_words: dict[tuple[str, ...], int] = {}
    intents: list[set[Turn]] = [set() for _ in range(count)]
    dealt: Counter[str] = Counter()
    for (turn, way), probe in workspace.labels.items():
        if probe.label and turn not in staying:
            intents[fold_of_words.setdefault(words_of(turn.text), dealt[way] % count)].add(turn)
            dealt[way] += 1
    held = zip(reviewed, intents, strict=True)
    return [Fold(*map(frozenset, turns)) for turns in held if any(turns)]


def review_groups(reviews: Sequence[Review], count: int) -> list[Sequence[Review]]:
    """Group reviews by conversation. Those of a single one are cut into `count` stretches."""
    by_conversation: dict[str, list[Review]] = {}
    for review in reviews:
        by_conversation.setdefault(review.conversation, []).append(review)
    if len(by_conversation) > 1:
        return list(by_conversation.values())
    size = max(1, -(-len(reviews) // count))
    return [reviews[start : start + size] for start in range(0, len(reviews), size)]


def unseen_fires(scores: Scores, aliases_by_fold: Mapping[Fold, Mapping[str, Alias]]) -> Fires:
    """Match each fold's turns, at a held bar, with the aliases that were tuned without it."""
    start = Trial.of(scores)
    fires = Fires.of(start).on(scores, [])
    for fold, aliases in aliases_by_fold.items():
        fires = fires.merged(Fires.of(start.with_aliases(aliases)).on(scores, [fold]))
    return fires


def _among(turns: Sequence[Turn], groups: Sequence[frozenset[Turn]]) -> Bools:
    return np.array([any(turn in group for group in groups) for turn in turns], bool)
