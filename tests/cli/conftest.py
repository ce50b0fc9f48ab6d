"""Fixtures that run a command in this process, as a user would run it in a folder."""

import io
import json
import sys
from dataclasses import dataclass, replace

import pytest

from alias_tui.cli import opening
from alias_tui.cli.main import main
from tests.cli.small import write_small_workspace
from tests.encoders import kept_encoder


@dataclass(frozen=True)
class Result:
    code: int
    out: str
    err: str

    @property
    def json(self):
        assert self.out, self.err
        return json.loads(self.out)


@pytest.fixture(autouse=True)
def model_loaded_once(monkeypatch):
    host = replace(opening.ENCODER_HOST, open_encoder=kept_encoder)
    monkeypatch.setattr(opening, "ENCODER_HOST", host)


@pytest.fixture
def cli(monkeypatch, capsys):
    def run(root, *arguments, stdin=""):
        monkeypatch.chdir(root)
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(stdin.encode())))
        capsys.readouterr()
        try:
            code = main([str(argument) for argument in arguments])
        except SystemExit as usage_exit:
            code = usage_exit.code
        result = Result(code, *capsys.readouterr())
        assert "Traceback" not in result.err, result.err
        return result

    return run


@pytest.fixture
def small(tmp_path):
    """Give a workspace of three ways, beside a transcript of a conversation about them."""
    return write_small_workspace(tmp_path / "small")
