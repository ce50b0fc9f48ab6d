"""Keeping an unsaved draft outside the workspace, so that a killed app loses nothing."""

import contextlib
import hashlib
import json
import os
import uuid
from pathlib import Path
from typing import TYPE_CHECKING, Any

import msgspec

from alias_tui.errors import FileError
from alias_tui.model import edits
from alias_tui.model.edits import Operation, StoredAliasEdit, StoredDraft
from alias_tui.model.layout import Layout
from alias_tui.model.turn import Turn
from alias_tui.storage import places
from alias_tui.storage.files.json_text import Row, line_of, parse_versioned, schema_fault, validated
from alias_tui.storage.files.reading import read_text
from alias_tui.storage.files.writing import replace_file, writing

if TYPE_CHECKING:
    from filelock import BaseFileLock

VERSION = 3

# An operation is stored as its kind and its fields, so renaming a field needs a new version.
_OPERATIONS: dict[str, type[Operation]] = {
    "alias": edits.SetAlias,
    "pattern": edits.SetPattern,
    "body": edits.SetBody,
    "new": edits.NewWay,
    "move": edits.MoveWay,
    "reassign": edits.Reassign,
    "move_labels": edits.MoveLabels,
    "fire_probability": edits.SetFireProbability,
    "hand_over_reviews": edits.HandOverReviews,
}
_KINDS = {operation: kind for kind, operation in _OPERATIONS.items()}


class _Document(msgspec.Struct):
    edits: dict[str, StoredAliasEdit]
    operations: list[dict[str, Any]] = []  # Version 1 had none.


class _PromptInVersion2(msgspec.Struct):
    text: str
    reply: str


class _ReassignInVersion2(msgspec.Struct):
    source: str
    target: str
    prompts: list[_PromptInVersion2]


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
        with contextlib.suppress(FileNotFoundError, NotADirectoryError):
            path.unlink()

    def close(self) -> None:
        for path, lock in self._locks.items():
            lock.release()
            if not path.exists():
                self.discard(Path(lock.lock_file))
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
    operations = [
        {"kind": _KINDS[type(operation)], **msgspec.to_builtins(operation)}
        for operation in draft.operations
    ]
    alias_edits = msgspec.to_builtins(draft.edits)
    return json.dumps(
        {"version": VERSION, "edits": alias_edits, "operations": operations}, indent=2
    )


def read_draft(path: Path) -> StoredDraft:
    text, lead = read_text(path), "is not a draft"
    document = parse_versioned(text, path, VERSION)
    stored = validated(document, _Document, text, path, lead)
    operations = []
    for index, row in enumerate(stored.operations):
        try:
            operations.append(_operation(row, document["version"]))
        except msgspec.ValidationError as error:
            line = line_of(text, ["operations", index])
            raise FileError(path, f"{lead}: {schema_fault(error)}", line) from error
    return StoredDraft(stored.edits, tuple(operations))


def _operation(row: Row, version: int) -> Operation:
    kind = str(row.get("kind"))
    if kind not in _OPERATIONS:
        raise msgspec.ValidationError(f'no operation is called "{kind}"')
    if kind == "reassign" and version == 2:
        old = msgspec.convert(row, _ReassignInVersion2)
        turns = tuple(Turn(prompt.text, prompt.reply) for prompt in old.prompts)
        return edits.Reassign(old.source, old.target, turns)
    return msgspec.convert(row, _OPERATIONS[kind])
