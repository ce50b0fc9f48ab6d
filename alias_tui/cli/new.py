"""`alias-tui new` previews a new way, or writes it."""

from argparse import Namespace

from alias_tui.cli.changes import finish_change
from alias_tui.cli.json_forms import probe_flips
from alias_tui.cli.opening import open_project, text_or_stdin
from alias_tui.cli.output import Json, note
from alias_tui.evaluation.outcome import Outcome


def run(arguments: Namespace) -> int:
    project = open_project(arguments, may_be_empty=True)
    way, body = arguments.way, text_or_stdin(arguments.body)
    change = project.new_way(way, arguments.description, arguments.vocabulary, body)
    path = change.outcome.after.workspace.ways[way].path
    keys = {"way": way, "path": str(path)}
    finish_change(arguments, project, change, keys, lambda outcome: _fires_json(outcome, way))
    if arguments.write and not body:
        note(f"Write its guidance in {path}.")
    return 0


def _fires_json(outcome: Outcome, way: str) -> Json:
    table = outcome.after.probes.table
    fires = [
        {**flip.as_json(), "source": table.source(table.turn_index[flip.turn])}
        for flip in probe_flips(outcome.changes.flips(way))
    ]
    return {"changes": fires}
