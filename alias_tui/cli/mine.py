"""alias-tui mine"""

from argparse import Namespace

from alias_tui.cli.output import figure, note, print_json, print_table, say
from alias_tui.cli.piped import listed_prompts
from alias_tui.cli.scoring import scores_of
from alias_tui.evaluation.mining import Candidate, mine, own_intents
from alias_tui.evaluation.scores import Scores


def run(arguments: Namespace) -> int:
    seen = [prompt for path in arguments.sources for prompt in listed_prompts(path)]
    scores = scores_of(arguments)
    candidates = mine(scores, arguments.limit, seen)
    own = [found for way in scores.index.fitted_of for found in own_intents(scores, way)[:1]]
    own = own[: arguments.limit]
    if arguments.json:
        listed = {"candidates": candidates, "own_intents": own}
        print_json({key: [_as_json(scores, its) for its in found] for key, found in listed.items()})
        return 0
    if not candidates:
        note("No unlabelled prompt is near the bar. Add real prompts with --from FILE.")
    for title, found in (("Worth a label", candidates), ("To balance lopsided ways", own)):
        if found:
            say(f"{title} (bar {scores.bar:.3f})", "bold")
            print_table((">score", "way", "prompt", "from"), map(_row, found))
    return 0


def _row(found: Candidate) -> tuple[str, ...]:
    return figure(found.figure), found.way, str(found.prompt), found.source


def _as_json(scores: Scores, found: Candidate) -> dict[str, object]:
    cosine = scores.cosine(found.prompt, found.way)
    is_owned = found.origin == "neighbour"
    owners = scores.index.owners[scores.index.place[found.prompt]] if is_owned else ()
    own = max((scores.cosine(found.prompt, way) for way in owners), default=None)
    return {
        **found.prompt.as_json(),
        "way": found.way,
        "source": found.source,
        "cosine": cosine,
        "score": found.figure,
        "origin": found.origin,
        "own_cosine": own,
        "likely_intent": own is not None and cosine > own,
    }
