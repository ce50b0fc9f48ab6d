"""Where downloaded models lie.

This reads the hub's documented cache layout itself, because every launch needs the answer, and
importing huggingface_hub takes a quarter of a second.
"""

import os
import re
from pathlib import Path

_PREFIX = "models--"


def roots() -> list[Path]:
    """The caches to look in. A download goes to the first."""
    get = os.environ.get
    home = get("HF_HOME") or f"{get('XDG_CACHE_HOME') or '~/.cache'}/huggingface"
    hub = get("HF_HUB_CACHE") or get("HUGGINGFACE_HUB_CACHE") or f"{home}/hub"
    named = filter(None, (get("SENTENCE_TRANSFORMERS_HOME"), hub))
    return [Path(os.path.expandvars(name)).expanduser() for name in named]


def repository_folder(root: Path, repository: str) -> Path:
    return root / (_PREFIX + repository.replace("/", "--"))


def repository_of(folder: Path) -> str | None:
    """The repository that a `models--…` folder holds."""
    if not folder.name.startswith(_PREFIX):
        return None
    return folder.name.removeprefix(_PREFIX).replace("--", "/")


def main_revision(folder: Path) -> str | None:
    """What the main branch was when it was last downloaded into a `models--…` folder."""
    try:
        revision = (folder / "refs" / "main").read_text(errors="replace").strip()
    except OSError:
        return None
    return revision if re.fullmatch("[0-9a-f]{40}", revision) else None
