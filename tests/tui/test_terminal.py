"""The app as a process of its own, in a pseudo-terminal."""

import os
import sys
from pathlib import Path

import psutil

from tests.files import COMMAND, EVIDENCE, changed_files, contents, rows_of, write_way
from tests.terminal import Terminal
from tests.tui.kitchen import make_tea

CTRL_S = "\x13"


def test_a_killed_app_loses_neither_its_draft_nor_its_labels(tmp_path):
    root = make_tea(tmp_path)
    before = contents(root)
    with Terminal(COMMAND, root) as terminal:
        terminal.expect("firing 1 of 1")
        # These come in one burst, as from a fast typist. No letter of a word may act as a command.
        terminal.send("aquorum\riput the kettle on\r\r")
        terminal.expect("Added 1 intent")
        terminal.until(lambda: list(Path(os.environ["ALIAS_TUI_STATE"]).rglob("drafts/*/*.json")))
        children = psutil.Process(terminal.process.pid).children()
    assert psutil.wait_procs(children, timeout=120)[1] == []
    assert changed_files(root, before) == [EVIDENCE]
    assert [row["prompt"] for row in rows_of(root / EVIDENCE)] == ["put the kettle on"]
    with Terminal(COMMAND, root) as terminal:
        terminal.expect("Restore the draft?")
        terminal.send(f"r{CTRL_S}")
        terminal.expect("enter save")
        terminal.send("\rq")
        assert terminal.exit_code() == 0
    assert b" quorum\n" in contents(root)["ways/tea/tea.md"]


def test_it_embeds_under_the_spawn_start_method_and_draws_without_colour(tmp_path):
    script = (
        "import multiprocessing; multiprocessing.set_start_method('spawn')\n"
        "from alias_tui.cli.main import main; raise SystemExit(main([]))"
    )
    root = make_tea(tmp_path / "root")
    write_way(root, "logs", "Reading logs", "debug trace")
    environment = {"ALIAS_TUI_CACHE": str(tmp_path / "cold"), "NO_COLOR": "1"}
    with Terminal([sys.executable, "-c", script], root, env=environment) as terminal:
        terminal.expect("firing 1 of 1")
        terminal.expect("no total moves")
        terminal.send(" ")
        terminal.expect("✗Reading")
        cells = (cell for row in terminal.screen.buffer.values() for cell in row.values())
        assert {(cell.fg, cell.bg) for cell in cells} == {("default", "default")}
        terminal.send("qx")
        assert terminal.exit_code() == 0
