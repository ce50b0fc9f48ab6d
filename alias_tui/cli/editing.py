"""The commands that change ways: `edit`, `new`, `move`, `split` and `reassign`.

Each previews its change, and writes it only with --write.
"""

from argparse import Namespace

from alias_tui.cli.changes import finish_change
from alias_tui.cli.json_forms import probe_flips, probe_flips_json, way_flips_json
from alias_tui.cli.opening import open_project, text_or_stdin
from alias_tui.cli.output import Json, note
from alias_tui.evaluation.outcome import Outcome
from alias_tui.model.edits import Reassign
from alias_tui.model.turn import Turn
from alias_tui.project.editing import WayRewrite


def run_edit(arguments: Namespace) -> int:
    project = open_project(arguments)
    way = project.workspace.any_way(arguments.way).id
    rewrite = WayRewrite(
        description=arguments.description,
        vocabulary=arguments.vocabulary,
        remove=arguments.remove,
        add=arguments.add,
        everywhere=arguments.everywhere,
        pattern=arguments.pattern,
        commands=arguments.commands,
        body=arguments.body and text_or_stdin(arguments.body),
    )
    change = project.edit(way, rewrite)
    return finish_change(
        arguments, project, change, {"way": way}, lambda outcome: way_flips_json(outcome, way)
    )


def run_new(arguments: Namespace) -> int:
    project = open_project(arguments, may_be_empty=True)
    way, body = arguments.way, text_or_stdin(arguments.body)
    change = project.new_way(way, arguments.description, arguments.vocabulary, body)
    path = change.outcome.after.workspace.ways[way].path
    keys = {"way": way, "path": str(path)}
    finish_change(
        arguments, project, change, keys, lambda outcome: _new_way_fires_json(outcome, way)
    )
    if arguments.write and not body:
        note(f"Write its guidance in {path}.")
    return 0


def _new_way_fires_json(outcome: Outcome, way: str) -> Json:
    table = outcome.after.probes.table
    fires = [
        {**flip.as_json(), "source": table.source(table.turn_index[flip.turn])}
        for flip in probe_flips(outcome.changes.flips(way))
    ]
    return {"changes": fires}


def run_move(arguments: Namespace) -> int:
    project = open_project(arguments)
    change = project.move_way(arguments.old, arguments.new)
    return finish_change(arguments, project, change, {"moved": dict(change.outcome.renamed)})


def run_split(arguments: Namespace) -> int:
    project = open_project(arguments)
    words = " ".join(arguments.word).split()
    intents = [Turn.checked(text) for text in arguments.intent]
    change = project.split_way(arguments.way, arguments.new, arguments.description, words, intents)
    path = change.outcome.after.workspace.ways[arguments.new].path
    keys = {"way": arguments.new, "path": str(path)}
    return finish_change(arguments, project, change, keys, _split_flips_json)


def _split_flips_json(outcome: Outcome) -> Json:
    return {"changes": probe_flips_json(outcome.changes.flips(None, "edit", "rival"))}


def run_reassign(arguments: Namespace) -> int:
    project = open_project(arguments)
    turns = [Turn.checked(text) for text in arguments.prompts]
    change = project.reassign(arguments.source, arguments.target, turns)
    (edit,) = (edit for edit in change.edits if isinstance(edit, Reassign))
    prompts = [turn.text for turn in edit.turns]
    keys = {"source": edit.source, "target": edit.target, "prompts": prompts}
    return finish_change(arguments, project, change, keys)
