import shutil
from pathlib import Path
from tempfile import mkdtemp

import pytest

from tests.files import commit_all, git, sample_copy


@pytest.fixture(scope="session")
def committed_original(tmp_path_factory):
    root = sample_copy(tmp_path_factory.mktemp("committed"))
    commit_all(root)
    # Each loose object and sample hook would be one more file to copy.
    git(root, "repack", "-adq")
    shutil.rmtree(root / ".git/hooks", ignore_errors=True)
    return root


@pytest.fixture
def copy_committed(committed_original, tmp_path):
    """Give a function that copies the sample, which has both a baseline and a git commit."""
    return lambda: shutil.copytree(committed_original, Path(mkdtemp(dir=tmp_path), "sample"))


@pytest.fixture
def committed(copy_committed):
    return copy_committed()
