"""`alias-tui edit` previews a change to one way's alias, regexes or body, or writes it."""

from argparse import Namespace

from alias_tui.cli.changes import finish_change
from alias_tui.cli.json_forms import way_flips_json
from alias_tui.cli.opening import open_project, text_or_stdin
from alias_tui.project.editing import WayRewrite


def run(arguments: Namespace) -> int:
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
