"""`alias-tui review --next` prints the real turns that are most worth a judgement."""

from argparse import Namespace

from alias_tui.cli.opening import noted_scores
from alias_tui.cli.output import Cell, figure, note, print_heading, print_json, print_table, say
from alias_tui.cli.traffic import named_source, read_traffic, resumable_progress
from alias_tui.evaluation.traffic.review_queue import ReviewCard
from alias_tui.project import Project
from alias_tui.project.reviewing import TranscriptSource, queue_row, review_id
from alias_tui.text import shortened

_TEXT_CHARACTERS = 600
_CONTEXT_CHARACTERS = 200


def print_next_turns(arguments: Namespace, project: Project) -> None:
    source = named_source(arguments)
    if source == TranscriptSource():
        source = project.last_replayed() or source
    index = read_traffic(project, source)
    with resumable_progress() as progress:
        replay = project.replay(index, progress, scores=noted_scores(project))
    cards = project.next_reviews(replay, arguments.next)
    if arguments.json:
        print_json(arguments, {"turns": list(map(queue_row, cards))})
    else:
        for card in cards:
            _print_card(card)
    if cards:
        note(
            "Fill in `wanted` and `acceptable` of each row of --json, and give the rows to "
            "`alias-tui review --from FILE`. Every other fire then counts as wrong."
        )
    elif arguments.next:
        note("No turn is left to review in these transcripts.")


def _print_card(card: ReviewCard) -> None:
    turn = card.review.turn
    print_heading(f"{review_id(card.review)}  {shortened(turn.headline, _TEXT_CHARACTERS)}")
    for name, text in (("Described as", turn.description), ("After", turn.context)):
        if text:
            say(f"  {name}: {shortened(text, _CONTEXT_CHARACTERS)}", "dim")
    rows: list[tuple[Cell, ...]] = [
        (
            "  fires",
            figure(ruling.reading.figure if ruling.reading else None),
            ruling.way,
            ruling.rule,
        )
        for ruling in card.fires
    ]
    rows += [("  nearest", figure(reading.figure), reading.way, "") for reading in card.candidates]
    print_table(("", "", "", ""), rows)
