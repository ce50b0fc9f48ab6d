"""Why one way did or did not fire on one turn."""

from typing import Literal

from msgspec import Struct

from alias_tui.matching.patterns import PatternHit
from alias_tui.model.turn import Turn

Stage = Literal["not-admitted", "capped", "not-confirmed", "fired"]


class Hurdle(Struct, frozen=True):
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


class Reading(Struct, frozen=True):
    """The semantic test of one way on one turn, without keywords and parents."""

    way: str
    turn: Turn
    score: float
    probability: float
    fires: bool
    hurdles: tuple[Hurdle, ...] = ()  # A way or a turn that takes no part has none.
    # The engine's weights are quantised, so this near a threshold it may decide the other way.
    is_close: bool = False
    excluded_because: str | None = None
    chunk: str | None = None  # The chunk that the figure was scored on.
    section: str | None = None  # The section of the body that was blended in, or that confirmed.
    # The remaining fields apply only to a prompt for which ways compete.
    stage: Stage | None = None
    peak: float | None = None
    share: float | None = None
    confirm: float | None = None

    @property
    def figure(self) -> float:
        """What the alias scored where it counted, which is the peak where ways compete."""
        return self.score if self.peak is None else self.peak

    @property
    def state(self) -> str:
        if self.fires:
            return "fires"
        return self.stage.replace("-", " ") if self.stage else "no fire"

    @property
    def reason(self) -> str:
        return self.excluded_because or ", ".join(map(str, self.hurdles))


class Ruling(Struct, frozen=True):
    """All that the engine does with one way on one turn, by every rule."""

    way: str
    reading: Reading | None  # An unscored way has no reading.
    regex_hit: PatternHit | None = None
    keyword: Literal["fires", "vetoed"] | None = None  # A hit under the keyword floor is vetoed.
    boosted_by: str | None = None  # The way reaches only the lower bar that this ancestor gives it.
    is_near_miss: bool = False
    pattern_faults: tuple[str, ...] = ()

    @property
    def fires(self) -> bool:
        """Whether the way fires semantically."""
        return self.reading is not None and self.reading.fires

    @property
    def is_injected(self) -> bool:
        """Whether the way fires by any rule."""
        return self.fires or self.boosted_by is not None or self.keyword == "fires"

    @property
    def sort_key(self) -> tuple[bool, bool, float]:
        """A key that puts the injected ways first, and then goes by the figure that counted."""
        return not self.is_injected, not self.fires, -self.reading.figure if self.reading else 0

    @property
    def rule(self) -> str:
        """The rule that fires the way, in a few words, or "" if none does."""
        if self.regex_hit and self.keyword == "fires":
            keyword = f'{self.regex_hit.key}: "{self.regex_hit.words}"'
            return f"alias and {keyword}" if self.fires else keyword
        if self.boosted_by:
            return f"parent boost from {self.boosted_by}"
        return "alias" if self.fires else ""

    @property
    def summary(self) -> str:
        """A clause that follows the way's id, and says whether and why the way fires."""
        reading = self.reading
        close = ", a close call" if reading and reading.is_close else ""
        semantic = f"{reading.reason}{close}" if reading else "it has no alias"
        if self.fires:
            return f"fires: {semantic}"
        if self.is_injected:
            return f"fires by {self.rule}, though not by its alias: {semantic}"
        return f"does not fire: {semantic}"

    def remarks(self) -> list[str]:
        """Put into words the rules besides the semantic test that bear on this way."""
        remarks = []
        if self.boosted_by:
            remarks.append(f"parent boost from {self.boosted_by}")
        if self.regex_hit:
            noun = "keyword" if self.regex_hit.key == "pattern" else "command"
            remarks.append(f'{noun} "{self.regex_hit.words}" {self.keyword}')
        if self.is_near_miss:
            remarks.append("near miss")
        return [*remarks, *self.pattern_faults]
