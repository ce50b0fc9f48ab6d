"""Each route of installing, outside the checkout: the light ones, and the one with PyTorch."""

import importlib.metadata
import json
import re
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest

from tests.terminal import Terminal

CHECKOUT = Path(__file__).resolve().parent.parent
LIGHT = "requirements-light.txt"
MOST_LIGHT_BYTES = 500e6


def run(*command, code=0, **options):
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True, **options)
    assert done.returncode == code, done.stdout + done.stderr
    return done.stdout + (done.stderr if code else "")


def commit(root):
    identity = ("-c", "user.name=test", "-c", "user.email=test@example.invalid")
    run("git", "init", "-q", cwd=root)
    run("git", "add", "-A", cwd=root)
    run("git", *identity, "-c", "commit.gpgsign=false", "commit", "-qm", "all", cwd=root)


@pytest.fixture(scope="module")
def source(tmp_path_factory):
    """A repository of the work tree as it is now."""
    root = tmp_path_factory.mktemp("source")
    for name in ("alias_tui", "ways", "probes", "panel"):
        shutil.copytree(CHECKOUT / name, root / name, ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("pyproject.toml", "README.md", "Makefile", LIGHT, ".pre-commit-hooks.yaml"):
        shutil.copy(CHECKOUT / name, root)
    commit(root)
    return root


@pytest.fixture
def outside(tmp_path, monkeypatch):
    """A folder from which the checkout cannot be imported. It gets large, so it is removed."""
    folder = tmp_path / "outside"
    folder.mkdir()
    monkeypatch.chdir(folder)
    monkeypatch.delenv("PYTHONPATH", raising=False)
    monkeypatch.setenv("ALIAS_TUI_CACHE", str(folder / "cold"))
    yield folder
    monkeypatch.chdir(tmp_path)
    shutil.rmtree(folder)


def assert_the_demo_opens(command, folder):
    with Terminal(command, folder) as terminal:
        terminal.expect("36 ways")
        terminal.expect("firing")
        terminal.send("q")
        assert terminal.exit_code() == 0


def assert_the_gate_passes(app, folder):
    run(app, "demo", "--to", folder / "sample")
    gate = json.loads(run(app, "gate", "--json", cwd=folder / "sample"))
    assert gate["passed"] and gate["baseline"]


def assert_is_light(environment):
    assert not list(environment.rglob("site-packages/torch"))
    files = (path for path in environment.rglob("*") if not path.is_symlink())
    assert sum(path.stat().st_blocks * 512 for path in files) < MOST_LIGHT_BYTES


def test_the_light_list_is_the_dependencies_less_sentence_transformers():
    project = tomllib.loads((CHECKOUT / "pyproject.toml").read_text())["project"]
    listed = [line for line in (CHECKOUT / LIGHT).read_text().splitlines() if line[0] != "#"]
    (heavy,) = (name for name in project["dependencies"] if "sentence-transformers" in name)
    assert sorted([*listed, heavy]) == sorted(project["dependencies"])
    assert "fast" in project["optional-dependencies"]


def test_make_test_adds_pytorch_to_what_make_run_installed(source, outside):
    run("git", "clone", "-q", source, outside)
    (outside / ".venv").mkdir()
    (outside / ".venv/installed").touch()
    plan = run("make", "--dry-run", "test", "TORCH=torch==1.2.3")
    steps = [plan.index(step) for step in ("pip install torch==1.2.3", "'.[dev]'", "bin/pytest")]
    assert steps == sorted(steps)


@pytest.mark.install
def test_make_run_is_light_and_says_how_to_add_pytorch(source, outside, monkeypatch):
    run("git", "clone", "-q", source, outside)
    assert_the_demo_opens(["make", "run", f"PYTHON={sys.executable}"], outside)
    assert_is_light(outside / ".venv")
    cure = r"outside/\.venv/bin/python\S* -m pip install 'sentence-transformers"
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    for asked in (("--lane", "multi"), ("--model", "someone/other")):
        assert re.search(cure, run(".venv/bin/alias-tui", "summary", *asked, code=2))


@pytest.mark.install
def test_the_readmes_install_is_light_and_outlives_the_clone(source, outside):
    run("git", "clone", "-q", "--depth", "1", source.as_uri(), "clone")
    run(sys.executable, "-m", "venv", "env")
    (command,) = re.findall(r"^pip install .*", (source / "README.md").read_text(), re.MULTILINE)
    run("sh", "-c", f". env/bin/activate && cd clone && {command}")
    shutil.rmtree("clone")
    assert_the_gate_passes(outside / "env/bin/alias-tui", outside)
    assert_is_light(outside / "env")


@pytest.mark.install
def test_the_pre_commit_hook_is_light_and_gives_the_gates_verdict(
    source, outside, sample, monkeypatch
):
    run(sys.executable, "-m", "venv", "env")
    run("env/bin/pip", "install", "--no-compile", "pre-commit")
    monkeypatch.setenv("PRE_COMMIT_HOME", str(outside / "hooks"))
    revision = run("git", "rev-parse", "HEAD", cwd=source).strip()
    hooks = {"repos": [{"repo": str(source), "rev": revision, "hooks": [{"id": "alias-tui-gate"}]}]}
    (sample / ".pre-commit-config.yaml").write_text(json.dumps(hooks))
    commit(sample)
    hook = (outside / "env/bin/pre-commit", "run", "--verbose")
    assert "The gate passed" in run(*hook, cwd=sample)
    assert_is_light(outside / "hooks")
    (sample / "ways/ops/logging/logging.md").write_text("---\ndescription: [\n---\n")
    run("git", "add", "-A", cwd=sample)
    assert "exit code: 1" in run(*hook, cwd=sample, code=1)


@pytest.mark.install
def test_a_plain_install_of_the_wheel_serves_both_back_ends(source, outside, monkeypatch):
    run(sys.executable, "-m", "build", "--outdir", outside, source)
    wheel = next(outside.glob("*.whl")).as_uri()
    run(sys.executable, "-m", "venv", "env")
    # The PyTorch of this environment, so that pip can take it from where it took it before.
    torch = importlib.metadata.version("torch").partition("+")[0]
    run("env/bin/pip", "install", "--no-compile", f"torch=={torch}", f"alias-tui[fast] @ {wheel}")
    app = outside / "env/bin/alias-tui"
    monkeypatch.setenv("ALIAS_TUI_ENCODER", "onnx")
    assert_the_demo_opens([app, "demo"], outside)
    monkeypatch.setenv("ALIAS_TUI_ENCODER", "torch")
    assert_the_gate_passes(app, outside)
