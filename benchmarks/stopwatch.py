"""Timing the real app from a key's bytes to the bytes that finish repainting its answer."""

import re
import sys
import time
from collections.abc import Callable, Sequence
from pathlib import Path

from tests.terminal import Terminal

APP = [sys.executable, "-m", "alias_tui"]
SIZE = (120, 36)
RIGHT, DOWN, ESCAPE = "\x1b[C", "\x1b[B", "\x1b"
Watch = Callable[[Sequence[str]], object]  # Picks a part of the screen's lines.


def scores(lines: Sequence[str]) -> object:
    """The verdict, every prompt's row and the panel's breadth. Word marks follow by themselves."""
    rows = [line for line in lines if re.search(r"\d\.\d{3}.* p \d", line)]
    return lines[1], rows, lines[-2]


def word_at_cursor(lines: Sequence[str]) -> object:
    return [found[0] for line in lines if (found := re.search(r'││"\S+"', line))]


def open_app(root: Path, **env: str) -> Terminal:
    return Terminal(APP, root, SIZE, env)


def launch_seconds(terminal: Terminal) -> float:
    """From starting the process to a screen with the totals and the first way's prompts."""
    return seconds_until(terminal, "AUC 0.", " p 0.")


def seconds_until(terminal: Terminal, first: str, *others: str) -> float:
    """From starting the process to a screen that has all of the texts."""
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
    """Until `watch` shows what it still shows after `wait`. None if it never changed.

    The output is replayed afterwards, so that emulating the terminal takes no time from the app.
    """
    shown, settled = watch(terminal.screen.display), None
    pressed = time.perf_counter()
    terminal.send(key)
    for at, chunk in _listen(terminal, wait):
        terminal.draw(chunk)
        if (now := watch(terminal.screen.display)) != shown:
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
