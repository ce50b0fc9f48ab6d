"""The session holds the open project and its history, and publishes each new state."""

import asyncio
import contextlib
import threading
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, TypeVar

from textual.content import Content
from textual.reactive import var
from textual.screen import ModalScreen
from textual.signal import Signal
from textual.widget import Widget

from alias_tui.authoring.draft import Draft
from alias_tui.embedding.encoder import EncoderError, Report
from alias_tui.errors import UserError
from alias_tui.model.edits import SetReviews
from alias_tui.model.review import LoggedTurn
from alias_tui.model.turn import Turn
from alias_tui.project import Change, Project, ProjectOptions
from alias_tui.project.state import EncoderHost
from alias_tui.tui.content import GOOD, WARN
from alias_tui.tui.draft_keeper import DraftKeeper
from alias_tui.tui.messages import Tell
from alias_tui.tui.state import State
from alias_tui.tui.watcher import Watcher
from alias_tui.tui.workers import (
    after_the_paint,
    in_thread,
    pause_in_typing,
    stop_if_cancelled,
    work,
)

T = TypeVar("T")

# The old state stays on screen for this many seconds while the new one is scored, so that an edit
# and its scores usually come in one paint. After that the new state is shown without scores.
_PATIENCE_WITH_EDITS = 0.25
_PATIENCE_WITH_FILES = 2.0
_BEFORE_PREPARING = 0.3


@dataclass(eq=False)
class _Step:
    """One thing that can be undone: a change of the draft, a write, or a save, which is both."""

    name: str
    drafts: tuple[Draft, Draft] | None = None  # These are the drafts before and after.
    written: Change | None = None
    applied: Any = None  # `Project.apply` gave this, and `Project.undo` takes it.

    @property
    def holds_reviews(self) -> bool:
        edits = self.written.edits if self.written else ()
        rewrites = self.applied.rewrites if self.applied else ()
        is_private = any(rewrite.is_private for rewrite in rewrites)
        return is_private or any(isinstance(edit, SetReviews) for edit in edits)


class Session(Widget):
    """This node is never displayed. It is a widget so that it can own workers and timers.

    Tabs draw `state`. Actions build their changes from `project`, which may be a moment newer.
    Work that `holds_keys` makes any keys that are typed meanwhile wait for its result.
    """

    DEFAULT_CSS = "Session { display: none; }"

    status = var("")  # This is the encoder's line of progress.
    traffic_line = var(Content())  # Replay says here what the draft does to the replayed turns.

    def __init__(
        self,
        options: ProjectOptions,
        transcripts: Sequence[Path] | None,
        host_encoder: Callable[[Report], EncoderHost],
    ) -> None:
        """Open the project, and score it if the cache holds all of its vectors."""
        super().__init__()
        host = host_encoder(self._report_status)
        self.project = Project.open(options, host, may_create_files=True, may_be_empty=True)
        self.transcripts = transcripts  # None means that no transcripts were asked for.
        self.state = State(self.project, self.project.score_from_cache())
        self.changed: Signal[State] = Signal(self, "changed")
        # A launch is quicker for not scoring each intent again with a reply before it. This signal
        # is sent once that has been done.
        self.completed: Signal[State] = Signal(self, "completed")
        self.replayed: Mapping[Turn, LoggedTurn] = {}  # Replay sets this. The turns are private.
        # With no draft, the account compares with these. Another matcher or lane resets them.
        self.launch_scores = self.state.scores
        self.keeper = DraftKeeper(self.project)
        self.staged_draft = self.project.draft  # It lacks any text that is still being typed.
        self._expected = self.state  # This is scored ahead, for the likely next edit.
        self._prepared_files: object = None
        self._done: list[_Step] = []
        self._undone: list[_Step] = []
        self._disk_lock = asyncio.Lock()  # Writes and reloads take turns, in the order asked.
        self._scoring_lock = threading.Lock()
        self._watcher = Watcher(
            lambda: self.project.saved.workspace,
            lambda: self.call_later(self.reload),
            lambda reason: self.tell(reason, WARN),
        )

    def start(self) -> None:
        """Load the model, score whatever the cache did not hold, and watch the files."""
        self._adopt(self.project)
        self._warm_up_encoder()
        self._watcher.start()

    def retry(self) -> None:
        """Read the files again, and give a failed encoder another chance."""
        self._publish(replace(self.state, failure=None))
        self._adopt(self.project)
        self._warm_up_encoder()
        self.reload()

    async def close(self, *, keep_draft: bool) -> None:
        """Finish any writes, and store or drop the draft. A failure leaves the session open."""
        for worker in [worker for worker in self.workers if worker.group == "write"]:
            await asyncio.shield(worker.wait())
        await in_thread(lambda: self.keeper.close(self.project.draft if keep_draft else Draft()))

    def on_unmount(self) -> None:
        self._watcher.stop()
        with contextlib.suppress(UserError):  # There is no screen left to show an error on.
            self.keeper.close(self.project.draft)
        self.project.close()

    def tell(self, text: str, style: str = "") -> None:
        """Show a sentence over the footer until the next key."""
        self.post_message(Tell(text, style))

    async def ask(self, dialog: ModalScreen[T]) -> T:
        """Show a dialog from a worker, and wait for its answer."""
        return await self.app.push_screen_wait(dialog)

    def scored_project(self) -> Project:
        """Give the project to an action that needs scores, or refuse if they are not ready."""
        if not self._shows(self.project):
            raise UserError("That needs scores, which are not ready.")
        return self.project

    def logged(self, turn: Turn) -> LoggedTurn:
        """Give a turn with its place in a replayed conversation, if it has one."""
        return self.replayed.get(turn) or LoggedTurn(turn, conversation="", uuid="")

    def is_private(self, turn: Turn) -> bool:
        """Say whether a turn is from a real conversation."""
        return turn in self.replayed or turn in self.project.workspace.review_of

    def stage(self, change: Change) -> None:
        """Take a change to ways into the draft, as one step that `u` undoes."""
        assert change.draft is not None
        self.stage_draft(change.name, change.draft)

    def stage_and_tell(self, change: Change) -> None:
        self.stage(change)
        told = " ".join(["Staged. Press ctrl+s to save it, or u to undo it.", *change.notes])
        self.tell(told, WARN if change.notes else GOOD)

    def stage_draft(self, name: str, draft: Draft) -> None:
        """Stage a whole draft unchecked, so that it may hold edits which clash with the files."""
        self._record(_Step(name, (self.staged_draft, draft)))
        self._take_draft(draft)

    @work(group="expect", exclusive=True)
    async def expect_toggle(self, way: str, word_index: int) -> None:
        """Score the toggle that the next key may stage, so that it then shows without a wait."""
        project = self.project
        await after_the_paint()

        def score(expected: Project) -> None:
            project.embed_toggle(way, word_index)  # This may wait, so it takes no turn at scoring.
            self._score(expected)

        # If the change is refused, the key itself will say why.
        with contextlib.suppress(UserError):
            expected = project.with_draft(project.toggle_word(way, word_index).draft or Draft())
            self._expected = State(expected)  # A toggle that comes meanwhile shares the work.
            await in_thread(lambda: score(expected))
            self._expected = State(expected, is_scored=True)

    def preview(self, draft: Draft | None) -> None:
        """Score text that is being typed, as if it were staged. None goes back to what is."""
        project = self.project.with_draft(self.staged_draft if draft is None else draft)
        self._adopt(project, holds_keys=draft is None)

    def apply(
        self, change: Change, told: str = "", on_failure: Callable[[str], None] | None = None
    ) -> "asyncio.Future[bool | None]":
        """Write a change at once, as one step that `u` undoes, and show `told` with its notes.

        The result may be awaited. It is true once the change is written and read back. The cause
        of a failure goes to `on_failure`, or else is shown as a message.
        """
        return asyncio.shield(self._write(change, told, on_failure).wait())

    @work(group="write")
    async def undo(self) -> None:
        async with self._disk_lock:
            if not self._done:
                raise UserError("There is nothing to undo.")
            step = self._done[-1]
            if step.written:
                await in_thread(lambda: self.project.undo(step.applied), holds_keys=True)
            self._done.remove(step)
            self._undone.append(step)
            await self._follow(step, step.drafts[0] if step.drafts else None)
            self.tell(f"Undid: {step.name}")

    @work(group="write")
    async def redo(self) -> None:
        async with self._disk_lock:
            if not self._undone:
                raise UserError("There is nothing to redo.")
            step = self._undone[-1]
            change = step.written
            if change:
                step.applied = await in_thread(lambda: self.project.apply(change), holds_keys=True)
            self._undone = [other for other in self._undone if other is not step]
            self._done.append(step)
            await self._follow(step, step.drafts[1] if step.drafts else None)
            self.tell(f"Redid: {step.name}")

    def forget_reviews_in_history(self) -> None:
        """Drop the steps that hold reviews, so that no undo or redo can write one back."""
        for steps in (self._done, self._undone):
            steps[:] = [step for step in steps if not step.holds_reviews]

    @work(group="reload", exclusive=True)
    async def reload(self) -> None:
        async with self._disk_lock:
            await self._replace_project(Project.reloaded, holds_keys=False)

    @work(group="switch")
    async def switch(self, switched: Callable[[Project], Project]) -> None:
        """Go on with another matcher or language lane. The draft stays."""
        earlier = self.project
        async with self._disk_lock:
            await self._replace_project(switched, patience=_PATIENCE_WITH_EDITS)
        if earlier.scorer.embedder is not self.project.scorer.embedder:
            earlier.close()
            self.status, self.state = "", replace(self.state, failure=None)
            self._warm_up_encoder()
        self.launch_scores = None

    def fail(self, error: EncoderError) -> None:
        """Note that the encoder cannot be used. Whatever is cached is still shown."""
        self.status = ""
        self._publish(replace(self.state, failure=str(error)))

    def _report_status(self, status: str) -> None:
        """Take the encoder's line of progress from any thread."""
        self.call_later(setattr, self, "status", status)

    def _record(self, step: _Step) -> None:
        self._done.append(step)
        self._undone.clear()

    def _take_draft(self, draft: Draft) -> None:
        project, expected = self.project.with_draft(draft), self._expected.project
        if draft and expected.saved is project.saved and expected.draft == draft:
            project = expected
            if self._expected.is_scored:
                self._publish(State(project, True, self.state.failure))
        self.staged_draft = project.draft
        self._adopt(project)

    @work(group="write")
    async def _write(
        self, change: Change, told: str, on_failure: Callable[[str], None] | None
    ) -> bool:
        async with self._disk_lock:
            step = _Step(change.name, written=change)
            try:
                step.applied = await in_thread(lambda: self.project.apply(change), holds_keys=True)
            except UserError as error:
                is_save = change.draft is not None and bool(self.staged_draft)
                cause = f"{'Not saved, so the edits are still staged. ' if is_save else ''}{error}"
                if on_failure is None:
                    raise UserError(cause) from error
                on_failure(cause)
                return False
            self._record(step)
            # The notes of a save were in its dialog.
            notes = [*change.notes, *step.applied.notes] if change.draft is None else []
            if told or notes:
                text = " ".join([told, *notes, "Press u to undo that."])
                self.tell(text.strip(), WARN if notes else GOOD)
            if change.draft is None:
                await self._follow(step, None)
            else:
                before = self.staged_draft
                await self._follow(step, before.since(change.draft))
                step.drafts = before, self.staged_draft
        return True

    async def _follow(self, step: _Step, draft: Draft | None) -> None:
        """Bring the project up to a step that was just done or undone, with any new draft."""
        if draft is None:
            await self._replace_project(Project.reloaded)
        elif step.written:
            # A reload would drop from the draft whatever the files now hold, so it comes first.
            await self._replace_project(
                lambda project: project.with_draft(Draft()).reloaded().with_draft(draft)
            )
            self.staged_draft = draft
        else:
            self._take_draft(draft)

    async def _replace_project(
        self,
        replaced: Callable[[Project], Project],
        *,
        holds_keys: bool = True,
        patience: float = _PATIENCE_WITH_FILES,
    ) -> None:
        earlier, project = None, self.project
        while earlier is not self.project:  # An edit that comes meanwhile means starting again.
            earlier = self.project
            project = await in_thread(lambda: replaced(self.project), holds_keys=holds_keys)
        if project is not earlier:
            if self.project.draft is self.staged_draft:
                self.staged_draft = project.draft
            self._adopt(project, patience, holds_keys=holds_keys)

    def _adopt(
        self, project: Project, patience: float = _PATIENCE_WITH_EDITS, *, holds_keys: bool = True
    ) -> None:
        """Make a project the current one, and publish it once it is scored or patience runs out."""
        self.project = project
        self._rescore(project, patience, holds_keys)
        if self.keeper.draft is not project.draft:
            self.keeper.draft = project.draft
            self._keep_draft()

    @work(group="rescore", exclusive=True)
    async def _rescore(self, project: Project, patience: float, holds_keys: bool) -> None:
        def publish(is_scored: bool) -> None:
            if not self._shows(project):
                self._publish(State(project, is_scored, self.state.failure))

        lag = asyncio.get_running_loop().call_later(patience, publish, False)
        try:
            if not self._shows(project):
                holds_keys = holds_keys and self.state.is_scored
                await in_thread(lambda: self._score(project), holds_keys=holds_keys)
        except UserError:
            publish(False)
            raise
        finally:
            lag.cancel()
        self.launch_scores = self.launch_scores or project.saved.scores
        publish(True)
        # Whatever the first edit of these files would have to wait for is worked out now.
        if not (project.draft or self.state.failure or project.saved is self._prepared_files):
            await asyncio.sleep(_BEFORE_PREPARING)
            await in_thread(project.prepare)
            self._prepared_files = project.saved
            self.completed.publish(self.state)

    def _score(self, project: Project) -> None:
        """Work out all that the screen's thread will read of a project."""
        with self._scoring_lock:
            stop_if_cancelled(is_urgent=True)
            if project.draft:
                outcome = project.prepare().outcome
                _ = outcome.verdict, outcome.totals
            _ = project.scores.totals, project.scores.breadths()

    def _shows(self, project: Project) -> bool:
        return self.state.project is project and self.state.is_scored

    def _publish(self, state: State) -> None:
        self.state = state
        self.changed.publish(state)

    @work(group="warm up", exclusive=True)
    async def _warm_up_encoder(self) -> None:
        await in_thread(self.project.warm_up_encoder)

    @work(group="keep draft", exclusive=True)
    async def _keep_draft(self) -> None:
        await pause_in_typing()
        await in_thread(self.keeper.write)
