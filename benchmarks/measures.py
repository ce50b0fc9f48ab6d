"""This times commands and the app's keys, each in a process of its own."""

import os
import shutil
import subprocess
import time
from pathlib import Path
from statistics import median
from typing import NamedTuple

import numpy as np

from benchmarks import stopwatch
from benchmarks.stopwatch import DOWN, RIGHT, key_seconds, open_app, rest
from tests.terminal import Terminal

Samples = list[float | None]
Row = tuple[str, str, str, str, str]
HEADERS = ("", "measured", "ratio", "target", "")
_LAUNCHES = 5
_ROUNDS_OF_KEYS = 15


class Cost(NamedTuple):
    seconds: float
    gigabytes: float  # This is the peak of the resident memory.


def run(command: list[str], root: Path, given: Path | None = None, **env: str) -> Cost:
    start, quiet = time.perf_counter(), subprocess.DEVNULL
    with (given or Path(os.devnull)).open() as stdin:
        process = subprocess.Popen(
            command, cwd=root, env=os.environ | env, stdin=stdin, stdout=quiet, stderr=quiet
        )
        _, status, usage = os.wait4(process.pid, 0)
    code = os.waitstatus_to_exitcode(status)
    if code:
        raise subprocess.CalledProcessError(code, command)
    return Cost(time.perf_counter() - start, usage.ru_maxrss / 1e6)


def fresh_app(root: Path, **env: str) -> Terminal:
    """Open the app without the draft that an earlier one left when it was killed."""
    shutil.rmtree(os.environ["ALIAS_TUI_STATE"], ignore_errors=True)
    return open_app(root, **env)


def launch(root: Path) -> float:
    times = []
    for _ in range(_LAUNCHES):
        with fresh_app(root) as terminal:
            times.append(stopwatch.launch_seconds(terminal))
    return median(times)


def settled_app(root: Path) -> Terminal:
    terminal = fresh_app(root)
    stopwatch.launch_seconds(terminal)
    rest(terminal, 4)
    return terminal


def word_move(terminal: Terminal) -> float | None:
    return key_seconds(terminal, RIGHT, stopwatch.word_at_cursor, 0.15)


def way_moves_and_toggles(terminal: Terminal) -> tuple[float, float]:
    """Give the 95th percentile of each. Toggles add up, so each alias is one never seen."""
    moves: Samples = []
    toggles: Samples = []
    for _ in range(_ROUNDS_OF_KEYS):
        for _ in range(4):
            rest(terminal, 0.1, RIGHT)
            toggles.append(key_seconds(terminal, " ", stopwatch.scores, 0.9))
        moves += [key_seconds(terminal, DOWN, stopwatch.scores, 0.9) for _ in range(2)]
    return p95(moves), p95(toggles)


def p95(samples: Samples) -> float:
    return float(np.percentile([sample for sample in samples if sample is not None], 95))


def plain(name: str, seconds: float) -> Row:
    return name, time_text(seconds), "", "", ""


def faster(name: str, seconds: float, base: float, times: float) -> Row:
    ratio = base / seconds
    return name, time_text(seconds), f"{ratio:.1f}×", f"≥ {times}× faster", verdict(ratio >= times)


def within(name: str, seconds: float, base: float, times: float) -> Row:
    ratio = seconds / base
    return name, time_text(seconds), f"{ratio:.2f}×", f"≤ {times}×", verdict(ratio <= times)


def time_text(seconds: float) -> str:
    return f"{seconds * 1000:,.{1 if seconds < 0.1 else 0}f} ms"


def verdict(is_met: bool) -> str:
    return "met" if is_met else "MISSED"
