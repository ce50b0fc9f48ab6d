"""The encoder protocol, and the choice between its two real implementations."""

import contextlib
import importlib.util
import os
import threading
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from alias_tui.errors import UserError
from alias_tui.scoring.model import LANES, Model

Floats = NDArray[np.float32]
Report = Callable[[str], None]  # Takes a line of status, or "" when there is none.

ONNX_REPOSITORY = "Xenova/all-MiniLM-L6-v2"


class Encoded(NamedTuple):
    vectors: Floats  # One row of unit length for each text.
    tokens: list[int]  # More than MAX_TOKENS for a text that was cut.


class Encoder(Protocol):
    def encode(self, texts: Sequence[str]) -> Encoded: ...


class EncoderError(UserError):
    """The model cannot be had, or has stopped working."""


def load_encoder(model: Model, report: Report) -> Encoder:
    """Load `model` from this machine if it is here, and download it otherwise."""
    # We report progress ourselves; the libraries' own bars would draw over it.
    os.environ.setdefault("HF_HUB_DISABLE_PROGRESS_BARS", "1")
    os.environ.setdefault("HF_HUB_VERBOSITY", "error")
    os.environ.setdefault("TRANSFORMERS_VERBOSITY", "error")
    loaders = _loaders(model)
    report(f"loading {model.short_name}")
    try:
        for load in loaders.values():
            # Whatever is wrong with a local copy, the download below mends it or reports it.
            with contextlib.suppress(Exception):
                if (encoder := load(model, False)) is not None:
                    return encoder
        repository, load = next(iter(loaders.items()))
        with _download_progress(repository, model, report):
            encoder = load(model, True)
        assert encoder is not None
        return encoder
    except Exception as error:  # The hub, torch and ONNX Runtime share no narrower class.
        raise EncoderError(_advice(model, error)) from error
    finally:
        report("")


def _loaders(model: Model) -> dict[str, Callable[[Model, bool], Encoder | None]]:
    """By hub repository, best first."""
    wanted = os.environ.get("ALIAS_TUI_ENCODER")
    if model.name == LANES["en"] and wanted != "torch" and importlib.util.find_spec("onnxruntime"):
        return {ONNX_REPOSITORY: _load_onnx, model.name: _load_torch}
    return {model.name: _load_torch}


def _load_onnx(model: Model, download: bool) -> Encoder:
    from alias_tui.scoring.onnx_encoder import OnnxEncoder

    return OnnxEncoder(ONNX_REPOSITORY, download)


def _load_torch(model: Model, download: bool) -> Encoder | None:
    # Asking the cache first saves importing torch for a model that is not here.
    if not (download or model.is_folder or _hub_folder(model.name).exists()):
        return None
    from alias_tui.scoring.torch_encoder import TorchEncoder

    return TorchEncoder(model.name, download and not model.is_folder)


def _hub_folder(repository: str) -> Path:
    from huggingface_hub.constants import HF_HUB_CACHE

    name = repository if "/" in repository else f"sentence-transformers/{repository}"
    return Path(HF_HUB_CACHE) / f"models--{name.replace('/', '--')}"


@contextlib.contextmanager
def _download_progress(repository: str, model: Model, report: Report) -> Iterator[None]:
    """Report the growth of the hub's cache, which works the same for either library."""
    done = threading.Event()

    def watch() -> None:
        while True:
            with contextlib.suppress(OSError):  # A finished part is renamed under us.
                size = sum(blob.stat().st_size for blob in _hub_folder(repository).glob("blobs/*"))
                report(f"downloading {model.short_name}: {size / 1e6:.0f} MB so far")
            if done.wait(0.5):
                return

    watcher = threading.Thread(target=watch, daemon=True)
    watcher.start()
    try:
        yield
    finally:
        done.set()
        watcher.join()


def _advice(model: Model, error: Exception) -> str:
    cause = (str(error).strip().splitlines() or [type(error).__name__])[0]
    if model.is_folder:
        return f"{model.name} is not a usable sentence-transformers model: {cause}"
    return (
        f"The model {model.name} is not on this machine and could not be downloaded. "
        "Check its name and go online once, or copy it to a folder and pass --model FOLDER. "
        f"({cause})"
    )
