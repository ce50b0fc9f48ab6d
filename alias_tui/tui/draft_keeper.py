"""Keeping the draft in a file, so that a killed app loses nothing."""

import threading

from alias_tui.authoring.draft import Draft
from alias_tui.project import Project


class DraftKeeper:
    """Any thread may call `write`, which always stores the latest draft."""

    def __init__(self, project: Project) -> None:
        self.store = project.draft_store()
        self.draft = project.draft
        self._lock = threading.Lock()
        self._is_closed = False

    def write(self) -> None:
        with self._lock:
            if not self._is_closed:
                self.store.keep(self.draft.stored())

    def close(self, last_draft: Draft) -> None:
        """Store a last draft and let go of its file. If that fails, the keeper stays open."""
        self.draft = last_draft
        self.write()
        with self._lock:
            self._is_closed = True
            self.store.close()
