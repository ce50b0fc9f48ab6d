"""Changing several files at once: if that fails it is undone, and if killed it is finished.

Every new text is first written to a copy. The renames that remain are listed in a journal in the
ways folder, which holds only paths and digests, and are then carried out one by one.
"""

import contextlib
import errno
import hashlib
import json
import os
from collections.abc import Iterable, Sequence
from pathlib import Path

import msgspec

from alias_tui.errors import FileError
from alias_tui.model.layout import Layout
from alias_tui.storage import places
from alias_tui.storage.files.json_text import check_version, parse_object
from alias_tui.storage.files.reading import check_size_of_file, read_bytes, read_text
from alias_tui.storage.files.writing import (
    COPY_SUFFIX,
    copy_beside,
    discard,
    locked,
    replace_file,
    write_copy,
    writing,
)

VERSION = 2  # Version 1 could not remove a file.
JOURNAL_NAME = ".alias-tui-save"

FolderMove = tuple[Path, Path]


class Rewrite(msgspec.Struct, frozen=True):
    """The change of one file."""

    path: Path  # This is where the file is before any folder moves, or where a new file ends up.
    before: str | None  # None means that the file is new.
    after: str | None  # None means that the file is removed, which only an undo does.
    is_private: bool = False
    is_link: bool = False  # The file is a symlink, and the two texts are where it leads.

    @property
    def real_path(self) -> Path:
        """The file that is replaced: a link that is being retargeted, or else where links lead."""
        return self.path if self.is_link else self.path.resolve()


class _Step(msgspec.Struct, frozen=True):
    """A rename or a removal. Either is done once its source is gone."""

    source: Path
    target: Path | None
    expected_digest: str | None = None  # This is the digest of what is overwritten or removed.
    rewrite: Rewrite | None = None  # This is not recorded, as it is only needed to undo the step.

    @property
    def is_from_copy(self) -> bool:
        return self.source.name.endswith(COPY_SUFFIX)


def path_after(path: Path, moves: Iterable[FolderMove]) -> Path:
    for old, new in moves:
        if path.is_relative_to(old):
            path = new / path.relative_to(old)
    return path


def save(layout: Layout, rewrites: Sequence[Rewrite], moves: Sequence[FolderMove]) -> None:
    """Make all of the changes or none. The caller holds the locks."""
    steps: list[_Step] = []
    try:
        _check_unchanged(rewrites)
        # A removal may free a folder for a move, and a move may free the folder of a new file.
        for rewrite in rewrites:
            if rewrite.before is not None:
                steps.append(_step_for_existing_file(rewrite))
        steps += [_Step(old, new) for old, new in moves]
        for number, rewrite in enumerate(rewrites):
            if rewrite.before is None:
                steps.append(_step_for_new_file(rewrite, number, layout, moves))
        for step in steps:
            _write_copy(step)
        _check_unchanged(rewrites)  # An editor does not take our locks, and writing takes time.
    except BaseException:
        discard(step.source for step in steps if step.is_from_copy)
        raise
    _run(steps, layout.ways[0] / JOURNAL_NAME)


def finish_interrupted_save(layout: Layout) -> list[str]:
    """Call `finish` under the locks, which a launch takes only if there is a journal."""
    if not (layout.ways[0] / JOURNAL_NAME).exists():
        return []
    with locked_workspace(layout):
        return finish(layout)


def locked_workspace(layout: Layout) -> contextlib.AbstractContextManager[None]:
    """Lock every folder that a save may write in. The root stands in for those yet to be made."""
    files = (layout.probes, layout.panel, layout.decisions, layout.reviews_override)
    folders = (file.resolve().parent for file in (*files, *layout.chosen_evidence) if file)
    return locked((layout.root, *layout.ways, *folders))


def finish(layout: Layout) -> list[str]:
    """Finish a save that was killed, and give what to tell the user. The caller holds the locks."""
    journal = layout.ways[0] / JOURNAL_NAME
    if not journal.exists():
        return []
    notes = ["A save was interrupted, and is now finished."]
    steps = _recorded_steps(journal, layout)
    for index, step in enumerate(steps):
        if not os.path.lexists(step.source):
            _remove_empty_folders(step.source.parent, journal.parent)  # The kill may have cut in.
            continue
        if step.target is None and _digest(_content(step.source)) != step.expected_digest:
            notes.append(f"{step.source} was to be removed, but has changed since, so it stays.")
            continue
        overwritten = step.target if step.is_from_copy else None
        if overwritten and _digest(_content(overwritten)) != step.expected_digest:
            unsaved = _free_name_beside(overwritten)
            notes.append(f"{overwritten} has changed since; what it was to be is in {unsaved}.")
            step = _Step(step.source, unsaved)
        try:
            _carry_out(step, journal.parent)
        except FileError as error:
            cure = f"mend that so that an interrupted save can finish, or delete {journal}"
            raise FileError(error.path, f"{error.cause}; {cure}") from error
        _record_progress(journal, step, steps[index + 1 :])
    with writing(journal):
        journal.unlink()
    return notes


def _free_name_beside(path: Path) -> Path:
    """Name the file for a text that was not saved, sparing any that an earlier kill has left."""
    unsaved = path.with_name(f"{path.name}.unsaved")
    return _free_name_beside(unsaved) if os.path.lexists(unsaved) else unsaved


def _check_unchanged(rewrites: Sequence[Rewrite]) -> None:
    for rewrite in rewrites:
        if rewrite.before is not None and _content(rewrite.real_path) != _encoded(rewrite.before):
            raise changed_on_disk(rewrite.path)


def changed_on_disk(path: Path) -> FileError:
    return FileError(path, "changed on disk since it was read; nothing was saved")


def _step_for_existing_file(rewrite: Rewrite) -> _Step:
    path, digest = rewrite.real_path, _digest(_encoded(rewrite.before or ""))
    if rewrite.after is None:
        return _Step(path, None, digest, rewrite)
    return _Step(copy_beside(path), path, digest, rewrite)


def _step_for_new_file(
    rewrite: Rewrite, number: int, layout: Layout, moves: Sequence[FolderMove]
) -> _Step:
    path = rewrite.path
    root = next((root for root in layout.ways if path.is_relative_to(root)), None)
    is_moving = any(path.is_relative_to(folder) for move in moves for folder in move)
    if root and not rewrite.is_private and (is_moving or not path.parent.is_dir()):
        # The file waits at the top of the ways, because its folder is not there or not free yet.
        return _Step(root / f".new-{number}{COPY_SUFFIX}", path, None, rewrite)
    return _Step(copy_beside(path.resolve()), path.resolve(), None, rewrite)


def _write_copy(step: _Step) -> None:
    rewrite = step.rewrite
    if rewrite is None or rewrite.after is None:
        return
    with writing(rewrite.path):
        if rewrite.is_link:
            _make_link(step.source, rewrite.after)
            return
        data = _encoded(rewrite.after)
        check_size_of_file(data, rewrite.path)  # We must be able to read the file again.
        replaced = None if rewrite.before is None else step.target
        write_copy(step.source, replaced, data, is_private=rewrite.is_private)


def _run(steps: Sequence[_Step], journal: Path) -> None:
    ways_root = journal.parent
    done: list[_Step] = []
    try:
        if len(steps) > 1:
            _record(journal, steps)
        for step in steps:
            _carry_out(step, ways_root)
            done.append(step)
            _record_progress(journal, step, steps[len(done) :])
    except FileError:
        # If the undoing fails too, the journal stays, and the next start takes the other steps.
        for step in reversed(done):
            _undo(step, ways_root)
        discard([journal, *(step.source for step in steps if step.is_from_copy)])
        raise
    discard([journal])


def _carry_out(step: _Step, ways_root: Path) -> None:
    with writing(step.target or step.source):
        if step.target is None:
            step.source.unlink()
        elif step.expected_digest is None and os.path.lexists(step.target):
            raise FileExistsError(errno.EEXIST, "it exists already")
        else:
            _rename(step.source, step.target, ways_root)
    _remove_empty_folders(step.source.parent, ways_root)


def _undo(step: _Step, ways_root: Path) -> None:
    rewrite, path = step.rewrite, step.target or step.source
    with writing(path):
        if rewrite is None or rewrite.before is None:
            _rename(path, step.source, ways_root)
            _remove_empty_folders(path.parent, ways_root)
        elif rewrite.is_link:
            _make_link(step.source, rewrite.before)
            step.source.replace(path)
        else:
            replace_file(path, _encoded(rewrite.before), is_private=rewrite.is_private)


def _rename(source: Path, target: Path, ways_root: Path) -> None:
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        source.replace(target)
    except OSError:
        _remove_empty_folders(target.parent, ways_root)
        raise


def _make_link(link: Path, destination: str) -> None:
    link.unlink(missing_ok=True)
    link.symlink_to(destination)


def _remove_empty_folders(folder: Path, ways_root: Path) -> None:
    with contextlib.suppress(OSError):
        while ways_root.resolve() in folder.resolve().parents:
            if folder.exists():
                folder.rmdir()
            folder = folder.parent


def _record_progress(journal: Path, step: _Step, remaining: Sequence[_Step]) -> None:
    # A later step may fill this step's source again, and this step would then look undone.
    if remaining and not step.is_from_copy:
        _record(journal, remaining)


def _record(journal: Path, steps: Sequence[_Step]) -> None:
    def relative(path: Path) -> str:
        return os.path.relpath(path.parent.resolve() / path.name, journal.parent.resolve())

    rows = [
        [relative(step.source), step.target and relative(step.target), step.expected_digest]
        for step in steps
    ]
    replace_file(journal, json.dumps({"version": VERSION, "renames": rows}, indent=1).encode())


def _recorded_steps(journal: Path, layout: Layout) -> list[_Step]:
    def absolute(name: str) -> Path:
        return Path(os.path.normpath(journal.parent.resolve() / name))

    document = parse_object(read_text(journal), journal)
    check_version(document.get("version"), VERSION, journal)
    try:
        rows = msgspec.convert(document.get("renames"), list[tuple[str, str | None, str | None]])
    except msgspec.ValidationError as error:
        raise FileError(journal, "is not the record of a save; delete it", 1) from error
    steps = []
    for source, target, digest in rows:
        step = _Step(absolute(source), None if target is None else absolute(target), digest)
        if not _is_within_reach(step, layout):
            outside = step.target or step.source
            raise FileError(journal, f"would write outside the ways, to {outside}; delete it")
        steps.append(step)
    return steps


def _is_within_reach(step: _Step, layout: Layout) -> bool:
    """Say whether a save could have made this step, since a journal can arrive with a clone."""

    def is_below(path: Path, folders: Sequence[Path]) -> bool:
        real = path.parent.resolve() / path.name
        return any(real.is_relative_to(folder.resolve()) for folder in folders)

    if step.target is None:
        is_ours = is_below(step.source, (*layout.ways, layout.root, places.private_dir()))
        return is_ours and not is_below(step.source, [layout.root / ".git"])
    is_among_ways = is_below(step.source, layout.ways) and is_below(step.target, layout.ways)
    return is_among_ways or step.source == copy_beside(step.target)


def _content(path: Path) -> bytes | None:
    if path.is_symlink():
        return os.fsencode(os.readlink(path))  # noqa: PTH115 (Path would tidy the text.)
    return read_bytes(path) if path.exists() else None


def _digest(data: bytes | None) -> str | None:
    return None if data is None else hashlib.sha256(data).hexdigest()


def _encoded(text: str) -> bytes:
    # The escapes stand for the bytes of a damaged file that is being replaced whole.
    return text.encode(errors="surrogateescape")
