"""`alias-tui review --next` prints the real turns that are most worth a judgement."""

from argparse import Namespace

from alias_tui.cli.json_forms import without_empty
from alias_tui.cli.opening import noted_scores
from alias_tui.cli.output import (
    Cell,
    Json,
    figure,
    note,
    print_heading,
    print_json,
    print_table,
    say,
)
from alias_tui.cli.traffic import named_source, read_traffic, resumable_progress
from alias_tui.evaluation.traffic.review_queue import ReviewCard
from alias_tui.project import Project
from alias_tui.project.reviewing import TranscriptSource, queue_row, review_id
from alias_tui.text import shortened

_TEXT_CHARACTERS = 300
_CONTEXT_CHARACTERS = 150


def print_next_turns(arguments: Namespace, project: Project) -> None:
    source = named_source(arguments)
    if source == TranscriptSource():
        source = project.last_replayed() or source
    index = read_traffic(project, source)
    with resumable_progress() as progress:
        replay = project.replay(index, progress, scores=noted_scores(project))
    cards = project.next_reviews(replay, arguments.next)
    if arguments.json:
        card_json = _brief_card_json if arguments.brief else queue_row
        print_json(arguments, {"turns": list(map(card_json, cards))})
    else:
        for card in cards:
            _print_card(card)
    if cards:
        note(
            'Give `alias-tui review --from FILE` an answer a line, as {"id": "…", "wanted": […], '
            '"acceptable": […]}. Every other fire then counts as wrong.'
        )
    elif arguments.next:
        note("No turn is left to review in these transcripts.")


def _brief_card_json(card: ReviewCard) -> Json:
    """Give a card with its turn shortened. An answer then names the turn by its `id`."""
    row, turn = queue_row(card), card.review.turn
    texts = {
        "turn": shortened(turn.headline, _TEXT_CHARACTERS),
        "after": shortened(turn.context, _CONTEXT_CHARACTERS),
    }
    lists = {key: row[key] for key in ("fires", "candidates", "wanted", "acceptable")}
    return {"id": row["id"], "why": row["why"], **without_empty(texts), **lists}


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
