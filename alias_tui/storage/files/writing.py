"""Locking folders, and replacing a file so that it is whole at every moment."""

import contextlib
import os
import shutil
import sys
import time
from collections.abc import Iterable, Iterator
from pathlib import Path

from alias_tui.errors import FileError
from alias_tui.storage import places

LOCK_WAIT_SECONDS = 30
COPY_SUFFIX = ".saving"
_USUAL_FILE_MODE = 0o666  # The umask narrows this.


@contextlib.contextmanager
def locked(folders: Iterable[Path]) -> Iterator[None]:
    """Keep other alias-tui processes from writing in those of the folders that exist.

    The lock is on the folder itself, which is all that two users or two settings are sure to share.
    """
    with contextlib.ExitStack() as locks:
        # Every process locks in one order, so that two cannot each wait for the other.
        for folder in sorted({folder.resolve() for folder in folders if os.path.isdir(folder)}):
            try:
                locks.enter_context(_lock(folder))
            except TimeoutError as error:
                raise FileError(folder, "another alias-tui is writing there; try again") from error
            except OSError as error:
                raise FileError(folder, f"cannot be locked: {error.strerror}") from error
        yield


@contextlib.contextmanager
def writing(path: Path) -> Iterator[None]:
    """Report a failure of the system as a failure to write this file."""
    try:
        yield
    except OSError as error:
        raise FileError(path, f"cannot be written: {error.strerror}") from error


def replace_file(path: Path, data: bytes, *, is_private: bool = False) -> None:
    """Write a copy beside the file, and then rename it into place. A symlink stays one."""
    target = path.resolve()
    copy = copy_beside(target)
    try:
        with writing(path):
            write_copy(copy, target, data, is_private=is_private)
            copy.replace(target)
    finally:
        discard([copy])


def copy_beside(path: Path) -> Path:
    # The name is fixed, so that the next save reuses whatever a killed one left behind.
    return path.with_name(f".{path.name}{COPY_SUFFIX}")


def write_copy(copy: Path, replaced: Path | None, data: bytes, *, is_private: bool) -> None:
    """Write the file that will be renamed into place, with the mode of the file it replaces."""
    if is_private:
        places.make_private_dir(copy.parent)
    else:
        copy.parent.mkdir(parents=True, exist_ok=True)
    original = replaced if replaced and replaced.exists() else None
    if original:
        # A rename would replace a read-only file without complaint.
        original.open("r+b").close()
    copy.unlink(missing_ok=True)
    mode = places.PRIVATE_FILE_MODE if is_private or original else _USUAL_FILE_MODE
    with open(copy, "xb", opener=lambda name, flags: os.open(name, flags, mode)) as file:
        # A file in the private folder stays private even if someone has opened up its mode.
        if original and not original.is_relative_to(places.private_dir().resolve()):
            shutil.copymode(original, copy)
        file.write(data)
        file.flush()
        os.fsync(file.fileno())


def discard(paths: Iterable[Path]) -> None:
    for path in paths:
        with contextlib.suppress(OSError):
            path.unlink()


@contextlib.contextmanager
def _lock(folder: Path) -> Iterator[None]:
    if sys.platform == "win32":  # Windows cannot lock a folder.
        import filelock

        with filelock.FileLock(folder / ".alias-tui.lock", timeout=LOCK_WAIT_SECONDS):
            yield
        return
    import fcntl

    descriptor = os.open(folder, os.O_RDONLY)
    deadline = time.monotonic() + LOCK_WAIT_SECONDS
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
