"""Installed from a wheel or a git URL, outside the checkout, with and without the extra."""

import importlib.metadata
import json
import shutil
import subprocess
import sys

import pytest

from tests.support import CHECKOUT, commit_all
from tests.terminal import Terminal


def run(*command, **options):
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.fixture(scope="module")
def source(tmp_path_factory):
    """A repository of the work tree as it is now."""
    root = tmp_path_factory.mktemp("source")
    for name in ("alias_tui", "ways", "probes", "panel"):
        shutil.copytree(CHECKOUT / name, root / name, ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("pyproject.toml", "README.md"):
        shutil.copy(CHECKOUT / name, root)
    commit_all(root)
    return root


@pytest.mark.install
@pytest.mark.parametrize(("origin", "extra"), [("wheel", ""), ("git", "[fast]")])
def test_the_demo_and_the_gate_work_when_installed(source, tmp_path, monkeypatch, origin, extra):
    monkeypatch.setenv("ALIAS_TUI_CACHE", str(tmp_path / "cold"))
    monkeypatch.chdir(tmp_path)
    url = f"git+file://localhost{source}"  # An older pip refuses a URL that has no host.
    if origin == "wheel":
        run(sys.executable, "-m", "build", "--outdir", tmp_path, source)
        url = next(tmp_path.glob("*.whl")).as_uri()
    run(sys.executable, "-m", "venv", "env")
    pip, app = tmp_path / "env/bin/pip", tmp_path / "env/bin/alias-tui"
    # The PyTorch of this environment, so that pip can take it from where it took it before.
    torch = importlib.metadata.version("torch").partition("+")[0]
    run(pip, "install", "--no-compile", f"torch=={torch}", f"alias-tui{extra} @ {url}")
    assert ("onnxruntime" in run(pip, "freeze")) == bool(extra)
    with Terminal([app, "demo"], tmp_path) as terminal:
        terminal.expect("36 ways · bar 0.316")
        terminal.send("q")
        assert terminal.exit_code() == 0
    run(app, "demo", "--to", "sample")
    monkeypatch.setenv("ALIAS_TUI_CACHE", str(tmp_path / "cold again"))
    gate = json.loads(run(app, "gate", "--json", cwd="sample"))
    assert gate["passed"] and gate["baseline"]
    shutil.rmtree(tmp_path / "env")
