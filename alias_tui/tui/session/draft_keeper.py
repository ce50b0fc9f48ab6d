"""Writing the draft to its file soon after each change, so that a kill loses nothing."""

import threading

from alias_tui.authoring.draft import Draft
from alias_tui.storage.drafts import DraftStore
from alias_tui.storage.layout import Layout
from alias_tui.tui.session.jobs import AFTER_THE_PAINT, Job, Jobs

KEEPING = "keep draft"


class DraftKeeper:
    def __init__(self, layout: Layout, jobs: Jobs) -> None:
        self.store = DraftStore(layout)
        self._jobs = jobs
        self._latest = Draft()
        self._turn = threading.Lock()
        self._is_closed = False

    def keep(self, draft: Draft) -> None:
        def soon(job: Job) -> None:
            job.check(AFTER_THE_PAINT)
            self.keep_now()

        if draft is not self._latest:
            self._latest = draft
            self._jobs.start(KEEPING, soon)

    def keep_now(self) -> None:
        with self._turn:
            if not self._is_closed:
                self.store.keep(self._latest.stored())

    def close(self, last: Draft) -> None:
        self._latest = last
        self.keep_now()
        with self._turn:
            self._is_closed = True
            self.store.close()
