"""Where alias-tui and the engine keep things outside a workspace."""

import os
from pathlib import Path

import platformdirs


def cache_dir() -> Path:
    return Path(os.environ.get("ALIAS_TUI_CACHE") or platformdirs.user_cache_dir("alias-tui"))


def state_dir() -> Path:
    """Drafts and locks. They are apart from the cache, which may be deleted at any time."""
    return Path(os.environ.get("ALIAS_TUI_STATE") or platformdirs.user_state_dir("alias-tui"))


def engine_manifest() -> Path:
    return _xdg("XDG_CACHE_HOME", ".cache") / "agent-ways" / "user" / "embed-manifest.json"


def engine_log() -> Path:
    return _xdg("XDG_STATE_HOME", ".local/state") / "agent-ways" / "events.jsonl"


def sample_root() -> Path:
    """The sample workspace: inside the package in a wheel, and beside it in a checkout."""
    package = Path(__file__).resolve().parent.parent
    return package / "sample" if (package / "sample").is_dir() else package.parent


def _xdg(variable: str, below_home: str) -> Path:
    # The engine uses the XDG folders on every system, where platformdirs would not.
    return Path(os.environ.get(variable) or Path.home() / below_home)
