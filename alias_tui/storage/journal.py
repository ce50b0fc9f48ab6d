"""The renames that end a save. If they fail they are undone, and if killed they are finished."""

import contextlib
import errno
import hashlib
import json
import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from alias_tui.errors import FileError
from alias_tui.storage.layout import Layout
from alias_tui.storage.reading import read_bytes, read_versioned
from alias_tui.storage.writing import COPY_SUFFIX, copy_of, discard, locked, replace_files, writing

VERSION = 1
JOURNAL_NAME = ".alias-tui-save"


@dataclass(frozen=True)
class Rename:
    """It is done once its source is gone."""

    source: Path
    target: Path
    replaces: str | None = None  # The digest of the file that it overwrites, if it does.

    @property
    def is_of_copy(self) -> bool:
        return self.source.name.endswith(COPY_SUFFIX)


def digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


def run_renames(home: Path, renames: Sequence[Rename], former: Mapping[Path, str]) -> None:
    """`home` is the ways folder, and `former` has the text of each file that is overwritten."""
    journal, done = home / JOURNAL_NAME, 0
    try:
        if len(renames) > 1:
            _record(journal, renames)
        for done, rename in enumerate(renames):
            _carry_out(rename, journal, renames[done + 1 :])
    except FileError:
        _remove_empty(renames[done].target.parent, home)
        # If the undoing fails too, the journal stays, and the next start finishes the save.
        for rename in reversed(renames[:done]):
            with writing(rename.target):
                _take_back(rename, former, home)
        discard([journal, *(rename.source for rename in renames if rename.is_of_copy)])
        raise
    discard([journal])


def finish_interrupted_save(layout: Layout) -> list[str]:
    """Returns what the user should be told."""
    journal = layout.ways[0] / JOURNAL_NAME
    if not journal.exists():
        return []
    notes = []
    with locked(layout.ways):
        if not journal.exists():  # Its owner was alive, and has finished.
            return []
        renames = _recorded(journal, layout)
        for at, rename in enumerate(renames):
            if not os.path.lexists(rename.source):
                continue
            target = rename.target
            if rename.is_of_copy and rename.replaces != (
                digest(read_bytes(target)) if target.exists() else None
            ):
                rename = Rename(rename.source, target.with_name(f"{target.name}.unsaved"))
                notes.append(
                    f"{target} has changed since; what it was to be is in {rename.target}."
                )
            _carry_out(rename, journal, renames[at + 1 :])
        with writing(journal):
            journal.unlink()
    return ["A save was interrupted, and is now finished.", *notes]


def _carry_out(rename: Rename, journal: Path, rest: Sequence[Rename]) -> None:
    with writing(rename.target):
        if rename.replaces is None and os.path.lexists(rename.target):
            raise FileExistsError(errno.EEXIST, "it exists already")
        rename.target.parent.mkdir(parents=True, exist_ok=True)
        rename.source.replace(rename.target)
    if not rename.is_of_copy:
        _remove_empty(rename.source.parent, journal.parent)
        # A later rename may fill this one's source again, and it would then look undone.
        if rest:
            with contextlib.suppress(FileError):
                _record(journal, rest)


def _take_back(rename: Rename, former: Mapping[Path, str], home: Path) -> None:
    if rename.replaces is None:
        rename.source.parent.mkdir(parents=True, exist_ok=True)
        rename.target.replace(rename.source)
        _remove_empty(rename.target.parent, home)
    else:
        replace_files({rename.target: former[rename.target]})


def _remove_empty(folder: Path, home: Path) -> None:
    with contextlib.suppress(OSError):
        while home.resolve() in folder.resolve().parents:
            folder.rmdir()
            folder = folder.parent


def _record(journal: Path, renames: Sequence[Rename]) -> None:
    home = journal.parent.resolve()
    rows = [
        [
            *(os.path.relpath(p.parent.resolve() / p.name, home) for p in (its.source, its.target)),
            its.replaces,
        ]
        for its in renames
    ]
    replace_files({journal: json.dumps({"version": VERSION, "renames": rows}, indent=1)})


def _recorded(journal: Path, layout: Layout) -> list[Rename]:
    stored, home = read_versioned(journal, VERSION), journal.parent.resolve()
    roots = [root.resolve() for root in layout.ways]
    try:
        renames = [
            Rename(
                Path(os.path.normpath(home / source)), Path(os.path.normpath(home / target)), its
            )
            for source, target, its in stored["renames"]
        ]
    except (KeyError, TypeError, ValueError) as error:
        raise FileError(journal, "is not the record of a save; delete it", 1) from error
    for rename in renames:  # It may have come with a clone, so it gets no more reach than a save.
        ends = (rename.source.parent.resolve(), rename.target.parent.resolve())
        is_inside = all(any(end.is_relative_to(root) for root in roots) for end in ends)
        if not is_inside and rename.source != copy_of(rename.target):
            raise FileError(journal, f"would write outside the ways, to {rename.target}; delete it")
    return renames
