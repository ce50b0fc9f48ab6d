"""A problem is something wrong or odd in a file that did not stop the rest from loading."""

import contextlib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal

from alias_tui.errors import FileError

ProblemKind = Literal[
    "broken",  # Neither the engine nor alias-tui can read the way.
    "misread",  # alias-tui reads the way, but the engine skips or half-reads it.
    "unreadable",  # Nothing could be used of a file of probes, reviews, decisions or the panel.
    "lost",  # One row of probes or reviews could not be read.
    "unscored",  # The file is sound but has no alias, so it fires by other means.
    "warning",
]
ROW_NOT_USED = "the row is not used"


@dataclass(frozen=True)
class Problem:
    path: Path
    line: int
    message: str
    kind: ProblemKind = "warning"
    way: str | None = None

    def __str__(self) -> str:
        return f"{self.path}:{self.line}: {self.message}"


@contextlib.contextmanager
def fault_as_problem(
    problems: list[Problem], kind: ProblemKind, consequence: str = "", way: str | None = None
) -> Iterator[None]:
    """Add a FileError of the block to `problems`, and go on after the block."""
    try:
        yield
    except FileError as error:
        message = f"{error.cause}; {consequence}" if consequence else error.cause
        problems.append(Problem(error.path, error.line or 1, message, kind, way))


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
