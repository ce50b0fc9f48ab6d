import functools
import json
import os
import shutil
from pathlib import Path
from types import SimpleNamespace

import pytest
from huggingface_hub.constants import HF_HOME
from hypothesis import HealthCheck, settings

from alias_tui.cli.demo import copy_sample
from alias_tui.cli.main import main
from alias_tui.embedding.embedder import Embedder
from tests.support import REAL, kept_encoder

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=[HealthCheck.function_scoped_fixture, HealthCheck.too_slow],
)
settings.load_profile("seeded")
# The tests move XDG_CACHE_HOME, and the models must not move with it.
os.environ["HF_HOME"] = HF_HOME


@pytest.fixture(autouse=True)
def own_folders(tmp_path_factory, monkeypatch):
    """Nothing of the user's is read or written. Vectors are shared by the tests of one run."""
    home = tmp_path_factory.mktemp("home")
    monkeypatch.setenv("ALIAS_TUI_CACHE", str(tmp_path_factory.getbasetemp() / "vectors"))
    monkeypatch.setenv("ALIAS_TUI_STATE", str(home / "state"))
    monkeypatch.setenv("XDG_CACHE_HOME", str(home / "xdg-cache"))
    monkeypatch.setenv("XDG_STATE_HOME", str(home / "xdg-state"))
    monkeypatch.setenv("XDG_CONFIG_HOME", str(home / "xdg-config"))
    monkeypatch.setenv("XDG_DATA_HOME", str(home / "xdg-data"))
    for name in (
        "ALIAS_TUI_ENCODER",
        "ALIAS_TUI_MATCHER",
        "NO_COLOR",
        "FORCE_COLOR",
        "VISUAL",
        "EDITOR",
    ):
        monkeypatch.delenv(name, raising=False)


@pytest.fixture
def real(tmp_path):
    if not REAL.is_dir():
        pytest.skip("the real workspace is not beside this checkout")
    root = Path(shutil.copytree(REAL, tmp_path / "real", copy_function=shutil.copyfile))
    for folder in (root, *filter(Path.is_dir, root.rglob("*"))):
        folder.chmod(0o755)
    return root


@pytest.fixture
def sample(tmp_path):
    return copy_sample(tmp_path / "sample")


@pytest.fixture
def single(monkeypatch):
    monkeypatch.setenv("ALIAS_TUI_MATCHER", "single")


@pytest.fixture
def kept_encoders(monkeypatch):
    embedder = functools.partial(Embedder, open_encoder=kept_encoder)
    monkeypatch.setattr("alias_tui.cli.scoring.Embedder", embedder)


@pytest.fixture
def cli(capsys, kept_encoders):
    """Runs a command in this process, with the real model."""

    def run(root, *arguments):
        try:
            code = main([*map(str, arguments), "--root", str(root)])
        except SystemExit as exit:
            code = exit.code
        out, err = capsys.readouterr()
        assert "Traceback" not in err, err
        parsed = json.loads(out) if "--json" in arguments and out else None
        return SimpleNamespace(code=code, out=out, err=err, json=parsed)

    return run
