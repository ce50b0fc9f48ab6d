"""Two replays of the same turns side by side, such as those of the saved files and of a draft."""

from collections import Counter
from collections.abc import Mapping

from msgspec import Struct, field

from alias_tui.caching import cached_property
from alias_tui.evaluation.traffic.groups import FireGroup, group_fires
from alias_tui.evaluation.traffic.replay import Replay, TrafficFlip, WayTraffic
from alias_tui.model.turn import Turn


class ComparedGroup(Struct, frozen=True, eq=False):
    """A group of one way's fires, with those of its turns that fire the way after a change."""

    group: FireGroup
    firing: Counter[Turn]  # This counts the turns of the group that fire the way afterwards.
    is_new: bool = False  # The change starts all of these fires.

    @property
    def fires(self) -> tuple[int, int]:
        """The number of fires before the change, and after it."""
        return 0 if self.is_new else self.group.fires, self.firing.total()


class ReplayComparison(Struct, frozen=True, eq=False, dict=True):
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
            silent = WayTraffic(
                way, prompt_fires=0, command_fires=0, pattern_fires=0, conversations=0
            )
            pairs[way] = before.get(way, silent), after.get(way, silent)
        return pairs

    @cached_property
    def flips(self) -> list[TrafficFlip]:
        if self.before is self.after:
            return []
        return self.after.flips_since(self.before, self.renamed)

    @cached_property
    def started(self) -> int:
        return sum(flip.starts for flip in self.flips)

    @property
    def stopped(self) -> int:
        return len(self.flips) - self.started

    def fired_on(self, logged_index: int) -> tuple[list[str], list[str]]:
        """List the ways that a turn fires by an alias, a regex or a parent, before and after.

        Both lists have the ways' later ids.
        """
        _, before = self.before.fired_on(logged_index)
        _, after = self.after.fired_on(logged_index)
        return [self.renamed.get(way, way) for way in before], after

    def groups_of(self, way: str) -> list[ComparedGroup]:
        """Group a way's fires. An edit leaves the groups as they were, and only adds new ones."""
        earlier_id = self.by_way[way][0].id
        was_semantic, was_by_regex = self.before.turns_firing(earlier_id)
        semantic, by_regex = self.after.turns_firing(way)
        earlier_groups = group_fires(self.before.scores, earlier_id, was_semantic, was_by_regex)
        new_groups = group_fires(
            self.after.scores,
            way,
            _without(semantic, was_semantic),
            _without(by_regex, was_by_regex),
        )
        semantic_counts, regex_counts = Counter(semantic), Counter(by_regex)
        return [
            *(
                ComparedGroup(
                    group, group.counts & (regex_counts if group.regex_hit else semantic_counts)
                )
                for group in earlier_groups
            ),
            *(ComparedGroup(group, group.counts, is_new=True) for group in new_groups),
        ]


def _without(turns: list[Turn], others: list[Turn]) -> list[Turn]:
    excluded = set(others)
    return [turn for turn in turns if turn not in excluded]
