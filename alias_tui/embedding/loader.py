"""This loads a model's encoder, and first downloads the model if it is not whole on this machine.

Each back end is imported only when it is used, as some take seconds to import.
"""

import contextlib
import importlib.util
import os
import shlex
import sys
from collections.abc import Iterator
from pathlib import Path

from alias_tui.embedding.encoder import Encoder, EncoderError, Report, first_line
from alias_tui.embedding.model import Model
from alias_tui.embedding.weights import ModelFiles, has_torch, weights_from_hub

_LIBRARY_SETTINGS = {
    # We report progress ourselves, and the libraries' own bars would draw over it.
    "HF_HUB_DISABLE_PROGRESS_BARS": "1",
    "HF_HUB_VERBOSITY": "error",
    "TRANSFORMERS_VERBOSITY": "error",
    # Both would call home even for a model that is on this machine.
    "HF_HUB_DISABLE_TELEMETRY": "1",
    "ORT_DISABLE_TELEMETRY": "1",
}


class _UnusableFilesError(Exception):
    """A model's files did not load. The message is the cause alone."""


def load_encoder(model: Model, report: Report) -> Encoder:
    """Give the model's encoder, or raise EncoderError with the cause and what to do about it."""
    for name, value in _LIBRARY_SETTINGS.items():
        os.environ.setdefault(name, value)
    report(f"loading {model.short_name}")
    try:
        if model.is_gguf:
            return _from_gguf(Path(model.name))
        return _from_folder(model) if model.is_folder else _from_hub(model, report)
    finally:
        report("")


def _from_gguf(path: Path) -> Encoder:
    try:
        with _library_errors():
            from alias_tui.embedding.gguf_encoder import GgufEncoder

            return GgufEncoder(path)
    except _UnusableFilesError as error:
        raise EncoderError(
            f"{path} is not a usable model: {error}. Pass --model a whole GGUF file of a BERT "
            "model, or all-MiniLM-L6-v2 for the default weights."
        ) from error


def _from_folder(model: Model) -> Encoder:
    folder = Path(model.name)
    if not folder.is_dir():
        raise EncoderError(f"--model {folder}: there is no such folder.")
    if model.weights.is_present:
        _require_back_end(model)
    try:
        return _load(model.weights)
    except _UnusableFilesError as error:
        raise EncoderError(
            f"{folder} is not a usable model: {error}. Copy it again, following its links "
            "(`cp -RL`), or pass --model the model's name, to download it."
        ) from error


def _from_hub(model: Model, report: Report) -> Encoder:
    _require_back_end(model)
    # Another process may have downloaded the model since it was chosen.
    weights = model.weights if model.weights.folder else weights_from_hub(model.name)
    with contextlib.suppress(_UnusableFilesError):  # The download mends a damaged copy.
        return _load(weights)

    from alias_tui.embedding.download import DownloadError, download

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
    try:
        return _load(weights if weights.folder else weights_from_hub(model.name))
    except _UnusableFilesError as error:
        raise EncoderError(
            f"The model {model.name} is as the hub has it, yet does not load: {error}. "
            "Choose another with --model."
        ) from error


def _load(weights: ModelFiles) -> Encoder:
    if not (weights.folder and weights.is_present):
        raise _UnusableFilesError("its weights or its tokenizer are missing")
    with _library_errors():
        if weights.backend == "onnx":
            from alias_tui.embedding.onnx_encoder import OnnxEncoder

            return OnnxEncoder(weights.folder)
        from alias_tui.embedding.torch_encoder import TorchEncoder

        return TorchEncoder(weights.folder)


@contextlib.contextmanager
def _library_errors() -> Iterator[None]:
    """Tell a library that does not load from files that a library cannot use."""
    try:
        yield
    except ImportError as error:
        raise EncoderError(
            f"A library that the model needs does not load: {first_line(error)}. "
            f"`{_pip_command('check')}` shows what is missing."
        ) from error
    except Exception as error:  # The back ends share no narrower class.
        raise _UnusableFilesError(first_line(error)) from error


def _require_back_end(model: Model) -> None:
    if model.weights.backend == "torch" and not has_torch():
        raise EncoderError(
            f"{model.short_name} needs sentence-transformers and PyTorch, which are the `torch` "
            f"extra of alias-tui. Add them with: {_command_to_add_torch()}"
        )


def _command_to_add_torch() -> str:
    requirement = "'sentence-transformers>=5'"
    if Path(sys.prefix, "pipx_metadata.json").exists():
        return f"pipx inject alias-tui {requirement}"
    return f"{_pip_command('install')} {requirement}"


def _pip_command(action: str) -> str:
    """Give a command that acts on this environment. One that uv has made has no pip in it."""
    python = shlex.quote(sys.executable)
    if importlib.util.find_spec("pip"):
        return f"{python} -m pip {action}"
    return f"uv pip {action} --python {python}"
