"""A save: what it would change, as a diff, and making all of those changes or none."""

import difflib
import os
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from alias_tui.errors import FileError
from alias_tui.storage.alias import Alias
from alias_tui.storage.journal import Rename, digest, run_renames
from alias_tui.storage.layout import Layout
from alias_tui.storage.reading import read_bytes, split_lines
from alias_tui.storage.splice import with_alias
from alias_tui.storage.ways import Way
from alias_tui.storage.writing import COPY_SUFFIX, copy_of, discard, locked, write_copy, writing


@dataclass(frozen=True)
class Rewrite:
    path: Path  # Where the file is before any folder moves; or, for a new one, where it ends up.
    before: str | None  # None for a new file.
    after: str

    def diff(self, name: str, context: int = 3, new_name: str | None = None) -> str:
        old, new = split_lines(self.before or ""), split_lines(self.after)
        source = "/dev/null" if self.before is None else f"a/{name}"
        lines = difflib.unified_diff(old, new, source, f"b/{new_name or name}", n=context)
        return "".join(
            line if line.endswith("\n") else line + "\n\\ No newline at end of file\n"
            for line in lines
        )


@dataclass(frozen=True)
class SavePlan:
    layout: Layout
    rewrites: Sequence[Rewrite]
    moves: Sequence[tuple[Path, Path]] = ()  # Of folders, in order.

    def __bool__(self) -> bool:
        return any(its.after != its.before for its in self.rewrites) or bool(self.moved_files())

    def moved(self, path: Path) -> Path:
        for old, new in self.moves:
            path = new / path.relative_to(old) if path.is_relative_to(old) else path
        return path

    def moved_files(self) -> dict[Path, Path]:
        found = (path for old, _ in self.moves for path in files_below(old))
        return {path: self.moved(path) for path in found if self.moved(path) != path}

    def diff(self) -> str:
        """In a form that `git apply` takes."""
        short, moved, parts = self.layout.short, self.moved_files(), []
        edits = {its.path: its for its in self.rewrites if its.before is not None}
        for old, new in moved.items():
            names = short(old), short(new)
            parts.append("diff --git a/{0} b/{1}\nrename from {0}\nrename to {1}\n".format(*names))
            parts.append(edits[old].diff(names[0], new_name=names[1]) if old in edits else "")
        for its in self.rewrites:
            if (its.before is None or its.path not in moved) and (
                diff := its.diff(short(its.path))
            ):
                # After a rename, git would take a bare header as more of it.
                header = "diff --git a/{0} b/{0}\n".format(short(its.path)) if moved else ""
                mode = "new file mode 100644\n" if moved and its.before is None else ""
                parts.append(header + mode + diff)
        return "".join(parts)


def files_below(folder: Path) -> list[Path]:
    """Symlinks count as files, as they move as such."""
    if folder.is_symlink():
        return [folder]
    found = (
        Path(top, name) for top, folders, files in os.walk(folder) for name in (*folders, *files)
    )
    return sorted(path for path in found if path.is_symlink() or not path.is_dir())


def rewrite(way: Way, alias: Alias) -> Rewrite:
    if not way.text:
        raise FileError(way.path, "a built corpus cannot be edited; open the ways themselves")
    return Rewrite(way.path, way.text, with_alias(way.text, alias, way.path))


def save(plan: SavePlan) -> None:
    """Nothing is saved if a file has changed on disk since it was read."""
    layout, changes = plan.layout, _distinct(plan)
    if not plan:
        return
    home = layout.ways[0]
    with writing(home):
        home.mkdir(parents=True, exist_ok=True)
    data = (its.path.resolve().parent for its in changes if its.path.suffix != ".md")
    with locked((*layout.ways, *data)):
        # A new file waits in the ways folder, because its own may not exist or be free yet.
        copies = [
            home / f".new-{number}{COPY_SUFFIX}" if its.before is None else copy_of(its.path)
            for number, its in enumerate(changes)
        ]
        edits, additions = [], []
        try:
            _check_unchanged(changes)
            for its, copy in zip(changes, copies, strict=True):
                write_copy(copy, copy if its.before is None else its.path, its.after)
                if its.before is None:
                    additions.append(Rename(copy, its.path))
                else:
                    edits.append(Rename(copy, its.path.resolve(), digest(its.before.encode())))
            _check_unchanged(changes)  # Again, because an editor does not take our lock.
        except BaseException:
            discard(copies)
            raise
        moves = [Rename(old, new) for old, new in plan.moves]
        former = {its.path.resolve(): its.before for its in changes if its.before is not None}
        run_renames(home, [*edits, *moves, *additions], former)


def _distinct(plan: SavePlan) -> list[Rewrite]:
    by_file: dict[tuple[Path, bool], Rewrite] = {}
    for change in plan.rewrites:
        if change.after != change.before:
            plan.layout.check_writable(change.path)
            first = by_file.setdefault((change.path.resolve(), change.before is None), change)
            if first.after != change.after:
                raise FileError(change.path, f"is the same file as {first.path}; revert one edit")
    return list(by_file.values())


def _check_unchanged(changes: Sequence[Rewrite]) -> None:
    for change in changes:
        if change.before is not None and read_bytes(change.path) != change.before.encode():
            raise FileError(change.path, "changed on disk since it was read; nothing was saved")
