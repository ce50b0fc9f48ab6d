import shutil
import threading
from pathlib import Path

import pytest

from alias_tui.embedding.loader import load_encoder
from alias_tui.embedding.model import Model
from alias_tui.embedding.weights import ENGLISH, ENGLISH_ONNX, PINNED
from tests.model.hub import (
    OTHER,
    OTHER_REVISION,
    PLACES,
    Hub,
    quiet,
)
from tests.support import write_way


@pytest.fixture(scope="session")
def originals():
    """The files of the default model for each back end, from the real hub if need be."""
    found = {}
    for backend in ("onnx", "torch"):
        with pytest.MonkeyPatch.context() as patch:
            patch.setenv("ALIAS_TUI_ENCODER", backend)
            model = Model.choose()
            load_encoder(model, quiet)
        folder = model.weights.folder
        files = filter(Path.is_file, folder.rglob("*"))
        found[backend] = {path.relative_to(folder).as_posix(): path for path in files}
    return found


@pytest.fixture
def models(originals, tmp_path, monkeypatch):
    """An empty cache of models, in place of the user's."""
    for name in PLACES:
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("HF_HOME", str(tmp_path / "models"))
    yield tmp_path / "models/hub"
    shutil.rmtree(tmp_path / "models", ignore_errors=True)


@pytest.fixture
def hub(originals, models, monkeypatch):
    # Formats that must not be downloaded. The stand-in cannot read them, should they be asked for.
    unwanted = dict.fromkeys(["pytorch_model.bin", "tf_model.h5", "openvino/config.json"])
    repositories = {
        ENGLISH_ONNX: (PINNED[ENGLISH_ONNX], originals["onnx"]),
        ENGLISH: (PINNED[ENGLISH], originals["torch"]),
        OTHER: (OTHER_REVISION, originals["torch"] | unwanted),
    }
    with Hub(repositories) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        monkeypatch.setenv("HF_ENDPOINT", server.url)
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        for name in ("HF_HUB_OFFLINE", "TRANSFORMERS_OFFLINE", "HF_TOKEN"):
            monkeypatch.delenv(name, raising=False)
        # If these decided when to give up, the tests would never end.
        monkeypatch.setenv("HF_HUB_ETAG_TIMEOUT", "1500000000")
        monkeypatch.setenv("HF_HUB_DOWNLOAD_TIMEOUT", "1500000000")
        yield server
        server.ended.set()
        server.shutdown()


@pytest.fixture
def kept_encoders():
    """Loading is what is tested here, so no command may skip it."""


@pytest.fixture
def small(tmp_path):
    write_way(tmp_path / "small", "ops/logging", "Logging", "debug log level")
    write_way(tmp_path / "small", "baking", "Bread", "flour oven")
    return tmp_path / "small"


@pytest.fixture
def gate(small, tmp_path, cli, monkeypatch):
    """The gate with no vector cached, so that it needs the model."""

    def run(*arguments):
        shutil.rmtree(tmp_path / "vectors", ignore_errors=True)
        monkeypatch.setenv("ALIAS_TUI_CACHE", str(tmp_path / "vectors"))
        return cli(small, "gate", "--json", *arguments)

    return run
