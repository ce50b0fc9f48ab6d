"""`alias-tui unlabel` takes away the label that a turn has for a way."""

from argparse import Namespace

from alias_tui.cli.changes import write_at_once
from alias_tui.cli.opening import given_turn, open_project
from alias_tui.cli.output import note, print_json, say


def run(arguments: Namespace) -> int:
    turn = given_turn(arguments, arguments.prompt)
    project = open_project(arguments)
    way = project.workspace.way(arguments.way).id
    change = project.unlabel(way, turn)
    write_at_once(arguments, project, change)

    removed = change.plan.removed_rows
    if arguments.json:
        rows = [{**row, "path": str(path.absolute())} for path, row in removed]
        print_json(arguments, {"removed": rows})
    elif removed:
        files = " and ".join(dict.fromkeys(project.layout.short(path) for path, _ in removed))
        say(f'Took the label of "{turn}" for {way} out of {files}.')
    if not (removed or change.plan.notes):
        note(f'"{turn}" has no label for {way}, so nothing changes.')
    return 0
