"""`alias-tui move` moves a way and its children, with all that refers to them."""

from argparse import Namespace

from alias_tui.cli.changes import finish_change
from alias_tui.cli.opening import open_project


def run(arguments: Namespace) -> int:
    project = open_project(arguments)
    change = project.move_way(arguments.old, arguments.new)
    return finish_change(arguments, project, change, {"moved": dict(change.outcome.renamed)})
