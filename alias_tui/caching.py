"""A cached property that never makes one thread wait for another."""

import contextlib
import functools
from collections.abc import Callable
from typing import Any, TypeVar

T_co = TypeVar("T_co", covariant=True)


class cached_property(functools.cached_property[T_co]):
    """Behaves as `functools.cached_property` does from Python 3.12 on.

    In Python 3.11 that holds one lock for all the instances of a class, so a worker that was
    scoring one draft would freeze the screen's thread as it read another.
    """

    def __init__(self, func: Callable[[Any], T_co]) -> None:
        super().__init__(func)
        self.lock = contextlib.nullcontext()
