"""Work off the screen's thread. In each slot only the latest job counts.

Textual's workers cannot be stopped, start a thread for each job, and are waited for at exit.
"""

import asyncio
import contextlib
import functools
import threading
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from queue import SimpleQueue
from typing import TypeVar

T = TypeVar("T")
Deliver = Callable[[Callable[[], object]], object]  # Has the screen's thread make the call.

AFTER_THE_PAINT = 0.06  # A job that waits this long does not slow the key that started it.
_LONGEST_HOLD = 1.0


class Superseded(Exception):
    """Raised inside a job that nobody waits for any more."""


class Job:
    def __init__(self, deliver: Deliver, *, holds_keys: bool) -> None:
        self.dropped = threading.Event()
        self.holds_keys = holds_keys
        self._deliver = deliver

    def check(self, after: float = 0) -> None:
        """Stop here if superseded, now or within `after` seconds."""
        if self.dropped.wait(after):
            raise Superseded

    def send(self, handler: Callable[[T], object], result: T) -> None:
        self._deliver(lambda: self.dropped.is_set() or handler(result))


class Jobs:
    """Called from the screen's thread. Only writes are waited for when the app quits."""

    def __init__(self, deliver: Deliver, failed: Callable[[Exception], None]) -> None:
        self._deliver = deliver
        self._failed = failed
        self._pending: dict[object, Job] = {}
        self._queues: dict[str, SimpleQueue[Callable[[], None] | None]] = {}
        self._writer = ThreadPoolExecutor(1, "writer")
        self._ended = asyncio.Event()
        self._is_closed = False

    @property
    def busy(self) -> bool:
        return bool(self._pending)

    def is_pending(self, slot: str) -> bool:
        return slot in self._pending

    def start(
        self,
        slot: str,
        work: Callable[[Job], T],
        done: Callable[[T], object] | None = None,
        *,
        holds_keys: bool = False,
    ) -> None:
        """With `holds_keys`, keys typed meanwhile wait a moment for its result."""
        if self._is_closed:
            return
        self.cancel(slot)
        job = self._pending[slot] = Job(self._deliver, holds_keys=holds_keys)

        def run() -> None:
            try:
                job.check()
                result = work(job)
                job.send(lambda _: self._end(slot, done, result), None)
            except Superseded:
                pass
            except Exception as error:  # The screen's thread shows it, or raises it.
                job.send(functools.partial(self._end, slot, self._failed), error)

        if slot not in self._queues:  # The thread stays: starting one takes a key's whole budget.
            self._queues[slot] = SimpleQueue()
            threading.Thread(target=_serve, args=(self._queues[slot],), daemon=True).start()
        self._queues[slot].put(run)

    def write(
        self,
        work: Callable[[], T],
        done: Callable[[T], object],
        failed: Callable[[Exception], object],
    ) -> None:
        """Writes run one after another, in the order asked, and none is ever dropped."""
        self._pending[key := object()] = Job(self._deliver, holds_keys=True)

        def ended(future: Future[T]) -> None:
            if isinstance(error := future.exception(), Exception):
                self._deliver(lambda: self._end(key, failed, error))
            else:
                self._deliver(lambda: self._end(key, done, future.result()))

        self._writer.submit(work).add_done_callback(ended)

    def hold_keys_for(self, *slots: str) -> None:
        for job in filter(None, map(self._pending.get, slots)):
            job.holds_keys = True

    async def holds_ended(self) -> bool:
        """Returns whether there were any. One that takes long, as on a lock, stops holding keys."""
        if not any(job.holds_keys for job in self._pending.values()):
            return False
        with contextlib.suppress(TimeoutError):
            async with asyncio.timeout(_LONGEST_HOLD):
                while any(job.holds_keys for job in self._pending.values()):
                    self._ended.clear()
                    await self._ended.wait()
        for job in self._pending.values():
            job.holds_keys = False
        return True

    def cancel(self, *slots: str) -> None:
        for slot in slots:
            if job := self._pending.pop(slot, None):
                job.dropped.set()
                self._ended.set()

    def cancel_all(self, *, but: str = "") -> None:
        self.cancel(*(slot for slot in self._queues if slot != but))

    def close(self) -> None:
        self._is_closed = True
        self.cancel_all()
        self._writer.shutdown(wait=False)
        for queue in self._queues.values():
            queue.put(None)

    def _end(self, key: object, handler: Callable[[T], object] | None, result: T) -> None:
        del self._pending[key]
        self._ended.set()
        if handler:
            handler(result)


def _serve(queue: SimpleQueue[Callable[[], None] | None]) -> None:
    while run := queue.get():
        run()
        del run  # It may hold a whole workspace's scores.
