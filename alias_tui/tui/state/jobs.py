"""Work off the screen's thread. In each slot only the latest job counts."""

import threading
from collections.abc import Callable
from typing import Any, TypeVar

T = TypeVar("T")
Deliver = Callable[[Callable[[], None]], None]  # Has the screen's thread make the call.


class Superseded(Exception):
    """Raised inside a job that nobody waits for any more."""


class Job:
    def __init__(self, work: Callable[["Job"], None], deliver: Deliver) -> None:
        self.work = work
        self.dropped = threading.Event()
        self._deliver = deliver

    def check(self, after: float = 0) -> None:
        """Stop here if superseded, now or within `after` seconds."""
        if self.dropped.wait(after):
            raise Superseded

    def send(self, handler: Callable[[T], object], result: T) -> None:
        def hand_over() -> None:
            if not self.dropped.is_set():
                handler(result)

        self._deliver(hand_over)


class Jobs:
    """Threads are daemons and only ever deliver results, so quitting waits for none of them."""

    def __init__(self, deliver: Deliver, failed: Callable[[Exception], None]) -> None:
        self._deliver = deliver
        self._failed = failed
        self._turn = threading.Lock()
        self._latest: dict[str, Job] = {}
        self._wakers: dict[str, threading.Event] = {}
        self._running: set[str] = set()
        self._is_closed = False

    @property
    def busy(self) -> bool:
        return bool(self._running)

    def start(self, slot: str, work: Callable[[Job], T], done: Callable[[T], Any] | None) -> None:
        def run(job: Job) -> None:
            result = work(job)
            if done:
                job.send(done, result)

        if self._is_closed:
            return
        with self._turn:
            self.cancel(slot)
            self._latest[slot] = Job(run, self._deliver)
            self._running.add(slot)
        if slot not in self._wakers:  # The thread stays: starting one takes a key's whole budget.
            self._wakers[slot] = threading.Event()
            threading.Thread(target=self._serve, args=(slot,), name=slot, daemon=True).start()
        self._wakers[slot].set()

    def cancel(self, *slots: str) -> None:
        for slot in slots:
            if job := self._latest.get(slot):
                job.dropped.set()

    def cancel_all(self) -> None:
        self.cancel(*self._latest)

    def close(self) -> None:
        self._is_closed = True
        self.cancel_all()
        for waker in self._wakers.values():
            waker.set()

    def _serve(self, slot: str) -> None:
        done = None
        while self._wakers[slot].wait():
            self._wakers[slot].clear()
            if self._is_closed:
                return
            if (job := self._latest[slot]) is not done:
                self._run(done := job)
            with self._turn:
                if job is self._latest[slot]:
                    self._running.discard(slot)

    def _run(self, job: Job) -> None:
        try:
            job.check()
            job.work(job)
        except Superseded:
            pass
        except Exception as error:  # Handed to the screen's thread, which shows or raises it.
            job.send(self._failed, error)
        finally:
            job.work = lambda _: None  # It may hold a whole workspace's scores.
