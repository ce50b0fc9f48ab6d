"""The calibration curve, which turns a score into the probability that a way is meant."""

import math
from dataclasses import dataclass, replace
from typing import Literal, Self

CurveSource = Literal["fitted", "separable", "given", "deployed", "default"]
# Both limits are well inside what a float32 holds.
_LEAST_SLOPE = 1e-12
_FARTHEST_BAR = 1e12


@dataclass(frozen=True)
class Curve:
    """The function `sigmoid(a * score + b)`."""

    a: float
    b: float
    source: CurveSource
    fire_probability: float = 0.5  # The engine's setting `semantic_fire_probability`.

    @property
    def bar(self) -> float:
        """The score at which a way fires."""
        return self.score_for(self.fire_probability)

    def probability(self, score: float) -> float:
        return (1 + math.tanh((self.a * score + self.b) / 2)) / 2

    def score_for(self, probability: float) -> float:
        return (_logit(probability) - self.b) / self.a

    def with_bar(self, bar: float) -> Self:
        """Slide the curve, keeping its slope, until ways fire at `bar`."""
        return replace(self, b=_logit(self.fire_probability) - self.a * bar)

    def __str__(self) -> str:
        return f"a = {self.a:.2f}, b = {self.b:.2f}, bar {self.bar:.3f}"


def is_rising_curve(a: float, b: float) -> bool:
    """Say whether two numbers from a file or a flag make a curve with a finite bar."""
    return _LEAST_SLOPE <= a < math.inf and abs(b / a) < _FARTHEST_BAR


def _logit(probability: float) -> float:
    bounded = min(max(probability, 1e-12), 1 - 1e-12)
    return math.log(bounded / (1 - bounded))
