"""Working out which files some edits change, by comparing the workspace before and after them."""

import functools
import os
from collections.abc import Hashable, Iterable, Iterator, Sequence
from pathlib import Path

from alias_tui.errors import FileError, UserError
from alias_tui.model.edits import (
    AddToPanel,
    Edit,
    MoveLabels,
    MoveWay,
    Reassign,
    RecordBaseline,
    RemoveLabelGroup,
    RemoveLabels,
    SetDecisions,
    SetFireProbability,
    SetLabels,
    id_after,
)
from alias_tui.model.layout import Layout
from alias_tui.model.probe import GOLDEN_SUFFIX, by_file
from alias_tui.model.workspace import Workspace
from alias_tui.storage.edits.applying import with_edit
from alias_tui.storage.edits.labels import linted_kind
from alias_tui.storage.edits.moving import folders_moved_by
from alias_tui.storage.edits.rebuilding import way_files
from alias_tui.storage.edits.reviews import review_rewrites
from alias_tui.storage.edits.save_plan import EditLog, SavePlan, changed_results, files_below
from alias_tui.storage.edits.symlinks import retargeted_links
from alias_tui.storage.engine.panel import with_prompts
from alias_tui.storage.engine.probes import GOLDEN_KINDS, check_row_count
from alias_tui.storage.engine.settings import with_fire_probability, with_switches
from alias_tui.storage.files.journal import FolderMove, Rewrite, changed_on_disk, path_after
from alias_tui.storage.files.reading import (
    data_lines,
    read_bytes,
    read_text_if_present,
    saved_like,
)
from alias_tui.storage.files.row_files import with_rows
from alias_tui.storage.formats.baseline import baseline_text, parse_baseline
from alias_tui.storage.formats.decisions import decisions_text, in_order
from alias_tui.storage.formats.reviews import review_files
from alias_tui.storage.loading import load_workspace

LANGUAGE_LANES = ("en", "multi")
_PROBE_EDITS = (SetLabels, MoveLabels, RemoveLabels, RemoveLabelGroup, Reassign, MoveWay)


def plan(workspace: Workspace, edits: Sequence[Edit]) -> SavePlan:
    """Say what a save of the edits would change in the files as they are now. Write nothing."""
    layout, log = workspace.layout, EditLog()
    before = after = load_workspace(layout)
    _check_readable(before, edits)
    moved = _MovedFolders()
    for edit in edits:
        folder_moves = folders_moved_by(after, edit) if isinstance(edit, MoveWay) else []
        after = with_edit(after, edit, log)
        for old, new in folder_moves:
            moved.add(old, new)
    rewrites = [
        *_way_rewrites(workspace, before, after, moved),
        *_probe_rewrites(before, after, moved, log.notes),
        *review_rewrites(layout, edits, log.notes),
        *_decision_rewrites(before, after),
        *_panel_rewrites(before, after),
        *_settings_rewrites(before, after, edits),
        *_baseline_rewrites(before, after, edits),
    ]
    moves = [edit for edit in edits if isinstance(edit, MoveWay)]
    renames = [(root / move.old, root / move.new) for move in moves for root in layout.ways]
    if renames:
        rewrites += retargeted_links(layout, moved.moves, renames, log.notes)
    return SavePlan(
        layout=layout,
        rewrites=_one_for_each_file(rewrites, layout),
        moves=moved.moves,
        moved_files={old: new for old, new in moved.files.items() if old != new},
        notes=list(dict.fromkeys(log.notes)),
        written_rows=log.written_rows,
        removed_rows=log.removed_rows,
        results=changed_results(before, after),
    )


class _MovedFolders:
    """The moves of folders that are on disk. A way that an edit has only just made has none."""

    def __init__(self) -> None:
        self.moves: list[FolderMove] = []
        self.files: dict[Path, Path] = {}  # Each file that moves has the path where it ends up.

    def add(self, old: Path, new: Path) -> None:
        if self.origin(old) == old:
            for path in files_below(old):
                self.files.setdefault(path, path)
        if not any(path.is_relative_to(old) for path in self.files.values()):
            return
        in_the_way = self.origin(new)
        remaining = (path_after(path, self.moves) for path in files_below(in_the_way or new))
        if in_the_way and any(path.is_relative_to(new) for path in remaining):
            raise UserError(f"{new} exists already.")
        self.moves.append((old, new))
        self.files = {origin: path_after(path, [(old, new)]) for origin, path in self.files.items()}

    def origin(self, path: Path) -> Path | None:
        """Give the present path of what will be at `path`, or None if nothing will be there."""
        for old, new in reversed(self.moves):
            if path.is_relative_to(new):
                path = old / path.relative_to(new)
            elif path.is_relative_to(old):
                return None
        return path if os.path.lexists(path) else None


def _check_readable(workspace: Workspace, edits: Sequence[Edit]) -> None:
    """Refuse to change probes or decisions while a file of them is unread, and would be missed."""
    layout = workspace.layout
    changes_probes = any(isinstance(edit, _PROBE_EDITS) for edit in edits)
    is_needed = {
        layout.decisions: any(isinstance(edit, SetDecisions | MoveWay) for edit in edits),
        layout.panel: any(isinstance(edit, AddToPanel) for edit in edits),
        # Reviews are read again when they are edited, and a fault is raised then.
        **dict.fromkeys(review_files(layout), False),
    }
    for problem in workspace.problems:
        is_blocking = problem.kind == "unreadable" and is_needed.get(problem.path, changes_probes)
        if is_blocking and not layout.read_only_because(problem.path):
            raise FileError(problem.path, problem.message, problem.line)


def _way_rewrites(
    as_shown: Workspace, before: Workspace, after: Workspace, moved: _MovedFolders
) -> Iterator[Rewrite]:
    """Compare the ways' texts. `as_shown` has the texts that the author has seen."""
    if after.ways is before.ways and after.unscored is before.unscored:
        return
    texts = {file.path: file.text for file in way_files(before)}
    shown_texts = {file.path: file.text for file in way_files(as_shown)}
    for file in way_files(after):
        path = moved.origin(file.path)
        if path is None:
            yield Rewrite(file.path, None, file.text)
        elif path not in texts:
            raise UserError(f"{path} exists already.")
        elif file.text != texts[path]:
            if shown_texts.get(path, texts[path]) != texts[path]:
                raise changed_on_disk(path)
            yield Rewrite(path, texts[path], file.text)


def _probe_rewrites(
    before: Workspace, after: Workspace, moved: _MovedFolders, notes: list[str]
) -> Iterator[Rewrite]:
    old_files = {
        path_after(path, moved.moves): rows for path, rows in by_file(before.every_probe).items()
    }
    new_files = by_file(after.every_probe)
    for final_path in dict.fromkeys((*new_files, *old_files)):
        old_rows, new_rows = old_files.get(final_path, []), new_files.get(final_path, [])
        old = {probe.line: probe.written for probe in old_rows}
        new = {probe.line: probe.written for probe in new_rows}
        replaced = {line: new.get(line) for line in old if new.get(line) != old[line]}
        appended = [probe.written for probe in new_rows if not probe.line]
        if not (replaced or appended):
            continue
        path = moved.origin(final_path)
        text = read_text_if_present(path) if path else None
        lines = dict(data_lines(text or ""))
        if any(lines.get(line) != old[line] for line in replaced):
            raise changed_on_disk(path or final_path)
        removed_count = list(replaced.values()).count(None)
        check_row_count(len(lines) - removed_count + len(appended), final_path)
        if final_path.name.endswith(GOLDEN_SUFFIX):
            had = GOLDEN_KINDS if text is None else set(map(linted_kind, old_rows))
            has = set(map(linted_kind, new_rows))
            name = before.layout.short(final_path)
            for kind in (kind for kind in GOLDEN_KINDS if kind in had and kind not in has):
                notes.append(f'{name} will have no "{kind}" row, which the engine\'s linter wants.')
        yield Rewrite(path or final_path, text, with_rows(text or "", replaced, appended))


def _decision_rewrites(before: Workspace, after: Workspace) -> Iterator[Rewrite]:
    if in_order(after.decisions) != in_order(before.decisions):
        text = read_text_if_present(before.layout.decisions)
        yield Rewrite(
            before.layout.decisions, text, saved_like(text or "", decisions_text(after.decisions))
        )


def _panel_rewrites(before: Workspace, after: Workspace) -> Iterator[Rewrite]:
    path, old_buckets = before.layout.panel, before.panel.buckets
    added = {
        bucket: [turn.text for turn in turns[len(old_buckets.get(bucket, ())) :]]
        for bucket, turns in after.panel.buckets.items()
        if turns != old_buckets.get(bucket)
    }
    if added:
        text = read_text_if_present(path)
        yield Rewrite(path, text, with_prompts(text, added, path))


def _settings_rewrites(
    before: Workspace, after: Workspace, edits: Sequence[Edit]
) -> Iterator[Rewrite]:
    path, settings = before.layout.settings, after.settings
    # The file is written even if the value is already in force, since that may be the user's.
    sets_probability = any(isinstance(edit, SetFireProbability) for edit in edits)
    if settings.ways == before.settings.ways and not sets_probability:
        return
    text = read_text_if_present(path)
    new_text = text or ""
    if sets_probability:
        new_text = with_fire_probability(new_text, settings.semantic_fire_probability, path)
    if settings.ways != before.settings.ways:
        new_text = with_switches(new_text, functools.partial(id_after, edits), settings.ways, path)
    yield Rewrite(path, text, new_text)


def _baseline_rewrites(
    before: Workspace, after: Workspace, edits: Sequence[Edit]
) -> Iterator[Rewrite]:
    recorded_lanes = [edit.language_lane for edit in edits if isinstance(edit, RecordBaseline)]
    has_moves = any(isinstance(edit, MoveWay) for edit in edits)
    for lane in dict.fromkeys((*recorded_lanes, *(LANGUAGE_LANES if has_moves else ()))):
        path = before.layout.baseline(lane)
        stored = baseline = text = None
        if path.exists() and lane in recorded_lanes:
            # Recording must work even if the file that it replaces is damaged.
            text = read_bytes(path).decode(errors="surrogateescape")
        elif path.exists():
            text = read_text_if_present(path)
            stored = baseline = parse_baseline(text or "", path)
            baseline = baseline.with_switches(before.settings.ways, after.settings.ways)
        for edit in edits:
            if isinstance(edit, RecordBaseline) and edit.language_lane == lane:
                baseline = edit.baseline
            elif isinstance(edit, MoveWay) and baseline:
                baseline = baseline.with_ids(edit.renamed)
        if baseline and baseline != stored:
            yield Rewrite(path, text, saved_like(text or "", baseline_text(baseline)))


def _one_for_each_file(rewrites: Iterable[Rewrite], layout: Layout) -> list[Rewrite]:
    """Drop the rewrites that change nothing, and join those that reach one file by two names."""
    kept: dict[Hashable, Rewrite] = {}
    for rewrite in rewrites:
        if rewrite.after == rewrite.before:
            continue
        if not rewrite.is_link:
            layout.check_writable(rewrite.path)
        file = rewrite.path if rewrite.is_link else (rewrite.path.resolve(), rewrite.before is None)
        first = kept.setdefault(file, rewrite)
        if first.after != rewrite.after:
            raise FileError(rewrite.path, f"is the same file as {first.path}; revert one edit")
    return list(kept.values())
