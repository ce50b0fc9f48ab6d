"""Putting changed ways or probes into a workspace, and updating all that depends on them."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path

from alias_tui.errors import FileError
from alias_tui.model import limits
from alias_tui.model.probe import Probe, by_file
from alias_tui.model.problem import Problem
from alias_tui.model.way import Way
from alias_tui.model.workspace import Workspace
from alias_tui.storage.engine.eligibility import ineligible_ways
from alias_tui.storage.engine.orphans import find_orphans
from alias_tui.storage.engine.ways import group_by_id, parse_way
from alias_tui.storage.files.reading import decoded
from alias_tui.storage.loading import cross_file_problems, ids_without_score, reading_order


def way_files(workspace: Workspace) -> list[Way]:
    """List the file of each way, and those of its twins, as separate ways."""
    ways = workspace.every_way.values()
    return [replace(file, twins=()) if file.twins else file for way in ways for file in way.files]


def every_id(workspace: Workspace) -> set[str]:
    """Give the ids of the scored, the unscored and the broken ways."""
    return {*workspace.ways, *ids_without_score(workspace.problems)}


def single_file_problems(workspace: Workspace) -> list[Problem]:
    derived = set(cross_file_problems(workspace))
    return [problem for problem in workspace.problems if problem not in derived]


def parsed_way(way_id: str, path: Path, text: str) -> tuple[Way, tuple[Problem, ...]]:
    """Read a text that is to be a way's file, refusing one that could not be loaded again."""
    try:
        decoded(text.encode(), path, limits.WAY_BYTES)
    except UnicodeEncodeError as error:
        raise FileError(path, "the new text is not valid Unicode") from error
    way, problems = parse_way(way_id, path, text)
    assert way is not None
    return way, problems


def with_way_files(
    workspace: Workspace, files: Iterable[Way], probes: Iterable[Probe], problems: Sequence[Problem]
) -> Workspace:
    """Replace the whole set of ways. `problems` are only those that a file has by itself."""
    ways, unscored = group_by_id(files)
    regrouped = replace(
        workspace,
        ways=workspace.ways if ways == workspace.ways else ways,
        unscored=unscored,
        ineligible=ineligible_ways(
            (ways | unscored).values(), workspace.settings, workspace.layout.project
        ),
    )
    return _with_probes_and_problems(regrouped, probes, problems)


def with_probes(workspace: Workspace, probes: Iterable[Probe]) -> Workspace:
    """Replace the probes of every file. A probe on line 0 is a new row at the end of its file."""
    return _with_probes_and_problems(workspace, probes, single_file_problems(workspace))


def _with_probes_and_problems(
    workspace: Workspace, probes: Iterable[Probe], problems: Sequence[Problem]
) -> Workspace:
    files = by_file(probes)
    in_order: list[Probe] = []
    for path in sorted(files, key=lambda path: reading_order(workspace.layout, path)):
        in_order += sorted(files[path], key=lambda probe: probe.line or math.inf)
    counted = tuple(probe for probe in in_order if probe.way in workspace.ways)
    rebuilt = replace(
        workspace,
        probes=workspace.probes if counted == workspace.probes else counted,
        orphans=find_orphans(in_order, workspace.ways, ids_without_score(problems)),
        problems=tuple(problems),
    )
    return replace(rebuilt, problems=(*problems, *cross_file_problems(rebuilt)))
