"""Saving edited aliases, and the diff that shows a save beforehand."""

import difflib
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from alias_tui.errors import FileError
from alias_tui.files import limits
from alias_tui.files.alias import Alias
from alias_tui.files.reading import read_bytes, split_lines
from alias_tui.files.splice import with_alias
from alias_tui.files.ways import Way
from alias_tui.files.writing import locked, replace_files


@dataclass(frozen=True)
class Rewrite:
    path: Path
    before: str
    after: str

    def diff(self, name: str, context: int = 3) -> str:
        old, new = split_lines(self.before), split_lines(self.after)
        lines = difflib.unified_diff(old, new, f"a/{name}", f"b/{name}", n=context)
        return "".join(
            line if line.endswith("\n") else line + "\n\\ No newline at end of file\n"
            for line in lines
        )


def rewrite(way: Way, alias: Alias) -> Rewrite:
    if not way.text:
        raise FileError(way.path, "a built corpus cannot be edited; open the ways themselves")
    return Rewrite(way.path, way.text, with_alias(way.text, alias, way.path))


def save(rewrites: Sequence[Rewrite]) -> None:
    """Write all of `rewrites`, or none if a file has changed on disk since it was read."""
    by_file: dict[Path, Rewrite] = {}
    for change in rewrites:
        if change.after != change.before:
            first = by_file.setdefault(change.path.resolve(), change)
            if first.after != change.after:
                raise FileError(change.path, f"is the same file as {first.path}; revert one edit")

    def check_unchanged() -> None:
        for change in by_file.values():
            if read_bytes(change.path, limits.WAY_BYTES) != change.before.encode():
                raise FileError(change.path, "changed on disk since it was read; nothing was saved")

    with locked(by_file):
        check_unchanged()
        # Checked again just before the renames, because an editor does not take our lock.
        replace_files({change.path: change.after for change in by_file.values()}, check_unchanged)
