"""What the gate expects of buckets, recall and bleed: the panel file's "alias_tui" key."""

import math
from dataclasses import dataclass, field, replace
from typing import Any

VERSION = 1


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


_KNOWN_BUCKETS: dict[str, dict[str, float]] = {
    "off_topic": {"max": 0},
    "session_meta": {"usual": 0, "mean_rise": 0.25},
    "narrow": {"usual": 4},
    "adjacent": {"usual": 6},
    "broad": {"mean_rise": 2, "max_rise": 3},
}


@dataclass(frozen=True)
class Expectations:
    recall_drop: float = 0.03
    way_recall_drop: float = 0.34
    bleed_rise: float = 0.05  # Total bleed fails only past both this share and the count below.
    bleed_rise_count: float = 5
    shared: dict[str, float] = field(default_factory=dict)
    buckets: dict[str, dict[str, Any]] = field(default_factory=dict)

    def rule(self, bucket: str) -> BucketRule:
        chosen = _KNOWN_BUCKETS.get(bucket, {}) | self.shared | self.buckets.get(bucket, {})
        return replace(BucketRule(), **chosen)


def read_expectations(settings: object) -> Expectations:
    """Raises ValueError for a setting that would otherwise be silently ignored."""
    if not isinstance(settings, dict) or not isinstance(settings.get("buckets", {}), dict):
        raise ValueError("expected an object of settings, with an object for its buckets")
    limits = dict(settings)
    if limits.pop("version", VERSION) != VERSION:
        raise ValueError(f"this alias-tui reads only version {VERSION}")
    buckets = limits.pop("buckets", {})
    overall = ("recall_drop", "way_recall_drop", "bleed_rise", "bleed_rise_count")
    _check(limits, ("mean_rise", "max_rise", *overall))
    for rule in buckets.values():
        _check(rule, ("max", "usual", "mean_rise", "max_rise"))
    shared = {key: limits.pop(key) for key in ("mean_rise", "max_rise") if key in limits}
    return Expectations(**limits, shared=shared, buckets=buckets)


def _check(limits: object, known: tuple[str, ...]) -> None:
    if not isinstance(limits, dict):
        raise ValueError("expected an object of settings for each bucket")
    for key, value in limits.items():
        if key not in known:
            raise ValueError(f'"{key}" is not one of {", ".join(known)}')
        is_lifted = value is None and key in ("max", "usual")
        if not is_lifted and not (type(value) in (int, float) and 0 <= value < math.inf):
            raise ValueError(f'"{key}" must be a number, 0 or more')
