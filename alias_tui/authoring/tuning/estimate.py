"""An estimate of what tuning gains on turns that it has not seen."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from alias_tui.authoring.tuning.folds import Fires, Fold, folds_of, review_groups, unseen_fires
from alias_tui.authoring.tuning.trial import Trial
from alias_tui.authoring.tuning.tuner import Checkpoint, Tuner, in_order_of_need
from alias_tui.evaluation.roles import Role
from alias_tui.evaluation.scores import Scores
from alias_tui.matching.grid import Grid, Indices
from alias_tui.model.way import Alias
from alias_tui.text import counted, listed

FOLDS = 3
ENOUGH_REVIEWS = 400  # With fewer, more are advised even if no single way stands out.
_RESAMPLES = 1000
_FEWEST_CONVERSATIONS_TO_RESAMPLE = 5
_FEWEST_TO_COUNT = 3
_LEAST_UNSEEN_FAULTS = 3
_WAYS_NAMED = 5
NOUNS = {
    "misfires": "misfires",
    "wanted": "wanted ways that fire",
    "intents": "intents that fire",
    "strays": "strays",
}


@dataclass(frozen=True)
class Count:
    """One figure before and after tuning. The range of `after` holds 95%."""

    n: int  # The figure is counted on this many turns, or out of this many pairs that should fire.
    before: int
    after: int
    low: int
    high: int

    def __str__(self) -> str:
        return f"{self.before:,}→{self.after:,} ({self.low:,} to {self.high:,}, n {self.n:,})"


@dataclass(frozen=True)
class TuningEstimate:
    counts: dict[str, Count | None]  # The keys are those of NOUNS. None means too few to count.
    reviews: int
    conversations: int
    needs_reviews: tuple[str, ...]  # More reviews would help these ways most.

    @property
    def figures(self) -> str:
        told = [f"{NOUNS[name]} {count}" for name, count in self.counts.items() if count]
        if not told:
            return "There are too few reviews and intents to estimate the gain on unseen turns."
        return f"On turns that the search was not given: {'; '.join(told)}."

    @property
    def advice(self) -> str:
        """Say whether more reviews would help, and which ways."""
        sentences = []
        if not self.reviews:
            sentences.append("Probes say little of real misfires; review some real turns.")
        elif self.conversations < 2:
            sentences.append("The reviews are of one conversation, which flatters the estimate.")
        if self.needs_reviews:
            ways = listed(self.needs_reviews, _WAYS_NAMED)
            sentences.append(f"More reviews would help most for {ways}.")
        elif 0 < self.reviews < ENOUGH_REVIEWS:
            sentences.append(f"With only {counted(self.reviews, 'review')}, more would help.")
        elif self.reviews:
            sentences.append("More reviews of such conversations would add little.")
        return " ".join(sentences)

    def __str__(self) -> str:
        return f"{self.figures} {self.advice}"


@dataclass(frozen=True, eq=False)
class CrossValidation:
    """The fires on every held turn, before tuning and after a search that lacked that turn."""

    scores: Scores
    folds: Sequence[Fold]
    unseen: Fires
    seen: Fires  # These are the fires on each turn after a search that did have the turn.

    def estimate(self, way: str | None = None) -> TuningEstimate:
        """Count the fires of one way, or of all."""
        scores, reviews = self.scores, self.scores.workspace.reviews
        is_counted = np.array([way in (None, other) for other in scores.corpus.ways], bool)
        wanted = scores.reviews.table.grid(Role.WANTED)
        intents = scores.probes.table.grid(Role.INTENT).only_ways(scores.corpus.competes)
        needed = Fires(wanted, wanted, intents, intents).on(scores, self.folds)
        held_intents = np.flatnonzero(needed.intents.filled_turns())
        sizes = (
            len(reviews),
            needed.wanted.only_ways(is_counted).total(),
            needed.intents.only_ways(is_counted).total(),
            len(held_intents),
        )
        review_units, intent_units = self._review_units(), [*held_intents[:, None]]
        units = review_units, review_units, intent_units, intent_units
        before = Fires.of(Trial.of(scores)).on(scores, self.folds)
        counts = {
            name: _count(n, was.only_ways(is_counted), now.only_ways(is_counted), resampled)
            for name, n, was, now, resampled in zip(
                Fires._fields, sizes, before, self.unseen, units, strict=True
            )
        }
        conversations = len({review.conversation for review in reviews})
        needing = tuple(other for other in self._needing_reviews() if way in (None, other))
        return TuningEstimate(counts, len(reviews), conversations, needing)

    def _review_units(self) -> list[Indices]:
        """Group the reviews' columns by conversation, if there are enough to resample those."""
        table = self.scores.reviews.table
        groups = review_groups(self.scores.workspace.reviews, len(self.folds))
        if len(groups) < _FEWEST_CONVERSATIONS_TO_RESAMPLE:
            return [*np.arange(len(table.turns))[:, None]]
        return [np.array([table.turn_index[review.turn] for review in group]) for group in groups]

    def _needing_reviews(self) -> list[str]:
        """List the ways that do well only on the reviews that the search was given."""
        lost = self.seen.wanted.counts() - self.unseen.wanted.counts()
        gaps = self.unseen.misfires.counts() - self.seen.misfires.counts()
        gaps = gaps + self.scores.weights.wanted * lost
        worst_first = np.argsort(-gaps, kind="stable")
        return [self.scores.corpus.ways[i] for i in worst_first if gaps[i] >= _LEAST_UNSEEN_FAULTS]


def tuned_quickly(scores: Scores, ways: Sequence[str], checkpoint: Checkpoint) -> Iterator[Trial]:
    """Give the state after each way of a search that only an estimate is made from."""
    tuner = Tuner(scores, checkpoint)
    for way in in_order_of_need(scores, ways):
        tuner.tune_quickly(way)
        yield tuner.trial


def cross_validate(
    scores: Scores,
    ways: Sequence[str],
    progress: Callable[[int, int], None],
    checkpoint: Checkpoint,
) -> CrossValidation:
    """Tune the ways once for each fold, without it. The order of the ways is found anew too."""
    folds = folds_of(scores.workspace, FOLDS)

    # This is a function so that one fold's scores are freed before those of the next are made.
    def tuned_without(fold: Fold, earlier_folds: int) -> Mapping[str, Alias]:
        saved = scores.scorer.score(fold.taken_from(scores.workspace), scores)
        learnt = saved.with_aliases(scores.aliases)
        aliases = learnt.aliases
        for done, trial in enumerate(tuned_quickly(learnt, ways, checkpoint), 1):
            aliases = trial.aliases
            progress(earlier_folds * len(ways) + done, len(folds) * len(ways))
        return aliases

    tuned = [tuned_without(fold, index) for index, fold in enumerate(folds)]
    unseen = unseen_fires(scores, dict(zip(folds, tuned, strict=True)))
    seen = unseen_fires(scores, dict(zip(folds, [*tuned[1:], *tuned[:1]], strict=True)))
    return CrossValidation(scores, folds, unseen, seen)


def _count(n: int, before: Grid, after: Grid, units: Sequence[Indices]) -> Count | None:
    """Count fires, with a range from resampling the units: conversations, or else single turns."""
    if n < _FEWEST_TO_COUNT:
        return None
    was, now = _fires_by_unit(before, units), _fires_by_unit(after, units)
    draws = np.random.default_rng(0).integers(len(units), size=(_RESAMPLES, len(units)))
    drawn_before, drawn_after = was[draws].sum(axis=1), now[draws].sum(axis=1)
    # Each draw is scaled to the figure before tuning, which is known. One is added against zeros.
    scaled = (drawn_after + 1) * (was.sum() + 1) / (drawn_before + 1) - 1
    low, high = np.percentile(scaled, [2.5, 97.5])
    total = after.total()
    return Count(n, before.total(), total, min(total, max(0, round(low))), max(total, round(high)))


def _fires_by_unit(fires: Grid, units: Sequence[Indices]) -> NDArray[np.int64]:
    by_turn = np.bincount(fires.cells()[1], minlength=fires.turn_count)
    return np.array([by_turn[unit].sum() for unit in units], np.int64)
