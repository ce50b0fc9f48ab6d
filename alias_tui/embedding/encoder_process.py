"""An encoder in a process of its own, so that neither its imports nor its death stop the app."""

import contextlib
import os
import pickle
import sys
from collections.abc import Sequence

from alias_tui.embedding.child import Child, first_line
from alias_tui.embedding.encoder import Encoded, EncoderError, Report
from alias_tui.embedding.loader import load_encoder
from alias_tui.embedding.model import Model


class EncoderProcess:
    def __init__(self, model: Model, report: Report) -> None:
        self._model = model
        self._report = report
        self._child: Child | None = None
        self._closed = False

    @property
    def pid(self) -> int | None:
        return self._child.process.pid if self._child else None

    def encode(self, texts: Sequence[str]) -> Encoded:
        cause = "it was closed"
        for _ in range(2):  # One death may be an accident, so it gets one restart.
            if self._closed:
                break
            try:
                return self._ask(list(texts))
            except (EOFError, OSError, pickle.UnpicklingError) as error:
                cause = self._child.cause_of_death() if self._child else first_line(error)
                self._stop()
                self._report("")
        raise EncoderError(f"The encoder's process keeps stopping: {cause}")

    def close(self) -> None:
        self._closed = True
        if child := self._child:
            child.process.kill()
            child.process.wait()

    def _ask(self, texts: list[str]) -> Encoded:
        child = self._child = self._child or Child(__name__)
        # The model goes as it is, with the weights that the cache's key was made for.
        pickle.dump((self._model, texts), child.input)
        child.input.flush()
        while isinstance(answer := pickle.load(child.output), str):
            self._report(answer)
        if isinstance(answer, EncoderError):
            self._stop()
            raise answer
        assert isinstance(answer, Encoded)
        return answer

    def _stop(self) -> None:
        child, self._child = self._child, None
        if child:
            child.stop()


def _serve() -> None:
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
            model, texts = pickle.load(sys.stdin.buffer)
            try:
                encoder = encoder or load_encoder(model, send)
                send(encoder.encode(texts))
            except EncoderError as error:
                send(error)


if __name__ == "__main__":
    _serve()
