"""alias-tui mine"""

from argparse import Namespace

from alias_tui.cli.loading import note_problems
from alias_tui.cli.output import figure, note, print_json, print_table, say
from alias_tui.cli.scoring import scores_of
from alias_tui.curation.mining import Candidate, mine, own_intents
from alias_tui.files.engine import SeenPrompt, read_seen_prompts


def run(arguments: Namespace) -> int:
    seen: list[SeenPrompt] = []
    for path in arguments.sources:
        prompts, problems = read_seen_prompts(path)
        seen += prompts
        note_problems(problems)
    scores = scores_of(arguments)
    candidates = mine(scores, arguments.limit, seen)
    own = [found for way in scores.index.fitted_of for found in own_intents(scores, way)[:1]]
    own = own[: arguments.limit]
    if arguments.json:
        listed = {"candidates": candidates, "own_intents": own}
        print_json({key: list(map(_as_json, found)) for key, found in listed.items()})
        return 0
    if not candidates:
        note("No unlabelled prompt is near the bar. Add real prompts with --from FILE.")
    for title, found in (("Worth a label", candidates), ("To balance lopsided ways", own)):
        if found:
            say(f"{title} (bar {scores.bar:.3f})", "bold")
            print_table((">cosine", "way", "prompt", "from", ""), map(_row, found))
    return 0


def _row(found: Candidate) -> tuple[str, ...]:
    flag = "likely a true 1" * found.likely_intent
    return figure(found.cosine), found.way, found.prompt, found.source, flag


def _as_json(found: Candidate) -> dict[str, object]:
    return {**vars(found), "likely_intent": found.likely_intent}
