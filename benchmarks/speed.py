"""Measure the speed of the app and the commands, each as a ratio within this one run.

python -m benchmarks.speed WORKSPACE
"""

import argparse
import json
import sys
from collections.abc import Iterator
from pathlib import Path
from statistics import median

from alias_tui.embedding.weights import ENGLISH, PINNED
from alias_tui.model.workspace import Workspace
from alias_tui.storage.loading import load_workspace
from alias_tui.storage.locating import find_layout
from benchmarks import measures, stopwatch
from benchmarks.common import encode_seconds, print_table, scratch_copy
from benchmarks.made_workspaces import lengthen_intents
from benchmarks.measures import Row, Samples, faster, p95, plain, run, within
from benchmarks.stopwatch import APP, DOWN, ESCAPE, UP, key_seconds, rest, wait_until
from tests.terminal import Terminal

_PLAIN_SCRIPT = f"""
import json, sys
from sentence_transformers import SentenceTransformer
model = SentenceTransformer({ENGLISH!r}, revision={PINNED[ENGLISH]!r}, local_files_only=True)
model.encode(json.load(sys.stdin))
"""
_TYPED = "quarterly rollout checklist for the payments gateway and its audits"
_CANDIDATES = 50


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("workspace", type=Path)
    with scratch_copy(parser.parse_args().workspace) as root:
        lengthen_intents(load_workspace(find_layout(root)))
        print_table(measures.HEADERS, list(_rows(root)))


def _rows(root: Path) -> Iterator[Row]:
    workspace = load_workspace(find_layout(root))
    with measures.fresh_app(root) as terminal:
        yield plain("cold cache: the list", stopwatch.seconds_until(terminal, "vocabulary"))
        yield plain("cold cache: the scores", stopwatch.launch_seconds(terminal))
    run([*APP, "gate", "--record"], root)
    run([*APP, "score", "fetches the model of the plain script"], root, ALIAS_TUI_ENCODER="torch")
    script, encode = _plain_script(workspace), encode_seconds(workspace)
    yield plain("the plain script", script)
    yield plain("one alias encode", encode)
    yield faster("launch, warm cache", measures.launch(root), script, 20)

    with measures.settled_app(root) as terminal:
        move, toggle = measures.way_moves_and_toggles(terminal)
        word_move = p95([measures.word_move(terminal) for _ in range(40)])
        rest(terminal, 0.5, "a")
        typed = p95([key_seconds(terminal, key, stopwatch.scores, 0.2) for key in _TYPED])
        rest(terminal, 0.5, ESCAPE)
        suggesting = p95(list(_moves_while_suggesting(terminal)))
    yield plain("move to the next way, p95", move)
    yield within("  move while all ways are tuned, p95, to that", suggesting, move, 2)
    yield within("  toggle, p95, to that", toggle, move, 1.5)
    yield within("  typed text, p95, to that + 2 encodes", typed, move + 2 * encode, 1)
    yield plain("move to the next word, p95", word_move)
    yield within("  while the model loads, p95", _moves_while_loading(root), word_move, 2)

    gate = median(run([*APP, "gate"], root).seconds for _ in range(5))
    yield faster("gate, nothing changed", gate, script, 8)
    edit, compare = _edit_and_compare(workspace)
    yield plain("edit, a preview with a new alias", edit)
    yield within(f"  compare, {_CANDIDATES} new aliases, to that", compare, edit, 3)
    yield faster("gate, one alias changed", _gate_after_an_edit(workspace), script, 3)


def _plain_script(workspace: Workspace) -> float:
    texts = [way.alias.text for way in workspace.ways.values()]
    texts += [turn.text for turn in workspace.turns]
    given = workspace.layout.root.with_name("texts.json")
    given.write_text(json.dumps(texts))
    command = [sys.executable, "-c", _PLAIN_SCRIPT]
    return median(run(command, workspace.layout.root, given).seconds for _ in range(3))


def _edit_and_compare(workspace: Workspace) -> tuple[float, float]:
    """Time both on a way with calibration probes, so that each candidate also takes a refit."""
    root = workspace.layout.root
    way = workspace.ways[next(probe.way for probe in workspace.probes if probe.is_fitted)]
    words = sorted(
        {word for other in workspace.ways.values() for word in other.alias.vocabulary.split()}
    )
    edits, compares, path = [], [], root.with_name("candidates.jsonl")
    for round_number in range(3):
        added = words[round_number::3][: _CANDIDATES + 1]
        rows = (json.dumps({"vocabulary": f"{way.alias.vocabulary} {word}"}) for word in added[1:])
        path.write_text("\n".join(rows))
        edits.append(run([*APP, "edit", way.id, f"--add={added[0]}", "--json"], root).seconds)
        compares.append(run([*APP, "compare", way.id, str(path), "--json"], root).seconds)
    return median(edits), median(compares)


def _gate_after_an_edit(workspace: Workspace) -> float:
    way, times = next(iter(workspace.ways.values())), []
    original = way.path.read_bytes()
    for round_number in range(5):
        edited = original.replace(b"vocabulary: ", b"vocabulary: v%d " % round_number, 1)
        way.path.write_bytes(edited)
        times.append(run([*APP, "gate"], workspace.layout.root).seconds)
    return median(times)


def _moves_while_suggesting(terminal: Terminal) -> Iterator[float | None]:
    """Time moves in the queue of suggestions while the rest of the ways are being tuned."""
    terminal.send("S")
    wait_until(terminal, lambda screen: "fixes" in screen)
    for key in [DOWN, UP] * 20:
        if "Tuning" in terminal.text:
            yield key_seconds(terminal, key, stopwatch.selected_row, 0.15)


def _moves_while_loading(root: Path) -> float:
    """Time word moves while sentence-transformers loads, as ONNX Runtime is too quick."""
    moves: Samples = []
    for _ in range(2):
        with measures.fresh_app(root, ALIAS_TUI_ENCODER="torch") as terminal:
            wait_until(terminal, lambda screen: "loading" in screen)
            while "loading" in terminal.text:
                moves.append(measures.word_move(terminal))
    return p95(moves)


if __name__ == "__main__":
    main()
