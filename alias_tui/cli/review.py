"""`alias-tui review` stores, lists, changes, removes and shares judgements of real turns."""

from argparse import Namespace
from collections.abc import Sequence
from typing import get_args

from alias_tui.cli.changes import note_whether_saved, write_at_once, write_if_asked
from alias_tui.cli.opening import note_all, open_project
from alias_tui.cli.output import (
    Json,
    note,
    print_json,
    print_remainder,
    print_table,
    row_limit,
    say,
)
from alias_tui.cli.review_queue import print_next_turns
from alias_tui.cli.wording import short_turn
from alias_tui.errors import UserError
from alias_tui.model.review import Judgement, Review
from alias_tui.project import Project
from alias_tui.project.reviewing import review_id, review_row
from alias_tui.text import counted

_JUDGEMENTS: tuple[Judgement, ...] = get_args(Judgement)


def run(arguments: Namespace) -> int:
    jobs = {
        "--next": (arguments.next is not None, print_next_turns),
        "--from": (arguments.source is not None, _store),
        "--list": (arguments.list, _list),
        "--set": (arguments.set is not None, _change),
        "--remove": (arguments.remove is not None, _remove),
        "--share": (arguments.share is not None, _share),
    }
    chosen = [flag for flag, (is_asked, _) in jobs.items() if is_asked]
    if len(chosen) != 1:
        raise UserError(f"Choose one of {', '.join(jobs)}. To start, run `review --next 10`.")
    _check_companions(arguments, chosen[0])
    _, job = jobs[chosen[0]]
    job(arguments, open_project(arguments, may_create_files=chosen == ["--from"]))
    return 0


def _check_companions(arguments: Namespace, job: str) -> None:
    """Refuse a flag that the chosen job would silently ignore."""
    companions = {
        "--next": ("PATH and --all-projects", arguments.paths or arguments.all_projects),
        "--list": ("--way and --limit", arguments.way or arguments.limit is not None),
        "--set": (
            "--wanted, --acceptable and --wrong",
            any(getattr(arguments, judgement) for judgement in _JUDGEMENTS),
        ),
    }
    for owner, (names, is_given) in companions.items():
        if is_given and owner != job:
            raise UserError(f"{names} go with {owner}.")


def _store(arguments: Namespace, project: Project) -> None:
    change, reviews = project.import_reviews(arguments.source)
    write_at_once(arguments, project, change)
    if arguments.brief:
        print_json(arguments, {"stored": len(reviews)})
    elif arguments.json:
        print_json(arguments, {"rows": [_review_json(arguments, review) for review in reviews]})
    else:
        say(f"Stored {counted(len(reviews), 'review')}.")


def _list(arguments: Namespace, project: Project) -> None:
    reviews = project.reviews_about(arguments.way) if arguments.way else project.workspace.reviews
    limit = row_limit(arguments)
    _print_reviews(arguments, reviews[max(0, len(reviews) - limit) :], {"total": len(reviews)})
    if not reviews:
        note("There is no such review. `alias-tui review --next 10` gives turns to judge.")
    elif not arguments.json:
        print_remainder(len(reviews), limit)


def _change(arguments: Namespace, project: Project) -> None:
    names = {judgement: getattr(arguments, judgement) for judgement in _JUDGEMENTS}
    if not any(names.values()):
        raise UserError("--set needs a way after --wanted, --acceptable or --wrong.")
    review = project.rejudged(project.review_named(arguments.set), names)
    write_at_once(arguments, project, project.store_reviews([review]))
    _print_reviews(arguments, [review])


def _remove(arguments: Namespace, project: Project) -> None:
    named = map(project.review_named, arguments.remove)
    reviews = list({review.turn: review for review in named}.values())
    write_at_once(arguments, project, project.remove_reviews(reviews))
    if arguments.json:
        print_json(arguments, {"removed": [_review_json(arguments, review) for review in reviews]})
    else:
        say(f"Removed {counted(len(reviews), 'review')}.")


def _share(arguments: Namespace, project: Project) -> None:
    proposal = project.share_reviews(list(map(project.review_named, arguments.share)) or None)
    change, path = proposal.change, project.layout.short(project.layout.shared_reviews)
    is_written = write_if_asked(arguments, project, change)
    if arguments.json:
        document = {
            "path": path,
            # Even the brief form gives every text in full, since all of it would be shared.
            "rows": [{"id": review_id(r), **review_row(r)} for r in proposal.shared],
            "withheld": [{"id": review_id(r), "secrets": kinds} for r, kinds in proposal.withheld],
            "written": is_written,
        }
        print_json(arguments, document)
    elif proposal.shared:
        say(f"Anyone who can read the repository will see all of this, in {path}.", "bold")
        for review in proposal.shared:
            say()
            row = {"id": review_id(review), **review_row(review)}
            print_table(("", ""), ((key, _as_text(value)) for key, value in row.items() if value))
    note_all(
        f"The review {review_id(review)} is withheld, as it may hold a secret: {', '.join(kinds)}."
        for review, kinds in proposal.withheld
    )
    note_whether_saved(arguments, change)


def _as_text(value: object) -> str:
    return ", ".join(map(str, value)) if isinstance(value, list) else str(value)


def _print_reviews(
    arguments: Namespace, reviews: Sequence[Review], further_keys: Json | None = None
) -> None:
    if arguments.json:
        rows = [_review_json(arguments, review) for review in reviews]
        print_json(arguments, {"rows": rows, **(further_keys or {})})
        return
    print_table(
        ("id", "kept", "turn", "wanted", "acceptable"),
        (
            (
                review_id(review),
                "shared" if review.is_shared else "private",
                short_turn(review.turn),
                ", ".join(review.wanted),
                ", ".join(review.acceptable),
            )
            for review in reviews
        ),
    )


def _review_json(arguments: Namespace, review: Review) -> Json:
    if not arguments.brief:
        return {"id": review_id(review), **review_row(review)}
    return {
        "id": review_id(review),
        "turn": short_turn(review.turn),
        "wanted": review.wanted,
        "acceptable": review.acceptable,
    }
