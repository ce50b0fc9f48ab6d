"""The rows in which turns go out to be reviewed, and the forms in which the answers come back."""

import json
from collections.abc import Callable
from pathlib import Path

from alias_tui.errors import FileError
from alias_tui.evaluation.traffic.review_queue import ReviewCard
from alias_tui.model.problem import Problem
from alias_tui.model.review import Review
from alias_tui.storage.files.json_text import Row, json_line, parse_row
from alias_tui.storage.files.reading import data_lines
from alias_tui.storage.formats.reviews import parse_reviews, review_row

_ID_LENGTH = 8
_JUDGEMENT_KEYS = ("wanted", "acceptable", "wrong", "undecided")
# This gives the review that an id names, stored or still blank, or None if it names no turn.
FindReview = Callable[[str], Review | None]


def review_id(review: Review) -> str:
    return review.turn.digest[:_ID_LENGTH]


def queue_row(card: ReviewCard) -> Row:
    """Give a card as a row to answer. A fire stays wrong unless the answer names it otherwise."""
    return {
        "id": review_id(card.review),
        "why": card.reason,
        **review_row(card.review.with_the_rest_wrong()),
        "fires": [ruling.way for ruling in card.fires],
        "unjudged": list(card.review.undecided),
        "candidates": [reading.way for reading in card.candidates],
    }


def parse_answers(text: str, path: Path, find: FindReview) -> tuple[list[Review], list[Problem]]:
    """Read reviews, where a row may name its turn by the queue's `id` in place of its text."""
    lines: list[str] = []
    problems = []
    for line, content in data_lines(_as_json_lines(text)):
        # Blank lines keep each row on its own line number, by which a problem is named.
        lines += [""] * (line - 1 - len(lines))
        try:
            row = parse_row(content, path, line)
        except FileError:
            row = {}  # `parse_reviews` reports the fault.
        if "text" in row or not isinstance(row.get("id"), str):
            lines.append(content)
        elif review := find(row["id"]):
            lines.append(json_line(_with_turn(row, review)))
        else:
            cause = 'its "id" names no turn of the reviews or of the last replay'
            problems.append(Problem(path, line, cause))
    reviews, unreadable = parse_reviews("\n".join(lines), path)
    return reviews, sorted([*problems, *unreadable], key=lambda problem: problem.line)


def _with_turn(answer: Row, review: Review) -> Row:
    known = {key: value for key, value in review_row(review).items() if key not in _JUDGEMENT_KEYS}
    if answer.get("why") == "random":
        known["random"] = True
    return known | answer


def _as_json_lines(text: str) -> str:
    """Take the rows out of a JSON document such as a printed queue, and leave any other text."""
    try:
        rows = json.loads(text)
    except (ValueError, RecursionError):
        return text
    if isinstance(rows, dict):
        is_one_row = "text" in rows or "id" in rows
        rows = [rows] if is_one_row and "\n" in text.strip() else rows.get("turns")
    return "\n".join(map(json_line, rows)) if isinstance(rows, list) else text
