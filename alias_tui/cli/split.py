"""`alias-tui split` makes a new way of some words and intents of another."""

from argparse import Namespace

from alias_tui.cli.changes import finish_change
from alias_tui.cli.json_forms import probe_flips_json
from alias_tui.cli.opening import open_project
from alias_tui.cli.output import Json
from alias_tui.evaluation.outcome import Outcome
from alias_tui.model.turn import Turn


def run(arguments: Namespace) -> int:
    project = open_project(arguments)
    words = " ".join(arguments.word).split()
    intents = [Turn.checked(text) for text in arguments.intent]
    change = project.split_way(arguments.way, arguments.new, arguments.description, words, intents)
    path = change.outcome.after.workspace.ways[arguments.new].path
    keys = {"way": arguments.new, "path": str(path)}
    return finish_change(arguments, project, change, keys, _flips_json)


def _flips_json(outcome: Outcome) -> Json:
    return {"changes": probe_flips_json(outcome.changes.flips(None, "edit", "rival"))}
