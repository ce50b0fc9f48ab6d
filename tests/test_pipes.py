"""A reader that has gone ends every command alike: quietly, and never as a failed gate."""

import os
import subprocess
import sys

import pytest

from alias_tui.cli.arguments import build_parser
from alias_tui.cli.main import main
from tests.support import COMMAND, INTENTS, write, write_panel, write_probes, write_way

CALLS = {
    "demo": ["--to", "copy"],
    "list": [],
    "summary": [],
    "show": ["a"],
    "score": ["logs"],
    "explain": ["a", "--prompt", "logs"],
    "panel": [],
    "overlap": [],
    "bleed": [],
    "edit": ["a", "--add", "x"],
    "compare": ["a", "candidates.jsonl"],
    "suggest": ["a"],
    "new": ["c", "--description", "x", "--vocabulary", "y"],
    "move": ["a", "c"],
    "split": ["a", "c", "--description", "x"],
    "reassign": ["a", "b"],
    "mine": [],
    "label": ["a", "1", "logs"],
    "unlabel": ["a", "debug logging"],
    "calibrate": [],
    "gate": [],
    "completion": ["bash"],
}


@pytest.fixture
def root(tmp_path, monkeypatch):
    """Its gate fails."""
    write_way(tmp_path, "a", "Logging", "debug")
    write_way(tmp_path, "b", "Logs", "debug")
    write_probes(tmp_path / INTENTS, [("debug logging", "a", 1)])
    write_panel(tmp_path, {"off_topic": ["logging"]})
    write(tmp_path / "candidates.jsonl", '{"vocabulary": "x"}')
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.fixture
def closed_pipe():
    reading, writing = os.pipe()
    os.close(reading)
    with os.fdopen(writing, "w") as pipe:
        yield pipe


def test_every_command_is_tried():
    assert {*CALLS, "open"} == set(build_parser()[1])


@pytest.mark.parametrize("form", [[], ["--json"]], ids=["table", "json"])
@pytest.mark.parametrize("name", CALLS)
def test_a_closed_pipe_is_a_quiet_exit_2(root, closed_pipe, kept_encoders, name, form):
    with (root / "stderr").open("w") as log, pytest.MonkeyPatch.context() as patch:
        patch.setattr(sys, "stdout", closed_pipe)
        patch.setattr(sys, "stderr", log)
        assert main([name, *CALLS[name], *form]) == 2
    said = (root / "stderr").read_text()
    assert not any(word in said for word in ("Traceback", "Broken", "alias-tui:"))


@pytest.mark.parametrize("arguments", [["--help"], ["list"], ["gate", "--markdown"]], ids=str)
@pytest.mark.parametrize("unbuffered", ["", "1"], ids=["buffered", "unbuffered"])
def test_nor_does_python_complain_as_it_exits(root, closed_pipe, arguments, unbuffered):
    environment = os.environ | {"PYTHONUNBUFFERED": unbuffered}
    done = subprocess.run(
        [*COMMAND, *arguments], stdout=closed_pipe, stderr=subprocess.PIPE, env=environment
    )
    assert done.returncode == 2 and b"Error" not in done.stderr


@pytest.mark.parametrize("arguments", [["list"], ["show", "nothing"], ["gate", "--no"]], ids=str)
def test_a_pipe_that_takes_stderr_too(root, closed_pipe, arguments):
    done = subprocess.run([*COMMAND, *arguments], stdout=closed_pipe, stderr=closed_pipe)
    assert done.returncode == 2


@pytest.mark.parametrize(
    ("redirect", "arguments", "code"),
    [(">&-", ["list"], 0), ("2>&-", ["list", "--json"], 0), ("<&-", ["score", "-"], 2)],
)
def test_a_stream_that_was_never_open_is_an_empty_one(root, redirect, arguments, code):
    call = ["sh", "-c", f'"$@" {redirect}', "sh", *COMMAND, *arguments]
    done = subprocess.run(call, capture_output=True, text=True)
    assert done.returncode == code and "Traceback" not in done.stderr and "ways:" not in done.stdout
