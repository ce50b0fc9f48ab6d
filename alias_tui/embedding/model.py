"""A `Model` says which model embeds the text. Choosing one imports no heavy library."""

import functools
import hashlib
import os
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self

from alias_tui.embedding.weights import (
    ENGLISH,
    MULTILINGUAL,
    GgufIdentity,
    ModelFiles,
    hub_name_of,
    identify_gguf,
    snapshot_in,
    weights_from_hub,
    weights_in_folder,
)
from alias_tui.storage import places

MAX_TOKENS = 512
LANES = {"en": ENGLISH, "multi": MULTILINGUAL}

# This stands for the revision of a model that is yet to be downloaded, so that no other run, which
# may be given other weights, reads this run's vectors.
_UNKNOWN_REVISION = os.urandom(8).hex()


@dataclass(frozen=True)
class Model:
    """The name is a model's on the Hugging Face hub, or the absolute path of a folder or file."""

    name: str
    lane: str = "en"

    @classmethod
    def choose(
        cls, name: str | None = None, lane: str | None = None, installed: bool = False
    ) -> Self:
        """Give the model that `--model`, `--lane` and `--installed` ask for.

        With no lane given, the multilingual model is in its own lane, and any other is English.
        """
        if not name:
            lane = lane or "en"
            if installed and lane == "en" and os.path.isfile(places.engine_weights()):
                return cls(str(places.engine_weights().absolute()), lane)
            return cls(LANES[lane], lane)
        path = Path(name)
        if os.path.isdir(path):
            name = str(snapshot_in(path.resolve()))
        elif _is_gguf(path):
            name = str(path.absolute())
        elif f"sentence-transformers/{name}" in LANES.values():
            name = f"sentence-transformers/{name}"
        model = cls(name, lane or "en")
        if not lane and not model.is_gguf and model.hub_name == MULTILINGUAL:
            return replace(model, lane="multi")
        return model

    @functools.cached_property
    def is_gguf(self) -> bool:
        return Path(self.name).is_absolute() and _is_gguf(Path(self.name))

    @property
    def is_folder(self) -> bool:
        return Path(self.name).is_absolute() and not self.is_gguf

    @property
    def hub_name(self) -> str | None:
        """Give the model's name on the hub, which a folder or file has only if it is recognised."""
        if self.is_gguf:
            return self._gguf.hub_name
        return hub_name_of(Path(self.name)) if self.is_folder else self.name

    @property
    def short_name(self) -> str:
        """Give a name that is the same on every machine, and so fit for a committed baseline."""
        hub_name = (self.hub_name or "").removeprefix("sentence-transformers/")
        if self.is_gguf:
            return f"{hub_name or 'bert'}-gguf-{self._gguf.digest[:8]}"
        return hub_name or Path(self.name).name

    @property
    def is_engine_model(self) -> bool:
        """Say whether this is the lane's own model, to which the engine's curves apply."""
        is_installed_file = self.name == str(places.engine_weights().absolute())
        return is_installed_file or self.hub_name == LANES[self.lane]

    @property
    def close_call(self) -> float:
        """Give the distance from the bar within which the engine may decide the other way."""
        return 0.005 if self.is_gguf else 0.02

    @functools.cached_property
    def weights(self) -> ModelFiles:
        """Find the folder's or hub's files once, so that the cache's key and the encoder agree."""
        return weights_in_folder(Path(self.name)) if self.is_folder else weights_from_hub(self.name)

    def cache_key(self) -> str:
        """Give a key that changes with the weights, so that a retrained model gets new vectors."""
        if self.is_gguf:
            identity = [self._gguf.digest, "gguf", str(MAX_TOKENS)]
        else:
            identity = [self.name, self.weights.backend, str(MAX_TOKENS), *self._version()]
        return hashlib.sha256(ascii(identity).encode()).hexdigest()[:16]

    @functools.cached_property
    def _gguf(self) -> GgufIdentity:
        return identify_gguf(Path(self.name))

    def _version(self) -> list[str]:
        """Give the revision of a model from the hub, or the size and time of a folder's files."""
        if not self.is_folder:
            return [self.weights.folder.name if self.weights.folder else _UNKNOWN_REVISION]
        files = sorted(path for path in Path(self.name).rglob("*") if path.is_file())
        return [f"{path} {path.stat().st_size} {path.stat().st_mtime_ns}" for path in files]


def _is_gguf(path: Path) -> bool:
    """Say whether a path must be a GGUF file. No other kind of model is a single file."""
    return os.path.isfile(path) or (path.suffix.lower() == ".gguf" and not os.path.isdir(path))
