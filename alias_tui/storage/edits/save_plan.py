"""A save plan is every change of a file that some edits need, which can be shown as a diff."""

import difflib
import os
from collections import defaultdict
from collections.abc import Hashable, Mapping
from dataclasses import replace
from pathlib import Path

import msgspec

from alias_tui.model.layout import Layout
from alias_tui.model.workspace import Workspace
from alias_tui.storage.files.journal import FolderMove, Rewrite, path_after
from alias_tui.storage.files.json_text import Row
from alias_tui.storage.files.reading import split_lines


class EditLog(msgspec.Struct):
    """What the edits did that the user should be told, beyond the workspace that they give."""

    notes: list[str] = []
    written_rows: list[Row] = []
    removed_rows: list[tuple[Path, Row]] = []


class SavePlan(msgspec.Struct, frozen=True):
    layout: Layout
    rewrites: list[Rewrite]
    moves: list[FolderMove] = []  # Folders move in this order.
    moved_files: dict[Path, Path] = {}
    notes: list[str] = []
    written_rows: list[Row] = []
    removed_rows: list[tuple[Path, Row]] = []
    # These are the labels, reviews and decisions that the save changes, as it leaves them. An undo
    # is refused once any of them is different.
    results: Mapping[Hashable, object] = {}

    def __bool__(self) -> bool:
        return bool(self.rewrites or self.moved_files)

    def final_path(self, rewrite: Rewrite) -> Path:
        return rewrite.path if rewrite.before is None else path_after(rewrite.path, self.moves)

    def diff(self) -> str:
        """Give the changes in the form that `git apply` takes, leaving out every private file."""
        short = self.layout.short
        public = [rewrite for rewrite in self.rewrites if not rewrite.is_private]
        edits = {rewrite.path: rewrite for rewrite in public if rewrite.before is not None}
        # After a rename, git would take a plain header as more of that rename.
        needs_git_headers = bool(self.moved_files) or any(rewrite.is_link for rewrite in public)
        parts = []
        for old, new in self.moved_files.items():
            parts.append(f"diff --git a/{short(old)} b/{short(new)}\n")
            parts.append(f"rename from {short(old)}\nrename to {short(new)}\n")
            if old in edits:
                parts.append(_file_diff(edits[old], short(old), short(new)))
        for rewrite in public:
            if rewrite.before is not None and rewrite.path in self.moved_files:
                continue
            name = short(rewrite.path)
            if needs_git_headers:
                parts.append(f"diff --git a/{name} b/{name}\n")
            if needs_git_headers and rewrite.before is None:
                parts.append("new file mode 100644\n")
            parts.append(_file_diff(rewrite, name, name))
        return "".join(parts)


def results_of(workspace: Workspace) -> dict[Hashable, list[object]]:
    """Give what the files say of each labelled pair, each reviewed turn and each decision."""
    results: defaultdict[Hashable, list[object]] = defaultdict(list)
    for probe in workspace.every_probe:
        results[probe.turn, probe.way].append((probe.path, probe.label))
    for review in workspace.reviews:
        results[review.turn].append(replace(review, extra={}))
    for decision in workspace.decisions:
        results[decision.key].append(decision)
    return dict(results)


def changed_results(before: Workspace, after: Workspace) -> dict[Hashable, object]:
    old, new = results_of(before), results_of(after)
    return {key: new.get(key) for key in {*old, *new} if old.get(key) != new.get(key)}


def files_below(folder: Path) -> list[Path]:
    """List the files that move with a folder. A symlink counts as a file, and is not followed."""
    if folder.is_symlink() or folder.is_file():
        return [folder]
    paths = []
    for top, subfolders, files in os.walk(folder):
        paths += [Path(top, name) for name in files]
        paths += filter(Path.is_symlink, (Path(top, name) for name in subfolders))
    return sorted(paths)


def _file_diff(rewrite: Rewrite, old_name: str, new_name: str) -> str:
    lines = difflib.unified_diff(
        split_lines(rewrite.before or ""),
        split_lines(rewrite.after or ""),
        "/dev/null" if rewrite.before is None else f"a/{old_name}",
        f"b/{new_name}",
    )
    return "".join(
        line if line.endswith("\n") else f"{line}\n\\ No newline at end of file\n" for line in lines
    )
