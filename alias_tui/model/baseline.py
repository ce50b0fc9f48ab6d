"""A baseline is the recorded state of a workspace, which the gate compares later states with."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Self

import msgspec

from alias_tui.model.turn import Turn
from alias_tui.model.way import Alias


class RecordedSource(msgspec.Struct, frozen=True, omit_defaults=True):
    """All of one way that decides its fires.

    With this, the gate can score reviews on both sides of a change, although the baseline holds
    no text of any review.
    """

    description: str
    vocabulary: str
    pattern: str | None = None
    pattern_strict: bool = False
    commands: str | None = None
    has_trigger: bool = msgspec.field(default=False, name="trigger")
    sections: tuple[str, ...] = ()

    @property
    def alias(self) -> Alias:
        return Alias(self.description, self.vocabulary)


class RecordedWay(msgspec.Struct, frozen=True, omit_defaults=True):
    """A way that was not switched off when the baseline was recorded."""

    words: int  # The length of the alias, or 0 for a way that has none.
    # None means that the baseline is too old to say.
    has_refire: bool | None = msgspec.field(default=None, name="refire")
    # This is None in an old baseline, and for an installed way, whose text is not ours to copy.
    source: RecordedSource | None = None


@dataclass(frozen=True)
class RecordedTurn:
    turn: Turn
    labels: dict[str, int] = field(default_factory=dict)  # The turn's label for each way.
    fires: tuple[str, ...] = ()  # The ways that fired semantically.
    # The oldest baselines say only whether a turn fired the ways that it is an intent of.
    has_every_fire: bool = True
    # These ways fired when an intent followed the neutral reply. None means that this was not
    # measured.
    fires_after_reply: tuple[str, ...] | None = None
    must_fire_nothing: bool = False  # The turn is a row of golden-none.jsonl.


@dataclass(frozen=True)
class Baseline:
    model: str
    matcher: str
    settings: dict[str, object]
    a: float
    b: float
    ways: dict[str, RecordedWay]
    turns: tuple[RecordedTurn, ...]  # Each turn stands here once, those of the buckets included.
    buckets: dict[str, tuple[Turn, ...]]
    with_installed: bool | None = None  # None means that the baseline is too old to say.
    # The oldest baselines name no matcher, since only one existed. The gate then uses that one.
    is_matcher_implied: bool = False
    # The digest of each shared review's turn lets the gate notice that the review was deleted.
    shared_reviews: tuple[str, ...] = ()

    def with_ids(self, renamed: Callable[[str], str]) -> Self:
        """Give the baseline with each way's id passed through `renamed`."""

        def renamed_all(ways: tuple[str, ...]) -> tuple[str, ...]:
            return tuple(sorted(map(renamed, ways)))

        turns = tuple(
            replace(
                row,
                labels={renamed(way): label for way, label in row.labels.items()},
                fires=renamed_all(row.fires),
                fires_after_reply=row.fires_after_reply and renamed_all(row.fires_after_reply),
            )
            for row in self.turns
        )
        ways = {renamed(way): self.ways[way] for way in sorted(self.ways, key=renamed)}
        return replace(self, ways=ways, turns=turns)

    def with_switches(self, before: dict[str, bool], after: dict[str, bool]) -> Self:
        """Follow a move's rewrite of the switches in ways.yaml, if they are those recorded."""
        # A matcher that records no settings has no switches either.
        if before == after or not self.settings or self.settings.get("ways", {}) != before:
            return self
        return replace(self, settings=self.settings | {"ways": after})
