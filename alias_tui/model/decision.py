"""Decisions are what an author has settled, so that it is not asked about or failed again."""

import hashlib
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import ClassVar, Self

from alias_tui.model.turn import Turn

NEGATIVES_SOURCE = "negatives"
REMOVED_BODY = "body"


@dataclass(frozen=True)
class AcceptedPair:
    """The turns of `source` may fire `target`, as long as that gets no worse than it was."""

    kind: ClassVar[str] = "accepted"
    source: str
    target: str
    reason: str
    cosines: dict[Turn, float]
    confirmed: tuple[Turn, ...] = ()

    @property
    def key(self) -> tuple[str, ...]:
        return (self.kind, self.source, self.target)

    def with_ids(self, renamed: Callable[[str], str]) -> Self:
        source = self.source if self.source == NEGATIVES_SOURCE else renamed(self.source)
        return replace(self, source=source, target=renamed(self.target))

    def __str__(self) -> str:
        return f"{self.source} → {self.target}: {self.reason}"


@dataclass(frozen=True)
class RefusedSuggestion:
    kind: ClassVar[str] = "refused"
    way: str
    action: str
    word: str

    @property
    def key(self) -> tuple[str, ...]:
        return (self.kind, self.way, self.action, self.word)

    def with_ids(self, renamed: Callable[[str], str]) -> Self:
        return replace(self, way=renamed(self.way))

    def __str__(self) -> str:
        return f'{self.way}: {self.action} "{self.word}"'


@dataclass(frozen=True)
class SkippedCandidate:
    kind: ClassVar[str] = "skipped"
    way: str
    digest: str  # The prompt itself is not kept, because it may come from a private log.

    @classmethod
    def of(cls, turn: Turn, way: str) -> Self:
        return cls(way, hashlib.sha256(str(turn).encode()).hexdigest()[:16])

    @property
    def key(self) -> tuple[str, ...]:
        return (self.kind, self.way, self.digest)

    def with_ids(self, renamed: Callable[[str], str]) -> Self:
        return replace(self, way=renamed(self.way))

    def __str__(self) -> str:
        return f"{self.way}: prompt {self.digest}"


@dataclass(frozen=True)
class AcceptedRemoval:
    """A way, its body, a label or a panel prompt was deleted or switched off on purpose."""

    kind: ClassVar[str] = "removed"
    owner: str  # A way's id, or `panel:` and a bucket, or `golden:none`.
    # This is the digest of the turn that was removed, REMOVED_BODY, or "" if the whole way was.
    digest: str
    reason: str

    @property
    def key(self) -> tuple[str, ...]:
        return (self.kind, self.owner, self.digest)

    def with_ids(self, renamed: Callable[[str], str]) -> Self:
        return replace(self, owner=renamed(self.owner))

    def __str__(self) -> str:
        if not self.digest:
            return f"{self.owner}: {self.reason}"
        part = "its body" if self.digest == REMOVED_BODY else f"prompt {self.digest}"
        return f"{self.owner}, {part}: {self.reason}"


Decision = AcceptedPair | RefusedSuggestion | SkippedCandidate | AcceptedRemoval
