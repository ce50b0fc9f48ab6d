"""Noticing that an editor or git changed the workspace's files."""

import threading
from collections.abc import Callable
from pathlib import Path

from alias_tui.storage.workspace import Workspace

_READ_SUFFIXES = (".md", ".json", ".jsonl", ".ndjson", ".tsv", ".yaml")


class Watcher:
    def __init__(
        self,
        workspace: Callable[[], Workspace],
        changed: Callable[[], object],
        failed: Callable[[str], object],
    ) -> None:
        self._workspace = workspace
        self._changed = changed
        self._failed = failed
        self._stop = threading.Event()
        self._thread = threading.Thread(target=self._run, name="watcher", daemon=True)

    def start(self) -> None:
        self._thread.start()

    def stop(self) -> None:
        self._stop.set()
        if self._thread.is_alive():
            self._thread.join(1)

    def _run(self) -> None:
        while not self._stop.is_set():
            try:
                self._watch()
            except FileNotFoundError:  # A folder went while we were starting on it.
                self._stop.wait(0.2)
            except (OSError, RuntimeError) as error:
                self._failed(f"Files are not being watched, so press R to reload them: {error}")
                return

    def _watch(self) -> None:
        """Returns when the folders to watch may have changed."""
        import watchfiles  # Not needed for the first screen.

        workspace = self._workspace()
        folders = _folders(workspace)

        def matters(_: object, name: str) -> bool:
            return name.endswith(_READ_SUFFIXES) or Path(name) in folders or Path(name).is_dir()

        # Folder by folder: a recursive watch would follow symlink loops and enter node_modules.
        batches = watchfiles.watch(
            *folders,
            watch_filter=matters,
            recursive=False,
            stop_event=self._stop,
            rust_timeout=300,
            yield_on_timeout=True,
            ignore_permission_denied=True,
        )
        for count, changes in enumerate(batches):
            if changes or not count:  # The first look covers the time before the watch began.
                self._changed()
            if any(not name.endswith(_READ_SUFFIXES) for _, name in changes):
                return
            if workspace is not (workspace := self._workspace()) and folders != _folders(workspace):
                return


def _folders(workspace: Workspace) -> set[Path]:
    layout = workspace.layout
    files = (layout.probes, layout.panel, layout.settings, *layout.chosen_evidence)
    linked = (way.path for way in workspace.ways.values() if way.path.is_symlink())
    wanted = (
        *workspace.folders,
        *layout.ways,
        *filter(None, [layout.generated_probes]),
        layout.root,
        layout.probes_folder,
        layout.probes_folder.parent,
        *(path.resolve().parent for path in (*files, *linked)),
    )
    return {folder.absolute() for folder in wanted if folder.is_dir()}
