"""The edit that moves a folder of ways, and has everything that names those ways follow."""

from collections import Counter
from dataclasses import replace
from pathlib import Path

from alias_tui.errors import UserError
from alias_tui.model.edits import MoveWay
from alias_tui.model.probe import Probe
from alias_tui.model.problem import Problem
from alias_tui.model.settings import Settings
from alias_tui.model.way import Way, ancestors, is_within
from alias_tui.model.workspace import Workspace
from alias_tui.storage.edits.labels import with_way
from alias_tui.storage.edits.rebuilding import (
    every_id,
    parsed_way,
    single_file_problems,
    way_files,
    with_way_files,
)
from alias_tui.storage.edits.references import with_references_moved
from alias_tui.storage.edits.reviews import with_reviews_edited
from alias_tui.storage.edits.save_plan import EditLog
from alias_tui.storage.engine.eligibility import switched_off_because
from alias_tui.storage.engine.way_tree import check_id, is_behind_symlink
from alias_tui.storage.engine.ways import parse_way
from alias_tui.storage.files.journal import FolderMove, path_after
from alias_tui.storage.formats.decisions import in_order
from alias_tui.text import counted


def move_way(workspace: Workspace, move: MoveWay, log: EditLog) -> Workspace:
    if workspace.layout.corpus:
        workspace.layout.check_writable(workspace.layout.corpus)
    folder_moves = folders_moved_by(workspace, move)
    if folder_moves:
        _check_folders(workspace, move)
    else:
        _check_references(workspace, move)
    files, problems = _moved_files(workspace, move, folder_moves, log)
    followed = replace(
        with_reviews_edited(workspace, move),
        settings=_moved_switches(workspace, move),
        decisions=in_order(decision.with_ids(move.renamed) for decision in workspace.decisions),
        folders=_folders_after(workspace, move, folder_moves),
    )
    return with_way_files(
        followed, files, _moved_probes(workspace, move, folder_moves, log), problems
    )


def folders_moved_by(workspace: Workspace, move: MoveWay) -> list[FolderMove]:
    """List the folder in each root of ways, or none if the ways were moved by other means."""
    if not any(is_within(way, move.old) for way in every_id(workspace)):
        return []
    return [(root / move.old, root / move.new) for root in workspace.layout.ways]


def _folders_after(
    workspace: Workspace, move: MoveWay, folder_moves: list[FolderMove]
) -> tuple[Path, ...]:
    """Leave out the folders that the move empties, since a save removes those."""
    folders = [path_after(folder, folder_moves) for folder in workspace.folders]
    ids = set(map(move.renamed, every_id(workspace)))
    for name in reversed(ancestors(move.old)):
        for folder in (root / name for root in workspace.layout.ways):
            has_subfolder = any(folder in other.parents for other in folders)
            if folder in folders and not has_subfolder and name not in ids:
                folders.remove(folder)
    return tuple(folders)


def _check_folders(workspace: Workspace, move: MoveWay) -> None:
    layout = workspace.layout
    if is_within(move.new, move.old):
        raise UserError(f"{move.old} cannot move into itself.")
    for root in layout.installed:
        if (root / move.old).exists():
            layout.check_writable(root / move.old)
    is_taken = any(is_within(way, move.new) for way in every_id(workspace))
    for root in layout.ways:
        check_id(move.new, root)
        layout.check_writable((root / move.old).parent)
        if is_behind_symlink(move.old.rpartition("/")[0], root):
            raise UserError(
                f"{move.old} lies behind a symlink. Move it where its files really are."
            )
        if is_taken or root / move.new in workspace.folders:
            raise UserError(f"{move.new} exists already.")


def _check_references(workspace: Workspace, move: MoveWay) -> None:
    named = {orphans.way for orphans in workspace.orphans}
    named.update(way for review in workspace.reviews for way in review.named_ways)
    if not any(is_within(way, move.old) for way in named):
        raise UserError(f'No way or probe is called "{move.old}".')
    if not any(is_within(way, move.new) for way in workspace.every_way):
        raise UserError(f"{move.old} is gone, and there is no {move.new} to give its probes to.")


def _moved_files(
    workspace: Workspace, move: MoveWay, folder_moves: list[FolderMove], log: EditLog
) -> tuple[list[Way], list[Problem]]:
    """Give every way's file after the move, and the problems that each file has by itself."""
    new_ids = set(map(move.renamed, every_id(workspace)))
    known_ids = new_ids.union(*map(ancestors, new_ids))
    files: list[Way] = []
    outdated: set[Problem] = set()
    new_problems: list[Problem] = []
    relinked_count = 0
    for file in way_files(workspace):
        body = with_references_moved(file.body, file.id, move, known_ids)
        if body != file.body and workspace.layout.read_only_because(file.path):
            body = file.body
        if body != file.body or is_within(file.id, move.old):
            relinked_count += body != file.body
            outdated.update(parse_way(file.id, file.path, file.text)[1])
            text = file.text.removesuffix(file.body) + body
            file, problems = parsed_way(
                move.renamed(file.id), path_after(file.path, folder_moves), text
            )
            new_problems += problems
        files.append(file)
    if relinked_count:
        log.notes.append(f"The links in {counted(relinked_count, 'way')} follow the move.")
    other_problems = [
        replace(
            problem,
            path=path_after(problem.path, folder_moves),
            way=problem.way and move.renamed(problem.way),
        )
        for problem in single_file_problems(workspace)
        if problem not in outdated
    ]
    return files, other_problems + new_problems


def _moved_probes(
    workspace: Workspace, move: MoveWay, folder_moves: list[FolderMove], log: EditLog
) -> list[Probe]:
    layout, probes = workspace.layout, workspace.every_probe
    paths = {probe.path for probe in probes}
    new_paths = {path: path_after(path, folder_moves) for path in paths}
    left_behind: Counter[Path] = Counter()
    moved = []
    for probe in probes:
        if new_paths[probe.path] != probe.path and probe.is_golden:
            # A golden row names no way, but belongs to the way that it lies beside.
            probe = replace(probe, way=move.renamed(probe.way))
        elif is_within(probe.way, move.old) and layout.read_only_because(probe.path):
            left_behind[probe.path] += 1
        elif is_within(probe.way, move.old):
            probe = with_way(probe, move.renamed(probe.way))
        is_in_place = new_paths[probe.path] == probe.path
        moved.append(probe if is_in_place else replace(probe, path=new_paths[probe.path]))
    for path, count in left_behind.items():
        log.notes.append(
            f"{layout.short(path)} still names {move.old} in {counted(count, 'row')}: "
            f"that file {layout.read_only_because(path)}."
        )
    return moved


def _moved_switches(workspace: Workspace, move: MoveWay) -> Settings:
    """Rename the switches that name the moved ways, and add any that keep a way on or off."""
    before = workspace.settings
    switches = {move.renamed(pattern): is_on for pattern, is_on in before.ways.items()}
    if len(switches) < len(before.ways):
        raise UserError(f"ways.yaml has switches for both {move.old} and {move.new}. Remove one.")
    renamed = replace(before, ways=dict(switches))
    for way in sorted(way for way in every_id(workspace) if is_within(way, move.old)):
        was_on, new_id = switched_off_because(way, before) is None, move.renamed(way)
        reason = switched_off_because(new_id, renamed)
        if was_on == (reason is None):
            continue
        if new_id in switches or new_id.partition("/")[0] in before.disabled_domains:
            change = f"off, because {reason}" if was_on else f"on, because of {new_id}: true"
            raise UserError(f"The move would switch {way} {change}. Change the settings first.")
        switches[new_id] = was_on
    return replace(before, ways=switches)
