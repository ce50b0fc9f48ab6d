"""The panel holds buckets of prompts whose breadth is watched, and the limits of the gate."""

import sys
from dataclasses import dataclass, field
from typing import Annotated

import msgspec
from msgspec import UNSET, Meta, UnsetType

from alias_tui.model.turn import Turn

# A whole number stays one, so that a report shows it as it was written.
_Limit = (
    Annotated[int, Meta(ge=0, le=sys.maxsize)] | Annotated[float, Meta(ge=0, le=sys.float_info.max)]
)


class BucketRule(msgspec.Struct, frozen=True):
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


# Unknown keys are refused, because a misspelt limit would otherwise be ignored in silence.
class _BucketOverrides(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """The keys of a BucketRule that the panel file sets."""

    max: _Limit | UnsetType | None = UNSET
    usual: _Limit | UnsetType | None = UNSET
    mean_rise: _Limit | UnsetType = UNSET
    max_rise: _Limit | UnsetType = UNSET


class Weights(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """What each kind of fire is worth in `net`."""

    wanted: _Limit = 3  # A miss weighs most, since the engine can veto a fire but never add one.
    wrong: _Limit = 1
    stray: _Limit = 0.25

    def __post_init__(self) -> None:
        if self.wanted == 0:
            raise ValueError(
                '"wanted" must be above 0, or deleting every way would count as better'
            )


class Expectations(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """The panel file's "alias_tui" key. A rise fails only past both its share and its count."""

    version: float = 1
    recall_drop: _Limit = 0.03
    way_recall_drop: _Limit = 0.34
    bleed_rise: _Limit = 0.05
    bleed_rise_count: _Limit = 5
    way_bleed_rise: _Limit = 0.25
    way_bleed_rise_count: _Limit = 8
    misfire_rise: _Limit = 0.05
    misfire_rise_count: _Limit = 5
    wanted_drop: _Limit = 0.03
    weights: Weights = Weights()
    mean_rise: _Limit | UnsetType = UNSET  # This and `max_rise` hold for every bucket.
    max_rise: _Limit | UnsetType = UNSET
    buckets: dict[str, _BucketOverrides] = {}

    def rule(self, bucket: str) -> BucketRule:
        # `to_builtins` leaves out the keys that are unset.
        common = msgspec.to_builtins(_BucketOverrides(UNSET, UNSET, self.mean_rise, self.max_rise))
        own = msgspec.to_builtins(self.buckets.get(bucket, {}))
        return BucketRule(**(_USUAL_RULES.get(bucket, {}) | common | own))


@dataclass(frozen=True)
class Panel:
    buckets: dict[str, tuple[Turn, ...]] = field(default_factory=dict)
    expectations: Expectations = field(default_factory=Expectations)

    @property
    def turns(self) -> list[Turn]:
        return [turn for bucket in self.buckets.values() for turn in bucket]
