import pytest

from tests.cli.conftest import cli, model_loaded_once  # noqa: F401
from tests.files import INTENTS, write_probes, write_way


@pytest.fixture
def root(tmp_path):
    """Give a workspace of three ways, each of which fires on its one intent."""
    root = tmp_path / "root"
    ways = {
        "ops/logging": ("Logging and log levels", "log debug verbose", "turn on debug logging"),
        "db/schema": ("Database schema migrations", "table column index", "add a table column"),
        "git/commits": ("Git commit messages", "commit amend", "amend the last commit"),
    }
    for way, (description, vocabulary, _) in ways.items():
        write_way(root, way, description, vocabulary)
    write_probes(root / INTENTS, [(intent, way, 1) for way, (*_, intent) in ways.items()])
    return root
