"""How sound the calibration is, and which ways weaken it."""

from dataclasses import dataclass

import numpy as np

from alias_tui.evaluation.scores import Scores, Tally
from alias_tui.evaluation.calibration import AUC_FLOOR
from alias_tui.evaluation.roles import Role

NEAR_FLOOR = AUC_FLOOR + 0.10
SATURATED = 0.99


@dataclass(frozen=True)
class Overlap:
    way: str
    inverted: int  # Pairs of an intent and a negative where the negative scores as high.
    pairs: int
    lowest_intent: float
    highest_negative: float


def overlaps(scores: Scores) -> list[Overlap]:
    """The ways with calibration probes whose intents and negatives overlap, worst first."""
    found = []
    for way in scores.index.fitted_of:
        intents, negatives = (
            np.sort(
                scores.cosines([scores.index.prompts[at] for at in scores.rows(way, role)], way)
            )
            for role in (Role.INTENT, Role.NEGATIVE)
        )
        if inverted := int(intents.searchsorted(negatives, "right").sum()):
            pairs = len(negatives) * len(intents)
            lowest, highest = float(intents[0]), float(negatives[-1])
            found.append(Overlap(way, inverted, pairs, lowest, highest))
    return sorted(found, key=lambda o: (-o.inverted, o.lowest_intent - o.highest_negative))


def saturated(scores: Scores) -> int:
    """How many calibration probes have a probability above 0.99."""
    cosines = scores.fitted_cosines.tolist()
    return sum(scores.curve.probability(cosine) > SATURATED for cosine in cosines)


def floor_advice(scores: Scores) -> str | None:
    auc = scores.fit.auc
    if auc is None or auc >= NEAR_FLOOR or scores.curves.distrust(scores.fit):
        return None
    ways = [found.way for found in overlaps(scores)]
    # A way with negatives alone overlaps with nothing of its own, but still drags the AUC down.
    probes = zip(scores.fitted_cosines.tolist(), scores.index.fitted, strict=True)
    ways += [probe.way for _, probe in sorted(probes, key=lambda p: -p[0]) if not probe.label]
    return (
        f"AUC {auc:.3f} is {'under' if auc < AUC_FLOOR else 'near'} its floor of {AUC_FLOOR:.2f}. "
        "The cure is a tighter alias, not more negatives: "
        f"start with {', '.join(list(dict.fromkeys(ways))[:3])}."
    )


def sliding_totals(scores: Scores, bars: list[float]) -> list[Tally]:
    """The totals at each bar. Better aliases change these; a refit only picks another of them."""
    return [scores.with_curve(scores.curve.with_bar(bar)).total() for bar in bars]
