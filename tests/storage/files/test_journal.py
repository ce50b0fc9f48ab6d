"""A save of many files that fails is undone, and one that is killed is finished."""

import errno
import itertools
import json
import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from alias_tui.errors import FileError
from alias_tui.model import edits
from alias_tui.model.decision import RefusedSuggestion
from alias_tui.model.review import Review
from alias_tui.model.turn import Turn
from alias_tui.model.way import Alias
from alias_tui.project.change import Change
from alias_tui.storage.edits import commit, plan, revert
from alias_tui.storage.files import journal
from alias_tui.storage.files.journal import JOURNAL_NAME, finish_interrupted_save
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


def snapshot(folder):
    """Give each path below a folder with its bytes, the target of its link, or None if a folder."""
    entries = {}
    for entry in list(os.scandir(folder)):
        if entry.is_symlink():
            entries[entry.path] = str(Path(entry).readlink())
        elif entry.is_dir():
            entries |= {entry.path: None, **snapshot(entry)}
        else:
            entries[entry.path] = Path(entry).read_bytes()
    return entries


def restore(top, entries):
    present = snapshot(top)
    for name, content in reversed(present.items()):
        if (name, content) not in entries.items():
            Path(name).rmdir() if content is None else Path(name).unlink()
    for name, content in entries.items():
        if (name, content) in present.items():
            continue
        if content is None:
            Path(name).mkdir()
        elif isinstance(content, str):
            Path(name).symlink_to(content)
        else:
            Path(name).write_bytes(content)


def state(top):
    """Describe the files, less the unread leftovers of a kill before the journal is written."""
    return {
        name: content
        for name, content in snapshot(top).items()
        if not name.endswith(".saving") and (content is not None or "/ways/" in name)
    }


def snapshots_during(top, write_files):
    """Give every state that the files pass through, which is all that a kill could leave."""
    snapshots = [snapshot(top)]

    def watched(real):
        def call(*arguments, **keywords):
            real(*arguments, **keywords)
            if (entries := snapshot(top)) != snapshots[-1]:
                snapshots.append(entries)

        return call

    with pytest.MonkeyPatch.context() as patch:
        for name in CHANGING_CALLS:
            patch.setattr(os, name, watched(getattr(os, name)))
        write_files()
    return snapshots


def count_finished_kills(top, write_files, recover):
    """Check that each kill leaves all or nothing, and count the saves that were finished."""
    before = state(top)
    snapshots = snapshots_during(top, write_files)
    after = state(top)
    assert after != before
    finished = 0
    for entries in snapshots:
        restore(top, entries)
        was_finished = bool(recover())
        assert state(top) == after if was_finished else state(top) in (before, after)
        finished += was_finished
    return finished


def planned_save(root):
    save_plan = plan(load(root), EDITS)
    return lambda: journal.save(save_plan.layout, save_plan.rewrites, save_plan.moves)


def recovery(root):
    layout = find_layout(root)
    return lambda: finish_interrupted_save(layout)


def test_wherever_a_save_is_killed_the_next_start_finishes_it(top):
    assert count_finished_kills(top, planned_save(top / "root"), recovery(top / "root")) > 20


def test_wherever_an_undo_is_killed_the_next_start_finishes_it(top):
    before, saved = state(top), save(top / "root", *EDITS)
    assert count_finished_kills(top, lambda: revert(saved), recovery(top / "root")) > 20
    assert state(top) == before


def test_wherever_the_finishing_is_killed_the_next_start_finishes_it(top):
    snapshots = snapshots_during(top, planned_save(top / "root"))
    saved, finish = state(top), recovery(top / "root")
    journal_name = str(top / "root/ways" / JOURNAL_NAME)
    restore(top, next(entries for entries in snapshots if journal_name in entries))
    assert count_finished_kills(top, finish, finish) > 20 and state(top) == saved


@pytest.fixture
def labelled(tmp_path, monkeypatch):
    """Give a workspace with enough labels to choose a bar, and with reviews in both files."""
    monkeypatch.setenv("ALIAS_TUI_STATE", str(tmp_path / "top/state"))
    root = tmp_path / "top/root"
    write_way(root, "w", "apple", "pear plum fig")
    write_way(root, "other", "bake", "oven")

    def rows(words, label, lengths):
        return [(" ".join([words, *(f"n{n}" for n in range(k))]), "w", label) for k in lengths]

    write_probes(root / PROBES, rows("apple pear", 1, range(12)) + rows("fig", 0, range(12)))
    write_probes(root / INTENTS, rows("plum fig", 0, range(1, 9)))
    write_golden(root, "w", direct=["apple", "pear"])
    save(root, edits.SetReviews((Review(Turn("apple pie"), ("w",)),)))
    return root


USE_CASES = {
    "choose a bar": lambda project: project.choose_bar(project.scores.bar + 0.05).change,
    "move into the fit": lambda project: project.move_across_fit(
        [probe for probe in project.workspace.probes if probe.path.name == "intents.jsonl"]
    ),
    "contradict a golden row": lambda project: project.label("w", [Turn("apple")], 0),
    "reassign": lambda project: project.reassign("w", "other", [Turn("apple"), Turn("apple pear")]),
    "split": lambda project: project.split_way("w", "pears", "pear", ["pear"], [Turn("pear")]),
    "share reviews": lambda project: Change(
        "share",
        project.workspace,
        (edits.SetReviews((Review(Turn("apple pie"), ("w",), is_shared=True),)),),
        work_out=None,
    ),
}


@pytest.mark.parametrize("use_case", USE_CASES)
def test_a_kill_in_any_use_case_of_several_files_loses_no_label(labelled, use_case):
    project = fake_project(labelled, bar=None)
    change = USE_CASES[use_case](project)
    assert len(change.plan.rewrites) > 1

    def reopen():
        reopened = fake_project(labelled, bar=None)
        assert set(reopened.workspace.turns) == set(project.workspace.turns)
        assert len(reopened.workspace.reviews) == 1
        return reopened.recovery_notes

    assert count_finished_kills(labelled.parent, lambda: project.apply(change), reopen) >= 2


@pytest.mark.parametrize("call", ["replace", "fsync"])
def test_whichever_step_fails_nothing_is_changed_or_left_behind(top, monkeypatch, call):
    before, write_files, real = snapshot(top), planned_save(top / "root"), getattr(os, call)

    def failing_once(number):
        numbers = itertools.count(1)

        def attempt(*arguments):
            if next(numbers) == number:
                raise OSError(errno.EIO, "Input/output error")
            real(*arguments)

        return attempt

    for number in itertools.count(1):
        monkeypatch.setattr(os, call, failing_once(number))
        try:
            write_files()
            break
        except FileError as error:
            assert "Input/output error" in error.cause and snapshot(top) == before
    assert number > 10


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


def test_the_unsaved_text_of_an_earlier_kill_is_not_overwritten(tmp_path, killed_by_version_1):
    write_probes(tmp_path / INTENTS, [("typed since", "b", 1)])
    earlier = write(tmp_path / f"{INTENTS}.unsaved", "from the last kill")
    finish_interrupted_save(find_layout(tmp_path))
    assert earlier.read_text() == "from the last kill"
    assert contents(tmp_path)[f"{INTENTS}.unsaved.unsaved"] == killed_by_version_1[INTENTS]


def test_a_save_that_cannot_be_finished_names_its_journal(tmp_path):
    for way in ("old", "taken"):
        write_way(tmp_path, way, "a", "b")
    journal = {"version": 2, "renames": [["old", "taken", None]]}
    write(tmp_path / "ways" / JOURNAL_NAME, json.dumps(journal))
    with pytest.raises(FileError, match=f"exists already; .*interrupted save.*{JOURNAL_NAME}"):
        finish_interrupted_save(find_layout(tmp_path))


@pytest.mark.parametrize(
    ("version", "renames", "cause"),
    [
        (1, [["a/a.md", "../../outside.md", None]], "outside the ways"),
        (2, [["../../kept.md", None, None]], "outside the ways"),
        (2, [["../.git/HEAD", None, None]], "outside the ways"),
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
