"""Noticing that an editor or git has changed the workspace's files."""

import threading
from collections.abc import Callable
from pathlib import Path

from alias_tui.model.workspace import Workspace

_READ_SUFFIXES = (".md", ".json", ".jsonl", ".ndjson", ".tsv", ".yaml")


class Watcher(threading.Thread):
    """This thread calls `changed` after each change, or `failed` once if it cannot watch."""

    def __init__(
        self,
        workspace: Callable[[], Workspace],
        changed: Callable[[], object],
        failed: Callable[[str], object],
    ) -> None:
        super().__init__(name="watcher", daemon=True)
        self._workspace = workspace
        self._changed = changed
        self._failed = failed
        self._stopping = threading.Event()

    def stop(self) -> None:
        self._stopping.set()
        if self.is_alive():
            self.join(1)  # Python may abort if it exits while the watch is in native code.

    def run(self) -> None:
        while not self._stopping.is_set():
            try:
                self._watch_until_folders_change()
            except FileNotFoundError:  # A folder was removed while the watch was starting.
                self._stopping.wait(0.2)
            except (OSError, RuntimeError) as error:
                self._failed(f"Files are not being watched, so press R to reload them: {error}")
                return

    def _watch_until_folders_change(self) -> None:
        import watchfiles  # The first screen does not need it.

        workspace = self._workspace()
        folders = _folders_of(workspace)

        def matters(_: object, name: str) -> bool:
            return name.endswith(_READ_SUFFIXES) or Path(name) in folders or Path(name).is_dir()

        # A recursive watch would follow loops of symlinks, and enter node_modules.
        batches = watchfiles.watch(
            *folders,
            watch_filter=matters,
            recursive=False,
            stop_event=self._stopping,
            rust_timeout=300,
            yield_on_timeout=True,
            ignore_permission_denied=True,
        )
        for count, changes in enumerate(batches):
            if changes or count == 0:  # The first look covers the time before the watch began.
                self._changed()
            if any(not name.endswith(_READ_SUFFIXES) for _, name in changes):
                return
            if workspace is not self._workspace():
                workspace = self._workspace()
                if folders != _folders_of(workspace):
                    return


def _folders_of(workspace: Workspace) -> set[Path]:
    layout = workspace.layout
    reviews = (layout.private_reviews, layout.shared_reviews, layout.reviews_override)
    files = (layout.probes, layout.panel, layout.settings, *layout.chosen_evidence, *reviews)
    links = (way.path for way in workspace.every_way.values() if way.path.is_symlink())
    folders = (
        *workspace.folders,
        *layout.ways,
        layout.generated_probes,
        layout.root,
        layout.probes_folder,
        layout.probes_folder.parent,
        *(path.resolve().parent for path in (*files, *links) if path),
    )
    return {folder.absolute() for folder in folders if folder and folder.is_dir()}
