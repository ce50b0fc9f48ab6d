"""Fixtures for every test. A folder's own conftest.py holds those that only it needs."""

import os
import shutil
from pathlib import Path

import pytest
from huggingface_hub.constants import HF_HOME
from hypothesis import HealthCheck, settings

from alias_tui.embedding.weights import has_torch
from tests.files import CHECKOUT, CONVERSATIONS, REAL

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=[HealthCheck.function_scoped_fixture, HealthCheck.too_slow],
)
settings.load_profile("seeded")

# The tests move XDG_CACHE_HOME, and the downloaded models must not move with it.
os.environ["HF_HOME"] = HF_HOME
# The matrices are small, and a second thread would only take the other test process's core.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

USER_SETTINGS = (
    "ALIAS_TUI_ENCODER",
    "ALIAS_TUI_MATCHER",
    "NO_COLOR",
    "FORCE_COLOR",
    "TEXTUAL_THEME",
    "VISUAL",
    "EDITOR",
)


def pytest_runtest_setup(item):
    if item.get_closest_marker("torch") and not has_torch():
        pytest.skip("the `torch` extra is not installed; `make test-torch` installs it")


@pytest.fixture(autouse=True)
def scratch_user_folders(tmp_path_factory, monkeypatch):
    """Keep the tests from reading or writing anything of the user's."""
    home = tmp_path_factory.mktemp("home")
    monkeypatch.setenv("ALIAS_TUI_CACHE", str(shared_vector_cache(tmp_path_factory)))
    monkeypatch.setenv("ALIAS_TUI_STATE", str(home / "state"))
    monkeypatch.setenv("CLAUDE_CONFIG_DIR", str(home / "claude"))
    for name in ("CACHE", "STATE", "CONFIG", "DATA"):
        monkeypatch.setenv(f"XDG_{name}_HOME", str(home / f"xdg-{name.lower()}"))
    for name in USER_SETTINGS:
        monkeypatch.delenv(name, raising=False)


def shared_vector_cache(tmp_path_factory):
    """Give one cache folder for the whole run, however many processes share the run.

    Name a folder in ALIAS_TUI_TEST_CACHE to keep the vectors from one run to the next.
    """
    if "ALIAS_TUI_TEST_CACHE" in os.environ:
        return Path(os.environ["ALIAS_TUI_TEST_CACHE"])
    base = tmp_path_factory.getbasetemp()
    return (base.parent if "PYTEST_XDIST_WORKER" in os.environ else base) / "vectors"


def writable_copy(source, target):
    shutil.copytree(source, target, copy_function=shutil.copyfile)
    for folder in (target, *filter(Path.is_dir, target.rglob("*"))):
        folder.chmod(0o755)
    return target


@pytest.fixture
def real(tmp_path):
    if not REAL.is_dir():
        pytest.skip("the real workspace is not beside this checkout")
    return writable_copy(REAL, tmp_path / "real")


@pytest.fixture
def conversations():
    if not CONVERSATIONS.is_dir():
        pytest.skip("the real conversations are not beside this checkout")
    return CONVERSATIONS


@pytest.fixture
def sample(tmp_path):
    for name in ("ways", "probes", "panel"):
        writable_copy(CHECKOUT / name, tmp_path / "sample" / name)
    return tmp_path / "sample"


@pytest.fixture
def single(monkeypatch):
    monkeypatch.setenv("ALIAS_TUI_MATCHER", "single")
