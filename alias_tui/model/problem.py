"""A problem is something wrong or odd in a file that did not stop the rest from loading."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal, Self

from alias_tui.errors import FileError

ProblemKind = Literal[
    "broken",  # Neither the engine nor alias-tui can read the way.
    "misread",  # alias-tui reads the way, but the engine skips or half-reads it.
    "unreadable",  # Nothing could be used of a file of probes, reviews, decisions or the panel.
    "lost",  # One row of probes or reviews could not be read.
    "unscored",  # The file is sound but has no alias, so it fires by other means.
    "warning",
]


@dataclass(frozen=True)
class Problem:
    path: Path
    line: int
    message: str
    kind: ProblemKind = "warning"
    way: str | None = None

    @classmethod
    def from_error(cls, error: FileError, kind: ProblemKind, way: str | None = None) -> Self:
        return cls(error.path, error.line or 1, error.cause, kind, way)

    def __str__(self) -> str:
        return f"{self.path}:{self.line}: {self.message}"


def without_repeats(problems: Iterable[Problem]) -> list[Problem]:
    """Keep the first of the problems that share a message, and have it count the others."""
    groups: dict[tuple[str, str], list[Problem]] = {}
    for problem in problems:
        groups.setdefault((problem.kind, problem.message), []).append(problem)
    merged = []
    for first, *others in groups.values():
        if others:
            tally = f"{len(others) + 1:,} times in all, of which this is the first"
            first = replace(first, message=f"{first.message} ({tally})")
        merged.append(first)
    return merged
