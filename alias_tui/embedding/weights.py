"""This module finds the files of a model on this machine, and the back end that runs them.

It reads the documented layout of the hub's cache itself, because every launch needs the answer,
and importing huggingface_hub takes a quarter of a second.
"""

import hashlib
import importlib.util
import os
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Literal

import msgspec

from alias_tui.embedding.encoder import EncoderError

Backend = Literal["onnx", "torch"]

ENGLISH = "sentence-transformers/all-MiniLM-L6-v2"
MULTILINGUAL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
ENGLISH_ONNX = "Xenova/all-MiniLM-L6-v2"
PINNED = {
    ENGLISH_ONNX: "751bff37182d3f1213fa05d7196b954e230abad9",
    ENGLISH: "1110a243fdf4706b3f48f1d95db1a4f5529b4d41",
    MULTILINGUAL: "e8f8c211226b894fcb81acc59f3b34ba3efd5f42",
}
ONNX_FILES = ("tokenizer.json", "onnx/model.onnx")
TORCH_WEIGHTS = ("*.safetensors", "pytorch_model*.bin")
MAX_GGUF_BYTES = 10**9

_REPOSITORY_PREFIX = "models--"
# These are the first four weights of the English model's first layer norm, in float32. Quantising
# leaves them as they are, so they mark a GGUF file of that model, whatever its maker named it.
_ENGLISH_SIGNATURE = bytes.fromhex("5e53193f7866153fbf2f223fa7dc1f3f")


class ModelFiles(msgspec.Struct, frozen=True):
    """These are the files of a model in a folder, which may be yet to be downloaded."""

    backend: Backend
    # The folder of a model that is not pinned is unknown until a download tells its revision.
    folder: Path | None
    # A folder that the user named has no repository, and is never written to.
    repository: str | None = None

    @property
    def is_present(self) -> bool:
        """Say whether the weights are on disk. They come last, so a stopped download has none."""
        if not self.folder:
            return False
        if self.backend == "onnx":
            return all(os.path.isfile(self.folder / name) for name in ONNX_FILES)
        # A sentence-transformers model may keep each module's weights in a folder of its own.
        patterns = [module + name for module in ("", "0_*/", "*_0_*/") for name in TORCH_WEIGHTS]
        return any(
            os.path.isfile(path) for pattern in patterns for path in self.folder.glob(pattern)
        )


class GgufIdentity(msgspec.Struct, frozen=True):
    """This identifies a GGUF file by its content, so that a copy is the same model."""

    digest: str
    hub_name: str | None  # Only the English lane's model is recognised.


def identify_gguf(path: Path) -> GgufIdentity:
    try:
        if path.stat().st_size > MAX_GGUF_BYTES:
            raise EncoderError(
                f"{path} is larger than {MAX_GGUF_BYTES / 1e9:g} GB, the limit for a GGUF file. "
                "Pass --model the file of a small BERT model, such as the engine's."
            )
        content = path.read_bytes()
    except OSError as error:
        raise EncoderError(
            f"{path} cannot be read: {error.strerror}. Check the path given to --model."
        ) from error
    hub_name = ENGLISH if _ENGLISH_SIGNATURE in content else None
    return GgufIdentity(hashlib.sha256(content).hexdigest(), hub_name)


def has_torch() -> bool:
    return all(importlib.util.find_spec(name) for name in ("sentence_transformers", "torch"))


def weights_in_folder(folder: Path) -> ModelFiles:
    # An export beside the original is not used: only sentence-transformers knows its pooling.
    original = ModelFiles("torch", folder)
    is_export = (folder / "onnx").is_dir() and not (folder / "modules.json").exists()
    return ModelFiles("onnx", folder) if is_export and not original.is_present else original


def weights_from_hub(name: str) -> ModelFiles:
    """Give the best copy of a model that is on this machine, or else the one to download."""
    copies = list(_possible_copies(name))
    return next((copy for copy in copies if copy.is_present), copies[0])


def repositories_named(name: str) -> list[str]:
    """List what a name may mean. One with no owner is usually sentence-transformers' own."""
    return [name] if "/" in name else [f"sentence-transformers/{name}", name]


def hub_caches() -> list[Path]:
    """List the folders in which to look for downloaded models. A download goes to the first."""
    setting = os.environ.get
    home = setting("HF_HOME") or f"{setting('XDG_CACHE_HOME') or '~/.cache'}/huggingface"
    hub = setting("HF_HUB_CACHE") or setting("HUGGINGFACE_HUB_CACHE") or f"{home}/hub"
    names = [name for name in (setting("SENTENCE_TRANSFORMERS_HOME"), hub) if name]
    return [Path(os.path.expandvars(name)).expanduser() for name in names]


def repository_folder(hub_cache: Path, repository: str) -> Path:
    return hub_cache / (_REPOSITORY_PREFIX + repository.replace("/", "--"))


def snapshot_in(folder: Path) -> Path:
    """Give the best snapshot in a copy of a `models--…` folder, or any other folder as it is."""
    snapshots = sorted(path for path in folder.glob("snapshots/*") if path.is_dir())
    if not snapshots or weights_in_folder(folder).is_present:
        return folder
    preferred = (*PINNED.values(), _main_revision(folder))
    return max(
        snapshots, key=lambda path: (weights_in_folder(path).is_present, path.name in preferred)
    )


def hub_name_of(folder: Path) -> str | None:
    """Name the model that a snapshot was downloaded from, even if it was copied elsewhere."""
    repository = next((name for name, pin in PINNED.items() if pin == folder.name), None)
    if not repository and folder.parent.name == "snapshots":
        folder_name = folder.parent.parent.name
        if folder_name.startswith(_REPOSITORY_PREFIX):
            repository = folder_name.removeprefix(_REPOSITORY_PREFIX).replace("--", "/")
    return ENGLISH if repository == ENGLISH_ONNX else repository


def _possible_copies(name: str) -> Iterator[ModelFiles]:
    """List every folder in which the model may be, best first."""
    wanted_backend = os.environ.get("ALIAS_TUI_ENCODER")
    if name == ENGLISH and wanted_backend != "torch":
        for hub_cache in hub_caches():
            folder = repository_folder(hub_cache, ENGLISH_ONNX)
            yield ModelFiles("onnx", folder / "snapshots" / PINNED[ENGLISH_ONNX], ENGLISH_ONNX)
        # A copy that sentence-transformers has downloaded comes next, as it needs no network.
        if wanted_backend == "onnx" or not has_torch():
            return
    for hub_cache in hub_caches():
        for repository in repositories_named(name):
            folder = repository_folder(hub_cache, repository)
            for revision in (PINNED.get(repository), _main_revision(folder)):
                if revision:
                    yield ModelFiles("torch", folder / "snapshots" / revision, repository)
    yield ModelFiles("torch", None, name)


def _main_revision(folder: Path) -> str | None:
    """Give the revision that the main branch had at the last download into a `models--…` folder."""
    try:
        revision = (folder / "refs" / "main").read_text(errors="replace").strip()
    except OSError:
        return None
    return revision if re.fullmatch("[0-9a-f]{40}", revision) else None
