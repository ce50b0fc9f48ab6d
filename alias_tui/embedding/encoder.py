"""An encoder runs a model on a batch of texts. `loader.load_encoder` makes one."""

from collections.abc import Callable, Sequence
from typing import NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from alias_tui.errors import UserError

Floats = NDArray[np.float32]
# A report takes a line of status for the user, or "" when there is nothing more to say.
Report = Callable[[str], None]


class Encoded(NamedTuple):
    """Each text has one row of unit length, and a count that passes MAX_TOKENS if it was cut."""

    vectors: Floats
    tokens: list[int]


class Encoder(Protocol):
    def encode(self, texts: Sequence[str]) -> Encoded: ...


class EncoderError(UserError):
    """The model cannot be had, or has stopped working."""


def first_line(error: BaseException) -> str:
    """Give the cause of a library's error, without the advice for programmers that follows it."""
    lines = str(error).strip().splitlines()
    return lines[0].rstrip(".") if lines else type(error).__name__
