"""How sound the calibration is, which ways weaken it, and what other bars would give."""

from collections.abc import Iterable

import numpy as np
from msgspec import Struct

from alias_tui.evaluation.calibration import AUC_FLOOR
from alias_tui.evaluation.roles import Role
from alias_tui.evaluation.scores import Scores
from alias_tui.evaluation.tally import Tally

NEAR_FLOOR = AUC_FLOOR + 0.10
SATURATED = 0.99
_MOST_FOLDS = 20


class ClassOverlap(Struct, frozen=True):
    """How far one way's negatives score among its intents."""

    way: str
    inverted: int  # In this many pairs of an intent and a negative, the negative scores as high.
    pairs: int
    lowest_intent: float
    highest_negative: float


class BarOption(Struct, frozen=True):
    bar: float
    totals: Tally
    net: float  # This is the gain over the bar that is in use.


def class_overlaps(scores: Scores) -> list[ClassOverlap]:
    """List the fitted ways whose intents and negatives overlap, the worst first."""
    table, overlaps = scores.probes.table, []
    for way in table.fitted_rows_of:
        intents = np.sort(scores.cosines(table.turns_of(way, Role.INTENT), way))
        negatives = np.sort(scores.cosines(table.turns_of(way, Role.NEGATIVE), way))
        inverted = int(intents.searchsorted(negatives, "right").sum())
        if inverted:
            pairs = len(negatives) * len(intents)
            overlaps.append(
                ClassOverlap(way, inverted, pairs, float(intents[0]), float(negatives[-1]))
            )
    return sorted(overlaps, key=lambda o: (-o.inverted, o.lowest_intent - o.highest_negative))


def saturated_count(scores: Scores) -> int:
    """Count the calibration probes whose probability is above 0.99."""
    cosines = scores.fitted_cosines.tolist()
    return sum(scores.curve.probability(cosine) > SATURATED for cosine in cosines)


def floor_advice(scores: Scores) -> str | None:
    """Say which aliases to tighten, if the AUC is near the floor at which the fit is refused."""
    auc = scores.fit.auc
    if auc is None or auc >= NEAR_FLOOR or scores.curves.reason_to_ignore(scores.fit):
        return None
    ways = [overlap.way for overlap in class_overlaps(scores)]
    # A way with only negatives overlaps with nothing of its own, but still drags the AUC down.
    highest_first = (scores.probes.table.fitted[row] for row in np.argsort(-scores.fitted_cosines))
    ways += [probe.way for probe in highest_first if not probe.label]
    return (
        f"AUC {auc:.3f} is {'under' if auc < AUC_FLOOR else 'near'} its floor of {AUC_FLOOR:.2f}. "
        "The cure is a tighter alias, not more negatives: "
        f"start with {', '.join(list(dict.fromkeys(ways))[:3])}."
    )


def bar_options(scores: Scores, bars: Iterable[float]) -> list[BarOption]:
    """Give the totals at each bar. A refit only picks among them, and an edit changes them."""
    shortfall, options = scores.totals.shortfall(scores.weights), []
    for bar in bars:
        totals = scores.with_curve(scores.curve.with_bar(bar)).totals
        options.append(BarOption(bar, totals, shortfall - totals.shortfall(scores.weights)))
    return options


def bar_range(scores: Scores) -> tuple[float, float] | None:
    """Give the lowest and the highest bar when each way's probes are left out in turn."""
    table = scores.probes.table
    folds = min(_MOST_FOLDS, len(table.fitted_rows_of))
    if folds < 3 or scores.fit.refusal or scores.fit.separable:
        return None
    # scikit-learn takes a second to import, so it stays off the launch path.
    from sklearn.linear_model import LogisticRegression
    from sklearn.model_selection import GroupKFold

    cosines, labels = scores.fitted_cosines.astype(np.float64)[:, None], table.fitted_labels
    bars = []
    for kept, _ in GroupKFold(folds).split(cosines, labels, [probe.way for probe in table.fitted]):
        if labels[kept].any() and not labels[kept].all():
            model = LogisticRegression(C=1e12, tol=1e-8, max_iter=1000)
            model.fit(cosines[kept], labels[kept])
            if model.coef_[0, 0] > 0:
                bars.append(float(-model.intercept_[0] / model.coef_[0, 0]))
    return (min(bars), max(bars)) if bars else None
