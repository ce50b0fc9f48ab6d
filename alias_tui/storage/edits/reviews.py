"""The edits that change reviews, in memory and in their files."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from alias_tui.errors import UserError
from alias_tui.model.edits import Edit, HandOverReviews, MoveWay, SetReviews
from alias_tui.model.layout import Layout
from alias_tui.model.review import Review
from alias_tui.model.turn import Turn
from alias_tui.model.workspace import Workspace
from alias_tui.storage.files.journal import Rewrite
from alias_tui.storage.files.json_text import json_line
from alias_tui.storage.files.reading import data_lines, read_text_if_present
from alias_tui.storage.files.row_files import with_rows
from alias_tui.storage.formats.reviews import (
    FIRST_LINE,
    QUEUE_KEYS,
    check_review_count,
    review_files,
    review_row,
    reviewed_turn_fault,
    reviews_by_line,
)
from alias_tui.text import counted

ReviewEdit = SetReviews | HandOverReviews | MoveWay


def with_reviews_edited(workspace: Workspace, edit: ReviewEdit) -> Workspace:
    reviews: list[Review] = []
    for is_shared in (True, False):
        in_file = [review for review in workspace.reviews if review.is_shared == is_shared]
        reviews += filter(None, _edited_file(in_file, edit, workspace.layout, is_shared=is_shared))
    is_unchanged = tuple(reviews) == workspace.reviews
    return workspace if is_unchanged else replace(workspace, reviews=tuple(reviews))


def review_rewrites(layout: Layout, edits: Sequence[Edit], notes: list[str]) -> Iterator[Rewrite]:
    """Edit each file of reviews by itself, since the workspace does not hold all of their rows.

    `--reviews FILE` replaces the stored reviews for one run, and a private review hides a shared
    one of the same turn. A move or a split must still update the ids in all of them.
    """
    files = {layout.shared_reviews: "shared", layout.private_reviews: "private"}
    if layout.reviews_override:
        chosen = layout.reviews_override.resolve()
        files = {path: kind for path, kind in files.items() if path.resolve() != chosen}
        files[layout.reviews_override] = "chosen"
    for path, kind in files.items():
        kinds = ReviewEdit if path in review_files(layout) else HandOverReviews | MoveWay
        file_edits = [edit for edit in edits if isinstance(edit, kinds)]
        if not file_edits:
            continue
        rewrite, changed_count = _file_rewrite(path, file_edits, layout, is_shared=kind == "shared")
        if not changed_count:
            continue
        if not any(isinstance(edit, SetReviews) for edit in file_edits):
            what = counted(changed_count, "private review" if kind == "private" else "review")
            where = "" if kind == "private" else f" in {layout.short(path)}"
            notes.append(f"The change is carried over to {what}{where}.")
        yield rewrite


def _file_rewrite(
    path: Path, edits: Sequence[ReviewEdit], layout: Layout, *, is_shared: bool
) -> tuple[Rewrite, int]:
    """Give the rewrite of one file, and the number of its rows that change."""
    text = read_text_if_present(path)
    stored, unreadable_rows = reviews_by_line(text or "", path, is_shared=is_shared)
    reviews: list[Review | None] = list(stored.values())
    for edit in edits:
        reviews = _edited_file(reviews, edit, layout, is_shared=is_shared)
    check_review_count(len(list(filter(None, reviews))) + len(unreadable_rows), path)
    lines = dict(data_lines(text or ""))
    replaced = {
        line: _updated_line(lines[line], old, new) if new else None
        for (line, old), new in zip(stored.items(), reviews, strict=False)
        if new != old
    }
    appended = [json_line(review_row(review)) for review in reviews[len(stored) :] if review]
    new_text = with_rows(text or FIRST_LINE, replaced, appended)
    return Rewrite(path, text, new_text, is_private=not is_shared), len(replaced) + len(appended)


def _updated_line(line: str, old: Review, new: Review) -> str:
    """Change only the keys that differ, so that the row keeps its author's order and form."""
    row, old_row, new_row = json.loads(line), review_row(old), review_row(new)
    dropped = old_row.keys() - new_row.keys()
    changed = {key: value for key, value in new_row.items() if old_row.get(key) != value}
    # A row that `review --next` printed lists the ways that fired, and those ids would go stale.
    # So the queue's keys are dropped, and the fires that the review rejected are kept as "wrong".
    # In any other row, a key such as "id" or "why" is the author's own.
    if "fires" in row:
        dropped.update(QUEUE_KEYS)
        if "wrong" in new_row:
            changed["wrong"] = new_row["wrong"]
    return json_line({key: value for key, value in row.items() if key not in dropped} | changed)


def _edited_file(
    reviews: Sequence[Review | None], edit: ReviewEdit, layout: Layout, *, is_shared: bool
) -> list[Review | None]:
    """Edit the reviews of one file. Each keeps its index, and one that is removed becomes None."""
    if isinstance(edit, MoveWay):
        return [review and _moved(review, edit) for review in reviews]
    if isinstance(edit, HandOverReviews):
        digests = set(edit.digests)
        return [review and _handed_over(review, edit, digests) for review in reviews]
    arriving: dict[Turn, list[Review]] = {}
    for review in _checked(edit.reviews, layout):
        if review.is_shared == is_shared:
            arriving.setdefault(review.turn, []).append(review)
    replaced = {*edit.removed, *(review.turn for review in edit.reviews)}
    result: list[Review | None] = []
    for stored in reviews:
        if stored is None or stored.turn not in replaced:
            result.append(stored)
        else:
            result.append(arriving[stored.turn].pop(0) if arriving.get(stored.turn) else None)
    return result + [review for waiting in arriving.values() for review in waiting]


def _checked(reviews: Sequence[Review], layout: Layout) -> list[Review]:
    """Refuse a review that could not be read back, and settle which file each one goes to."""
    for review in reviews:
        if fault := reviewed_turn_fault(review.turn):
            raise UserError(f"The review cannot be stored, because {fault}.")
    # A private review would hide a shared one of the same turn, so both stay private.
    private_turns = {review.turn for review in reviews if not review.is_shared}
    return [
        replace(review, is_shared=False)
        if review.is_shared and (layout.reviews_override or review.turn in private_turns)
        else review
        for review in reviews
    ]


def _moved(review: Review, move: MoveWay) -> Review:
    ways = (*review.named_ways, *(review.wrong or ()), *review.undecided)
    return (
        review.with_ids(move.renamed) if any(move.renamed(way) != way for way in ways) else review
    )


def _handed_over(review: Review, edit: HandOverReviews, digests: set[str]) -> Review:
    """Update a review for a way that was split in two.

    The turns with these digests now want the new way. The author has not judged between the two
    halves, so on any turn that allowed the old way, neither half becomes a misfire.
    """
    if edit.source in review.wanted and review.turn.digest in digests:
        return review.with_judgement(edit.target, "wanted").with_judgement(
            edit.source, "acceptable"
        )
    if edit.source in review.named_ways and edit.target not in review.named_ways:
        return review.with_judgement(edit.target, "acceptable")
    return review
