"""The logistic fit of the calibration probes.

The fit is written in NumPy because it runs at launch and on a keystroke, and importing
scikit-learn takes longer than the whole launch. The tests hold it equal to scikit-learn's.
"""

import numpy as np
from msgspec import Struct
from numpy.typing import ArrayLike, NDArray

AUC_FLOOR = 0.70
# With fewer rows than these, one more label can move the bar by a tenth.
FEWEST_ROWS = 20
FEWEST_OF_A_CLASS = 5
BAR_TOLERANCE = 0.003  # A bar that is chosen or held comes at least this near to the wanted one.
# On real traffic even 0.002 flips dozens of fires, so holding the bar aims closer than it promises.
HOLDING_AIM = 0.0005


class Fit(Struct, frozen=True):
    intents: int
    negatives: int
    auc: float | None = None
    a: float | None = None
    b: float | None = None
    bar: float | None = None
    refusal: str | None = None  # The reason why the engine would refuse the fit.
    separable: bool = False  # No finite a and b exist, so the bar is midway between the classes.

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
    all_cosines, is_intent = np.asarray(cosines, np.float64), np.asarray(labels, bool)
    intents, negatives = all_cosines[is_intent], all_cosines[~is_intent]
    counts = len(intents), len(negatives)
    if not all_cosines.size:
        return Fit(*counts, refusal="there are no calibration probes")
    if not all(counts):
        return Fit(*counts, refusal=f"every probe is labelled {int(is_intent[0])}")
    auc = _auc(intents, negatives)
    if intents.max() <= negatives.min():
        return Fit(*counts, auc, refusal="no intent scores above any negative")
    if negatives.max() <= intents.min():
        return Fit(*counts, auc, bar=float(negatives.max() + intents.min()) / 2, separable=True)
    a, b = _maximum_likelihood(all_cosines, is_intent)
    if a <= 0:
        return Fit(*counts, auc, a, b, refusal=f"its slope, {a:.2f}, is not positive")
    refusal = f"its AUC, {auc:.3f}, is under {AUC_FLOOR:.2f}" if auc < AUC_FLOOR else None
    return Fit(*counts, auc, a, b, -b / a, refusal)


def sigmoid(logits: NDArray[np.float64]) -> NDArray[np.float64]:
    """Apply the logistic function, in a form that cannot overflow."""
    return np.asarray((1 + np.tanh(logits / 2)) / 2)


def _auc(intents: NDArray[np.float64], negatives: NDArray[np.float64]) -> float:
    """Give the share of (intent, negative) pairs that are in the right order. A tie counts half."""
    ranked = np.sort(negatives)
    below = np.searchsorted(ranked, intents, "left") + np.searchsorted(ranked, intents, "right")
    return float(below.sum() / (2 * len(intents) * len(negatives)))


def _maximum_likelihood(
    cosines: NDArray[np.float64], is_intent: NDArray[np.bool_]
) -> tuple[float, float]:
    """Run Newton's method on standardised cosines, halving any step that would raise the loss."""
    mean, spread = cosines.mean(), cosines.std()
    design = np.column_stack([(cosines - mean) / spread, np.ones_like(cosines)])

    def loss_of(weights: NDArray[np.float64]) -> float:
        logits = design @ weights
        return float(np.logaddexp(0, np.where(is_intent, -logits, logits)).sum())

    weights = np.zeros(2)
    loss = loss_of(weights)
    for _ in range(100):
        predicted = sigmoid(design @ weights)
        curvature = (design.T * (predicted * (1 - predicted))) @ design
        step = np.linalg.lstsq(curvature, design.T @ (is_intent - predicted))[0]
        while (next_loss := loss_of(weights + step)) > loss + 1e-12:
            step /= 2
        weights, loss = weights + step, next_loss
        # The next step would be about the square of this one.
        if np.abs(step).max() < 1e-6:
            break
    a = weights[0] / spread
    return float(a), float(weights[1] - a * mean)
