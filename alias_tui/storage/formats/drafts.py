"""Keeping an unsaved draft outside the workspace, so that a killed app loses nothing."""

import contextlib
import hashlib
import json
import os
import uuid
from pathlib import Path
from typing import TYPE_CHECKING

import msgspec

from alias_tui.model.edits import MoveWay, NewWay, Reassign, StoredAliasEdit, StoredDraft
from alias_tui.model.layout import Layout
from alias_tui.model.turn import Turn
from alias_tui.storage import places
from alias_tui.storage.files.json_text import parse_versioned, validated
from alias_tui.storage.files.reading import read_text
from alias_tui.storage.files.writing import discard, replace_file, writing

if TYPE_CHECKING:
    from filelock import BaseFileLock

VERSION = 3


class _PromptInVersion2(msgspec.Struct):
    text: str
    reply: str


class _ReassignInVersion2(msgspec.Struct, tag_field="kind", tag="reassign"):
    source: str
    target: str
    prompts: list[_PromptInVersion2]


class _Version2(msgspec.Struct):
    edits: dict[str, StoredAliasEdit]
    operations: tuple[NewWay | MoveWay | _ReassignInVersion2, ...] = ()  # Version 1 had none.


class DraftStore:
    """Each open app has one file and holds its lock, so an unlocked file was left behind."""

    def __init__(self, layout: Layout) -> None:
        ways = b"\0".join(os.fsencode(folder.resolve()) for folder in layout.ways)
        self.folder = places.state_dir() / "drafts" / hashlib.sha256(ways).hexdigest()[:16]
        self._path = self.folder / f"{uuid.uuid4().hex}.json"
        self._locks: dict[Path, BaseFileLock] = {}

    def keep(self, draft: StoredDraft) -> None:
        """Store this app's draft, or remove its file if the draft is empty."""
        if not (draft.edits or draft.operations):
            self.discard(self._path)
            return
        self._claim(self._path)
        replace_file(self._path, draft_text(draft).encode(), is_private=True)

    def left_behind(self) -> list[Path]:
        """List the drafts of apps that are gone, newest first, and claim them until `close`."""
        others = [path for path in self.folder.glob("*.json") if path != self._path]
        claimed = [path for path in others if self._claim(path) and path.exists()]
        return sorted(claimed, key=lambda path: path.stat().st_mtime, reverse=True)

    def discard(self, path: Path) -> None:
        with writing(path), contextlib.suppress(FileNotFoundError, NotADirectoryError):
            path.unlink()

    def close(self) -> None:
        for path, lock in self._locks.items():
            lock.release()
            if not path.exists():
                discard([Path(lock.lock_file)])
        self._locks.clear()

    def _claim(self, path: Path) -> bool:
        """Take a draft's lock, and say whether it was free."""
        import filelock  # It is slow to import, and a launch with no draft never needs it.

        if path not in self._locks:
            places.make_private_dir(self.folder)
            lock = filelock.FileLock(path.with_suffix(".lock"), timeout=0, thread_local=False)
            with writing(self.folder):
                try:
                    lock.acquire()
                except filelock.Timeout:
                    return False
            self._locks[path] = lock
        return True


def draft_text(draft: StoredDraft) -> str:
    return json.dumps({"version": VERSION, **msgspec.to_builtins(draft)}, indent=2)


def read_draft(path: Path) -> StoredDraft:
    text, lead = read_text(path), "is not a draft"
    document = parse_versioned(text, path, VERSION)
    if document["version"] == VERSION:
        return validated(document, StoredDraft, text, path, lead)
    old = validated(document, _Version2, text, path, lead)
    operations = (
        _migrated(operation) if isinstance(operation, _ReassignInVersion2) else operation
        for operation in old.operations
    )
    return StoredDraft(old.edits, tuple(operations))


def _migrated(old: _ReassignInVersion2) -> Reassign:
    turns = tuple(Turn(prompt.text, prompt.reply) for prompt in old.prompts)
    return Reassign(old.source, old.target, turns)
