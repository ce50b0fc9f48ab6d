"""The account of an outcome: what the edits, the rivals and the refit did, down to the turns."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial

from textual.content import Content

from alias_tui.errors import UserError
from alias_tui.evaluation.flips import Flip, Shift, signed
from alias_tui.evaluation.outcome import Outcome
from alias_tui.text import moved
from alias_tui.tui.content import (
    DIM,
    WARN,
    WIDEST_ID,
    bold,
    fitted_id,
    hanging,
    hanging_with_way,
    line,
)
from alias_tui.tui.dialogs import PickDialog
from alias_tui.tui.figures import flip_change, flip_turn, gain_style, outcome_text
from alias_tui.tui.messages import OpenWay
from alias_tui.tui.session import Session
from alias_tui.tui.state import Pairing
from alias_tui.tui.widgets.prompt_list import PromptList
from alias_tui.tui.widgets.virtual_list import Heading
from alias_tui.tui.workers import in_thread, work

_WAYS_SHOWN = 6
_MOST_LINES = 3


@dataclass(frozen=True)
class _Entry:
    """The flips of one cause, or of one way."""

    name: str
    shift: Shift
    list_flips: Callable[[], list[Flip]]


@work()
async def show_account(session: Session) -> None:
    """Give the account of the draft or, with no draft, of all that was done since the launch."""
    project, launch_scores = session.scored_project(), session.launch_scores
    title, outcome = "The draft against the saved files", project.outcome
    if not project.draft and launch_scores:
        title = "Since the launch"
        outcome = await in_thread(lambda: project.outcome_since(launch_scores), holds_keys=True)
    if outcome.before is outcome.after:
        raise UserError("Nothing has changed yet, so there is no account to give.")
    lead, entries = await in_thread(
        lambda: (outcome_text(outcome, with_causes=False), list(_entries(outcome))), holds_keys=True
    )

    # Closing a list of turns goes back to the account.
    while entry := await session.ask(
        PickDialog(title, entries, _draw_entry, "list its turns", lead=lead)
    ):
        flips = await in_thread(entry.list_flips, holds_keys=True)
        if await show_flips(session, entry.name, flips):
            return


@work()
async def show_turns(session: Session, title: str, rows: Sequence[Pairing | Heading]) -> None:
    """List the turns behind a number, and open the way of the one that is picked."""
    prompts = PromptList(session.state)
    prompts.names_every_way = True
    dialog = PickDialog(title, rows, prompts.draw_pair, "open the way", empty="There is no turn.")
    pair = await session.ask(dialog)
    if pair:
        session.post_message(OpenWay(pair.way, pair.turn))


async def show_flips(session: Session, title: str, flips: Sequence[Flip]) -> bool:
    """List flips, the harmful ones first. Say whether one was picked, and its way opened."""
    groups = {
        "for the worse": [flip for flip in flips if flip.is_cost],
        "for the better": [flip for flip in flips if flip.is_fix],
        "not counted": [flip for flip in flips if not flip.worth],
    }
    rows: list[Flip | Heading] = []
    for name, group in groups.items():
        if group:
            rows += [Heading(f"{name} ({len(group):,})"), *group]
    empty = "Nothing starts or stops firing."
    flip = await session.ask(PickDialog(title, rows, _draw_flip, "open the way", empty=empty))
    if flip:
        session.post_message(OpenWay(flip.way, flip.turn))
    return flip is not None


def _entries(outcome: Outcome) -> Iterator[_Entry | Heading]:
    changes = outcome.changes
    for cause, name, shift in outcome.causes():
        yield _Entry(name, shift, partial(changes.flips, None, cause))
    titles = ("gained most", "lost most")
    for title, ways in zip(titles, outcome.most_changed(_WAYS_SHOWN), strict=True):
        if ways:
            yield Heading(title)
        for way in ways:
            yield _Entry(way, changes.by_way[way], partial(changes.flips, way))


def _draw_entry(entry: _Entry, width: int, may_wrap: bool) -> list[Content]:
    name = fitted_id(entry.name, min(WIDEST_ID, width * 2 // 5))
    net = f" {signed(entry.shift.net):>7}  ", bold(gain_style(entry.shift.net))
    most_lines = _MOST_LINES if may_wrap else 1
    return hanging(line((name, "bold"), net), str(entry.shift), width, most_lines, DIM)


def _draw_flip(flip: Flip, width: int, may_wrap: bool) -> list[Content]:
    figures = f"{moved(flip.before, flip.after, '.3f'):>11}"
    lead = line(flip_change(flip), figures, ("≈ " if flip.is_close else "  ", WARN))
    return hanging_with_way(lead, flip_turn(flip), flip.way, width, _MOST_LINES if may_wrap else 1)
