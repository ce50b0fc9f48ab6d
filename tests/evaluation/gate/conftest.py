import shutil

import pytest

from tests.conftest import writable_copy
from tests.files import CHECKOUT, commit_all


@pytest.fixture(scope="session")
def committed_original(tmp_path_factory):
    root = tmp_path_factory.mktemp("committed")
    for name in ("ways", "probes", "panel"):
        writable_copy(CHECKOUT / name, root / name)
    commit_all(root)
    shutil.rmtree(root / ".git/hooks", ignore_errors=True)
    return root


@pytest.fixture
def copy_committed(committed_original, tmp_path_factory):
    """Give a function that copies the sample, which has both a baseline and a git commit."""
    return lambda: shutil.copytree(committed_original, tmp_path_factory.mktemp("copy") / "sample")


@pytest.fixture
def committed(copy_committed):
    return copy_committed()
