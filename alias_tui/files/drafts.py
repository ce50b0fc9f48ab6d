"""Keeping unsaved edits outside the workspace, so that a killed app loses none."""

import contextlib
import hashlib
import json
import os
import uuid
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from alias_tui.errors import FileError
from alias_tui.files import places
from alias_tui.files.alias import FIELDS, Alias
from alias_tui.files.layout import Layout
from alias_tui.files.reading import read_versioned
from alias_tui.files.writing import replace_files

if TYPE_CHECKING:
    from filelock import BaseFileLock

VERSION = 1


@dataclass(frozen=True)
class StoredEdit:
    base: Alias
    edited: Alias


class DraftStore:
    """One file for each open app. The app holds its lock, so an unlocked file is a left draft."""

    def __init__(self, layout: Layout) -> None:
        ways = b"\0".join(os.fsencode(folder.resolve()) for folder in layout.ways)
        self.folder = places.state_dir() / "drafts" / hashlib.sha256(ways).hexdigest()[:16]
        self._own = self.folder / f"{uuid.uuid4().hex}.json"
        self._locks: dict[Path, BaseFileLock] = {}

    def keep(self, edits: Mapping[str, StoredEdit]) -> None:
        if not edits:
            self.discard(self._own)
            return
        rows = {
            way: {"base": vars(edit.base), "edited": vars(edit.edited)}
            for way, edit in edits.items()
        }
        self._claim(self._own)
        replace_files({self._own: json.dumps({"version": VERSION, "edits": rows}, indent=2)})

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


def read_draft(path: Path) -> dict[str, StoredEdit]:
    stored = read_versioned(path, VERSION)
    try:
        return {
            way: StoredEdit(_alias(row["base"]), _alias(row["edited"]))
            for way, row in stored["edits"].items()
        }
    except (AttributeError, KeyError, TypeError) as error:
        raise FileError(path, "is not a draft: keys are missing or mistyped", 1) from error


def _alias(row: Mapping[str, object]) -> Alias:
    return Alias(*(str(row[field]) for field in FIELDS))
