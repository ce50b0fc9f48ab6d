"""The app as a process of its own, in a pseudo-terminal."""

import os
import sys
from pathlib import Path

import psutil

from tests.support import DEBUG_LOGGING, changed_files, contents, load
from tests.terminal import Terminal

APP = [sys.executable, "-m", "alias_tui"]
EVIDENCE = "probes/evidence.jsonl"


def test_a_killed_app_loses_neither_its_draft_nor_its_labels(sample):
    before, count = contents(sample), len(load(sample).labels)
    with Terminal(APP, sample) as terminal:
        terminal.expect("AUC 0.9")
        # In one burst, as from a fast typist: none of the word's letters may act as a command.
        terminal.send("aquorum\rL")
        terminal.until(lambda: list(Path(os.environ["ALIAS_TUI_STATE"]).rglob("*.json")))
        terminal.expect("Should it fire")
        terminal.send("0")
        terminal.expect("1 no")
        children = psutil.Process(terminal.process.pid).children()
    assert psutil.wait_procs(children, timeout=120)[1] == []
    assert changed_files(sample, before) == [EVIDENCE]
    assert len(load(sample).labels) == count + 1
    with Terminal(APP, sample) as terminal:
        terminal.expect("Restore the draft?")
        terminal.send("r\x13")
        terminal.expect("enter save")
        terminal.send("\rq")
        assert terminal.exit_code() == 0
    assert b" quorum\n" in contents(sample)[changed_files(sample, before)[-1]]


def test_it_works_under_spawn_with_torch_and_without_colour(sample, tmp_path):
    script = (
        "import multiprocessing; multiprocessing.set_start_method('spawn')\n"
        "from alias_tui.cli.main import main; raise SystemExit(main([]))"
    )
    env = {"ALIAS_TUI_ENCODER": "torch", "ALIAS_TUI_CACHE": str(tmp_path / "cold"), "NO_COLOR": "1"}
    with Terminal([sys.executable, "-c", script], sample, env=env) as terminal:
        terminal.expect("36 ways")
        terminal.send(f"T{DEBUG_LOGGING}")
        terminal.expect("raised most by: debug")
        rows = terminal.screen.buffer.values()
        assert {(cell.fg, cell.bg) for row in rows for cell in row.values()} == {("default",) * 2}
        terminal.send("\rq")
        assert terminal.exit_code() == 0
