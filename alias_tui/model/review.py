"""Real conversations, and an author's reviews of their turns. All of this text is private."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, Literal, Self

import msgspec

from alias_tui.model.turn import Turn

Judgement = Literal["wanted", "acceptable", "wrong"]


class LoggedTurn(msgspec.Struct, frozen=True):
    """One occurrence of a turn in a transcript."""

    turn: Turn
    conversation: str
    uuid: str


@dataclass(frozen=True)
class Conversation:
    id: str
    path: Path
    modified: float  # When the transcript was last written, in seconds since the epoch.
    turns: tuple[LoggedTurn, ...]


class SkippedRows(msgspec.Struct, frozen=True):
    """A count of the rows of one transcript that were left out for one reason."""

    path: Path
    reason: str
    count: int
    first_line: int | None = None
    is_fault: bool = False  # A fault is damage, as against a row that the engine never scores.


class Traffic(msgspec.Struct, frozen=True):
    """All that was read from some transcripts."""

    conversations: tuple[Conversation, ...]  # They are in the order of their files' names.
    skipped: tuple[SkippedRows, ...] = ()
    is_past_limit: bool = False  # Older turns were left out, to keep to the limit on turns.


@dataclass(frozen=True)
class Review:
    """An author's judgement of one turn. Any way that it does not name should not fire there."""

    turn: Turn
    wanted: tuple[str, ...] = ()
    acceptable: tuple[str, ...] = ()
    # These ways were seen to fire and were rejected. None means that every way was considered.
    wrong: tuple[str, ...] | None = None
    # These ways fired, but the author has yet to judge them, so they count neither way.
    undecided: tuple[str, ...] = ()
    conversation: str = ""
    uuid: str = ""
    # The queue sets this to False for a turn that it chose for what the turn teaches. Estimates
    # of all the traffic leave such reviews out.
    is_random: bool = True
    is_shared: bool = False  # The review is kept in the repository, and not in the private store.
    extra: Mapping[str, Any] = field(default_factory=dict)  # Keys of the row that are not ours.

    @property
    def named_ways(self) -> tuple[str, ...]:
        return (*self.wanted, *self.acceptable)

    def judgement_of(self, way: str) -> Judgement | None:
        """Give the author's word on a way's fire, or None if the author has not seen that fire."""
        if way in self.wanted:
            return "wanted"
        if way in self.acceptable:
            return "acceptable"
        is_unseen = way in self.undecided or (self.wrong is not None and way not in self.wrong)
        return None if is_unseen else "wrong"

    def with_fires(self, ways: Iterable[str]) -> Self:
        """Note the ways that fire today, leaving those that the author has not seen undecided."""
        return replace(self, undecided=tuple(way for way in ways if not self.judgement_of(way)))

    def with_the_rest_wrong(self) -> Self:
        review = self
        for way in self.undecided:
            review = review.with_judgement(way, "wrong")
        return review

    def with_unmarked_wrong(self, shown: Iterable[str]) -> Self:
        """Record that the author saw these ways fire, so each that has no other mark is wrong."""
        marked = {*self.named_ways, *self.undecided}
        seen = dict.fromkeys((*(self.wrong or ()), *shown))
        return replace(self, wrong=tuple(way for way in seen if way not in marked))

    def with_judgement(self, way: str, judgement: Judgement) -> Self:
        def listed(ways: tuple[str, ...], kind: str) -> tuple[str, ...]:
            others = tuple(other for other in ways if other != way)
            return (*others, way) if kind == judgement else others

        return replace(
            self,
            wanted=listed(self.wanted, "wanted"),
            acceptable=listed(self.acceptable, "acceptable"),
            wrong=None if self.wrong is None else listed(self.wrong, "wrong"),
            undecided=listed(self.undecided, "undecided"),
        )

    def with_ids(self, renamed: Callable[[str], str]) -> Self:
        """Give the review with each way's id passed through `renamed`."""

        def renamed_all(ways: tuple[str, ...]) -> tuple[str, ...]:
            return tuple(dict.fromkeys(map(renamed, ways)))

        return replace(
            self,
            wanted=renamed_all(self.wanted),
            acceptable=renamed_all(self.acceptable),
            wrong=None if self.wrong is None else renamed_all(self.wrong),
            undecided=renamed_all(self.undecided),
        )
