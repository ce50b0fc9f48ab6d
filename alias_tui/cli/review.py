"""`alias-tui review` offers real turns to judge, and keeps the judgements.

`alias-tui forget` deletes them, with all other private data of every workspace.
"""

from argparse import Namespace
from collections.abc import Sequence
from typing import get_args

from alias_tui.cli.changes import note_whether_saved, write_at_once, write_if_asked
from alias_tui.cli.json_forms import without_empty
from alias_tui.cli.opening import open_project, print_score_notes
from alias_tui.cli.output import (
    Cell,
    Json,
    figure,
    note,
    note_all,
    print_heading,
    print_json,
    print_remainder,
    print_table,
    row_limit,
    say,
)
from alias_tui.cli.traffic import named_source, read_traffic, resumable_progress
from alias_tui.cli.wording import short_turn
from alias_tui.errors import UserError
from alias_tui.evaluation.traffic.review_queue import ReviewCard
from alias_tui.model.review import Judgement, Review
from alias_tui.project import Project
from alias_tui.project.reviewing import (
    TranscriptSource,
    forget_private_data,
    private_data,
    queue_row,
    review_id,
    review_row,
)
from alias_tui.text import counted, shortened

_JUDGEMENTS: tuple[Judgement, ...] = get_args(Judgement)
_TEXT_CHARACTERS = 300
_CONTEXT_CHARACTERS = 150


def run_review(arguments: Namespace) -> int:
    jobs = {
        "--next": (arguments.next is not None, _print_next_turns),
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
    named = [project.review_named(name) for name in arguments.share]
    # With none named, every private review is proposed. Only `--write` shares them.
    proposal = project.share_reviews(named or None)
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
        ("id", "visibility", "turn", "wanted", "acceptable"),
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


def _print_next_turns(arguments: Namespace, project: Project) -> None:
    source = named_source(arguments)
    if source == TranscriptSource():
        source = project.last_replayed() or source
    index = read_traffic(project, source)
    with resumable_progress() as progress:
        print_score_notes(project)
        replay = project.replay(index, progress)
    cards = project.next_reviews(replay, arguments.next)
    if arguments.json:
        card_json = _brief_card_json if arguments.brief else queue_row
        print_json(arguments, {"turns": list(map(card_json, cards))})
    else:
        for card in cards:
            _print_card(card)
    if cards:
        note(
            'Write one answer on each line of a file, as {"id": "…", "wanted": […], "acceptable": '
            "[…]}, and run `alias-tui review --from FILE`. Every other fire then counts as wrong."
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


def run_forget(arguments: Namespace) -> int:
    files = forget_private_data() if arguments.write else private_data()
    if arguments.json:
        is_written = bool(arguments.write and files)
        print_json(arguments, {"files": list(map(str, files)), "written": is_written})
    else:
        for path in files:
            say(str(path))
    if not files:
        note("There is no private data.")
    elif arguments.write:
        note(
            f"Deleted {counted(len(files), 'file')}. Shared reviews and transcripts are untouched."
        )
    else:
        note(
            "This is a preview. Add --write to delete these files, which hold the private reviews "
            "of every workspace. That cannot be undone."
        )
    return 0
