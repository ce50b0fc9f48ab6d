"""`alias-tui label` says that a turn must fire a way, or that it must not."""

from argparse import Namespace

from alias_tui.cli.changes import write_at_once
from alias_tui.cli.opening import given_turn, listed_turns, open_project
from alias_tui.cli.output import print_json, say
from alias_tui.errors import UserError
from alias_tui.text import counted, listed


def run(arguments: Namespace) -> int:
    _check_usage(arguments)
    project = open_project(arguments, may_create_files=True)
    way, label = arguments.way, arguments.label
    if arguments.source:
        change = project.label_listed(
            listed_turns(arguments.source),
            way,
            label,
            reply=arguments.reply,
            are_commands=arguments.command is not None,
            fit=arguments.fit,
        )
    else:
        change = project.label(
            way, [given_turn(arguments, arguments.prompt)], label, fit=arguments.fit
        )
    write_at_once(arguments, project, change)

    written = change.plan.written_rows
    if arguments.json and arguments.source:
        print_json(arguments, {"labelled": len(written)} if arguments.brief else {"rows": written})
    elif arguments.json:
        print_json(arguments, written[0])
    elif change.plan:
        files = listed([project.layout.short(file.path) for file in change.plan.rewrites], 3)
        say(f"Wrote {counted(len(written), 'label')}, changing {files}.")
    else:
        say("The files already say so, and nothing changes.")
    return 0


def _check_usage(arguments: Namespace) -> None:
    if arguments.fit and arguments.as_evidence:
        raise UserError("Choose one of --fit and --as-evidence.")
    has_turn = arguments.prompt is not None or isinstance(arguments.command, str)
    if has_turn == (arguments.source is not None):
        raise UserError("Give either WAY 0|1 PROMPT, or --from FILE.")
    if arguments.source and arguments.description is not None:
        raise UserError("--description describes one command, so it cannot go with --from.")
    if has_turn and arguments.label is None:
        raise UserError("Give the WAY and the label, 0 or 1.")
