"""Fixtures for every test. A folder's own conftest.py holds those that only it needs."""

import contextlib
import gc
import itertools
import os
import shutil
from pathlib import Path

import pytest
from huggingface_hub.constants import HF_HOME
from hypothesis import HealthCheck, settings

from alias_tui.embedding.weights import has_torch
from tests.files import CONVERSATIONS, REAL, sample_copy, writable_copy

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


_folder_numbers = itertools.count()


def pytest_collection_modifyitems(items):
    """Put the tests of the real workspace first, so that one process alone embeds its texts.

    With `--dist worksteal`, the first process takes the first half of the tests.
    """
    items.sort(key=lambda item: "real" not in item.fixturenames)


def pytest_collection_finish():
    """Collect garbage seldom, and never among the modules, as it would take much of a test."""
    gc.freeze()
    gc.set_threshold(100_000)


def pytest_runtest_setup(item):
    if item.get_closest_marker("torch") and not has_torch():
        pytest.skip("the `torch` extra is not installed; `make test-torch` installs it")


@contextlib.contextmanager
def scratch_folder(request, tmp_path_factory):
    """Give an empty folder, and delete it afterwards unless the test fails.

    Deleting is quick while the files have yet to reach the disk, and slow at the end of a run.
    """
    folder = tmp_path_factory.mktemp(f"folder{next(_folder_numbers):04}", numbered=False)
    earlier_failures = request.session.testsfailed
    yield folder
    if request.session.testsfailed == earlier_failures:
        shutil.rmtree(folder, ignore_errors=True)


@pytest.fixture
def tmp_path(request, tmp_path_factory):
    """pytest's own holds the test's name, whose words would then be found in any file's error."""
    with scratch_folder(request, tmp_path_factory) as folder:
        yield folder


@pytest.fixture(autouse=True, scope="session")
def scratch_environment(tmp_path_factory):
    """Keep the tests, and the fixtures that they share, from using anything of the user's."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("ALIAS_TUI_CACHE", str(shared_vector_cache(tmp_path_factory)))
        move_user_folders(patch, tmp_path_factory.mktemp("home"))
        for name in USER_SETTINGS:
            patch.delenv(name, raising=False)
        # Only a power cut would show that nothing is flushed to the disk, and flushing is slow.
        patch.setattr(os, "fsync", lambda descriptor: None)
        yield


@pytest.fixture(autouse=True)
def own_user_folders(request, tmp_path_factory, monkeypatch):
    with scratch_folder(request, tmp_path_factory) as home:
        move_user_folders(monkeypatch, home)
        yield


def move_user_folders(patch, home):
    patch.setenv("ALIAS_TUI_STATE", str(home / "state"))
    patch.setenv("CLAUDE_CONFIG_DIR", str(home / "claude"))
    for name in ("CACHE", "STATE", "CONFIG", "DATA"):
        patch.setenv(f"XDG_{name}_HOME", str(home / f"xdg-{name.lower()}"))


def shared_vector_cache(tmp_path_factory):
    """Give one cache folder for the whole run, however many processes share the run.

    Name a folder in ALIAS_TUI_TEST_CACHE to keep the vectors from one run to the next.
    """
    if "ALIAS_TUI_TEST_CACHE" in os.environ:
        return Path(os.environ["ALIAS_TUI_TEST_CACHE"])
    base = tmp_path_factory.getbasetemp()
    return (base.parent if "PYTEST_XDIST_WORKER" in os.environ else base) / "vectors"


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
    return sample_copy(tmp_path / "sample")


@pytest.fixture
def single(monkeypatch):
    monkeypatch.setenv("ALIAS_TUI_MATCHER", "single")
