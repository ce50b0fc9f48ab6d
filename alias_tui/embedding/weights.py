"""Which files serve a model, and on which back end. It only looks at the disk."""

import importlib.util
import os
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from alias_tui.embedding import hub_cache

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


@dataclass(frozen=True)
class Weights:
    backend: Backend
    folder: Path | None  # None until a download tells the revision of a model that is not pinned.
    repository: str | None = None  # None for the user's own folder, which is never written to.

    @property
    def is_here(self) -> bool:
        """A download ends with the weights, so one that was interrupted is not here."""
        if not self.folder:
            return False
        if self.backend == "onnx":
            return all(_is_file(self.folder / name) for name in ONNX_FILES)
        # A sentence-transformers model keeps each module's weights in a folder of its own.
        patterns = (below + name for below in ("", "0_*/", "*_0_*/") for name in TORCH_WEIGHTS)
        return any(_is_file(path) for pattern in patterns for path in self.folder.glob(pattern))


def has_torch() -> bool:
    return all(map(importlib.util.find_spec, ("sentence_transformers", "torch")))


def in_folder(folder: Path) -> Weights:
    # An export beside the original is left alone: only sentence-transformers knows its pooling.
    original = Weights("torch", folder)
    is_export = (folder / "onnx").is_dir() and not (folder / "modules.json").exists()
    return Weights("onnx", folder) if is_export and not original.is_here else original


def on_hub(name: str) -> Weights:
    """The best copy on this machine, or else the one to download."""
    copies = list(_copies(name))
    return next((copy for copy in copies if copy.is_here), copies[0])


def repositories_named(name: str) -> list[str]:
    """A name with no owner is one of sentence-transformers' own, or an old one of the hub's."""
    return [name] if "/" in name else [f"sentence-transformers/{name}", name]


def _copies(name: str) -> Iterator[Weights]:
    """Every place where the model may be, best first."""
    wanted = os.environ.get("ALIAS_TUI_ENCODER")
    if name == ENGLISH and wanted != "torch":
        for root in hub_cache.roots():
            folder = hub_cache.repository_folder(root, ENGLISH_ONNX)
            yield Weights("onnx", folder / "snapshots" / PINNED[ENGLISH_ONNX], ENGLISH_ONNX)
        # Otherwise a copy that sentence-transformers has already needs no network.
        if wanted == "onnx" or not has_torch():
            return
    for root in hub_cache.roots():
        for repository in repositories_named(name):
            folder = hub_cache.repository_folder(root, repository)
            for revision in filter(None, (PINNED.get(repository), hub_cache.main_revision(folder))):
                yield Weights("torch", folder / "snapshots" / revision, repository)
    yield Weights("torch", None, name)


def _is_file(path: Path) -> bool:
    return os.path.isfile(path)  # noqa: PTH113  Path.is_file raises in a folder that is shut to us.
