"""Fixtures that run a command in this process, as a user would run it in a folder."""

import io
import json
import sys
from dataclasses import dataclass, replace

import pytest

from alias_tui.cli import opening
from alias_tui.cli.main import main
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
        return Result(code, *capsys.readouterr())

    return run
