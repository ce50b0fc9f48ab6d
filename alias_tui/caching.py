"""Caches that never make one thread wait while another works a value out."""

import contextlib
import functools
import threading
from collections.abc import Callable
from typing import Any, Generic, TypeVar

T_co = TypeVar("T_co", covariant=True)
Key = TypeVar("Key")
Value = TypeVar("Value")


class cached_property(functools.cached_property[T_co]):
    """Behaves as `functools.cached_property` does from Python 3.12 on.

    In Python 3.11 that holds one lock for all the instances of a class, so a worker that was
    scoring one draft would freeze the screen's thread as it read another.
    """

    def __init__(self, func: Callable[[Any], T_co]) -> None:
        super().__init__(func)
        self.lock = contextlib.nullcontext()


class Recent(Generic[Key, Value]):
    """The few values that one object has used last, by their keys.

    A `functools.lru_cache` around the object's own method would make a reference cycle, so the
    object's matrices would stay in memory until the garbage collector ran.
    """

    def __init__(self, size: int) -> None:
        self._size = size
        self._values: dict[Key, Value] = {}  # The one that was used last stands last.
        self._lock = threading.Lock()

    def get(self, key: Key, work_out: Callable[[], Value]) -> Value:
        """Give a key's value. If two threads work it out at once, both get the first result."""
        with self._lock:
            if key in self._values:
                return self._values.setdefault(key, self._values.pop(key))
        value = work_out()
        with self._lock:
            value = self._values.setdefault(key, value)
            if len(self._values) > self._size:
                del self._values[next(iter(self._values))]
        return value

    def values(self) -> list[Value]:
        with self._lock:
            return list(self._values.values())
