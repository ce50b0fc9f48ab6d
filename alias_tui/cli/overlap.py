"""`alias-tui overlap` lists the ways whose aliases are closest. It needs no probes."""

from argparse import Namespace

from msgspec import to_builtins

from alias_tui.cli.opening import open_project, print_score_notes
from alias_tui.cli.output import figure, note, print_json, print_table


def run(arguments: Namespace) -> int:
    project = open_project(arguments)
    print_score_notes(project, project.scores_without_evidence)
    pulls = {pair: project.pulling_words(pair) for pair in project.closest_aliases(arguments.limit)}
    words = {pair: list(dict.fromkeys(pull.word for pull in pulls[pair])) for pair in pulls}
    if arguments.json:
        rows = [
            {
                **to_builtins(pair),
                "words": words[pair] if arguments.brief else to_builtins(pulls[pair]),
            }
            for pair in pulls
        ]
        print_json(arguments, {"pairs": rows})
    elif pulls:
        print_table(
            (">cosine", "way", "and", "pulled together by"),
            ((figure(pair.cosine), *pair.ways, " ".join(words[pair])) for pair in pulls),
        )
    elif arguments.limit:
        note("There are no two ways that are not kin.")
    return 0
