"""The account of an outcome: what the edits, the rivals and the refit did, down to the prompts."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial

from textual.content import Content

from alias_tui.evaluation.changes import Flip, Shift
from alias_tui.evaluation.outcome import Outcome
from alias_tui.errors import UserError
from alias_tui.matching.diff import CAUSES
from alias_tui.text import moved
from alias_tui.tui.content import DIM, WARN, fitted, fitted_id, line, lines, wrapped
from alias_tui.tui.dialogs.pick import PickDialog
from alias_tui.tui.figures import flip_style, trend, verdict
from alias_tui.tui.flows.context import Context
from alias_tui.tui.widgets.virtual_list import Heading

_WAYS_SHOWN = 6


@dataclass(frozen=True)
class _Entry:
    name: str
    shift: Shift
    flips: Callable[[], list[Flip]]


def show_account(context: Context) -> None:
    """Of the draft; or with none, of what has been saved and labelled since launch."""
    scores, state = context.session.needs_scores(), context.session.state
    title, outcome = "The draft against the saved files", state.outcome
    if not state.draft and state.first:
        title, outcome = "Since launch", Outcome(state.first, scores)
    if outcome is None or outcome.before is outcome.after:
        raise UserError("Nothing has changed yet, so there is no account to give.")
    headline = line(verdict(outcome), (f" {outcome.totals}", "bold"))
    lead = lines([headline, f"{outcome.at_same_recall} {outcome.confidence}"])
    dialog = PickDialog(title, list(_entries(outcome)), _draw_entry, "its prompts", lead=lead)
    context.ask(dialog, lambda entry: show_flips(context, entry.name, entry.flips()))


def show_flips(context: Context, title: str, flips: Sequence[Flip]) -> None:
    rows: list[Flip | Heading] = []
    for name, chosen in (
        ("for the worse", [flip for flip in flips if flip.is_cost]),
        ("for the better", [flip for flip in flips if flip.is_fix]),
        ("unlabelled", [flip for flip in flips if not (flip.is_fix or flip.is_cost)]),
    ):
        rows += [Heading(f"{name} ({len(chosen)})"), *chosen] if chosen else []
    dialog = PickDialog(
        title, rows, _draw_flip, "open way", empty="Nothing starts or stops firing."
    )
    context.ask(dialog, lambda flip: context.open_way(flip.way, flip.prompt))


def _entries(outcome: Outcome) -> Iterator[_Entry | Heading]:
    changes = outcome.changes
    for (name, shift), cause in zip(outcome.causes(), CAUSES, strict=True):
        yield _Entry(name, shift, partial(changes.flips, None, cause))
    for title, ways in zip(
        ("gained most", "lost most"), outcome.most_changed(_WAYS_SHOWN), strict=True
    ):
        if ways:
            yield Heading(title)
            yield from (
                _Entry(way, changes.by_way[way], partial(changes.flips, way)) for way in ways
            )


def _draw_entry(entry: _Entry, width: int, may_wrap: bool) -> list[Content]:
    room, style = min(44, width * 2 // 5), trend(entry.shift.fixes, entry.shift.costs)
    rows = wrapped(str(entry.shift), width - room - 1, 2 if may_wrap else 1)
    return [
        line((fitted_id("" if number else entry.name, room), "bold"), " ", (row, style or DIM))
        for number, row in enumerate(rows)
    ]


def _draw_flip(flip: Flip, width: int, may_wrap: bool) -> list[Content]:
    change = f"{flip.noun.split()[0]} {'starts' if flip.fires else 'stops'}"
    figures = f"{moved(flip.before, flip.after, '.3f'):>11}"
    lead = line(
        (f"{change:14}", flip_style(flip)), figures, ("≈ " if flip.is_close else "  ", WARN)
    )
    room = (width - lead.cell_length) // 3
    first, *rest = wrapped(
        str(flip.prompt), width - lead.cell_length - room - 1, 3 if may_wrap else 1
    )
    prompt = fitted(first, width - lead.cell_length - room)
    more = (line(" " * lead.cell_length, row) for row in rest)
    return [line(lead, prompt, (fitted_id(flip.way, room), DIM)), *more]
