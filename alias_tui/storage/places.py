"""Where alias-tui and the engine keep their files outside a workspace."""

import os
import shutil
from pathlib import Path

import platformdirs

from alias_tui.errors import FileError

PRIVATE_FILE_MODE = 0o600
PRIVATE_FOLDER_MODE = 0o700

# Only files with our names are deleted, since the private folder may be one that the user had
# already, or a link to one. The stars take in SQLite's side files and what a killed save leaves.
_WORKSPACE_FOLDER = "[0-9a-f]" * 16
_PRIVATE_FILES = (
    "vectors/vectors-*.sqlite*",
    f"{_WORKSPACE_FOLDER}/*reviews.jsonl*",
    f"{_WORKSPACE_FOLDER}/*replayed.json*",
)


def cache_dir() -> Path:
    """Give the folder of the vector cache, which may be shared or deleted at any time."""
    return Path(os.environ.get("ALIAS_TUI_CACHE") or platformdirs.user_cache_dir("alias-tui"))


def state_dir() -> Path:
    """Give the folder of what must outlast the cache: unsaved drafts and private data."""
    return Path(os.environ.get("ALIAS_TUI_STATE") or platformdirs.user_state_dir("alias-tui"))


def private_dir() -> Path:
    """Give the folder of everything that holds, or was made from, the text of conversations."""
    return state_dir() / "private"


def make_private_dir(path: Path) -> None:
    """Make a folder and its missing parents, each of which only its owner can enter."""
    try:
        # `mkdir(parents=True)` would give the parents the default mode.
        for folder in (*reversed(path.parents), path):
            if not folder.is_dir():
                folder.mkdir(PRIVATE_FOLDER_MODE, exist_ok=True)
        # The state folder may lie in a repository, such as one that tracks a home folder.
        ignore_file = path / ".gitignore"
        if path.resolve().is_relative_to(private_dir().resolve()) and not ignore_file.exists():
            ignore_file.touch(PRIVATE_FILE_MODE)
            ignore_file.write_text("*\n")
    except OSError as error:
        raise FileError(path, f"cannot be made: {error.strerror}") from error


def private_data() -> list[Path]:
    """List the files that hold private data."""
    return sorted(path for pattern in _PRIVATE_FILES for path in private_dir().glob(pattern))


def forget_private_data() -> list[Path]:
    """Delete all private data, and list the files that held it."""
    files = private_data()
    try:
        for file in files:
            file.unlink(missing_ok=True)
    except OSError as error:
        raise FileError(file, f"cannot be deleted: {error.strerror}") from error
    for folder in (*{file.parent for file in files}, private_dir()):
        if all(path.name == ".gitignore" for path in folder.glob("*")):
            shutil.rmtree(folder, ignore_errors=True)
    return files


def engine_manifest() -> Path:
    return _xdg("XDG_CACHE_HOME", ".cache") / "agent-ways" / "user" / "embed-manifest.json"


def engine_weights() -> Path:
    return engine_manifest().with_name("minilm-l6-v2.gguf")


def engine_log() -> Path:
    return _xdg("XDG_STATE_HOME", ".local/state") / "agent-ways" / "events.jsonl"


def engine_settings() -> Path:
    return _xdg("XDG_CONFIG_HOME", ".config") / "agent-ways" / "config.yaml"


def engine_way_roots() -> tuple[Path, Path]:
    """Give the two roots of ways below a project's own: the user's, and then the engine's."""
    core = Path.home() / ".claude/hooks/ways"
    if not core.is_dir():
        core = _xdg("XDG_DATA_HOME", ".local/share") / "agent-ways/hooks/ways"
    return engine_settings().with_name("ways"), core


def sample_root() -> Path:
    """Give the sample workspace, which is inside the package in a wheel and beside it otherwise."""
    package = Path(__file__).resolve().parent.parent
    return package / "sample" if (package / "sample").is_dir() else package.parent


def _xdg(variable: str, below_home: str) -> Path:
    # The engine uses the XDG folders on every system, which platformdirs would not.
    given = Path(os.environ.get(variable, ""))
    return given if given.is_absolute() else Path.home() / below_home
