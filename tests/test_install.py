"""Each way of installing gives a working tool outside the checkout, without PyTorch."""

import json
import re
import shutil
import subprocess
import sys

import pytest

from tests.files import CHECKOUT, commit_all
from tests.terminal import Terminal

MAX_INSTALL_BYTES = 500e6


def run(*command, code=0, **options):
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True, **options)
    assert done.returncode == code, done.stdout + done.stderr
    return done.stdout + (done.stderr if code else "")


@pytest.fixture(scope="module")
def source(tmp_path_factory):
    """Give a repository of the work tree as it is now."""
    root = tmp_path_factory.mktemp("source")
    for name in ("alias_tui", "ways", "probes", "panel", "conversations"):
        shutil.copytree(CHECKOUT / name, root / name, ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("pyproject.toml", "README.md", "Makefile", ".pre-commit-hooks.yaml"):
        shutil.copy(CHECKOUT / name, root)
    commit_all(root)
    return root


@pytest.fixture
def outside(tmp_path, monkeypatch):
    """Work in a folder from which the checkout cannot be imported, and then remove it."""
    folder = tmp_path / "outside"
    folder.mkdir()
    monkeypatch.chdir(folder)
    monkeypatch.delenv("PYTHONPATH", raising=False)
    yield folder
    monkeypatch.chdir(tmp_path)
    shutil.rmtree(folder)


def assert_the_demo_opens(command, folder):
    with Terminal(command, folder) as terminal:
        terminal.expect("36 ways")
        terminal.expect("firing")
        terminal.send("q")
        assert terminal.exit_code() == 0


def assert_the_commands_work(app, folder):
    run(app, "demo", "--to", folder / "sample")
    gate = json.loads(run(app, "gate", "--json", cwd=folder / "sample"))
    assert gate["passed"] and gate["baseline"]
    # This prompt is in no cache, so the installed encoder has to run.
    score = json.loads(run(app, "score", f"logs of {folder}", "--json", cwd=folder / "sample"))
    assert len(score["ways"]) == 36


def bytes_on_disk(folder):
    return sum(path.stat().st_blocks * 512 for path in folder.rglob("*") if not path.is_symlink())


def assert_is_small(environment):
    assert not list(environment.rglob("site-packages/torch"))
    assert bytes_on_disk(environment) < MAX_INSTALL_BYTES


def test_only_make_test_torch_installs_pytorch(source, outside):
    run("git", "clone", "-q", source, outside)
    assert "torch==1.2.3" not in run("make", "--dry-run", "test", "TORCH=torch==1.2.3")
    plan = run("make", "--dry-run", "test-torch", "TORCH=torch==1.2.3")
    steps = [plan.index(step) for step in ("torch==1.2.3", "'.[dev,torch]'", "bin/pytest")]
    assert steps == sorted(steps)


@pytest.mark.install
def test_make_run_is_small_and_says_how_to_add_pytorch(source, outside, monkeypatch):
    run("git", "clone", "-q", source, outside)
    assert_the_demo_opens(["make", "run", f"PYTHON={sys.executable}"], outside)
    assert_is_small(outside / ".venv")
    cure = r"outside/\.venv/bin/python\S* -m pip install 'sentence-transformers"
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    for asked in (("--lane", "multi"), ("--model", "someone/other")):
        assert re.search(cure, run(".venv/bin/alias-tui", "summary", *asked, code=2))


@pytest.mark.install
def test_pip_install_is_small_and_outlives_the_clone(source, outside):
    run("git", "clone", "-q", "--depth", "1", source.as_uri(), "clone")
    run(sys.executable, "-m", "venv", "env")
    run("env/bin/pip", "install", "./clone")
    run("env/bin/pip", "check")
    shutil.rmtree("clone")
    assert_is_small(outside / "env")
    assert_the_commands_work(outside / "env/bin/alias-tui", outside)
    replay = json.loads(
        run(outside / "env/bin/alias-tui", "replay", "conversations", "--json", cwd="sample")
    )
    assert replay["conversations"]


@pytest.mark.install
def test_the_pre_commit_hook_is_small_and_gives_the_gates_verdict(
    source, outside, sample, monkeypatch
):
    run(sys.executable, "-m", "venv", "env")
    run("env/bin/pip", "install", "--no-compile", "pre-commit")
    monkeypatch.setenv("PRE_COMMIT_HOME", str(outside / "hooks"))
    revision = run("git", "rev-parse", "HEAD", cwd=source).strip()
    hooks = {"repos": [{"repo": str(source), "rev": revision, "hooks": [{"id": "alias-tui-gate"}]}]}
    (sample / ".pre-commit-config.yaml").write_text(json.dumps(hooks))
    commit_all(sample)
    hook = (outside / "env/bin/pre-commit", "run", "--verbose")
    assert "The gate passed" in run(*hook, cwd=sample)
    assert_is_small(outside / "hooks")
    (sample / "ways/ops/logging/logging.md").write_text("---\ndescription: [\n---\n")
    run("git", "add", "-A", cwd=sample)
    assert "exit code: 1" in run(*hook, cwd=sample, code=1)
