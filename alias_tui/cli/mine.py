"""`alias-tui mine` lists the pairs of a prompt and a way that are most worth a label."""

from argparse import Namespace

from alias_tui.cli.opening import listed_turns, noted_scores, open_project
from alias_tui.cli.output import figure, note, print_json, print_table, say
from alias_tui.project.inputs import engine_log


def run(arguments: Namespace) -> int:
    # A --from with no FILE gives None.
    listed = [row for path in arguments.sources for row in listed_turns(path or engine_log())]
    project = open_project(arguments)
    scores = noted_scores(project)
    candidates = project.mine(arguments.limit, listed)
    if arguments.json:
        rows = [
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
        print_json(arguments, {"candidates": rows})
    elif candidates:
        say(f"These pairs are worth a label (bar {scores.bar:.3f})", "bold")
        print_table(
            (">score", "way", "prompt", "from"),
            ((figure(pair.figure), pair.way, str(pair.turn), pair.source) for pair in candidates),
        )
    elif arguments.limit:
        note("No unlabelled prompt is near the bar. Add real prompts with --from FILE.")
    return 0
