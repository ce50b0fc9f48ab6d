"""Full disks, read-only files, kills, bad caches and missing models. Nothing is lost."""

import contextlib
import errno
import os
import signal
import sqlite3
import subprocess
import sys
import tempfile
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from alias_tui.errors import FileError
from alias_tui.storage.journal import finish_interrupted_save
from alias_tui.storage.layout import find_layout
from alias_tui.storage.plans import plan_save
from alias_tui.storage.saving import save
from alias_tui.embedding.embedder import Embedder
from alias_tui.embedding.encoder import EncoderError
from alias_tui.embedding.encoder_process import EncoderProcess
from alias_tui.embedding.model import Model
from tests.support import (
    DEBUG_LOGGING,
    FAKE,
    INTENTS,
    FakeEncoder,
    changed_files,
    command,
    contents,
    load,
    way_file,
    write,
    write_probes,
    write_way,
)

NOBODY = 65534


def edits_of(root, count=3):
    workspace = load(root)
    ways = list(workspace.ways.values())[:count]
    return plan_save(workspace, {way.id: replace(way.alias, vocabulary="new") for way in ways})


def test_a_save_keeps_the_mode_and_the_symlink(tmp_path):
    real = write(tmp_path / "dotfiles/w.md", "---\ndescription: a\nvocabulary: b\n---\n")
    real.chmod(0o750)
    (tmp_path / "ways/w").mkdir(parents=True)
    way_file(tmp_path, "w").symlink_to(real)
    save(edits_of(tmp_path))
    assert way_file(tmp_path, "w").is_symlink() and real.stat().st_mode & 0o777 == 0o750
    assert "vocabulary: new" in real.read_text()


def test_a_file_changed_on_disk_stops_the_whole_save(sample):
    edits = edits_of(sample)
    write(edits.rewrites[2].path, edits.rewrites[2].before + "A line from an editor.\n")
    before = contents(sample)
    with pytest.raises(FileError, match="changed on disk"):
        save(edits)
    assert changed_files(sample, before) == []


def test_a_full_disk_changes_no_file(sample, monkeypatch):
    edits, before, calls = edits_of(sample), contents(sample), []

    def fill_up(descriptor):
        calls.append(descriptor)
        if len(calls) == 3:
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    monkeypatch.setattr(os, "fsync", fill_up)
    with pytest.raises(FileError, match="No space left"):
        save(edits)
    assert changed_files(sample, before) == []


def test_a_read_only_file_is_not_replaced(sample, monkeypatch):
    # Not tmp_path, which only its owner may enter: root ignores modes, so root plays another user.
    with tempfile.TemporaryDirectory() as folder, contextlib.ExitStack() as stack:
        root = Path(folder)
        save(edits_of(sample))  # Imports what a save needs while this user may still read it.
        monkeypatch.setenv("ALIAS_TUI_STATE", str(root / "state"))
        if os.geteuid() == 0:
            os.chown(root, NOBODY, -1)
            os.seteuid(NOBODY)
            stack.callback(os.seteuid, 0)
        write_way(root, "a", "a", "a")
        write_way(root, "b", "b", "b").chmod(0o444)
        before = contents(root / "ways")
        with pytest.raises(FileError, match=r"b\.md: cannot be written: Permission denied"):
            save(edits_of(root))
        assert changed_files(root / "ways", before) == []


@pytest.mark.parametrize(("call", "fatal"), [("fsync", 2), ("replace", 3)])  # The journal is first.
def test_a_kill_during_a_save_leaves_every_file_whole(sample, call, fatal):
    edits = edits_of(sample).rewrites
    script = f"""
import os, pathlib, signal
from tests.test_faults import edits_of, save
real, calls = os.{call}, []
def die_after(*arguments):
    calls.append(real(*arguments))
    if len(calls) == {fatal}:
        os.kill(os.getpid(), signal.SIGKILL)
os.{call} = die_after
save(edits_of(pathlib.Path({str(sample)!r})))
"""
    killed = subprocess.run([sys.executable, "-c", script], cwd=Path(__file__).parent.parent)
    assert killed.returncode == -signal.SIGKILL
    states = [(edit.before, edit.after).index(edit.path.read_bytes().decode()) for edit in edits]
    assert states == ([0, 0, 0] if call == "fsync" else [1, 1, 0])
    finish_interrupted_save(find_layout(sample))
    save(edits_of(sample))
    assert not list(sample.rglob("*.saving"))


@pytest.fixture
def own_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("ALIAS_TUI_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache"


def embedded(texts, model=FAKE):
    """The vectors, and which texts the encoder had to be asked for."""
    encoder = FakeEncoder()
    embedder = Embedder(model, open_encoder=lambda model, report: encoder)
    with contextlib.closing(embedder):
        return embedder.embed(texts), sorted(encoder.seen)


def test_the_cache_is_keyed_by_model_and_text(own_cache):
    first, _ = embedded(["a", "b"])
    again, asked = embedded(["a", "b", "c"])
    assert asked == ["c"] and np.array_equal(again[:2], first)
    assert embedded(["a"], Model("another"))[1] == ["a"]


@pytest.mark.parametrize("damage", ["garbage", "cut short", "a wrong vector"])
def test_a_corrupt_cache_is_rebuilt(own_cache, damage):
    texts = [f"text {number}" for number in range(50)]
    right, _ = embedded(texts)
    (path,) = own_cache.iterdir()
    if damage == "a wrong vector":
        with contextlib.closing(sqlite3.connect(path)) as database, database:
            database.execute("UPDATE vectors SET data = zeroblob(length(data))")
    else:
        write(path, b"not a database" * 999 if damage == "garbage" else path.read_bytes()[:9000])
    assert np.array_equal(embedded(texts)[0], right)
    assert embedded(texts)[1] == []


def test_a_cache_that_cannot_be_written_only_costs_time(tmp_path, cli, monkeypatch):
    write_way(tmp_path, "w", "logging", "debug")
    monkeypatch.setenv("ALIAS_TUI_CACHE", str(write(tmp_path / "a file", "") / "cache"))
    result = cli(tmp_path, "score", DEBUG_LOGGING, "--json")
    assert result.json["ways"][0]["fires"] and "cannot be cached" in result.err


def test_processes_share_a_cold_cache(tmp_path, own_cache):
    write_way(tmp_path, "w", "logging", "debug")
    write_probes(tmp_path / INTENTS, [(f"{DEBUG_LOGGING} {n}", "w", 1) for n in range(150)])
    call = [sys.executable, "-m", "alias_tui", "gate"]
    gates = [subprocess.Popen(call, cwd=tmp_path, stdout=subprocess.DEVNULL) for _ in range(3)]
    assert [gate.wait() for gate in gates] == [0, 0, 0]


def test_a_dead_encoder_is_restarted_but_not_for_ever(monkeypatch):
    with contextlib.closing(EncoderProcess(Model.choose(), lambda status: None)) as encoder:
        first = encoder.encode(["a text"]).vectors
        os.kill(encoder.pid, signal.SIGKILL)
        assert np.array_equal(encoder.encode(["a text"]).vectors, first)
        os.kill(encoder.pid, signal.SIGKILL)
        monkeypatch.setattr(sys, "executable", "false")
        with pytest.raises(EncoderError, match="keeps stopping"):
            encoder.encode(["a text"])


def test_with_no_network_a_downloaded_model_works_and_a_missing_one_says_what_to_do(
    cli, own_cache, tmp_path
):
    write_way(root := tmp_path / "root", "w", "logging", "debug")
    cli(root, "score", "so that the model is here")
    assert command(root, "score", "a new prompt", HF_HUB_OFFLINE="1").returncode == 0
    empty = str(tmp_path / "no models")
    result = command(
        root, "score", "another", HF_HUB_OFFLINE="1", HF_HOME=empty, HF_HUB_CACHE=empty
    )
    assert (result.returncode, result.stdout) == (2, "")
    assert "go online once" in result.stderr and "Traceback" not in result.stderr
