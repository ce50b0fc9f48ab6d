"""Modes, symlinks, locks, and files that cannot be written or have changed."""

import contextlib
import os
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest

from alias_tui.errors import FileError
from alias_tui.model.edits import SetAlias
from alias_tui.model.way import Alias
from alias_tui.storage.edits import commit
from alias_tui.storage.files import writing
from tests.files import CHECKOUT, EVIDENCE, contents, rows_of, way_file, write, write_way
from tests.storage.support import labels, load, mode_of, save

NOBODY = 65534
EDITS = [SetAlias(way, Alias("d", "new")) for way in "ab"]


def write_two_ways(root):
    return [write_way(root, way, "d", "old") for way in "ab"]


def test_a_save_keeps_the_mode_and_the_symlink(tmp_path):
    link, _ = write_two_ways(tmp_path)
    real = link.rename(tmp_path / "dotfile.md")
    real.chmod(0o750)
    link.symlink_to(real)
    save(tmp_path, *EDITS)
    assert link.is_symlink() and mode_of(real) == 0o750 and "vocabulary: new" in real.read_text()


def test_two_edits_of_one_file_under_two_names_are_refused(tmp_path):
    first, second = write_two_ways(tmp_path)
    second.unlink()
    second.symlink_to(first)
    with pytest.raises(FileError, match="is the same file as"):
        save(tmp_path, EDITS[0], SetAlias("b", Alias("d", "another")))
    assert "old" in first.read_text()


@pytest.mark.parametrize("moment", ["before the save", "during the save"])
def test_a_way_changed_in_an_editor_stops_the_whole_save(tmp_path, monkeypatch, moment):
    first, second = write_two_ways(tmp_path)
    workspace, typed = load(tmp_path), second.read_text() + "A line from an editor.\n"
    if moment == "before the save":
        write(second, typed)
    else:
        monkeypatch.setattr(os, "fsync", lambda descriptor: write(second, typed))
    with pytest.raises(FileError, match=r"b\.md: changed on disk"):
        commit(workspace, EDITS)
    assert "old" in first.read_text() and second.read_text() == typed
    assert len(contents(tmp_path)) == 2


def test_a_read_only_file_is_not_replaced(monkeypatch):
    # Root ignores modes, so it plays another user, who could not enter tmp_path.
    with tempfile.TemporaryDirectory() as folder, contextlib.ExitStack() as stack:
        root = Path(folder)
        monkeypatch.setenv("ALIAS_TUI_STATE", str(root / "state"))
        write_two_ways(root / "warm-up")
        save(root / "warm-up", *EDITS)  # This imports all that a save needs, while that is allowed.
        if os.geteuid() == 0:
            os.chown(root, NOBODY, -1)
            os.seteuid(NOBODY)
            stack.callback(os.seteuid, 0)
        write_two_ways(root)
        way_file(root, "b").chmod(0o444)
        before = contents(root / "ways")
        with pytest.raises(FileError, match=r"b\.md: cannot be written: Permission denied"):
            save(root, *EDITS)
        assert contents(root / "ways") == before


def test_a_writer_that_never_lets_go_is_named(tmp_path, monkeypatch):
    write_two_ways(tmp_path)
    monkeypatch.setattr(writing, "LOCK_WAIT_SECONDS", 0)
    with writing.locked([tmp_path]), pytest.raises(FileError, match="another alias-tui"):
        save(tmp_path, labels("a", 1, "p"))


def test_processes_that_label_at_once_lose_no_label_even_with_their_own_state(tmp_path):
    write_two_ways(tmp_path)
    script = """
import pathlib, sys
from alias_tui.model.edits import Label, SetLabels
from alias_tui.model.turn import Turn
from alias_tui.storage import edits, loading, locating
workspace = loading.load_workspace(locating.find_layout(pathlib.Path(sys.argv[1])))
print(flush=True)
sys.stdin.read()
for number in range(20):
    edits.commit(workspace, [SetLabels((Label(Turn(f"{sys.argv[2]} {number}"), "a", 1),))])
"""
    writers = [
        subprocess.Popen(
            [sys.executable, "-c", script, tmp_path, name],
            cwd=CHECKOUT,
            env=os.environ | {"ALIAS_TUI_STATE": str(tmp_path / name)},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
        )
        for name in "xyz"
    ]
    for writer in writers:
        writer.stdout.readline()
    for writer in writers:  # They all start writing now.
        writer.stdin.close()
        writer.stdout.close()
    assert [writer.wait() for writer in writers] == [0, 0, 0]
    assert len({row["prompt"] for row in rows_of(tmp_path / EVIDENCE)}) == 60
