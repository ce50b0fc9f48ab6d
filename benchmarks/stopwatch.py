"""This times the real app, from a key's bytes to the bytes that finish painting its answer."""

import re
import sys
import time
from collections.abc import Callable, Sequence
from pathlib import Path

from tests.terminal import Terminal

APP = [sys.executable, "-m", "alias_tui"]
SIZE = (120, 36)
UP, DOWN, RIGHT, ESCAPE = "\x1b[A", "\x1b[B", "\x1b[C", "\x1b"
Watch = Callable[[Sequence[str]], object]  # A watch picks a part of the screen's lines.


def scores(lines: Sequence[str]) -> object:
    """Pick the verdict, each turn's row and the panel's breadth, but not the marks on words."""
    rows = [line for line in lines if re.search(r"\d\.\d{3}.* p \d|mean breadth", line)]
    return lines[1], rows


def word_at_cursor(lines: Sequence[str]) -> object:
    """Pick the word that the border under the alias names."""
    return re.findall(r'─ "\S+"', "\n".join(lines))


def selected_row(lines: Sequence[str]) -> object:
    """Pick the number of the line that has the cursor of the list in focus."""
    return [number for number, line in enumerate(lines) if "▌" in line]


def open_app(root: Path, **env: str) -> Terminal:
    return Terminal(APP, root, SIZE, env)


def launch_seconds(terminal: Terminal) -> float:
    """Time the start of the process, up to a screen with the totals and the first way's turns."""
    return seconds_until(terminal, "AUC 0.", " p 0.")


def seconds_until(terminal: Terminal, first: str, *others: str) -> float:
    """Time the start of the process, up to a screen that has all of the texts."""
    chunks: list[tuple[float, bytes]] = []
    while first.encode() not in b"".join(chunk for _, chunk in chunks[-50:]):
        if terminal.process.poll() is not None:
            raise RuntimeError(b"".join(chunk for _, chunk in chunks).decode())
        chunks += _listen(terminal, 0.1)
    chunks += _listen(terminal, 0.3)
    shown = []
    for at, chunk in chunks:
        terminal.draw(chunk)
        if not shown and all(text in terminal.text for text in (first, *others)):
            shown.append(at)
    return shown[0] - terminal.started


def key_seconds(terminal: Terminal, key: str, watch: Watch, wait: float) -> float | None:
    """Time a key until the watched part takes its last form, or give None if it never changes.

    The output is replayed afterwards, so that emulating the terminal takes no time from the app.
    """
    shown, settled = watch(terminal.screen.display), None
    pressed = time.perf_counter()
    terminal.send(key)
    for at, chunk in _listen(terminal, wait):
        terminal.draw(chunk)
        now = watch(terminal.screen.display)
        if now != shown:
            shown, settled = now, at - pressed
    return settled


def rest(terminal: Terminal, seconds: float, keys: str = "") -> None:
    terminal.send(keys)
    for _, chunk in _listen(terminal, seconds):
        terminal.draw(chunk)


def _listen(terminal: Terminal, seconds: float) -> list[tuple[float, bytes]]:
    chunks, end = [], time.perf_counter() + seconds
    while (left := end - time.perf_counter()) > 0:
        if chunk := terminal.receive(left):
            chunks.append((time.perf_counter(), chunk))
    return chunks
