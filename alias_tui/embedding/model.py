"""Which model embeds the text. Importing this loads nothing heavy."""

import functools
import hashlib
import os
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from alias_tui.embedding import hub_cache
from alias_tui.embedding.weights import (
    ENGLISH,
    ENGLISH_ONNX,
    MULTILINGUAL,
    PINNED,
    Weights,
    in_folder,
    on_hub,
)

MAX_TOKENS = 512
LANES = {"en": ENGLISH, "multi": MULTILINGUAL}

# Stands for the revision of a model that is yet to be downloaded, so that no other run, which may
# be given other weights, reads this run's vectors.
_UNKNOWN_REVISION = os.urandom(8).hex()


@dataclass(frozen=True)
class Model:
    name: str  # On the Hugging Face hub, or an absolute folder.
    lane: str = "en"

    @classmethod
    def choose(cls, name: str | None = None, lane: str | None = None) -> Self:
        if not name:
            return cls(LANES[lane or "en"], lane or "en")
        if Path(name).is_dir():
            folder = _snapshot_in(Path(name).resolve())
            own_lane = "multi" if _hub_name_of(folder) == LANES["multi"] else "en"
            return cls(str(folder), lane or own_lane)
        for known_lane, known in LANES.items():
            if name in (known, known.rpartition("/")[2]):
                return cls(known, lane or known_lane)
        return cls(name, lane or "en")

    @property
    def is_folder(self) -> bool:
        return Path(self.name).is_absolute()

    @property
    def hub_name(self) -> str | None:
        """Its name on the hub, which a folder has only if it was downloaded from there."""
        return _hub_name_of(Path(self.name)) if self.is_folder else self.name

    @property
    def short_name(self) -> str:
        """The same on every machine, so fit for a committed baseline."""
        return (self.hub_name or Path(self.name).name).removeprefix("sentence-transformers/")

    @functools.cached_property
    def weights(self) -> Weights:
        """Chosen once, so that the cache's key and the encoder cannot come to differ."""
        return in_folder(Path(self.name)) if self.is_folder else on_hub(self.name)

    def cache_key(self) -> str:
        """A folder's key follows its files, so that a retrained model gets new vectors."""
        identity = [self.name, self.weights.backend, str(MAX_TOKENS)]
        if self.is_folder:
            files = sorted(path for path in Path(self.name).rglob("*") if path.is_file())
            identity += [f"{f} {f.stat().st_size} {f.stat().st_mtime_ns}" for f in files]
        else:
            identity.append(self.weights.folder.name if self.weights.folder else _UNKNOWN_REVISION)
        return hashlib.sha256(ascii(identity).encode()).hexdigest()[:16]


def _snapshot_in(folder: Path) -> Path:
    """The model in a `models--…` folder, whatever that is now called. Any other is itself."""
    snapshots = sorted(filter(Path.is_dir, folder.glob("snapshots/*")))
    if not snapshots or in_folder(folder).is_here:
        return folder
    preferred = (*PINNED.values(), hub_cache.main_revision(folder))
    return max(snapshots, key=lambda path: (in_folder(path).is_here, path.name in preferred))


def _hub_name_of(folder: Path) -> str | None:
    """A snapshot's folder is named by its revision, and may have been copied elsewhere."""
    repository = next((name for name, pin in PINNED.items() if pin == folder.name), None)
    if not repository and folder.parent.name == "snapshots":
        repository = hub_cache.repository_of(folder.parent.parent)
    return ENGLISH if repository == ENGLISH_ONNX else repository
