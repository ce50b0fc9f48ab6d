import pytest

from tests.tui.replay.made import REVIEWS, store, write_workspace


@pytest.fixture
def root(tmp_path):
    return write_workspace(tmp_path / "workspace")


@pytest.fixture
def reviewed(root):
    return store(root, REVIEWS)
