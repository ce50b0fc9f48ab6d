"""The edits that change a way's own file, or make a new one."""

from dataclasses import replace

from alias_tui.errors import UserError
from alias_tui.model.edits import NewWay, SetAlias, SetBody, SetPattern
from alias_tui.model.way import Way
from alias_tui.model.workspace import Workspace
from alias_tui.storage.edits.rebuilding import (
    every_id,
    parsed_way,
    single_file_problems,
    way_files,
    with_way_files,
)
from alias_tui.storage.engine import splice
from alias_tui.storage.engine.frontmatter import parse_frontmatter
from alias_tui.storage.engine.way_tree import check_id, file_for
from alias_tui.storage.engine.ways import group_by_id, parse_way
from alias_tui.storage.loading import cross_file_problems


def set_alias(workspace: Workspace, edit: SetAlias) -> Workspace:
    way = _editable_way(workspace, edit.way)
    if way.id in workspace.unscored and not edit.alias.description.strip():
        raise _needs_description()
    return _with_text(workspace, way, splice.with_alias(way.text, edit.alias, way.path))


def set_pattern(workspace: Workspace, edit: SetPattern) -> Workspace:
    """Edit the first of the way's files that has the key, or else its first file."""
    way = _editable_way(workspace, edit.way)
    file = next((file for file in way.files if file.triggers[edit.key]), way)
    text = splice.with_pattern(file.text, edit.key, edit.regex, file.path)
    return _with_text(workspace, file, text)


def set_body(workspace: Workspace, edit: SetBody) -> Workspace:
    file = _editable_way(workspace, edit.way).last_file
    return _with_text(workspace, file, splice.with_body(file.text, edit.body, file.path))


def new_way(workspace: Workspace, edit: NewWay) -> Workspace:
    layout = workspace.layout
    if layout.corpus:
        layout.check_writable(layout.corpus)
    check_id(edit.way, layout.ways[0])
    if edit.way in every_id(workspace):
        raise UserError(f"{edit.way} exists already.")
    if not edit.alias.description.strip():
        raise _needs_description()
    source = None
    if edit.split_from is not None:
        source_file = workspace.any_way(edit.split_from).last_file
        source = parse_frontmatter(source_file.text, source_file.path)
    title = edit.way.rpartition("/")[2].replace("-", " ").capitalize()
    body = edit.body or f"# {title}\n\n<!-- The guidance that is injected goes here. -->"
    path = file_for(edit.way, layout.ways[0])
    layout.check_writable(path)
    way, problems = parsed_way(edit.way, path, splice.new_way_text(edit.alias, body, source))
    return with_way_files(
        workspace,
        [*way_files(workspace), way],
        workspace.every_probe,
        [*single_file_problems(workspace), *problems],
    )


def _with_text(workspace: Workspace, edited: Way, text: str) -> Workspace:
    """Give one of a way's files a new text."""
    if text == edited.text:
        return workspace
    way_id = edited.id
    new_file, new_problems = parsed_way(way_id, edited.path, text)
    old_problems = parse_way(way_id, edited.path, edited.text)[1]
    problems = list(workspace.problems)
    if new_problems != old_problems:
        problems = [problem for problem in problems if problem not in old_problems]
        problems += new_problems
    files = [
        new_file if file.path == edited.path else replace(file, twins=())
        for file in workspace.every_way[way_id].files
    ]
    scored, unscored = group_by_id(files)
    if way_id in workspace.ways:
        return replace(workspace, ways=workspace.ways | scored, problems=tuple(problems))
    if unscored:
        return replace(workspace, unscored=workspace.unscored | unscored, problems=tuple(problems))
    # The way has gained an alias, so the probes that name it now count.
    derived = set(cross_file_problems(workspace))
    others = (file for file in way_files(workspace) if file.id != way_id)
    kept = [problem for problem in problems if problem not in derived]
    return with_way_files(workspace, [*others, *files], workspace.every_probe, kept)


def _editable_way(workspace: Workspace, name: str) -> Way:
    way = workspace.any_way(name)
    for file in way.files:
        workspace.layout.check_writable(file.path)
    return way


def _needs_description() -> UserError:
    return UserError("A way needs a description, or the engine does not score it.")
