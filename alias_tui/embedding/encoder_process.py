"""This runs an encoder in its own process, so that neither its imports nor its death stop the app.

It is a plain subprocess that exchanges pickles, so multiprocessing's start method has no effect.
"""

import contextlib
import os
import pickle
import signal
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path

import alias_tui
from alias_tui.embedding.encoder import Encoded, EncoderError, Report, first_line
from alias_tui.embedding.loader import load_encoder
from alias_tui.embedding.model import Model

_LOG_TAIL_BYTES = 2000
_SECONDS_TO_EXIT = 5


class EncoderProcess:
    """The process starts with the first batch. Any thread may call `close`, even during one."""

    def __init__(self, model: Model, report: Report) -> None:
        self._model = model
        self._report = report
        self._child: _Child | None = None
        self._is_closed = False

    @property
    def pid(self) -> int | None:
        return self._child.process.pid if self._child else None

    def encode(self, texts: Sequence[str]) -> Encoded:
        cause = "it was closed"
        for _ in range(2):  # One death may be an accident, so the process gets one restart.
            if self._is_closed:
                break
            try:
                return self._ask(list(texts))
            except (EOFError, OSError, pickle.UnpicklingError) as error:
                cause = self._child.cause_of_death() if self._child else first_line(error)
                self._discard_child()
                self._report("")
        raise EncoderError(f"The encoder's process keeps stopping: {cause}")

    def close(self) -> None:
        self._is_closed = True
        # The pipes stay open, as another thread may be reading them.
        if child := self._child:
            child.process.kill()
            child.process.wait()

    def _ask(self, texts: list[str]) -> Encoded:
        child = self._child = self._child or _Child()
        # The model is sent whole, with the weights that the cache's key was made for.
        pickle.dump((self._model, texts), child.requests)
        child.requests.flush()
        while isinstance(answer := pickle.load(child.answers), str):
            self._report(answer)
        if isinstance(answer, EncoderError):
            self._discard_child()
            raise answer
        assert isinstance(answer, Encoded)
        return answer

    def _discard_child(self) -> None:
        child, self._child = self._child, None
        if child:
            child.stop()


class _Child:
    """This is a running copy of this module, with a log of what it wrote to stderr."""

    def __init__(self) -> None:
        # The log is a file, because a pipe that nobody reads would fill up and block the child.
        self._log = tempfile.TemporaryFile()  # noqa: SIM115
        search_path = [str(Path(alias_tui.__file__).parent.parent), os.environ.get("PYTHONPATH")]
        self.process = subprocess.Popen(
            # -P keeps the workspace's own Python files, if it has any, from being imported.
            [sys.executable, "-P", "-m", __name__],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=self._log,
            env=os.environ | {"PYTHONPATH": os.pathsep.join(filter(None, search_path))},
        )
        assert self.process.stdin and self.process.stdout
        self.requests, self.answers = self.process.stdin, self.process.stdout

    def cause_of_death(self) -> str:
        # The pipes may close before the child has finished writing its error.
        with contextlib.suppress(subprocess.TimeoutExpired):
            self.process.wait(_SECONDS_TO_EXIT)
        code = self.process.returncode
        if code is None:
            return "it stopped answering"
        if code == -signal.SIGKILL:
            return "it was killed, so the machine may be out of memory"
        last_line = self._last_logged_line()
        if code >= 0:
            return last_line or f"it exited with code {code}"
        signal_name = signal.strsignal(-code) or f"signal {-code}"
        return f"{signal_name}: {last_line}" if last_line else signal_name

    def stop(self) -> None:
        with contextlib.suppress(OSError), self._log, self.process:
            self.process.kill()

    def _last_logged_line(self) -> str:
        size = self._log.seek(0, os.SEEK_END)
        self._log.seek(max(0, size - _LOG_TAIL_BYTES))
        return self._log.read().decode(errors="replace").strip().rpartition("\n")[2]


def _serve() -> None:
    """Answer until the parent closes our input. Lines of status may precede any answer."""
    answers = os.fdopen(os.dup(sys.stdout.fileno()), "wb")
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())  # A library's print must not be an answer.
    if hasattr(os, "nice"):
        os.nice(10)  # When cores are short, the screen comes first.

    def send(answer: object) -> None:
        answers.write(pickle.dumps(answer))
        answers.flush()

    encoder = None
    with contextlib.suppress(EOFError):
        while True:
            model, texts = pickle.load(sys.stdin.buffer)
            try:
                encoder = encoder or load_encoder(model, send)
                send(encoder.encode(texts))
            except EncoderError as error:
                send(error)


if __name__ == "__main__":
    _serve()
