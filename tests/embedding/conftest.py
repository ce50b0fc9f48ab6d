import shutil
import threading

import huggingface_hub.constants
import pytest

from alias_tui.embedding.download import download
from alias_tui.embedding.model import Model
from alias_tui.embedding.weights import ENGLISH, ENGLISH_ONNX, PINNED, weights_from_hub
from alias_tui.storage.places import private_dir
from tests.cli.conftest import cli  # noqa: F401
from tests.embedding.hub import CACHE_VARIABLES, OTHER, OTHER_REVISION, Hub
from tests.embedding.small_models import write_small_export
from tests.embedding.support import quiet
from tests.encoders import kept_encoder
from tests.files import write_way


@pytest.fixture(scope="session")
def default_encoder():
    """Give the default model's encoder on ONNX Runtime, downloading it if need be."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("ALIAS_TUI_ENCODER", "onnx")
        return kept_encoder(Model.choose(), quiet).real_encoder


@pytest.fixture(scope="session")
def original_folder():
    """Give the default model as sentence-transformers has it, downloading it if need be."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("ALIAS_TUI_ENCODER", "torch")
        weights = weights_from_hub(ENGLISH)
    if not weights.is_present:
        download(weights, ENGLISH, quiet)
    return weights.folder


@pytest.fixture(scope="session")
def small_export(tmp_path_factory):
    return write_small_export(tmp_path_factory.mktemp("small-export"))


@pytest.fixture
def own_cache(tmp_path, monkeypatch):
    """Give an empty folder for the shareable cache. Every test has a private cache of its own."""
    monkeypatch.setenv("ALIAS_TUI_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache"


@pytest.fixture
def models(tmp_path, monkeypatch):
    """Give an empty cache of models, in place of the user's."""
    for name in CACHE_VARIABLES:
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("HF_HOME", str(tmp_path / "models"))
    yield tmp_path / "models/hub"
    shutil.rmtree(tmp_path / "models", ignore_errors=True)


@pytest.fixture
def torch_weights(request):
    """Give the real model's folder to a test that is marked `torch`, and None to any other."""
    needs_torch = request.node.get_closest_marker("torch")
    return request.getfixturevalue("original_folder") if needs_torch else None


@pytest.fixture
def hub(small_export, torch_weights, models, monkeypatch):
    """Give a hub on loopback. It serves a small export, and any weights for PyTorch twice."""
    with Hub() as server:
        server.add(ENGLISH_ONNX, PINNED[ENGLISH_ONNX], small_export)
        if torch_weights:
            server.add(ENGLISH, PINNED[ENGLISH], torch_weights)
            unwanted = ["pytorch_model.bin", "tf_model.h5", "openvino/config.json"]
            server.add(OTHER, OTHER_REVISION, torch_weights, listed_only=unwanted)
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        server.use(monkeypatch)
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        for name in ("HF_HUB_OFFLINE", "TRANSFORMERS_OFFLINE", "HF_TOKEN", "ALIAS_TUI_HUB_TIMEOUT"):
            monkeypatch.delenv(name, raising=False)
        monkeypatch.setattr(huggingface_hub.constants, "HF_HUB_OFFLINE", False)
        # The product sets this before it imports the client, which the tests have imported already.
        monkeypatch.setattr(huggingface_hub.constants, "HF_HUB_DISABLE_TELEMETRY", True)
        # If the client's own timeouts decided when to give up, the tests would never end.
        for name in ("HF_HUB_ETAG_TIMEOUT", "HF_HUB_DOWNLOAD_TIMEOUT"):
            monkeypatch.setattr(huggingface_hub.constants, name, 10**6)
        yield server
        server.ended.set()
        server.shutdown()


@pytest.fixture
def small(tmp_path):
    write_way(tmp_path / "small", "ops/logging", "Logging", "debug log level")
    write_way(tmp_path / "small", "baking", "Bread", "flour oven")
    return tmp_path / "small"


@pytest.fixture
def gate(small, own_cache, cli):  # noqa: F811
    """Run the gate with no vector cached, so that it has to load the model."""

    def run(*arguments):
        shutil.rmtree(own_cache, ignore_errors=True)
        shutil.rmtree(private_dir(), ignore_errors=True)
        return cli(small, "gate", "--json", *arguments)

    return run
