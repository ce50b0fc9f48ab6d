"""What is wrong or odd in a file that did not stop the rest from loading."""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal, Self

from alias_tui.errors import FileError

Kind = Literal[
    "broken",  # A way that neither the engine nor we can read.
    "misread",  # A way that we read, but the engine skips or half-reads.
    "unreadable",  # A probe, panel or decisions file of which nothing could be used.
    "lost",  # A probe row that could not be read.
    "unscored",  # A sound file without an alias: it fires by other means.
    "warning",
]


@dataclass(frozen=True)
class Problem:
    path: Path
    line: int
    message: str
    kind: Kind = "warning"
    way: str | None = None

    @classmethod
    def of(cls, error: FileError, kind: Kind, way: str | None = None) -> Self:
        return cls(error.path, error.line or 1, error.cause, kind, way)

    def __str__(self) -> str:
        return f"{self.path}:{self.line}: {self.message}"
