"""The engine's settings, named as in its `config.yaml` and `ways.yaml`."""

from dataclasses import dataclass, field


@dataclass(frozen=True)
class Settings:
    semantic_fire_probability: float = 0.5
    keyword_floor_probability: float = 0.15
    parent_threshold_multiplier: float = 0.8
    parent_boost_floor: float = 0.30
    near_miss_margin: float = 0.05
    admission: str = "share"
    body_rank: str = "scaled-single"
    language: str = "auto"
    default_scope: str = "agent"
    enabled: bool = True
    disabled_domains: list[str] = field(default_factory=list)
    ways: dict[str, bool] = field(default_factory=dict)  # Patterns of ids, switched on or off.

    @property
    def boosted_fire_probability(self) -> float:
        """The probability at which a way fires once one of its ancestors has."""
        lowered = self.semantic_fire_probability * self.parent_threshold_multiplier
        return max(lowered, self.parent_boost_floor)
