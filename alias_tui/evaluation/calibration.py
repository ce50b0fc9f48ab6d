"""The logistic fit of the calibration probes.

It is NumPy because it runs at launch and on a keystroke, and importing scikit-learn takes longer
than the whole launch. The tests hold it equal to scikit-learn's.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

AUC_FLOOR = 0.70
# With fewer rows than these, one more label can move the bar by a tenth.
FEWEST_ROWS, FEWEST_OF_A_CLASS = 20, 5


@dataclass(frozen=True)
class Fit:
    intents: int
    negatives: int
    auc: float | None = None
    a: float | None = None
    b: float | None = None
    bar: float | None = None
    refusal: str | None = None
    separable: bool = False  # No finite a and b exist; the bar is midway between the classes.

    @property
    def n(self) -> int:
        return self.intents + self.negatives

    @property
    def is_too_small(self) -> bool:
        return self.n < FEWEST_ROWS or min(self.intents, self.negatives) < FEWEST_OF_A_CLASS

    @property
    def warning(self) -> str | None:
        if self.separable:
            return (
                "The probes are perfectly separable, so they have no finite fit and the bar is "
                "only a guess between the classes. Add hard negatives."
            )
        return f"The fit is refused: {self.refusal}." if self.refusal and self.n else None


def fit_probes(cosines: ArrayLike, labels: ArrayLike) -> Fit:
    x, is_intent = np.asarray(cosines, np.float64), np.asarray(labels, bool)
    intents, negatives = x[is_intent], x[~is_intent]
    counts = len(intents), len(negatives)
    if not x.size:
        return Fit(*counts, refusal="there are no calibration probes")
    if not all(counts):
        return Fit(*counts, refusal=f"every probe is labelled {int(is_intent[0])}")
    auc = _auc(intents, negatives)
    if intents.max() <= negatives.min():
        return Fit(*counts, auc, refusal="no intent scores above any negative")
    if negatives.max() <= intents.min():
        return Fit(*counts, auc, bar=float(negatives.max() + intents.min()) / 2, separable=True)
    a, b = _maximum_likelihood(x, is_intent)
    if a <= 0:
        return Fit(*counts, auc, a, b, refusal=f"its slope, {a:.2f}, is not positive")
    low = f"its AUC, {auc:.3f}, is under {AUC_FLOOR:.2f}" if auc < AUC_FLOOR else None
    return Fit(*counts, auc, a, b, -b / a, low)


def _auc(intents: NDArray[np.float64], negatives: NDArray[np.float64]) -> float:
    """The share of (intent, negative) pairs in the right order, with a tie as half."""
    ranked = np.sort(negatives)
    below = np.searchsorted(ranked, intents, "left") + np.searchsorted(ranked, intents, "right")
    return float(below.sum() / (2 * len(intents) * len(negatives)))


def _maximum_likelihood(x: NDArray[np.float64], y: NDArray[np.bool_]) -> tuple[float, float]:
    """Newton's method on standardised cosines, halving any step that would raise the loss."""
    mean, spread = x.mean(), x.std()
    design = np.column_stack([(x - mean) / spread, np.ones_like(x)])

    def loss(weights: NDArray[np.float64]) -> float:
        logits = design @ weights
        return float(np.logaddexp(0, np.where(y, -logits, logits)).sum())

    weights = np.zeros(2)
    before = loss(weights)
    for _ in range(100):
        p = (1 + np.tanh(design @ weights / 2)) / 2
        curvature = (design.T * (p * (1 - p))) @ design
        step = np.linalg.lstsq(curvature, design.T @ (y - p))[0]
        while (after := loss(weights + step)) > before + 1e-12:
            step /= 2
        weights, before = weights + step, after
        if np.abs(step).max() < 1e-6:  # The next would be about its square.
            break
    a = weights[0] / spread
    return float(a), float(weights[1] - a * mean)
