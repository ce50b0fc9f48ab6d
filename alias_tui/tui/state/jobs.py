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
        self._lock = threading.Lock()
        self._latest: dict[str, Job] = {}
        self._running: set[str] = set()

    @property
    def busy(self) -> bool:
        return bool(self._running)

    def start(self, slot: str, work: Callable[[Job], T], done: Callable[[T], Any] | None) -> None:
        def run(job: Job) -> None:
            result = work(job)
            if done:
                job.send(done, result)

        with self._lock:
            self.cancel(slot)
            self._latest[slot] = Job(run, self._deliver)
            if slot in self._running:
                return
            self._running.add(slot)
        threading.Thread(target=self._serve, args=(slot,), name=slot, daemon=True).start()

    def cancel(self, *slots: str) -> None:
        for slot in slots:
            if job := self._latest.get(slot):
                job.dropped.set()

    def cancel_all(self) -> None:
        self.cancel(*self._latest)

    def _serve(self, slot: str) -> None:
        job = None
        while True:
            with self._lock:
                if job is self._latest[slot]:
                    self._running.discard(slot)
                    return
                job = self._latest[slot]
            try:
                job.check()
                job.work(job)
            except Superseded:
                pass
            except Exception as error:  # Handed to the screen's thread, which shows or raises it.
                job.send(self._failed, error)
