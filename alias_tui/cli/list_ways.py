"""alias-tui list"""

from argparse import Namespace

from alias_tui.cli.loading import note_sources, read_workspace
from alias_tui.cli.output import print_json, print_table, say
from alias_tui.files.problems import Problem


def run(arguments: Namespace) -> int:
    workspace = read_workspace(arguments)
    note_sources(workspace)
    ways = [file for way in workspace.ways.values() for file in (way, *way.twins)]
    unscored = [problem for problem in workspace.problems if problem.kind == "unscored"]
    problems = [problem for problem in workspace.problems if problem.kind != "unscored"]
    if arguments.json:
        print_json(
            {
                "ways": [{"id": way.id, **vars(way.alias), "path": str(way.path)} for way in ways],
                "problems": list(map(_as_json, problems)),
                "unscored": list(map(_as_json, unscored)),
                "files": dict(workspace.sources()),
            }
        )
        return 0
    print_table(("way", "vocabulary"), ((way.id, way.alias.vocabulary) for way in ways))
    for title, listed in (("Unscored: they fire by other means", unscored), ("Problems", problems)):
        if listed:
            say()
            say(title, "bold")
        for problem in listed:
            say(workspace.layout.describe(problem))
    return 0


def _as_json(problem: Problem) -> dict[str, object]:
    return {
        "path": str(problem.path),
        "line": problem.line,
        "message": problem.message,
        "kind": problem.kind,
        "id": problem.way,
    }
