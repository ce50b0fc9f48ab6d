"""Why one way did or did not fire on one prompt."""

from dataclasses import dataclass
from typing import Literal

from alias_tui.storage.prompts import Prompt

# The engine's weights are quantised, so this near a threshold it may decide the other way.
CLOSE_CALL = 0.02

Stage = Literal["not-admitted", "capped", "not-confirmed", "fired"]


@dataclass(frozen=True, slots=True)
class Test:
    """A figure, beside the threshold that it had to reach."""

    name: str
    figure: float
    threshold: float

    @property
    def margin(self) -> float:
        return self.figure - self.threshold

    def __str__(self) -> str:
        sign = "≥" if self.margin >= 0 else "<"
        return f"{self.name} {self.figure:.3f} {sign} {self.threshold:.3f}"


@dataclass(frozen=True, slots=True)
class Reading:
    way: str
    prompt: Prompt
    score: float
    probability: float
    fires: bool  # The semantic fire, without keywords and parents.
    decided_by: Test | None  # None where the way or the prompt takes no part, and then:
    excluded_because: str | None = None
    chunk: str | None = None  # The one that carried the figure.
    section: str | None = None  # Of the body: the one that was blended in, or that confirmed.
    stage: Stage | None = None  # This and the rest apply where ways compete.
    peak: float | None = None
    share: float | None = None
    confirm: float | None = None
    tests: tuple[Test, ...] = ()  # All that it was put to, in order.

    @property
    def figure(self) -> float:
        """What the alias scored where it counted."""
        return self.score if self.peak is None else self.peak

    @property
    def is_close(self) -> bool:
        return self.decided_by is not None and abs(self.decided_by.margin) <= CLOSE_CALL

    @property
    def state(self) -> str:
        if self.fires:
            return "fires"
        return self.stage.replace("-", " ") if self.stage else "no fire"

    @property
    def reason(self) -> str:
        return self.excluded_because or ", ".join(map(str, self.tests or [self.decided_by]))
