"""Keeping an unsaved draft outside the workspace, so that a killed app loses nothing."""

import contextlib
import hashlib
import json
import os
import uuid
from collections.abc import Mapping
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from alias_tui.errors import FileError
from alias_tui.storage import places
from alias_tui.storage.alias import FIELDS, Alias
from alias_tui.storage.layout import Layout
from alias_tui.storage.operations import MoveWay, NewWay, Operation, Reassign
from alias_tui.storage.prompts import Prompt
from alias_tui.storage.reading import read_versioned
from alias_tui.storage.writing import replace_files

if TYPE_CHECKING:
    from filelock import BaseFileLock

VERSION = 2


@dataclass(frozen=True)
class StoredEdit:
    base: Alias
    edited: Alias


@dataclass(frozen=True)
class StoredDraft:
    edits: Mapping[str, StoredEdit]  # By each way's id after the operations.
    operations: tuple[Operation, ...] = ()


class DraftStore:
    """One file for each open app. The app holds its lock, so an unlocked file is a left draft."""

    def __init__(self, layout: Layout) -> None:
        ways = b"\0".join(os.fsencode(folder.resolve()) for folder in layout.ways)
        self.folder = places.state_dir() / "drafts" / hashlib.sha256(ways).hexdigest()[:16]
        self._own = self.folder / f"{uuid.uuid4().hex}.json"
        self._locks: dict[Path, BaseFileLock] = {}

    def keep(self, draft: StoredDraft) -> None:
        if not (draft.edits or draft.operations):
            self.discard(self._own)
            return
        document = {
            "version": VERSION,
            "edits": {way: asdict(edit) for way, edit in draft.edits.items()},
            "operations": [{"kind": its.kind, **asdict(its)} for its in draft.operations],
        }
        self._claim(self._own)
        replace_files({self._own: json.dumps(document, indent=2)})

    def left_behind(self) -> list[Path]:
        """The drafts of apps that are gone, newest first. They are ours until we close."""
        found = [path for path in self.folder.glob("*.json") if path != self._own]
        claimed = [path for path in found if self._claim(path) and path.exists()]
        return sorted(claimed, key=lambda path: path.stat().st_mtime, reverse=True)

    def discard(self, path: Path) -> None:
        with contextlib.suppress(FileNotFoundError, NotADirectoryError):
            path.unlink()

    def close(self) -> None:
        for path, lock in self._locks.items():
            lock.release()
            if not path.exists():
                self.discard(Path(lock.lock_file))
        self._locks.clear()

    def _claim(self, path: Path) -> bool:
        import filelock  # Slow to import, and a launch with no draft never needs it.

        if path not in self._locks:
            lock = filelock.FileLock(path.with_suffix(".lock"), timeout=0, thread_local=False)
            try:
                self.folder.mkdir(parents=True, exist_ok=True)
                lock.acquire()
            except filelock.Timeout:
                return False
            except OSError as error:
                raise FileError(self.folder, f"cannot be written: {error.strerror}") from error
            self._locks[path] = lock
        return True


def read_draft(path: Path) -> StoredDraft:
    stored = read_versioned(path, VERSION)
    try:
        edits = {
            way: StoredEdit(_alias(row["base"]), _alias(row["edited"]))
            for way, row in stored["edits"].items()
        }
        # Version 1 had only edits.
        return StoredDraft(edits, tuple(map(_operation, stored.get("operations", ()))))
    except (AttributeError, KeyError, TypeError) as error:
        raise FileError(path, "is not a draft: keys are missing or mistyped", 1) from error


def _alias(row: Mapping[str, object]) -> Alias:
    return Alias(*(str(row[field]) for field in FIELDS))


def _operation(row: Mapping[str, Any]) -> Operation:
    if row["kind"] == NewWay.kind:
        return NewWay(str(row["way"]), _alias(row["alias"]), str(row["body"]))
    if row["kind"] == MoveWay.kind:
        return MoveWay(str(row["old"]), str(row["new"]))
    if row["kind"] == Reassign.kind:
        prompts = tuple(Prompt(str(its["text"]), str(its["reply"])) for its in row["prompts"])
        return Reassign(str(row["source"]), str(row["target"]), prompts)
    raise KeyError(row["kind"])
