"""alias-tui list"""

import os
from argparse import Namespace

from alias_tui.cli.loading import note_sources, read_workspace
from alias_tui.cli.output import print_heading, print_json, print_table, say
from alias_tui.storage.problems import Problem


def run(arguments: Namespace) -> int:
    workspace = read_workspace(arguments)
    note_sources(workspace)
    ways = [file for way in workspace.ways.values() for file in way.files]
    unscored = [problem for problem in workspace.problems if problem.kind == "unscored"]
    ineligible = {} if _is_single(arguments) else workspace.ineligible
    if not _is_single(arguments):
        unscored += [
            Problem(w.path, 1, why, "unscored", w.id) for w in ways if (why := w.unscored_because)
        ]
        ways = [way for way in ways if not (way.unscored_because or way.triggers.left_out_because)]
    problems = [problem for problem in workspace.problems if problem.kind != "unscored"]
    if arguments.json:
        print_json(
            {
                "ways": [
                    {
                        "id": way.id,
                        **vars(way.alias),
                        "path": str(way.path),
                        "ineligible": ineligible.get(way.id),
                    }
                    for way in ways
                ],
                "problems": list(map(problem_json, problems)),
                "unscored": list(map(problem_json, unscored)),
                "files": dict(workspace.sources()),
            }
        )
        return 0
    print_table(("way", "vocabulary"), ((way.id, way.alias.vocabulary) for way in ways))
    if never := [(way.id, ineligible[way.id]) for way in ways if way.id in ineligible]:
        print_heading("Never fire here")
        print_table(("", ""), never)
    for title, listed in (("Unscored: they fire by other means", unscored), ("Problems", problems)):
        if listed:
            print_heading(title)
        for problem in listed:
            say(workspace.layout.describe(problem))
    return 0


def _is_single(arguments: Namespace) -> bool:
    """Whether the matcher takes every way that we can read. Listing alone needs no NumPy."""
    if not (arguments.matcher or os.environ.get("ALIAS_TUI_MATCHER")):
        return False
    from alias_tui.matching.registry import asked_for

    matcher = asked_for(arguments.matcher)
    return matcher is not None and matcher.id == "single"


def problem_json(problem: Problem) -> dict[str, object]:
    return {
        "path": str(problem.path),
        "line": problem.line,
        "message": problem.message,
        "kind": problem.kind,
        "id": problem.way,
    }
