"""What an encoder is. `loader` makes one."""

from collections.abc import Callable, Sequence
from typing import NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from alias_tui.errors import UserError

Floats = NDArray[np.float32]
Report = Callable[[str], None]  # Takes a line of status, or "" when there is none.


class Encoded(NamedTuple):
    vectors: Floats  # One row of unit length for each text.
    tokens: list[int]  # More than MAX_TOKENS for a text that was cut.


class Encoder(Protocol):
    def encode(self, texts: Sequence[str]) -> Encoded: ...


class EncoderError(UserError):
    """The model cannot be had, or has stopped working."""
