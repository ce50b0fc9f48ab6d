"""From a model to its encoder: off this machine if it is whole here, and downloaded otherwise."""

import contextlib
import os
import shlex
import sys
from pathlib import Path

from alias_tui.embedding.child import first_line
from alias_tui.embedding.download import DownloadError, download
from alias_tui.embedding.encoder import Encoder, EncoderError, Report
from alias_tui.embedding.model import Model
from alias_tui.embedding.weights import Weights, has_torch, weights_from_hub

_LIBRARY_SETTINGS = {
    # We report progress ourselves; the libraries' own bars would draw over it.
    "HF_HUB_DISABLE_PROGRESS_BARS": "1",
    "HF_HUB_VERBOSITY": "error",
    "TRANSFORMERS_VERBOSITY": "error",
    # Both would call home even for a model that is on this machine.
    "HF_HUB_DISABLE_TELEMETRY": "1",
    "ORT_DISABLE_TELEMETRY": "1",
}


class _Unusable(Exception):
    """The files did not load. The message is the cause alone."""


def load_encoder(model: Model, report: Report) -> Encoder:
    for name, value in _LIBRARY_SETTINGS.items():
        os.environ.setdefault(name, value)
    report(f"loading {model.short_name}")
    try:
        return _from_folder(model) if model.is_folder else _from_hub(model, report)
    finally:
        report("")


def _from_folder(model: Model) -> Encoder:
    folder = Path(model.name)
    if not folder.is_dir():
        raise EncoderError(f"--model {folder}: there is no such folder.")
    if model.weights.is_present:
        _require_libraries(model)
    try:
        return _load(model.weights)
    except _Unusable as error:
        raise EncoderError(
            f"{folder} is not a usable model: {error}. Copy it again, following its links "
            "(`cp -RL`), or pass --model the model's name, to download it."
        ) from error


def _from_hub(model: Model, report: Report) -> Encoder:
    _require_libraries(model)
    weights = model.weights if model.weights.folder else weights_from_hub(model.name)
    with contextlib.suppress(_Unusable):  # The download mends a damaged copy.
        return _load(weights)
    state = "is damaged" if weights.is_present else "is not on this machine"
    try:
        download(weights, model.short_name, report)
    except DownloadError as error:
        raise EncoderError(
            f"The model {model.name} {state} and could not be downloaded. "
            "Check its name and go online once, or copy it to a folder and pass --model FOLDER. "
            f"({error})"
        ) from error
    report(f"loading {model.short_name}")
    weights = weights if weights.folder else weights_from_hub(model.name)
    try:
        return _load(weights)
    except _Unusable as error:
        raise EncoderError(
            f"The model {model.name} is as the hub has it, yet does not load: {error}. "
            "Choose another with --model."
        ) from error


def _require_libraries(model: Model) -> None:
    if model.weights.backend == "torch" and not has_torch():
        raise EncoderError(
            f"{model.short_name} needs sentence-transformers and PyTorch here, which the light "
            f"install leaves out. Add them with: {_pip()} install 'sentence-transformers>=5'"
        )


def _load(weights: Weights) -> Encoder:
    # Looking first saves importing a library for a model that is not here.
    if not (weights.folder and weights.is_present):
        raise _Unusable("its weights or its tokenizer are missing")
    try:
        if weights.backend == "onnx":
            from alias_tui.embedding.onnx_encoder import OnnxEncoder

            return OnnxEncoder(weights.folder)
        from alias_tui.embedding.torch_encoder import TorchEncoder

        return TorchEncoder(weights.folder)
    except ImportError as error:
        raise EncoderError(
            f"A library that the model needs does not load: {first_line(error)}. "
            f"`{_pip()} check` shows what is missing."
        ) from error
    except Exception as error:  # Tokenizers, torch and ONNX Runtime share no narrower class.
        raise _Unusable(first_line(error).rstrip(".")) from error


def _pip() -> str:
    return f"{shlex.quote(sys.executable)} -m pip"
