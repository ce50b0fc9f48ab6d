"""Two replays of the same turns side by side, such as those of the saved files and of a draft."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from alias_tui.caching import cached_property
from alias_tui.evaluation.traffic.replay import Replay, TrafficFlip, WayTraffic


@dataclass(frozen=True, eq=False)
class ReplayComparison:
    before: Replay
    after: Replay
    renamed: Mapping[str, str] = field(default_factory=dict)  # This maps old ids to new ones.

    @cached_property
    def by_way(self) -> dict[str, tuple[WayTraffic, WayTraffic]]:
        """Each way's fires before and after, under its later id.

        The ways that were busiest before come first, so that an edit moves no way in the list.
        """
        before = {self.renamed.get(way, way): fires for way, fires in self.before.by_way.items()}
        after = self.after.by_way
        pairs = {}
        for way in before | after:
            silent = WayTraffic(way, 0, 0, 0, 0)
            pairs[way] = before.get(way, silent), after.get(way, silent)
        return pairs

    @cached_property
    def flips(self) -> list[TrafficFlip]:
        if self.before is self.after:
            return []
        return self.after.flips_since(self.before, self.renamed)
