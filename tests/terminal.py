"""Running the app as a process of its own in a pseudo-terminal, and reading its screen."""

import codecs
import contextlib
import fcntl
import os
import pty
import re
import select
import struct
import subprocess
import termios
import time

import pyte

_GIVE_UP_SECONDS = 600  # A guard against hanging, not a speed test.


class Terminal:
    def __init__(self, command, cwd, size=(120, 36), env=None):
        self.screen = pyte.Screen(*size)
        self._stream = pyte.Stream(self.screen)
        self._decode = codecs.getincrementaldecoder("utf-8")("replace").decode
        self._ours, theirs = pty.openpty()
        fcntl.ioctl(theirs, termios.TIOCSWINSZ, struct.pack("HHHH", size[1], size[0], 0, 0))
        env = os.environ | {"TERM": "xterm-256color", "PYTHONUTF8": "1", **(env or {})}
        env |= {"COLUMNS": str(size[0]), "LINES": str(size[1])}
        self.started = time.perf_counter()
        streams = {"stdin": theirs, "stdout": theirs, "stderr": theirs}
        self.process = subprocess.Popen(command, cwd=cwd, env=env, **streams)
        os.close(theirs)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.kill()
        self.process.wait()
        os.close(self._ours)

    @property
    def text(self):
        return "\n".join(self.screen.display)

    def send(self, keys):
        os.write(self._ours, keys.encode())

    def receive(self, timeout):
        """The next output, not yet drawn. It is empty if none came in time."""
        if select.select([self._ours], [], [], timeout)[0]:
            with contextlib.suppress(OSError):  # The other end has closed.
                return os.read(self._ours, 1 << 16)
        return b""

    def draw(self, output):
        # pyte would print the kitty keyboard protocol's requests as text.
        self._stream.feed(re.sub(r"\x1b\[[<>]\d*u", "", self._decode(output)))

    def until(self, condition):
        deadline = time.monotonic() + _GIVE_UP_SECONDS
        while not condition():
            has_ended = self.process.poll() is not None
            self.draw(output := self.receive(0.05))
            if (has_ended and not output and not condition()) or time.monotonic() > deadline:
                raise AssertionError(f"never happened:\n{self.text}")

    def expect(self, text):
        self.until(lambda: text in self.text)

    def exit_code(self):
        self.until(lambda: self.process.poll() is not None)
        return self.process.returncode
