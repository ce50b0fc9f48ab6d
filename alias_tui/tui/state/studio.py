"""What an open app knows: files → draft → scores. Only the screen's thread changes it."""

import threading
from collections.abc import Callable, Mapping
from typing import Any, Protocol, TypeVar

from alias_tui.curation.draft import Draft
from alias_tui.curation.history import Deed, History
from alias_tui.curation.wording import Wording
from alias_tui.errors import UserError
from alias_tui.files.drafts import DraftStore
from alias_tui.files.saving import Rewrite, save
from alias_tui.files.workspace import Workspace, load_workspace
from alias_tui.scoring.curve import Curves
from alias_tui.scoring.encoder import EncoderError
from alias_tui.scoring.scores import Scores, score_workspace, texts_of
from alias_tui.scoring.vectors import OpenEncoder, Vectors
from alias_tui.tui.state.jobs import Job, Jobs

T = TypeVar("T")

# Scores this far behind the draft are withdrawn. Any sooner, and they would flicker while typing.
_LAG_SECONDS = 0.25
AFTER_THE_PAINT = 0.04


class Host(Protocol):
    def deliver(self, call: Callable[[], None]) -> None: ...
    def show(self) -> None: ...
    def show_frame(self) -> None: ...
    def tell(self, message: str, tone: str = "") -> None: ...


class Studio:
    def __init__(
        self, host: Host, workspace: Workspace, curves: Curves, open_encoder: OpenEncoder
    ) -> None:
        self.host = host
        self.workspace = workspace
        self.draft = Draft()
        self.history = History()
        self.store = DraftStore(workspace.layout)
        self.jobs = Jobs(host.deliver, self._job_failed)
        self.status = ""
        self.failure: str | None = None  # Why the encoder cannot be used.
        self._open_encoder = open_encoder
        self._keeping = threading.Lock()
        self._closed = False
        self._is_current = False
        self._use(curves)
        if self.vectors.recall(texts_of(workspace)):
            self._adopt(workspace, score_workspace(workspace, self.vectors, curves))

    def _use(self, curves: Curves) -> None:
        self.curves = curves
        self.vectors = Vectors(curves.model, self._report, self._open_encoder)
        self.saved: Scores | None = None  # Of `workspace` as it is on disk.
        self.scores: Scores | None = None  # With the draft. None while it is not known.
        self.first: Scores | None = None  # As the app found the workspace.

    def start(self) -> None:
        """Load the model, and score whatever the cache did not hold."""
        self.failure = None
        self.reload()
        vectors = self.vectors
        self.embedding("warm up", lambda job: vectors.warm_up(), None)

    def change_lane(self, curves: Curves) -> None:
        self.jobs.cancel_all()
        self.vectors.close()
        self._use(curves)
        self.start()
        self.rescore()

    def close(self, *, keep_draft: bool) -> None:
        if self._closed:
            return
        with self._keeping:
            self.store.keep(self.draft.stored() if keep_draft else {})
            self._closed = True
        self.stop()

    def keep_draft_now(self) -> None:
        with self._keeping:
            self.store.keep(self.draft.stored())

    def stop(self) -> None:
        self.jobs.close()
        self.vectors.close()
        self.store.close()

    def embedding(
        self, slot: str, work: Callable[[Job], T], done: Callable[[T], Any] | None
    ) -> None:
        """Start a job that may need the encoder, unless that is known to be of no use."""
        if self.failure:
            self.jobs.cancel(slot)
        else:
            self.jobs.start(slot, work, done)

    def wording(self, way: str) -> Wording:
        return self.draft.wording(self.workspace.ways[way])

    @property
    def is_current(self) -> bool:
        """Whether `scores` has caught up with the draft."""
        return self.scores is not None and self._is_current

    def stage(self, name: str, wordings: Mapping[str, Wording | None]) -> None:
        before: dict[str, Wording | None] = {}

        def do() -> None:
            before.update(self.draft.put(wordings))
            self.rescore()

        def undo() -> None:
            self.draft.put(before)
            self.rescore()

        self.history.perform(Deed(name, do, undo, is_staged=True))

    def preview(self, way: str, wording: Wording | None) -> None:
        self.draft.preview(way, wording)
        self.rescore(is_typing=wording is not None)

    def save(self, rewrites: list[Rewrite]) -> None:
        """On any failure it raises, and the edits stay staged."""
        save(rewrites)
        self.draft.clear()
        self.history.forget_staged()
        self.jobs.cancel("load")
        workspace = load_workspace(self.workspace.layout)
        is_known = self.vectors.has(texts_of(workspace))
        saved = score_workspace(workspace, self.vectors, self.curves) if is_known else None
        self._adopted((workspace, saved))
        if not is_known:
            self.reload()

    def reload(self) -> None:
        held, saved, vectors, curves = self.workspace, self.saved, self.vectors, self.curves
        can_encode = self.failure is None

        def load(job: Job) -> None:
            workspace = load_workspace(held.layout)
            if workspace == held and saved:
                return
            if not vectors.recall(texts_of(workspace)) and not (saved and can_encode):
                job.send(self._adopted, (workspace, None))
                if not can_encode:
                    return
            try:
                job.send(self._adopted, (workspace, score_workspace(workspace, vectors, curves)))
            except EncoderError:
                job.send(self._adopted, (workspace, None))
                raise

        self.jobs.start("load", load, None)

    def rescore(self, *, is_typing: bool = False) -> None:
        """Bring `scores` up to the draft: at once if its aliases are embedded, else soon."""
        self._score_draft()
        # The box itself shows a typed key. The rest comes with its scores, in one repaint.
        if not is_typing or self.is_current or self.scores is None:
            self.host.show()
        self.jobs.start("keep draft", self._keeper(), None)

    def _score_draft(self) -> None:
        aliases = self.draft.aliases(self.workspace)
        texts, vectors = [alias.text for alias in aliases.values()], self.vectors
        self._is_current = vectors.has(texts)
        if self._is_current:
            self.jobs.cancel("edit", "lag")
            self.scores = self.saved and self.saved.with_aliases(aliases)
        elif self.failure:
            self.scores = None
        else:
            self.jobs.start("edit", lambda job: vectors.embed(texts, urgent=True), self._embedded)
            self.jobs.start("lag", lambda job: job.check(_LAG_SECONDS), self._lagging)

    def _embedded(self, _: object) -> None:
        self._score_draft()
        self.host.show()

    def _lagging(self, _: object) -> None:
        self.scores = None
        self.host.show()

    def _keeper(self) -> Callable[[Job], None]:
        edits = self.draft.stored()

        def keep(job: Job) -> None:
            job.check(AFTER_THE_PAINT)
            with self._keeping:
                if not self._closed:
                    self.store.keep(edits)

        return keep

    def _adopt(self, workspace: Workspace, saved: Scores | None) -> None:
        self.workspace, self.saved, self.scores = workspace, saved, None
        self.first = self.first or saved
        self.draft.follow(workspace)
        self._score_draft()

    def _adopted(self, loaded: tuple[Workspace, Scores | None]) -> None:
        self._adopt(*loaded)
        self.rescore()

    def _report(self, status: str) -> None:
        def show() -> None:
            self.status = status
            self.host.show_frame()

        self.host.deliver(show)

    def _job_failed(self, error: Exception) -> None:
        if isinstance(error, EncoderError):
            self.failure = str(error)
            self._embedded(None)
        elif isinstance(error, UserError | OSError):
            self.host.tell(str(error), "bad")
        else:
            raise error
