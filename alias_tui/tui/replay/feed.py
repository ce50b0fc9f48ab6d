"""The feed reads and replays transcripts in the background, and keeps up with the draft."""

import asyncio
import contextlib
import threading
from collections import defaultdict
from collections.abc import Callable
from typing import Any, TypeVar

from textual.signal import Signal
from textual.widget import Widget
from textual.worker import Worker, get_current_worker

from alias_tui.errors import UserError
from alias_tui.evaluation.traffic.comparison import ReplayComparison
from alias_tui.evaluation.traffic.replay import Replay, TrafficIndex
from alias_tui.model.review import LoggedTurn, Traffic
from alias_tui.model.turn import Turn
from alias_tui.project import Project
from alias_tui.project.reviewing import TranscriptSource, forget_private_data
from alias_tui.tui.session import Session
from alias_tui.tui.state import State
from alias_tui.tui.workers import in_thread, stop_if_cancelled, work

T = TypeVar("T")

# While another tab is open, the feed waits this long after an edit, so that it slows no key.
_PAUSE_OUT_OF_SIGHT = 0.2
_LOAD, _FOLLOW = "replay load", "replay follow"


class ReplayFeed(Widget):
    """This node is never displayed. It is a widget so that it can own workers."""

    DEFAULT_CSS = "ReplayFeed { display: none; }"

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.changed: Signal[None] = Signal(self, "changed")
        self.progressed: Signal[None] = Signal(self, "progressed")
        self.is_in_sight = False
        self.source: TranscriptSource | None = None  # Nothing is read until one is chosen.
        self.traffic: Traffic | None = None
        self.comparison: ReplayComparison | None = None
        self.project = session.project  # The comparison is of this project's files and draft.
        self.first_reach: float | None = None  # This is the mean reach before any save.
        self.progress: tuple[int, int] | None = None  # These many distinct turns are done, of all.
        self.is_loading = False
        self.is_stopped = False
        self.failure = ""
        self._latest: Replay | ReplayComparison | None = None
        self._is_whole = False  # The latest replay has every turn that was read.
        self._has_scores = asyncio.Event()
        self._locks: defaultdict[str, threading.Lock] = defaultdict(threading.Lock)

    def on_mount(self) -> None:
        self._session.changed.subscribe(self, self._note_state)
        self._note_state(self._session.state)

    @property
    def is_busy(self) -> bool:
        return self.is_loading or self.progress is not None

    @property
    def is_current(self) -> bool:
        """Whether the comparison is of the project that is on screen, and that has its scores."""
        state = self._session.state
        return self.comparison is not None and state.is_scored and self.project is state.project

    def open(self, source: TranscriptSource) -> None:
        """Replay some transcripts. Opening the same ones again resumes, and reads any new turns."""
        if source != self.source:
            self._clear()
        self.source, self.is_loading, self.is_stopped, self.failure = source, True, False, ""
        self._is_whole = False
        self._load(source)
        self.changed.publish(None)

    def stop(self) -> None:
        """Stop embedding. The turns that are done stay on screen, and their vectors are kept."""
        self._cancel_work()
        self.is_stopped = True
        self.changed.publish(None)

    async def compute(self, job: Callable[[], T], *, holds_keys: bool = False) -> T:
        """Run a job on private text in a thread, after the last job of its worker's group."""
        lock = self._locks[get_current_worker().group]

        def in_turn() -> T:
            with lock:
                stop_if_cancelled()
                return job()

        return await in_thread(in_turn, holds_keys=holds_keys)

    async def forget(self) -> int:
        """Drop the replay, delete all private data, and give the number of files that held it."""
        self._clear()
        self.changed.publish(None)
        locks = list(self._locks.values())

        def delete_when_idle() -> int:
            # A job that was still running would write its vectors after the deletion.
            with contextlib.ExitStack() as held:
                for lock in locks:
                    held.enter_context(lock)
                return len(forget_private_data())

        return await in_thread(delete_when_idle, holds_keys=True)

    @work(group=_FOLLOW, exclusive=True)
    async def follow(self) -> None:
        """Bring the comparison up to the project that is on screen."""
        state, earlier = self._session.state, self._latest
        if earlier is None or not state.is_scored:
            return
        if not self.is_in_sight:
            if not state.project.draft:
                self.changed.publish(None)  # What was said of an earlier draft no longer holds.
                return
            await asyncio.sleep(_PAUSE_OUT_OF_SIGHT)
        try:
            comparison = await self.compute(
                lambda: self._compared(state.project, earlier),
                holds_keys=self.is_in_sight and not self.is_loading,
            )
        finally:
            if not self.is_loading:
                self.progress = None
        self._latest = self.comparison = comparison
        if self._is_whole:
            self.is_loading, self.progress = False, None
        self.project = state.project
        self.changed.publish(None)

    @work(group=_LOAD, exclusive=True)
    async def _load(self, source: TranscriptSource) -> None:
        def show_partial(replay: Replay) -> None:
            self.call_later(self._show_partial, get_current_worker(), replay)

        try:
            index = await self.compute(lambda: self._session.project.read_traffic(source))
            self.traffic = index.traffic
            self._session.replayed = await self.compute(lambda: self._with_earlier_turns(index))
            # Scoring the ways here as well would embed each of their texts twice.
            await self._has_scores.wait()
            project = self._session.state.project
            replay = await self.compute(
                lambda: project.replay_saved(index, self._report_progress, show_partial)
            )
        except UserError as error:
            self.failure, self.is_loading, self.progress = str(error), False, None
            self.changed.publish(None)
            return
        self.first_reach = await self.compute(lambda: replay.mean_reach)
        self._latest, self._is_whole = replay, True
        self.follow()

    def _with_earlier_turns(self, index: TrafficIndex) -> dict[Turn, LoggedTurn]:
        """Keep every replayed turn known as private, because another tab may still show it."""
        earlier = self._session.replayed.items()
        return index.logged_of | {turn: row for turn, row in earlier if turn not in index.logged_of}

    def _compared(self, project: Project, earlier: Replay | ReplayComparison) -> ReplayComparison:
        comparison = project.replay_draft(earlier, self._report_progress)
        sides = comparison.before, comparison.after
        if isinstance(earlier, ReplayComparison) and sides == (earlier.before, earlier.after):
            return earlier  # The views keep what they have worked out for it.
        # Asking for these now keeps the work off the screen's thread.
        _ = comparison.by_way, comparison.started, [side.conversations for side in sides]
        return comparison

    def _report_progress(self, done: int, total: int) -> None:
        stop_if_cancelled()
        self.call_later(self._show_progress, get_current_worker(), done, total)

    def _show_progress(self, worker: Worker[Any], done: int, total: int) -> None:
        is_shown_job = worker.group == (_FOLLOW if self._is_whole else _LOAD)
        if is_shown_job and worker.is_running and not worker.is_cancelled:
            self.progress = done, total
            self.progressed.publish(None)

    def _show_partial(self, worker: Worker[Any], replay: Replay) -> None:
        if self.is_loading and not (self._is_whole or worker.is_cancelled):
            self._latest = replay
            self.follow()

    def _note_state(self, state: State) -> None:
        if state.is_scored:
            self._has_scores.set()
        else:
            self._has_scores.clear()
        self.follow()

    def _cancel_work(self) -> None:
        for group in (_LOAD, _FOLLOW):
            self.workers.cancel_group(self, group)
        self.is_loading, self.progress = False, None

    def _clear(self) -> None:
        self._cancel_work()
        self.source = self.traffic = self.comparison = self._latest = self.first_reach = None
        self.is_stopped, self.failure = False, ""
