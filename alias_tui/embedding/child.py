"""One of our modules as a process of its own, and what it said if it died.

It is a plain subprocess, so multiprocessing's start method makes no difference to it.
"""

import contextlib
import os
import signal
import subprocess
import sys
import tempfile
from pathlib import Path

import alias_tui

_LAST_BYTES = 2000
_SECONDS_TO_EXIT = 5


class Child:
    def __init__(self, module: str, *arguments: str, **environment: str) -> None:
        # A file, where a pipe that nobody reads would fill up and stop the child.
        self._errors = tempfile.TemporaryFile()  # noqa: SIM115  `stop` closes it.
        search = (str(Path(alias_tui.__file__).parent.parent), os.environ.get("PYTHONPATH"))
        environment["PYTHONPATH"] = os.pathsep.join(filter(None, search))
        self.process = subprocess.Popen(
            # -P keeps the workspace's own Python files, if it has any, from being imported.
            [sys.executable, "-P", "-m", module, *arguments],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=self._errors,
            env=os.environ | environment,
        )
        assert self.process.stdin and self.process.stdout
        self.input, self.output = self.process.stdin, self.process.stdout

    def cause_of_death(self) -> str:
        # Its pipes may close before it has written its last words.
        with contextlib.suppress(subprocess.TimeoutExpired):
            self.process.wait(_SECONDS_TO_EXIT)
        code = self.process.returncode
        if code is None:
            return "it stopped answering"
        if code < 0 and -code == signal.SIGKILL:
            return "it was killed, so the machine may be out of memory"
        self._errors.seek(max(0, self._errors.seek(0, os.SEEK_END) - _LAST_BYTES))
        last_line = self._errors.read().decode(errors="replace").strip().splitlines()[-1:]
        if code < 0:
            return ": ".join([signal.strsignal(-code) or f"signal {-code}", *last_line])
        return last_line[0] if last_line else f"it exited with code {code}"

    def stop(self) -> None:
        with contextlib.suppress(OSError), self._errors, self.process:
            self.process.kill()


def first_line(error: BaseException) -> str:
    """The libraries follow their errors with paragraphs of advice for programmers."""
    return (str(error).strip().splitlines() or [type(error).__name__])[0]
