"""Replacing files so that each is always whole, and no other writer's change is lost."""

import contextlib
import os
import shutil
import sys
import time
from collections.abc import Callable, Iterable, Iterator, Mapping
from pathlib import Path

from alias_tui.errors import FileError
from alias_tui.storage.reading import check_extent, read_text

LOCK_WAIT_SECONDS = 30
COPY_SUFFIX = ".saving"


@contextlib.contextmanager
def locked(folders: Iterable[Path]) -> Iterator[None]:
    """Keep other alias-tui processes from writing in `folders`.

    The lock is on the folder itself, which is all that two users or two settings are sure to share.
    """
    with contextlib.ExitStack() as held:
        # One order for everybody, so that two writers cannot each wait for the other.
        for folder in filter(Path.is_dir, sorted({folder.resolve() for folder in folders})):
            try:
                held.enter_context(_lock(folder))
            except TimeoutError as error:
                raise FileError(folder, "another alias-tui is writing there; try again") from error
            except OSError as error:
                raise FileError(folder, f"cannot be locked: {error.strerror}") from error
        yield


def made_folder_of(path: Path) -> Path:
    """The folder to lock for a file that may not exist yet."""
    folder = path.resolve().parent
    with writing(path):
        folder.mkdir(parents=True, exist_ok=True)
    return folder


@contextlib.contextmanager
def writing(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise FileError(path, f"cannot be written: {error.strerror}") from error


def replace_files(texts: Mapping[Path, str]) -> None:
    """Write all `texts` beside their files, and only then rename them into place.

    A full disk or a read-only file so stops the save before any file has changed.
    """
    try:
        for path, text in texts.items():
            made_folder_of(path)
            write_copy(copy_of(path), path, text)
        for path in texts:
            with writing(path):
                copy_of(path).replace(path.resolve())
    finally:
        discard(map(copy_of, texts))


def update_file(path: Path, change: Callable[[str], str]) -> None:
    """Apply `change` to the file as it is on disk now. A missing file reads as empty."""
    with locked([made_folder_of(path)]):
        text = read_text(path) if path.exists() else ""
        if (changed := change(text)) != text:
            replace_files({path: changed})


def copy_of(path: Path) -> Path:
    # Resolved, so that a symlink stays one. A fixed name reuses what a killed save left behind.
    real = path.resolve()
    return real.with_name(f".{real.name}{COPY_SUFFIX}")


def write_copy(copy: Path, target: Path, text: str) -> None:
    check_extent(data := text.encode(), target)  # We must be able to read it again.
    with writing(target):
        if exists := target.exists():
            # A rename would replace a read-only file without complaint.
            target.open("r+b").close()
        copy.unlink(missing_ok=True)
        with copy.open("xb") as file:
            if exists:
                shutil.copymode(target, copy)
            file.write(data)
            file.flush()
            os.fsync(file.fileno())


def discard(paths: Iterable[Path]) -> None:
    for path in paths:
        with contextlib.suppress(OSError):
            path.unlink()


@contextlib.contextmanager
def _lock(folder: Path) -> Iterator[None]:
    if sys.platform == "win32":  # Where a folder cannot be locked.
        import filelock

        with filelock.FileLock(folder / ".alias-tui.lock", timeout=LOCK_WAIT_SECONDS):
            yield
        return
    import fcntl

    descriptor, deadline = os.open(folder, os.O_RDONLY), time.monotonic() + LOCK_WAIT_SECONDS
    try:
        while True:
            with contextlib.suppress(BlockingIOError):
                fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
                break
            if time.monotonic() > deadline:
                raise TimeoutError
            time.sleep(0.02)
        yield
    finally:
        os.close(descriptor)
