"""`alias-tui reassign` makes intents of one way the intents of another."""

from argparse import Namespace

from alias_tui.cli.changes import finish_change
from alias_tui.cli.opening import open_project
from alias_tui.model.edits import Reassign
from alias_tui.model.turn import Turn


def run(arguments: Namespace) -> int:
    project = open_project(arguments)
    turns = [Turn.checked(text) for text in arguments.prompts]
    change = project.reassign(arguments.source, arguments.target, turns)
    (edit,) = (edit for edit in change.edits if isinstance(edit, Reassign))
    prompts = [turn.text for turn in edit.turns]
    keys = {"source": edit.source, "target": edit.target, "prompts": prompts}
    return finish_change(arguments, project, change, keys)
