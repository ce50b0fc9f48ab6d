"""Reading and writing reviews. Their text is private, so no message here may quote it."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import msgspec

from alias_tui.errors import FileError, LimitError
from alias_tui.model import limits
from alias_tui.model.layout import Layout
from alias_tui.model.problem import ROW_NOT_USED, Problem, fault_as_problem
from alias_tui.model.review import Review
from alias_tui.model.turn import LANES, Lane, Turn, turn_fault
from alias_tui.storage.files.json_text import (
    Row,
    check_version,
    json_line,
    parse_row,
    row_lines,
    validated_row,
)
from alias_tui.storage.files.reading import keeping_last_parse

VERSION = 1
_VERSION_KEY = "alias_tui_reviews"
FIRST_LINE = json_line({_VERSION_KEY: VERSION}) + "\n"
# `review --next` prints these beside each turn, and they come back with the answers.
QUEUE_KEYS = ("id", "fires", "candidates", "unjudged", "why", "turn", "after")


class _StoredReview(msgspec.Struct):
    text: str
    wanted: tuple[str, ...]
    lane: Lane | None = None
    context: str | None = None
    description: str | None = None
    acceptable: tuple[str, ...] | None = None
    wrong: tuple[str, ...] | None = None
    undecided: tuple[str, ...] | None = None
    conversation: str | int | None = None
    uuid: str | int | None = None
    random: bool = True
    fires: tuple[str, ...] | None = None  # The author was shown these ways as firing.


_KNOWN_KEYS = frozenset((*_StoredReview.__struct_fields__, *QUEUE_KEYS))


def review_files(layout: Layout) -> list[Path]:
    """List the files that reviews are read from. A later file's review of a turn wins."""
    if layout.reviews_override:
        return [layout.reviews_override]
    return [layout.shared_reviews, layout.private_reviews]


def parse_reviews(text: str, path: Path) -> tuple[list[Review], list[Problem]]:
    """Read every row that can be read, but raise FileError if a later release wrote the file."""
    by_line, problems = reviews_by_line(text, path)
    return list(by_line.values()), list(problems)


@keeping_last_parse
def reviews_by_line(
    text: str, path: Path, *, is_shared: bool = False
) -> tuple[Mapping[int, Review], Sequence[Problem]]:
    reviews: dict[int, Review] = {}
    problems: list[Problem] = []
    for line, content in row_lines(text, path):
        version: object = VERSION
        with fault_as_problem(problems, "lost", ROW_NOT_USED):
            row = parse_row(content, path, line)
            if _VERSION_KEY in row:
                version = row[_VERSION_KEY]
            else:
                reviews[line] = _review(row, is_shared, path, line)
        check_version(version, VERSION, path, line)
        check_review_count(len(reviews) + len(problems), path)
    return reviews, problems


def review_row(review: Review) -> Row:
    """Give a review as it is stored, without the optional keys that have their defaults."""
    turn = review.turn
    row: Row = {"lane": turn.lane, "text": turn.text}
    optional_texts = {
        "context": turn.context,
        "description": turn.description,
        "conversation": review.conversation,
        "uuid": review.uuid,
    }
    row |= {key: text for key, text in optional_texts.items() if text}
    row |= {"wanted": list(review.wanted), "acceptable": list(review.acceptable)}
    if review.wrong is not None:
        row["wrong"] = list(review.wrong)
    if review.undecided:
        row["undecided"] = list(review.undecided)
    if not review.is_random:
        row["random"] = False
    return row | {key: value for key, value in review.extra.items() if key not in _KNOWN_KEYS}


def reviewed_turn_fault(turn: Turn) -> str | None:
    """Say why a turn cannot be kept in a review. Real turns may be longer than probes."""
    return turn_fault(
        turn.text, turn.context, turn.description, turn.lane, limits.REVIEW_CHARACTERS
    )


def check_review_count(count: int, path: Path) -> None:
    if count > limits.REVIEWS:
        raise LimitError(f"{path} holds more reviews than the limit of {limits.REVIEWS:,}.")


def _review(row: Row, is_shared: bool, path: Path, line: int) -> Review:
    # This is checked first because msgspec's message would quote the value.
    if row.get("lane") not in (None, *LANES):
        raise FileError(path, '"lane" is not "prompt" or "command"', line)
    stored = validated_row(row, _StoredReview, path, line)
    lane = stored.lane or "prompt"
    # The length is checked before a Turn is made, which takes many times the memory of its text.
    parts = (stored.text, stored.context, stored.description)
    if fault := turn_fault(*parts, lane, limits.REVIEW_CHARACTERS):
        raise FileError(path, fault, line)
    review = Review(
        turn=Turn(stored.text, stored.context or "", lane, stored.description or ""),
        wanted=stored.wanted,
        acceptable=stored.acceptable or (),
        wrong=stored.wrong,
        undecided=stored.undecided or (),
        conversation="" if stored.conversation is None else str(stored.conversation),
        uuid="" if stored.uuid is None else str(stored.uuid),
        is_random=stored.random,
        is_shared=is_shared,
        extra={key: value for key, value in row.items() if key not in _KNOWN_KEYS},
    )
    return review if stored.fires is None else review.with_unmarked_wrong(stored.fires)
