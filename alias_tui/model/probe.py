"""A probe is a turn with a label for one way."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

import msgspec

from alias_tui.model.turn import Turn

GOLDEN_SUFFIX = ".golden.jsonl"


def is_table(path: Path) -> bool:
    """Say whether a file of probes is a table, as against JSON Lines."""
    return path.suffix.lower() == ".tsv"


@dataclass(frozen=True, slots=True)
class Probe:
    turn: Turn
    way: str
    label: int  # An intent, which must fire the way, has 1. A negative, which must not, has 0.
    path: Path
    line: int
    is_fitted: bool = False  # A calibration probe is fitted. Any other probe is evidence.
    # These other ways may fire on an intent, but the engine's own test fails if they outrank it.
    must_not_outrank: tuple[str, ...] = ()
    written: str = ""  # The row's JSON exactly as it stands in its file. A table's row has none.

    @property
    def is_golden(self) -> bool:
        """Whether the row is part of the engine's own test, in a golden file or a table of them."""
        return self.path.name.endswith(GOLDEN_SUFFIX) or is_table(self.path)


def by_file(probes: Iterable[Probe]) -> dict[Path, list[Probe]]:
    files: dict[Path, list[Probe]] = {}
    for probe in probes:
        files.setdefault(probe.path, []).append(probe)
    return files


class Orphans(msgspec.Struct, frozen=True):
    """The probes that name one way which does not exist."""

    way: str
    probes: tuple[Probe, ...]
    likely_way: str | None = None
    has_moved: bool = False  # The likely way bears the old name, and has no probes of its own.

    @property
    def cure(self) -> str:
        """A clause to append to a message, which says how to give the probes to the likely way."""
        if not self.likely_way:
            return ""
        command = f"alias-tui move {self.way} {self.likely_way} --write"
        return f"; if it is now {self.likely_way}, run: {command}"


class ListedTurn(msgspec.Struct, frozen=True):
    """A turn from a list of prompts or from the engine's log, with what the list says of it."""

    turn: Turn
    source: str  # The file's name and the line.
    way: str | None = None
    label: int | None = None
