"""Choosing which labelled rows to fit, so that the bar lands where the author wants it."""

from collections import Counter
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from alias_tui.authoring.labelling import fit_cosine, refit_outcome
from alias_tui.evaluation.outcome import Outcome
from alias_tui.evaluation.scores import Scores
from alias_tui.errors import UserError
from alias_tui.storage.probes import Probe
from alias_tui.evaluation.calibration import FEWEST_OF_A_CLASS, FEWEST_ROWS, Fit, fit_probes
from alias_tui.matching.grid import Bools
from alias_tui.text import counted

NEAR_ENOUGH = 0.005
MOST_MOVES = 300
_SHORTLIST = 12
# A move counts for this much of its gain if it is not of a negative, and for each earlier move of
# the same way.
_NOT_A_NEGATIVE, _SAME_WAY = 0.6, 0.7


@dataclass(frozen=True)
class BarProposal:
    wanted: float
    moved: tuple[Probe, ...]  # As they are now: a fitted one leaves the fit, any other enters it.
    fit: Fit
    outcome: Outcome

    @property
    def bar(self) -> float:
        return self.outcome.after.bar

    @property
    def is_reached(self) -> bool:
        return abs(self.bar - self.wanted) <= NEAR_ENOUGH

    @property
    def summary(self) -> str:
        leaving = sum(probe.fitted for probe in self.moved)
        ways = counted(len({probe.way for probe in self.moved}), "way")
        moves = (
            f"{counted(len(self.moved) - leaving, 'row')} into the fit and {leaving} out, of {ways}"
        )
        landing = f"bar {self.bar:.3f}, AUC {self.fit.auc:.3f}, n {self.fit.n}"
        found = f"Moving {moves}: {landing}." if self.moved else f"No row to move: {landing}."
        if self.is_reached:
            return found
        cure = "label more hard negatives" if self.wanted > self.bar else "label more intents"
        missed = f"A bar of {self.wanted:.3f} cannot be reached with these labels; {cure}."
        return f"{missed} The nearest: {found[0].lower()}{found[1:]}"


def propose_bar(scores: Scores, wanted: float) -> BarProposal:
    """Greedy: each step moves the one row that brings the bar nearest."""
    if scores.curves.for_project:
        raise UserError("A project's own probes never move the curve, as in the engine.")
    if scores.curves.fixed:
        raise UserError("--calibration and --manifest fix the curve, so no fit moves the bar.")
    search = _Search(scores, wanted)
    fitted = search.large_enough()
    for _ in range(MOST_MOVES):
        if search.distance(fitted) <= NEAR_ENOUGH or (better := search.step(fitted)) is None:
            break
        fitted = better
    if search.distance(fitted) == np.inf:
        raise UserError("No choice of these labels gives a fit that the engine accepts.")
    fit, moved = search.fit(fitted), np.flatnonzero(fitted != search.at_first).tolist()
    return BarProposal(
        wanted, tuple(search.rows[at] for at in moved), fit, refit_outcome(scores, fit)
    )


class _Search:
    def __init__(self, scores: Scores, wanted: float) -> None:
        self._curves, self._wanted = scores.curves, wanted
        labels = scores.workspace.labels
        self.rows = [probe for probe in labels.values() if not probe.prompt.reply]
        self.at_first = np.array([probe.fitted for probe in self.rows], bool)
        self._x = np.array([fit_cosine(scores, probe.prompt, probe.way) for probe in self.rows])
        self._y = np.array([probe.label for probe in self.rows], bool)
        # A repeated row counts again in the fit, and leaves it with the row that it repeats.
        number = {(probe.prompt, probe.way): at for at, probe in enumerate(self.rows)}
        repeats = [p for p in scores.index.fitted if labels[p.prompt, p.way] is not p]
        self._repeated = np.array([number[p.prompt, p.way] for p in repeats], np.intp)
        self._repeated_labels = np.array([probe.label for probe in repeats], bool)

    def fit(self, fitted: Bools) -> Fit:
        again = fitted[self._repeated]
        cosines = np.concatenate([self._x[fitted], self._x[self._repeated[again]]])
        return fit_probes(cosines, np.concatenate([self._y[fitted], self._repeated_labels[again]]))

    def distance(self, fitted: Bools) -> float:
        """From the wanted bar. It is infinite for a fit that would not be used."""
        fit = self.fit(fitted)
        curve = None if fit.is_too_small else self._curves.of_fit(fit)
        return abs(curve.bar - self._wanted) if curve else np.inf

    def large_enough(self) -> Bools:
        """The fit as it is, filled up if need be with rows from the whole range of each label."""
        intents = int(self._y.sum())
        if min(intents, len(self._y) - intents) < FEWEST_OF_A_CLASS or len(self._y) < FEWEST_ROWS:
            raise UserError(
                f"A fit takes {FEWEST_ROWS} labelled rows, with {FEWEST_OF_A_CLASS} of each label; "
                f"there are {counted(intents, 'intent')} and "
                f"{counted(len(self._y) - intents, 'negative')}."
            )
        fitted = self.at_first.copy()
        while self.fit(fitted).is_too_small:
            sides = [side for side in (~self._y, self._y) if (side & ~fitted).any()]
            side = min(sides, key=lambda side: int((side & fitted).sum()))
            free, taken = np.flatnonzero(side & ~fitted), self._x[side & fitted]
            gaps = np.abs(self._x[free, None] - [np.median(self._x[side]), *taken])
            fitted[free[gaps[:, 1:].min(axis=1).argmax() if len(taken) else gaps.argmin()]] = True
        return fitted

    def step(self, fitted: Bools) -> Bools | None:
        now, is_moved = self.distance(fitted), fitted != self.at_first
        earlier = Counter(self.rows[at].way for at in np.flatnonzero(is_moved).tolist())
        weights = np.array([_SAME_WAY ** earlier[probe.way] for probe in self.rows])
        weights *= np.where(self._y, _NOT_A_NEGATIVE, 1) * ~is_moved
        best, best_gain = None, 0.0
        for at in np.argsort(-self._promise(fitted) * weights)[:_SHORTLIST].tolist():
            tried = fitted.copy()
            tried[at] = not tried[at]
            distance = self.distance(tried)
            if now == np.inf:  # Until the fit is accepted, what helps is a better order.
                gain = (self.fit(tried).auc or 0) - (self.fit(fitted).auc or 0)
                gain *= not self.fit(tried).is_too_small
            else:  # A move that arrives saves another, whatever its kind.
                gain = now - distance + (distance <= NEAR_ENOUGH)
            if gain * weights[at] > best_gain:
                best, best_gain = tried, gain * weights[at]
        return best

    def _promise(self, fitted: Bools) -> NDArray[np.float64]:
        """How much nearer each row's move should bring the bar, by one step of Newton's method."""
        sign, curve = np.where(fitted, -1, 1), self._curves.of_fit(self.fit(fitted))
        if curve is None:
            return np.asarray(sign * np.where(self._y, 1, -1) * (self._x - self._x.mean()))
        design = np.column_stack([self._x, np.ones_like(self._x)])
        p = (1 + np.tanh(design @ [curve.a, curve.b] / 2)) / 2
        curvature = (design[fitted].T * (p * (1 - p))[fitted]) @ design[fitted]
        steps = (design * (sign * (self._y - p))[:, None]) @ np.linalg.pinv(curvature)
        bars = curve.bar - (curve.bar * steps[:, 0] + steps[:, 1]) / curve.a
        return np.asarray(abs(curve.bar - self._wanted) - np.abs(bars - self._wanted))
