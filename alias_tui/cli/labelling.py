"""The commands for labels: `mine` finds pairs that are worth one, `label` and `unlabel` write."""

from argparse import Namespace

from alias_tui.cli.changes import write_at_once
from alias_tui.cli.opening import given_turn, listed_turns, open_project, print_score_notes
from alias_tui.cli.output import figure, note, print_json, print_table, say
from alias_tui.errors import UserError
from alias_tui.project.inputs import engine_log
from alias_tui.text import counted, listed


def run_mine(arguments: Namespace) -> int:
    # A --from with no FILE gives None.
    rows = [row for path in arguments.sources for row in listed_turns(path or engine_log())]
    project = open_project(arguments)
    scores = print_score_notes(project)
    candidates = project.mine(arguments.limit, rows)
    if arguments.json:
        pairs = [
            {
                **candidate.turn.as_probe_row(),
                "way": candidate.way,
                "source": candidate.source,
                "cosine": scores.cosine(candidate.turn, candidate.way),
                "score": candidate.figure,
                "origin": candidate.origin,
            }
            for candidate in candidates
        ]
        print_json(arguments, {"candidates": pairs})
    elif candidates:
        say(f"These pairs are worth a label (bar {scores.bar:.3f})", "bold")
        print_table(
            (">score", "way", "prompt", "from"),
            ((figure(pair.figure), pair.way, str(pair.turn), pair.source) for pair in candidates),
        )
    elif arguments.limit:
        note("No unlabelled prompt is near the bar. Add real prompts with --from FILE.")
    return 0


def run_label(arguments: Namespace) -> int:
    _check_label_usage(arguments)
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


def _check_label_usage(arguments: Namespace) -> None:
    if arguments.fit and arguments.as_evidence:
        raise UserError("Choose one of --fit and --as-evidence.")
    has_turn = arguments.prompt is not None or isinstance(arguments.command, str)
    if has_turn == (arguments.source is not None):
        raise UserError("Give either WAY 0|1 PROMPT, or --from FILE.")
    if arguments.source and arguments.description is not None:
        raise UserError("--description describes one command, so it cannot go with --from.")
    if has_turn and arguments.label is None:
        raise UserError("Give the WAY and the label, 0 or 1.")


def run_unlabel(arguments: Namespace) -> int:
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
