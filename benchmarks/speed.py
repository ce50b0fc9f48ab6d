"""python -m benchmarks.speed WORKSPACE: the speed targets, each as a ratio from this one run."""

import argparse
import json
import os
import shutil
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from statistics import median

import numpy as np
import psutil

from alias_tui.cli.output import print_table
from alias_tui.files.layout import find_layout
from alias_tui.files.workspace import Workspace, load_workspace
from alias_tui.scoring.model import LANES
from benchmarks import stopwatch
from benchmarks.common import encode_seconds, scratch_copy
from benchmarks.large_workspace import make_large
from benchmarks.stopwatch import APP, DOWN, ESCAPE, RIGHT, key_seconds, open_app, rest
from tests.terminal import Terminal

_PLAIN_SCRIPT = f"""
import json, sys
from sentence_transformers import SentenceTransformer
SentenceTransformer({LANES["en"]!r}, local_files_only=True).encode(json.load(sys.stdin))
"""
_TYPED = "quarterly rollout checklist for the payments gateway and its audits"

Samples = list[float | None]
Row = tuple[str, str, str, str, str]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("workspace", type=Path)
    with scratch_copy(parser.parse_args().workspace) as root:
        print_table(("", ">measured", ">ratio", "target", ""), list(_rows(root)))


def _rows(root: Path) -> Iterator[Row]:
    workspace = load_workspace(find_layout(root))
    _run([*APP, "gate", "--record"], root)
    _run([*APP, "score", "fetches the model of the plain script"], root, ALIAS_TUI_ENCODER="torch")
    plain, encode = _plain_script(workspace), encode_seconds(workspace)
    yield _plain("the plain script", plain)
    yield _plain("one alias encode", encode)
    launch = _launch(root)
    yield _faster("launch, warm cache", launch, plain, 10)

    with _settled_app(root) as terminal:
        moves, toggles = map(_p95, _moves_and_toggles(terminal))
        steps = _p95([key_seconds(terminal, DOWN, stopwatch.scores, 0.2) for _ in range(30)])
        hurried = _p95(_moves_and_toggles(terminal, pause=0.12)[1])
        rest(terminal, 0.5, "a")
        typed = _p95([key_seconds(terminal, key, stopwatch.scores, 0.2) for key in _TYPED])
        rest(terminal, 0.5, ESCAPE)
        suggesting = _p95(list(_moves_while_suggesting(terminal)))
    # The app has two cursors, and either is a fair reading of "a bare cursor move".
    for cursor, move in (("word", moves), ("way", steps)):
        yield _plain(f"move to the next {cursor}, p95", move)
        yield _within("  toggle, p95, to that", toggles, move, 1.5)
        yield _within("  typed text, p95, to that + 2 encodes", typed, move + 2 * encode, 1)
    yield _plain("toggle, p95, four a second", hurried)
    yield _within("word move while the model loads, p95", _moves_while_loading(root), moves, 2)
    yield _within("word move while suggestions run, p95", suggesting, moves, 2)

    yield _faster("gate, nothing changed", _gate(root, lambda run: None), plain, 8)
    way = next(iter(workspace.ways.values()))

    def change(run: int) -> None:
        way.path.write_bytes(way.text.replace("vocabulary: ", f"vocabulary: v{run} ", 1).encode())

    yield _faster("gate, one alias changed", _gate(root, change), plain, 3)

    make_large(workspace, large := root.with_name("large"))
    memory = _peak_gigabytes(large)
    yield _within("1,500 ways: launch, warm cache", _launch(large), launch, 4)
    with _settled_app(large) as terminal:
        yield _within("1,500 ways: toggle, p95", _p95(_moves_and_toggles(terminal)[1]), toggles, 2)
    yield "1,500 ways: peak memory", f"{memory:.2f} GB", "", "≤ 1.5 GB", _verdict(memory <= 1.5)


def _run(command: list[str], root: Path, given: str = "", **env: str) -> float:
    start = time.perf_counter()
    options = {"cwd": root, "env": os.environ | env, "capture_output": True, "check": True}
    subprocess.run(command, input=given.encode(), **options)
    return time.perf_counter() - start


def _plain_script(workspace: Workspace) -> float:
    texts = [way.alias.text for way in workspace.ways.values()] + list(workspace.prompts)
    command = [sys.executable, "-c", _PLAIN_SCRIPT]
    return median(_run(command, workspace.layout.root, json.dumps(texts)) for _ in range(3))


def _gate(root: Path, prepare: Callable[[int], None]) -> float:
    times = []
    for run in range(5):
        prepare(run)
        times.append(_run([*APP, "gate"], root))
    return median(times)


def _fresh_app(root: Path, **env: str) -> Terminal:
    """Without the draft of the app before, which was killed."""
    shutil.rmtree(os.environ["ALIAS_TUI_STATE"], ignore_errors=True)
    return open_app(root, **env)


def _launch(root: Path) -> float:
    times = []
    for _ in range(5):
        with _fresh_app(root) as terminal:
            times.append(stopwatch.launch_seconds(terminal))
    return median(times)


def _settled_app(root: Path) -> Terminal:
    terminal = _fresh_app(root)
    stopwatch.launch_seconds(terminal)
    rest(terminal, 4)
    return terminal


def _move(terminal: Terminal) -> float | None:
    return key_seconds(terminal, RIGHT, stopwatch.word_at_cursor, 0.12)


def _moves_and_toggles(terminal: Terminal, pause: float = 0.9) -> tuple[Samples, Samples]:
    """Six words of each of ten ways. Toggles add up, so that each alias is one never seen."""
    moves: Samples = []
    toggles: Samples = []
    for _ in range(10):
        for _ in range(6):
            moves.append(_move(terminal))
            toggles.append(key_seconds(terminal, " ", stopwatch.scores, pause))
        rest(terminal, 1, DOWN)
    return moves, toggles


def _moves_while_suggesting(terminal: Terminal) -> Iterator[float | None]:
    for _ in range(12):
        rest(terminal, 0.1, "s")
        while "Searching" in terminal.text:
            yield _move(terminal)
        rest(terminal, 0.3, ESCAPE)
        rest(terminal, 0.6, "\x1b[Z\x1b[Z" + DOWN)


def _moves_while_loading(root: Path) -> float:
    """With sentence-transformers, which loads for long enough to measure."""
    moves: Samples = []
    for _ in range(2):
        with _fresh_app(root, ALIAS_TUI_ENCODER="torch") as terminal:
            terminal.expect("loading")
            while "loading" in terminal.text:
                moves.append(_move(terminal))
    return _p95(moves)


def _peak_gigabytes(root: Path) -> float:
    """Of the app and its encoder together, from a cold cache and through every tab."""
    peak = 0
    with _fresh_app(root) as terminal:
        app = psutil.Process(terminal.process.pid)

        def sees(text: str) -> bool:
            nonlocal peak
            peak = max(peak, sum(part.memory_info().rss for part in (app, *app.children())))
            return text in terminal.text

        tour = {"": "AUC 0.", " B": "Confirmed", "L": "Should it fire", "0C": "at launch"}
        tour |= {"G": "calibration", "Ws": "did not use"}
        for keys, text in tour.items():
            terminal.send(keys)
            terminal.until(lambda text=text: sees(text))
    return peak / 1e9


def _p95(samples: Samples) -> float:
    return float(np.percentile([sample for sample in samples if sample is not None], 95))


def _plain(name: str, seconds: float) -> Row:
    return name, _time(seconds), "", "", ""


def _faster(name: str, seconds: float, plain: float, times: float) -> Row:
    ratio = plain / seconds
    return name, _time(seconds), f"{ratio:.1f}×", f"≥ {times}× faster", _verdict(ratio >= times)


def _within(name: str, seconds: float, base: float, times: float) -> Row:
    ratio = seconds / base
    return name, _time(seconds), f"{ratio:.2f}×", f"≤ {times}×", _verdict(ratio <= times)


def _time(seconds: float) -> str:
    return f"{seconds * 1000:,.{1 if seconds < 0.1 else 0}f} ms"


def _verdict(is_met: bool) -> str:
    return "met" if is_met else "MISSED"


if __name__ == "__main__":
    main()
