"""Where alias-tui and the engine keep things outside a workspace."""

import os
from pathlib import Path

import platformdirs


def cache_dir() -> Path:
    return Path(os.environ.get("ALIAS_TUI_CACHE") or platformdirs.user_cache_dir("alias-tui"))


def state_dir() -> Path:
    """Drafts. They are apart from the cache, which may be deleted at any time."""
    return Path(os.environ.get("ALIAS_TUI_STATE") or platformdirs.user_state_dir("alias-tui"))


def engine_manifest() -> Path:
    return _xdg("XDG_CACHE_HOME", ".cache") / "agent-ways" / "user" / "embed-manifest.json"


def engine_log() -> Path:
    return _xdg("XDG_STATE_HOME", ".local/state") / "agent-ways" / "events.jsonl"


def engine_settings() -> Path:
    return _xdg("XDG_CONFIG_HOME", ".config") / "agent-ways" / "config.yaml"


def engine_way_roots() -> tuple[Path, Path]:
    """The roots below a project's own: the user's, then the engine's."""
    core = Path.home() / ".claude/hooks/ways"
    if not core.is_dir():
        core = _xdg("XDG_DATA_HOME", ".local/share") / "agent-ways/hooks/ways"
    return engine_settings().with_name("ways"), core


def sample_root() -> Path:
    """The sample workspace: inside the package in a wheel, and beside it in a checkout."""
    package = Path(__file__).resolve().parent.parent
    return package / "sample" if (package / "sample").is_dir() else package.parent


def _xdg(variable: str, below_home: str) -> Path:
    # The engine uses the XDG folders on every system, where platformdirs would not.
    given = Path(os.environ.get(variable, ""))
    return given if given.is_absolute() else Path.home() / below_home
