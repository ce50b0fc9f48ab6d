"""This times the real app, from a key's bytes to the bytes that finish painting its answer."""

import re
import sys
import time
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

import psutil

from tests.terminal import Terminal

APP = [sys.executable, "-m", "alias_tui"]
SIZE = (120, 36)
UP, DOWN, RIGHT, ESCAPE = "\x1b[A", "\x1b[B", "\x1b[C", "\x1b"
Watch = Callable[[Sequence[str]], object]  # A watch picks a part of the screen's lines.
_IDLE_SECONDS = 10  # A wait fails once the app has done no work for this long.
_LEAST_BUSY_SHARE = 0.02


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


class IdleAlarm:
    """A large workspace may rightly take minutes, so a wait ends on idleness and not on time."""

    def __init__(self, terminal: Terminal) -> None:
        self._terminal = terminal
        self._checked_at, self._cpu_seconds = time.monotonic(), self._used()

    def check(self, undrawn: Iterable[tuple[float, bytes]] = ()) -> None:
        """Raise an error, with the screen, if the app has ended or has long been at rest."""
        if self._terminal.process.poll() is not None or self._is_idle():
            self._terminal.draw(b"".join(chunk for _, chunk in undrawn))
            raise RuntimeError(f"The awaited text will not come:\n{self._terminal.text}")

    def _is_idle(self) -> bool:
        if time.monotonic() - self._checked_at < _IDLE_SECONDS:
            return False
        earlier, self._cpu_seconds = self._cpu_seconds, self._used()
        self._checked_at = time.monotonic()
        return abs(self._cpu_seconds - earlier) < _LEAST_BUSY_SHARE * _IDLE_SECONDS

    def _used(self) -> float:
        app = psutil.Process(self._terminal.process.pid)
        return sum(sum(part.cpu_times()[:2]) for part in (app, *app.children()))


def wait_until(terminal: Terminal, condition: Callable[[str], bool]) -> None:
    """Wait until the screen's text meets a condition."""
    alarm = IdleAlarm(terminal)
    while not condition(terminal.text):
        rest(terminal, 0.05)
        alarm.check()


def launch_seconds(terminal: Terminal) -> float:
    """Time the start of the process, up to a screen with the totals and the first way's turns."""
    return seconds_until(terminal, "AUC 0.", " p 0.")


def seconds_until(terminal: Terminal, first: str, *others: str) -> float:
    """Time the start of the process, up to a screen that has all of the texts."""
    chunks: list[tuple[float, bytes]] = []
    alarm = IdleAlarm(terminal)
    while first.encode() not in b"".join(chunk for _, chunk in chunks[-50:]):
        alarm.check(chunks)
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
