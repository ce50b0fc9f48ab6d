"""alias-tui overlap"""

from argparse import Namespace

from alias_tui.cli.loading import sound_workspace
from alias_tui.cli.output import figure, note, print_json, print_table
from alias_tui.cli.scoring import scores_of
from alias_tui.evaluation.overlap import closest_pairs, pulling_words


def run(arguments: Namespace) -> int:
    scores = scores_of(arguments, sound_workspace(arguments).for_the_fit())
    pairs = [(pair, pulling_words(scores, pair)) for pair in closest_pairs(scores, arguments.limit)]
    if arguments.json:
        rows = [{**vars(pair), "words": list(map(vars, pulls))} for pair, pulls in pairs]
        print_json({"pairs": rows})
    elif pairs:
        print_table(
            (">cosine", "way", "and", "pulled together by"),
            (
                (figure(pair.cosine), *pair.ways, " ".join(dict.fromkeys(p.word for p in pulls)))
                for pair, pulls in pairs
            ),
        )
    else:
        note("There are no two ways that are not kin.")
    return 0
