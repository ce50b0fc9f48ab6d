"""The panel holds buckets of prompts whose breadth is watched, and the limits of the gate."""

from dataclasses import dataclass, field
from typing import Any

from alias_tui.model.turn import Turn


@dataclass(frozen=True)
class BucketRule:
    max: float | None = None  # The gate fails if a prompt fires more ways, baseline or not.
    usual: float | None = None  # A prompt that fires more ways is marked, but fails nothing.
    mean_rise: float = 0.5
    max_rise: float = 2

    @property
    def expects_silence(self) -> bool:
        """Whether every fire in the bucket is confirmed bleed."""
        return 0 in (self.max, self.usual)


_USUAL_RULES: dict[str, dict[str, float]] = {
    "off_topic": {"max": 0},
    "session_meta": {"usual": 0, "mean_rise": 0.25},
    "narrow": {"usual": 4},
    "adjacent": {"usual": 6},
    "broad": {"mean_rise": 2, "max_rise": 3},
}


@dataclass(frozen=True)
class Weights:
    """What each kind of fire is worth in `net`."""

    wanted: float = 3  # A miss weighs most, since the engine can veto a fire but never add one.
    wrong: float = 1
    stray: float = 0.25


@dataclass(frozen=True)
class Expectations:
    """The panel file's "alias_tui" key. A rise fails only past both its share and its count."""

    recall_drop: float = 0.03
    way_recall_drop: float = 0.34
    bleed_rise: float = 0.05
    bleed_rise_count: float = 5
    way_bleed_rise: float = 0.25
    way_bleed_rise_count: float = 8
    misfire_rise: float = 0.05
    misfire_rise_count: float = 5
    wanted_drop: float = 0.03
    weights: Weights = Weights()
    every_bucket: dict[str, float] = field(default_factory=dict)  # `mean_rise` and `max_rise`.
    buckets: dict[str, dict[str, Any]] = field(default_factory=dict)  # Keys of a BucketRule.

    def rule(self, bucket: str) -> BucketRule:
        usual = _USUAL_RULES.get(bucket, {})
        return BucketRule(**(usual | self.every_bucket | self.buckets.get(bucket, {})))


@dataclass(frozen=True)
class Panel:
    buckets: dict[str, tuple[Turn, ...]] = field(default_factory=dict)
    expectations: Expectations = field(default_factory=Expectations)

    @property
    def turns(self) -> list[Turn]:
        return [turn for bucket in self.buckets.values() for turn in bucket]
