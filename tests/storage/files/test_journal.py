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

from alias_tui.errors import FileError
from alias_tui.model import edits
from alias_tui.model.decision import RefusedSuggestion
from alias_tui.model.review import Review
from alias_tui.model.turn import Turn
from alias_tui.model.way import Alias
from alias_tui.storage.edits import commit, finish_interrupted_save, plan, revert
from alias_tui.storage.files import journal
from alias_tui.storage.files.journal import JOURNAL_NAME
from alias_tui.storage.locating import find_layout
from tests.files import (
    BASELINE,
    CHECKOUT,
    INTENTS,
    PROBES,
    contents,
    way_file,
    write,
    write_golden,
    write_probes,
    write_settings,
    write_way,
)
from tests.projects import fake_project
from tests.storage.support import load, released, save

# These need every kind of step. The folder `nest` is emptied and then filled again.
EDITS = (
    edits.SetAlias("a", Alias("old", "more")),
    edits.MoveWay("a", "far/away"),
    edits.MoveWay("nest/deep/b", "a"),
    edits.MoveWay("c", "nest"),
    edits.NewWay("c", Alias("new", "way")),
    edits.Reassign("far/away", "c", (Turn("p"),)),
    edits.SetDecisions((RefusedSuggestion("a", "add", "x"),)),
)
CHANGING_CALLS = ("replace", "mkdir", "rmdir", "unlink", "symlink", "fsync")


class Killed(BaseException):
    pass


@pytest.fixture
def top(tmp_path, monkeypatch):
    """Give a folder that holds both a workspace and its private reviews."""
    top = tmp_path / "top"
    monkeypatch.setenv("ALIAS_TUI_STATE", str(top / "state"))
    root = top / "root"
    for way in ("a", "nest/deep/b", "c"):
        write_way(root, way, "old", way)
    write_golden(root, "a", direct=["p", "q"])
    write_probes(root / INTENTS, [("s", "nest/deep/b", 1)])
    write_settings(root, "ways: {a: true}\n")
    write(root / BASELINE, released("baseline-2.json"))
    (root / "link.md").symlink_to("ways/a/a.md")
    save(root, edits.SetReviews((Review(Turn("private"), ("a",)),)))
    return top


def state(top):
    """Describe the files, less the copies that a kill leaves before the journal is written."""
    paths = (path for path in top.rglob("*") if path.suffix != ".saving")
    return {
        path: path.readlink() if path.is_symlink() else path.is_dir() or path.read_bytes()
        for path in paths
    }


def stopped_saves(top, write_files, error, calls):
    """Stop a save at each call in turn, from the same files, and yield once it has stopped."""
    pristine = shutil.copytree(top, f"{top}-pristine", symlinks=True)
    for fatal_call in itertools.count(1):
        if not _is_stopped(write_files, error, calls, fatal_call):
            return
        yield
        shutil.rmtree(top)
        shutil.copytree(pristine, top, symlinks=True)


def _is_stopped(write_files, error, calls, fatal_call):
    count = 0

    def failing(real):
        def call(*arguments, **keywords):
            nonlocal count
            count += 1
            # After a kill, not even the code that tidies up can change a file.
            if count == fatal_call or (count > fatal_call and isinstance(error, Killed)):
                raise error
            return real(*arguments, **keywords)

        return call

    with pytest.MonkeyPatch.context() as patch:
        for name in calls:
            patch.setattr(os, name, failing(getattr(os, name)))
        try:
            write_files()
        except (FileError, Killed):
            return True
    return count >= fatal_call


def planned_save(root):
    save_plan = plan(load(root), EDITS)
    return lambda: journal.save(save_plan.layout, save_plan.rewrites, save_plan.moves)


def count_finished_kills(top, write_files, recover):
    """Check that each kill leaves all or nothing, and count the saves that were finished."""
    before, states = state(top), []
    for _ in stopped_saves(top, write_files, Killed(), CHANGING_CALLS):
        states.append((bool(recover()), state(top)))
    after = state(top)
    assert after != before
    for was_finished, files in states:
        assert files == after if was_finished else files in (before, after)
    return sum(was_finished for was_finished, _ in states)


def test_wherever_a_save_is_killed_the_next_start_finishes_it(top):
    layout = find_layout(top / "root")
    write_files = planned_save(top / "root")
    assert count_finished_kills(top, write_files, lambda: finish_interrupted_save(layout)) > 30


def test_wherever_an_undo_is_killed_the_next_start_finishes_it(top):
    before, saved = state(top), save(top / "root", *EDITS)
    finished = count_finished_kills(
        top, lambda: revert(saved), lambda: finish_interrupted_save(saved.layout)
    )
    assert finished > 30 and state(top) == before


def test_a_kill_while_the_bar_is_chosen_loses_no_label(tmp_path):
    root = tmp_path / "root"
    write_way(root, "w", "apple", "pear plum fig")
    fitted = [("apple pear", 1), ("plum fig", 1), ("fig a b c", 1), ("x y", 0), ("pear d e", 0)]
    write_probes(root / PROBES, [(text, "w", label) for text, label in fitted])
    write_probes(root / INTENTS, [(f"apple plum n{n}", "w", 0) for n in range(3)])
    project = fake_project(root, bar=None)
    change = project.choose_bar(project.scores.bar + 0.1).change
    assert len(change.plan.rewrites) > 1

    def reopen():
        reopened = fake_project(root, bar=None)
        assert reopened.workspace.labels.keys() == project.workspace.labels.keys()
        return reopened.recovery_notes

    assert count_finished_kills(root, lambda: project.apply(change), reopen) >= 2


def test_whichever_step_fails_nothing_is_changed_or_left_behind(top):
    before, failure = state(top), OSError(errno.EIO, "Input/output error")
    failed = 0
    for _ in stopped_saves(top, planned_save(top / "root"), failure, ("replace", "fsync")):
        assert state(top) == before and not list(top.rglob("*.saving"))
        failed += 1
    assert failed > 20


def test_a_real_kill_is_finished_by_the_next_save(top):
    root = top / "root"
    script = f"""
import os, pathlib, signal
from alias_tui.model.edits import MoveWay
from alias_tui.storage import edits, loading, locating
real = os.replace
def replace(source, target):
    real(source, target)
    if str(target).endswith("intents.jsonl"):
        os.kill(os.getpid(), signal.SIGKILL)
os.replace = replace
layout = locating.find_layout(pathlib.Path({str(root)!r}))
edits.commit(loading.load_workspace(layout), [MoveWay("nest", "moved")])
"""
    killed = subprocess.run([sys.executable, "-c", script], cwd=CHECKOUT)
    half_saved = load(root)
    assert killed.returncode == -signal.SIGKILL and half_saved.orphans
    assert commit(half_saved, []).notes == ["A save was interrupted, and is now finished."]
    assert (Turn("s"), "moved/deep/b") in load(root).labels and not load(root).orphans


@pytest.fixture
def killed_by_version_1(tmp_path):
    """Lay out the files that the old release left, and give those that it would have saved."""
    recorded = json.loads(released("killed-save-1.json"))
    for name, text in recorded["killed"].items():
        write(tmp_path / name, text)
    return {name: text.encode() for name, text in recorded["saved"].items()}


def test_a_journal_of_version_1_is_finished(tmp_path, killed_by_version_1):
    assert "now finished" in fake_project(tmp_path).recovery_notes[0]
    assert contents(tmp_path) == killed_by_version_1


def test_a_file_edited_since_the_kill_is_kept_beside_what_it_was_to_be(
    tmp_path, killed_by_version_1
):
    write_probes(tmp_path / INTENTS, [("typed since", "b", 1)])
    assert "intents.jsonl.unsaved" in finish_interrupted_save(find_layout(tmp_path))[1]
    assert "typed since" in (tmp_path / INTENTS).read_text()
    assert contents(tmp_path)[f"{INTENTS}.unsaved"] == killed_by_version_1[INTENTS]


@pytest.mark.parametrize(
    ("version", "renames", "cause"),
    [
        (1, [["a/a.md", "../../outside.md", None]], "outside the ways"),
        (2, [["../../kept.md", None, None]], "outside the ways"),
        (1, [["a"]], "delete it"),
        (1, None, "delete it"),
        (3, [], "reads up to version 2"),
    ],
)
def test_a_journal_that_no_save_of_ours_wrote_changes_nothing(tmp_path, version, renames, cause):
    root = tmp_path / "root"
    write_way(root, "a", "a", "b")
    write(tmp_path / "kept.md", "")
    write(root / "ways" / JOURNAL_NAME, json.dumps({"version": version, "renames": renames}))
    with pytest.raises(FileError, match=cause):
        finish_interrupted_save(find_layout(root))
    assert way_file(root, "a").exists() and (tmp_path / "kept.md").exists()
