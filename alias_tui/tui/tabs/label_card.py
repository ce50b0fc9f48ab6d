"""The Label tab's card, with all that it takes to answer 0 or 1, and its earlier answers."""

import re

from textual.content import Content

from alias_tui.evaluation.mining import LabelCandidate
from alias_tui.text import shortened
from alias_tui.tui.content import (
    BAD,
    DIM,
    GOOD,
    KEY,
    LABEL,
    WARN,
    Part,
    bold,
    hanging,
    hanging_with_way,
    key_hints,
    line,
    wrapped,
)
from alias_tui.tui.state import State
from alias_tui.tui.tabs.label_queue import Answer

_ORIGINS = {"neighbour": "an intent of", "panel": "a prompt of", "real": "a real prompt, from"}
_ANSWERS = {"0": "no", "1": "yes", "s": "skip", "v": "read the way"}
_NAME_WIDTH = 12
_ROOMY_HEIGHT = 18
_LONGEST_GIST = 400


def card_text(state: State, card: LabelCandidate, width: int, height: int) -> list[Part]:
    """Lead with the question. Of the way's body, only its opening is shown, and only with room."""
    is_roomy = height >= _ROOMY_HEIGHT
    alias = state.project.edit_of(card.way).alias
    prompt = wrapped(f"“{card.turn}”", width - 2, 8 if is_roomy else 3)
    facts = {
        "way": (alias.description, 4 if is_roomy else 2, ""),
        "vocabulary": (alias.vocabulary, 3 if is_roomy else 1, DIM),
        "body": (_gist(state.workspace.ways[card.way].last_file.body) if is_roomy else "", 3, DIM),
        "origin": (f"{_ORIGINS[card.origin]} {card.source}", 1, DIM),
        "today": (_how_it_scores(state, card), 2, DIM),
    }
    parts: list[Part] = [
        line("Should this fire ", (card.way, bold(KEY)), "?"),
        "",
        *((f"  {row}", bold(WARN)) for row in prompt),
        "",
        key_hints(_ANSWERS),
        *([""] if height > 12 else []),
    ]
    for name, (text, most_lines, style) in facts.items():
        if text:
            parts += hanging(line((f"{name:{_NAME_WIDTH}}", LABEL)), text, width, most_lines, style)
    return parts


def answer_row(answer: Answer, width: int, may_wrap: bool, *, is_marked: bool) -> list[Content]:
    probe, word = answer.probe, ("skip ", DIM)
    if probe:
        word = ("1 yes", bold(GOOD)) if probe.label else ("0 no ", bold(BAD))
    where = " fit " if probe and probe.is_fitted else "     "
    lead = line(("●" if is_marked else " ", KEY), word, (where, DIM))
    return hanging_with_way(lead, str(answer.turn), answer.way, width, 3 if may_wrap else 1)


def _gist(body: str) -> str:
    """Give the opening of a way's guidance, without its headings, comments and emphasis."""
    rows = (row.lstrip(" >-") for row in body[: 10 * _LONGEST_GIST].splitlines())
    prose = " ".join(row for row in rows if not row.startswith(("#", "<!--", "|")))
    return shortened(re.sub("[*`]", "", prose), _LONGEST_GIST)


def _how_it_scores(state: State, card: LabelCandidate) -> str:
    if not (state.scores and state.scores.is_ready(card.turn)):
        return f"score {card.figure:.3f}"
    reading = state.scores.reading(card.way, card.turn)
    return f"{reading.state}: {reading.reason}{', a close call' if reading.is_close else ''}"
