"""Choosing which labelled rows to fit, so that the bar lands where the author wants it.

A labelled row may move into the fit, and a negative may move out. An intent never leaves the fit,
and no label is made up.
"""

from collections import Counter

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from alias_tui.errors import UserError
from alias_tui.evaluation.calibration import (
    BAR_TOLERANCE,
    FEWEST_OF_A_CLASS,
    FEWEST_ROWS,
    Fit,
    fit_probes,
    sigmoid,
)
from alias_tui.evaluation.pasting import is_quoted_in
from alias_tui.evaluation.scores import Scores
from alias_tui.matching.grid import Bools
from alias_tui.model.edits import Label
from alias_tui.model.probe import Probe
from alias_tui.text import counted

_WORTH_A_MOVE = 0.8  # A move within the tolerance must leave at most this share of the distance.
_MOST_MOVES = 300
_MOVES_TRIED_A_STEP = 12
# A move's gain is scaled by these, so that hard negatives go first, spread over many ways.
_INTENT_PREFERENCE = 0.4
_LEAVING_PREFERENCE = 0.6
_SAME_WAY_PREFERENCE = 0.7


class RowChoice(Struct, frozen=True):
    moves: tuple[Label, ...]  # Each one's `is_fitted` says where the row is to be.
    bar: float  # This is the nearest to the wanted bar that the search came.


def choose_rows(scores: Scores, wanted_bar: float, aim: float = BAR_TOLERANCE) -> RowChoice:
    """Search greedily, moving at each step the one row that brings the bar nearest.

    Within the tolerance, the search goes on towards a closer `aim` only while each move pays well.
    """
    search = _RowSearch(scores, wanted_bar)
    is_fitted = search.large_enough()
    for _ in range(_MOST_MOVES):
        distance = search.distance(is_fitted)
        improved = search.step(is_fitted) if distance > aim else None
        if improved is None:
            break
        if distance <= BAR_TOLERANCE and search.distance(improved) > _WORTH_A_MOVE * distance:
            break
        is_fitted = improved
    bar = search.bar(is_fitted)
    if bar is None:
        raise UserError("No choice of these labels gives a fit that the engine accepts.")
    moved = (search.rows[row] for row in np.flatnonzero(is_fitted != search.was_fitted).tolist())
    return RowChoice(tuple(Label(p.turn, p.way, p.label, not p.is_fitted) for p in moved), bar)


class _RowSearch:
    """A choice of rows is an array that says of each row whether it is fitted."""

    def __init__(self, scores: Scores, wanted_bar: float) -> None:
        self._curves, self._wanted_bar = scores.curves, wanted_bar
        labels = scores.workspace.labels
        self.rows = [probe for probe in labels.values() if _can_be_fitted(scores, probe)]
        self.was_fitted = np.array([probe.is_fitted for probe in self.rows], bool)
        self._is_intent = np.array([probe.label for probe in self.rows], bool)
        self._cosines = np.array([_fit_cosine(scores, probe) for probe in self.rows], np.float64)
        # A repeated row counts again in the fit, and leaves it with the row that it repeats.
        row_of = {(probe.turn, probe.way): row for row, probe in enumerate(self.rows)}
        repeats = [p for p in scores.probes.table.fitted if labels[p.turn, p.way] is not p]
        self._repeated_rows = np.array([row_of[p.turn, p.way] for p in repeats], np.intp)
        self._repeated_labels = np.array([probe.label for probe in repeats], bool)

    def fit(self, is_fitted: Bools) -> Fit:
        is_repeat_fitted = is_fitted[self._repeated_rows]
        repeated_cosines = self._cosines[self._repeated_rows[is_repeat_fitted]]
        return fit_probes(
            np.concatenate([self._cosines[is_fitted], repeated_cosines]),
            np.concatenate([self._is_intent[is_fitted], self._repeated_labels[is_repeat_fitted]]),
        )

    def bar(self, is_fitted: Bools) -> float | None:
        """Give the bar of a choice, or None if its fit would not be used."""
        fit = self.fit(is_fitted)
        curve = None if fit.is_too_small else self._curves.curve_of(fit)
        return curve.bar if curve else None

    def distance(self, is_fitted: Bools) -> float:
        bar = self.bar(is_fitted)
        return np.inf if bar is None else abs(bar - self._wanted_bar)

    def large_enough(self) -> Bools:
        """Give the fit as it is, filled up if need be from the whole range of each label."""
        intents = int(self._is_intent.sum())
        negatives = len(self.rows) - intents
        if min(intents, negatives) < FEWEST_OF_A_CLASS or len(self.rows) < FEWEST_ROWS:
            raise UserError(
                f"A fit takes {FEWEST_ROWS} labelled rows, with {FEWEST_OF_A_CLASS} of each label; "
                f"there are {counted(intents, 'intent')} and {counted(negatives, 'negative')}."
            )
        is_fitted = self.was_fitted.copy()
        while self.fit(is_fitted).is_too_small:
            classes = [
                rows for rows in (~self._is_intent, self._is_intent) if (rows & ~is_fitted).any()
            ]
            smaller = min(classes, key=lambda rows: int((rows & is_fitted).sum()))
            free, taken = np.flatnonzero(smaller & ~is_fitted), self._cosines[smaller & is_fitted]
            if len(taken):
                chosen = np.abs(self._cosines[free, None] - taken).min(axis=1).argmax()
            else:
                chosen = np.abs(self._cosines[free] - np.median(self._cosines[smaller])).argmin()
            is_fitted[free[chosen]] = True
        return is_fitted

    def step(self, is_fitted: Bools) -> Bools | None:
        """Make the best single move, or give None if no move helps."""
        distance, preferences = self.distance(is_fitted), self._preferences(is_fitted)
        movable = np.flatnonzero(preferences)
        promises = (self._promises(is_fitted) * preferences)[movable]
        best, best_gain = None, 0.0
        for row in movable[np.argsort(-promises)[:_MOVES_TRIED_A_STEP]].tolist():
            tried = is_fitted.copy()
            tried[row] = not tried[row]
            if distance == np.inf:
                # Until the fit is accepted, what helps is a better order of the two classes.
                fit = self.fit(tried)
                gain = 0 if fit.is_too_small else (fit.auc or 0) - (self.fit(is_fitted).auc or 0)
            else:
                # A move that arrives saves another move, whatever its kind.
                remaining = self.distance(tried)
                arrives = remaining <= BAR_TOLERANCE < distance
                gain = distance - remaining + BAR_TOLERANCE * arrives
            if gain * preferences[row] > best_gain:
                best, best_gain = tried, gain * preferences[row]
        return best

    def _preferences(self, is_fitted: Bools) -> NDArray[np.float64]:
        """Weigh each row's move. A row that may not move has 0."""
        is_moved = is_fitted != self.was_fitted
        moves_by_way = Counter(self.rows[row].way for row in np.flatnonzero(is_moved).tolist())
        preferences = np.array([_SAME_WAY_PREFERENCE ** moves_by_way[p.way] for p in self.rows])
        preferences *= np.where(self._is_intent, _INTENT_PREFERENCE, 1)
        preferences *= np.where(is_fitted, _LEAVING_PREFERENCE, 1)
        return np.asarray(preferences * ~is_moved * ~(is_fitted & self._is_intent))

    def _promises(self, is_fitted: Bools) -> NDArray[np.float64]:
        """Estimate how much nearer each row's move brings the bar, by one Newton step."""
        direction, curve = np.where(is_fitted, -1, 1), self._curves.curve_of(self.fit(is_fitted))
        if curve is None:
            agreement = np.where(self._is_intent, 1, -1) * (self._cosines - self._cosines.mean())
            return np.asarray(direction * agreement)
        design = np.column_stack([self._cosines, np.ones_like(self._cosines)])
        predicted = sigmoid(design @ [curve.a, curve.b])
        variances = (predicted * (1 - predicted))[is_fitted]
        curvature = (design[is_fitted].T * variances) @ design[is_fitted]
        gradients = design * (direction * (self._is_intent - predicted))[:, None]
        steps = gradients @ np.linalg.pinv(curvature)
        bars = curve.bar - (curve.bar * steps[:, 0] + steps[:, 1]) / curve.a
        return np.asarray(abs(curve.bar - self._wanted_bar) - np.abs(bars - self._wanted_bar))


def _can_be_fitted(scores: Scores, probe: Probe) -> bool:
    """Say whether a row may be fitted. One that stands in its alias would distort the fit."""
    turn, alias = probe.turn, scores.aliases[probe.way]
    return probe.is_fitted or (turn.is_bare_prompt and not is_quoted_in(turn.text, alias.text))


def _fit_cosine(scores: Scores, probe: Probe) -> float:
    twins = scores.workspace.ways[probe.way].twins
    alias = twins[-1].alias if twins else scores.aliases[probe.way]
    vectors = scores.embedder.embed([probe.turn.text, alias.text], shareable=True)
    return float(vectors[0] @ vectors[1])
