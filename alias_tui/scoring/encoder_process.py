"""An encoder in a process of its own, so that neither its imports nor its death stop the app.

It is a plain subprocess, so multiprocessing's start method makes no difference to it.
"""

import contextlib
import os
import pickle
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path

import alias_tui
from alias_tui.scoring.encoder import Encoded, EncoderError, Report, load_encoder
from alias_tui.scoring.model import Model


class EncoderProcess:
    def __init__(self, model: Model, report: Report) -> None:
        self._model = model
        self._report = report
        self._child: subprocess.Popen[bytes] | None = None
        self._closed = False

    @property
    def pid(self) -> int | None:
        return self._child.pid if self._child else None

    def encode(self, texts: Sequence[str]) -> Encoded:
        for _ in range(2):  # One death may be an accident, so it gets one restart.
            if self._closed:
                break
            try:
                return self._ask(list(texts))
            except (EOFError, OSError, pickle.UnpicklingError):
                self._stop()
                self._report("")
        raise EncoderError(
            "The encoder's process keeps stopping. The machine may be out of memory."
        )

    def close(self) -> None:
        self._closed = True
        if child := self._child:
            child.kill()
            child.wait()

    def _ask(self, texts: list[str]) -> Encoded:
        child = self._child = self._child or self._start()
        assert child.stdin and child.stdout
        pickle.dump(texts, child.stdin)
        child.stdin.flush()
        while isinstance(answer := pickle.load(child.stdout), str):
            self._report(answer)
        if isinstance(answer, EncoderError):
            self._stop()
            raise answer
        assert isinstance(answer, Encoded)
        return answer

    def _start(self) -> subprocess.Popen[bytes]:
        # -P keeps the workspace's own Python files, if it has any, from being imported.
        search = (str(Path(alias_tui.__file__).parent.parent), os.environ.get("PYTHONPATH"))
        return subprocess.Popen(
            [sys.executable, "-P", "-m", __name__, self._model.name],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            env=os.environ | {"PYTHONPATH": os.pathsep.join(filter(None, search))},
        )

    def _stop(self) -> None:
        child, self._child = self._child, None
        if child:
            with contextlib.suppress(OSError), child:
                child.kill()


def _serve(model: Model) -> None:
    """Answer until the parent closes our input. Status lines may precede any answer."""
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
            texts = pickle.load(sys.stdin.buffer)
            try:
                encoder = encoder or load_encoder(model, send)
                send(encoder.encode(texts))
            except EncoderError as error:
                send(error)


if __name__ == "__main__":
    _serve(Model(sys.argv[1]))
