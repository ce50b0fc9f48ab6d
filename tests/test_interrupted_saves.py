"""A save of many files that fails is undone, and one that is killed is finished."""

import errno
import itertools
import json
import os
import shutil
import signal
import subprocess
import sys

import pytest

from alias_tui.authoring.alias_edit import AliasEdit
from alias_tui.authoring.draft import Draft
from alias_tui.errors import FileError
from alias_tui.storage.alias import Alias
from alias_tui.storage.journal import JOURNAL_NAME
from alias_tui.storage.operations import MoveWay, NewWay, Reassign
from alias_tui.storage.prompts import Prompt
from alias_tui.storage.saving import save
from tests.support import (
    CHECKOUT,
    INTENTS,
    PROBES,
    contents,
    load,
    way_file,
    write,
    write_golden,
    write_probes,
    write_way,
)


def plan_of(root):
    """Every kind of step, with a folder that is left and filled again."""
    workspace = load(root)
    operations = (
        MoveWay("a", "far/away"),
        MoveWay("b", "a"),
        NewWay("b", Alias("new", "way")),
        Reassign("far/away", "b", (Prompt("p"),)),
    )
    edit = AliasEdit.of(workspace.ways["a"].alias).with_word("more")
    return Draft(operations, {"far/away": edit}).plan(workspace)


def state(root):
    """Without the copies that a kill before the first rename leaves, which are never read."""
    files = {name: data for name, data in contents(root).items() if not name.endswith(".saving")}
    return files, sorted(path.relative_to(root) for path in root.rglob("*") if path.is_dir())


@pytest.fixture
def root(tmp_path):
    root = tmp_path / "root"
    for way in ("a", "a/child", "b"):
        write_way(root, way, "old", way)
    write_golden(root, "a", direct=["p", "q"])
    write_probes(root / PROBES, [("r", "a/child", 1)])
    write_probes(root / INTENTS, [("s", "b", 1)])
    return root


@pytest.fixture
def saved(root, tmp_path):
    save(plan_of(copy := shutil.copytree(root, tmp_path / "saved")))
    return state(copy)


class Killed(BaseException):
    """No handler of a failed write catches it, as none would run after a kill."""


def stopped_at(call, error, root):
    """Whether the save reached that rename, which then raises `error`."""
    plan, real, calls = plan_of(root), os.replace, itertools.count(1)

    def replace(source, target):
        if next(calls) == call:
            raise error
        real(source, target)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(os, "replace", replace)
        try:
            save(plan)
        except (FileError, Killed):
            return True
    return next(calls) > call


def test_whichever_rename_fails_the_save_is_all_or_nothing(root, saved, tmp_path):
    before, undone = state(root), 0
    for call in itertools.count(1):
        copy = shutil.copytree(root, tmp_path / str(call))
        if not stopped_at(call, OSError(errno.EIO, "Input/output error"), copy):
            break
        assert state(copy) in (before, saved) and not list(copy.rglob(".*")), call
        undone += state(copy) == before
    assert undone >= 9


def test_wherever_it_is_killed_the_next_command_finishes_it(root, saved, tmp_path, cli):
    before, finished = state(root), 0
    for call in itertools.count(1):
        copy = shutil.copytree(root, tmp_path / str(call))
        if not stopped_at(call, Killed(), copy):
            break
        is_finished = "now finished" in cli(copy, "list").err
        assert state(copy) == (saved if is_finished else before), call
        finished += is_finished
    assert finished >= 9


def test_a_real_kill(root, saved, cli):
    script = f"""
import os, pathlib, signal
from tests.test_interrupted_saves import plan_of, save
real = os.replace
def replace(source, target):
    real(source, target)
    if os.path.isdir(target):
        os.kill(os.getpid(), signal.SIGKILL)
os.replace = replace
save(plan_of(pathlib.Path({str(root)!r})))
"""
    killed = subprocess.run([sys.executable, "-c", script], cwd=CHECKOUT)
    assert killed.returncode == -signal.SIGKILL and state(root) != saved
    assert cli(root, "list").code == 0 and state(root) == saved


def test_a_file_edited_since_the_kill_is_kept_beside_what_it_was_to_be(root, cli):
    assert stopped_at(2, Killed(), root)
    write_probes(root / INTENTS, [("typed since", "b", 1)])
    assert "intents.jsonl.unsaved" in cli(root, "list").err
    assert "typed since" in (root / INTENTS).read_text()
    assert '"way": "a"' in (root / f"{INTENTS}.unsaved").read_text()


@pytest.mark.parametrize("renames", [[["a/a.md", "../../stolen.md", None]], [["a"]], None])
def test_a_journal_that_no_save_wrote_moves_nothing(root, cli, renames):
    write(root / "ways" / JOURNAL_NAME, json.dumps({"version": 1, "renames": renames}))
    result = cli(root, "list")
    assert result.code == 2 and "delete it" in result.err and way_file(root, "a").exists()
