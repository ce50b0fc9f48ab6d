"""The card of a candidate: all that is needed to answer 0 or 1."""

from textual.content import Content

from alias_tui.evaluation.mining import Candidate
from alias_tui.matching.reading import Reading
from alias_tui.tui.content import DIM, KEY, WARN, Part, bold, line, lines
from alias_tui.tui.snapshot import Snapshot
from alias_tui.tui.widgets.way_text import way_text

_ORIGINS = {"neighbour": "an intent of", "panel": "from", "real": "a real prompt, from"}


def card_text(
    state: Snapshot, card: Candidate, reading: Reading | None, *, is_roomy: bool
) -> Content:
    way = state.workspace.ways[card.way]
    alias, gap = state.draft.alias(way), list[Part]([""] if is_roomy else [])
    figures: Part = (f"score {card.figure:.3f}", DIM)
    if reading:
        close = ", a close call" if reading.is_close else ""
        figures = line(
            (f"{reading.state}: ", bold(WARN if reading.fires else DIM)), f"{reading.reason}{close}"
        )
    # What is short and always there comes first, so that it stays put from card to card.
    return lines(
        [
            figures,
            (f"{_ORIGINS.get(card.origin, 'from')} {card.source}", DIM),
            *gap,
            (f"“{str(card.prompt)[:600]}”", "bold"),
            *gap,
            line(("Should it fire ", DIM), (card.way, bold(KEY)), ("?", DIM)),
            alias.description,
            (alias.vocabulary, "italic"),
            *gap,
            way_text(way, is_brief=True),
        ]
    )
