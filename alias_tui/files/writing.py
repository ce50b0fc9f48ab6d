"""Replacing files so that each is always whole, and no other writer's change is lost."""

import contextlib
import hashlib
import os
import shutil
from collections.abc import Callable, Iterable, Iterator, Mapping
from pathlib import Path

from alias_tui.errors import FileError
from alias_tui.files import places
from alias_tui.files.reading import read_text

LOCK_WAIT_SECONDS = 10


@contextlib.contextmanager
def locked(paths: Iterable[Path]) -> Iterator[None]:
    """Keep other alias-tui processes from writing `paths`."""
    import filelock  # Slow to import, and reading never needs it.

    with contextlib.ExitStack() as held:
        # One order for everybody, so that two writers cannot each wait for the other.
        for path in sorted({path.resolve() for path in paths}):
            name = hashlib.sha256(os.fsencode(path)).hexdigest()[:24]
            lock = places.state_dir() / "locks" / name
            try:
                lock.parent.mkdir(parents=True, exist_ok=True)
                held.enter_context(filelock.FileLock(lock, timeout=LOCK_WAIT_SECONDS))
            except filelock.Timeout as error:
                raise FileError(path, "another alias-tui is writing it; try again") from error
            except OSError as error:
                advice = "set ALIAS_TUI_STATE to a folder that can be written"
                raise FileError(lock.parent, f"{error.strerror}; {advice}") from error
        yield


def replace_files(texts: Mapping[Path, str], check: Callable[[], None] = lambda: None) -> None:
    """Write all `texts` beside their files, run `check`, and only then rename them into place.

    A full disk or a read-only file so stops the save before any file has changed.
    """
    # Resolved, so that a symlink stays one. A fixed name reuses what a killed save left behind.
    targets = {path: path.resolve() for path in texts}
    copies = {path: real.with_name(f".{real.name}.saving") for path, real in targets.items()}
    path = Path()
    try:
        for path, text in texts.items():
            _write_copy(copies[path], targets[path], text.encode())
        check()
        for path in texts:
            copies[path].replace(targets[path])
    except OSError as error:
        raise FileError(path, f"cannot be written: {error.strerror}") from error
    finally:
        for copy in copies.values():
            with contextlib.suppress(OSError):
                copy.unlink()


def update_file(path: Path, change: Callable[[str], str]) -> None:
    """Apply `change` to the file as it is on disk now. A missing file reads as empty."""
    with locked([path]):
        text = read_text(path) if path.exists() else ""
        if (changed := change(text)) != text:
            replace_files({path: changed})


def _write_copy(copy: Path, target: Path, data: bytes) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    exists = target.exists()
    if exists:
        # A rename would replace a read-only file without complaint.
        target.open("r+b").close()
    copy.unlink(missing_ok=True)
    with copy.open("xb") as file:
        if exists:
            shutil.copymode(target, copy)
        file.write(data)
        file.flush()
        os.fsync(file.fileno())
