"""Decisions are what an author has settled, so that it is not asked about or failed again."""

import hashlib
from collections.abc import Callable
from typing import Self

import msgspec
from msgspec.structs import replace

from alias_tui.model.turn import Turn

NEGATIVES_SOURCE = "negatives"
REMOVED_BODY = "body"


class _Decision(msgspec.Struct, frozen=True, tag_field="kind", forbid_unknown_fields=True):
    @property
    def kind(self) -> str:
        return str(self.__struct_config__.tag)


class AcceptedPair(_Decision, frozen=True, tag="accepted"):
    """The turns of `source` may fire `target`, as long as that gets no worse than it was."""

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


class RefusedSuggestion(_Decision, frozen=True, tag="refused"):
    """The author turned down adding this word to a way, or taking it out."""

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


class SkippedCandidate(_Decision, frozen=True, tag="skipped"):
    """The author chose not to label a prompt that was offered for a way."""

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


class AcceptedRemoval(_Decision, frozen=True, tag="removed"):
    """A way, its body, a label or a panel prompt was deleted or switched off on purpose."""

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
