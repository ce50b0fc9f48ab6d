"""What an open app knows: files → draft → scores → outcome. Only the screen's thread changes it."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import Any, TypeVar

from alias_tui.authoring.alias_edit import AliasEdit
from alias_tui.authoring.draft import Draft, Staged
from alias_tui.evaluation.outcome import Outcome
from alias_tui.evaluation.scores import Scorer, Scores
from alias_tui.errors import UserError
from alias_tui.storage.operations import Operation
from alias_tui.storage.saving import SavePlan, save
from alias_tui.storage.workspace import Workspace, load_workspace
from alias_tui.matching.matches import Matcher
from alias_tui.matching.registry import DEFAULT, MATCHERS
from alias_tui.evaluation.curve import Curves
from alias_tui.embedding.embedder import Embedder, OpenEncoder
from alias_tui.embedding.encoder import EncoderError
from alias_tui.tui.session.draft_keeper import KEEPING, DraftKeeper
from alias_tui.tui.session.history import History, UndoableAction
from alias_tui.tui.session.jobs import Deliver, Job, Jobs
from alias_tui.tui.snapshot import Snapshot

T = TypeVar("T")
Loaded = tuple[Workspace, Scores | None]

# Scores this far behind the draft are withdrawn. Any sooner, and they would flicker while typing.
_LAG_SECONDS = 0.25


@dataclass(frozen=True)
class Listener:
    deliver: Deliver
    changed: Callable[[Snapshot], object]
    status_changed: Callable[[Snapshot], object]
    failed: Callable[[str], object]


class Session:
    def __init__(
        self,
        listener: Listener,
        workspace: Workspace,
        curves: Curves,
        matcher: Matcher | None,
        open_encoder: OpenEncoder,
    ) -> None:
        self.history = History()
        self.jobs = Jobs(listener.deliver, self.job_failed)
        self.keeper = DraftKeeper(workspace.layout, self.jobs)
        self.draft = Draft()  # Without any text that is being typed.
        self._listener = listener
        self._open_encoder = open_encoder
        self._is_saving = False
        self.is_started = self.is_closed = False
        scorer = Scorer(self._embedder(curves), curves, matcher or MATCHERS[DEFAULT])
        self.state = Snapshot(workspace, Staged(workspace), self.draft, scorer, matcher is not None)
        if scorer.embedder.recall(scorer.texts(workspace)):
            self._adopt((workspace, scorer.score(workspace)))

    def start(self) -> None:
        """Load the model, and score whatever the cache did not hold."""
        self.is_started = True
        self._set(failure=None)
        self.reload()
        embedder = self.state.scorer.embedder
        self.embedding("warm up", lambda job: embedder.warm_up())
        self._restage()
        self.publish()

    def close(self, *, keep_draft: bool) -> None:
        """If the draft cannot be written it raises, and the session stays open."""
        if not self.is_closed:
            self.keeper.close(self.state.draft if keep_draft else Draft())
            self.stop()

    def stop(self) -> None:
        self.is_closed = True
        self.jobs.close()
        self.state.scorer.embedder.close()

    def switch(self, *, curves: Curves | None = None, matcher: Matcher | None = None) -> None:
        """To another lane or matcher. The draft stays."""
        scorer = self.state.scorer
        if curves:
            scorer.embedder.close()
            scorer = Scorer(self._embedder(curves), curves, scorer.matcher)
        if matcher:
            scorer = replace(scorer, matcher=matcher)
            self._set(is_matcher_chosen=True)
        self.jobs.cancel_all(but=KEEPING)
        self._set(scorer=scorer, first=None, saved=None, base=None, outcome=None, status="")
        self.start()

    def publish(self) -> None:
        self._listener.changed(self.state)
        self.keeper.keep(self.state.draft)

    def embedding(
        self,
        slot: str,
        work: Callable[[Job], T],
        done: Callable[[T], object] | None = None,
        *,
        holds_keys: bool = False,
    ) -> None:
        """Start a job that may need the encoder, unless that is known to be of no use."""
        if self.state.failure:
            self.jobs.cancel(slot)
        else:
            self.jobs.start(slot, work, done, holds_keys=holds_keys)

    def needs_scores(self) -> Scores:
        if self.state.scores is None or not self.state.is_current:
            raise UserError("That needs scores, which are not ready.")
        return self.state.scores

    def stage(self, name: str, draft: Draft) -> None:
        before = self.draft
        do, undo = (lambda: self._take(draft)), (lambda: self._take(before))
        self.history.perform(UndoableAction(name, do, undo, is_staged=True))

    def stage_edits(self, name: str, edits: Mapping[str, AliasEdit | None]) -> None:
        ways, layout = self.state.workspace.ways, self.state.workspace.layout
        for way in (way for way, edit in edits.items() if edit and way in ways):
            layout.check_writable(ways[way].path)
        self.stage(name, self.draft.with_edits(edits))

    def stage_operation(self, operation: Operation) -> None:
        operation.applied(self.state.workspace)  # Refuses one that does not apply.
        self.stage(str(operation), self.draft.with_operation(operation))

    def preview(self, edits: Mapping[str, AliasEdit]) -> None:
        """Score text that is being typed, as if it were staged. With no edits, stop doing so."""
        self._set(draft=self.draft.with_edits(edits) if edits else self.draft)
        self._score_edits()
        # The box itself shows a typed key. The rest comes with its scores, in one repaint.
        if not edits or self.state.is_current or self.state.outcome is None:
            self.publish()

    def save(self, plan: SavePlan, done: Callable[[], object]) -> None:
        """On any failure the edits stay staged."""
        saving, scorer = self.draft, self.state.scorer

        def work() -> Loaded:
            save(plan)
            workspace = load_workspace(plan.layout)
            is_known = scorer.embedder.has(scorer.texts(workspace))
            return workspace, scorer.score(workspace) if is_known else None

        def saved(loaded: Loaded) -> None:
            self._is_saving, self.draft = False, self.draft.without(*saving.operations)
            self._set(draft=self.state.draft.without(*saving.operations))
            self.history.forget(lambda action: action.is_staged)
            self._adopted(loaded if scorer is self.state.scorer else (loaded[0], None))
            self.reload()
            done()

        def failed(error: Exception) -> None:
            self._is_saving = False
            self.reload()
            if isinstance(error, UserError):
                error = UserError(f"Not saved, and the edits are still staged. {error}")
            self.job_failed(error)

        if self._is_saving:
            raise UserError("The last save is still waiting for another alias-tui.")
        self._is_saving = True
        self.jobs.cancel("load")
        self.jobs.write(work, saved, failed)

    def reload(self) -> None:
        held, scorer = self.state, self.state.scorer

        def load(job: Job) -> None:
            workspace = load_workspace(held.on_disk.layout)
            if held.saved and workspace == held.on_disk:
                return
            is_embedded = scorer.embedder.recall(scorer.texts(workspace))
            if not is_embedded and (held.failure or not held.saved):
                job.send(self._adopted, (workspace, None))  # The list is usable meanwhile.
            try:
                if is_embedded or not held.failure:
                    job.send(self._adopted, (workspace, scorer.score(workspace)))
            except EncoderError:
                job.send(self._adopted, (workspace, None))
                raise

        if not self._is_saving:
            self.jobs.start("load", load)

    def job_failed(self, error: Exception) -> None:
        if isinstance(error, EncoderError):
            self._set(failure=str(error), status="")
            self._rescored(None)
        elif isinstance(error, UserError | OSError):
            self._listener.failed(str(error))
        else:
            raise error

    def _set(self, **changes: Any) -> None:
        self.state = replace(self.state, **changes)

    def _embedder(self, curves: Curves) -> Embedder:
        def show(status: str) -> None:
            self._set(status=status)
            self._listener.status_changed(self.state)

        def report(status: str) -> None:
            self._listener.deliver(lambda: show(status))

        return Embedder(curves.model, report, self._open_encoder)

    def _take(self, draft: Draft) -> None:
        has_same_ways = draft.operations == self.draft.operations
        self.draft = draft
        self._set(draft=draft)
        (self._score_edits if has_same_ways else self._restage)()
        self.publish()

    def _adopt(self, loaded: Loaded) -> None:
        workspace, saved = loaded
        self._set(on_disk=workspace, saved=saved, first=self.state.first or saved)
        self._restage()

    def _adopted(self, loaded: Loaded) -> None:
        self._adopt(loaded)
        self.publish()

    def _restage(self) -> None:
        """Apply the draft's operations to the files as they are now, and score the result."""
        state, saved = self.state, self.state.saved
        staged = self.draft.staged(state.on_disk)
        workspace = staged.workspace
        applied = self.draft.without(*staged.refused).renamed(state.on_disk)
        former_ids = {new: old for old, new in applied.items()} or {
            w: w for w in state.on_disk.ways
        }
        self.draft = self.draft.following(workspace)
        base = saved if workspace is state.on_disk else None
        draft = state.draft.following(workspace)
        self._set(staged=staged, draft=draft, former_ids=former_ids, base=base, outcome=None)
        self.jobs.cancel("stage")
        if saved and not base:
            self.embedding("stage", lambda job: saved.of(workspace), self._staged, holds_keys=True)
        self._score_edits()

    def _staged(self, base: Scores) -> None:
        self._set(base=base)
        self._rescored(None)

    def _score_edits(self) -> None:
        """Bring the outcome up to the draft: at once if its aliases are embedded, else soon."""
        state, embedder = self.state, self.state.scorer.embedder
        aliases = state.draft.aliases(state.workspace)
        texts = [alias.text for alias in aliases.values()]
        if embedder.has(texts):
            self.jobs.cancel("edit", "lag")
            outcome = None
            if state.saved and (scores := state.base):
                if aliases:  # From the last scores, so that only the way in hand is worked out.
                    scores = (state.scores or scores).with_aliases({**scores.aliases, **aliases})
                renamed = {old: new for new, old in state.former_ids.items() if old != new}
                outcome = Outcome(state.saved, scores, renamed)
            self._set(outcome=outcome, is_current=outcome is not None)
        elif state.failure:
            self._set(outcome=None, is_current=False)
        else:
            self._set(is_current=False)
            self.jobs.start(
                "edit", lambda job: embedder.prepare(texts, urgent=True), self._rescored
            )
            self.jobs.start("lag", lambda job: job.check(_LAG_SECONDS), self._lagging)

    def _rescored(self, _: object) -> None:
        self._score_edits()
        self.publish()

    def _lagging(self, _: object) -> None:
        self._set(outcome=None)
        self.publish()
