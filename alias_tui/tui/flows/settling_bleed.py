"""Settling a whole pair or group of bleed at once, by accepting it or by labelling it."""

from alias_tui.errors import UserError
from alias_tui.evaluation.bleed import BleedPair, unlabelled_crossings
from alias_tui.evaluation.tally import compared_tallies
from alias_tui.text import counted
from alias_tui.tui.content import DIM, GOOD, Part, lines
from alias_tui.tui.dialogs.confirm import Question, SlowConfirmDialog
from alias_tui.tui.dialogs.form import FormDialog
from alias_tui.tui.session import Session
from alias_tui.tui.widgets.bleed_queue import QueueRow
from alias_tui.tui.workers import in_thread, work

_ANSWERS = {"0": "none may fire", "1": "all must fire"}


@work()
async def accept(session: Session, row: QueueRow) -> None:
    pairs = await _pairs_that_bleed(session, row)
    what = counted(len(pairs), "pair")
    dialog = FormDialog(
        f"Accept {what} as meant",
        f"Why is the bleed of {row.name} meant? The reason is kept in the workspace.",
        {"": ""},
        lambda reason: session.project.accept_bleed(pairs, reason),
    )
    change = await session.ask(dialog)
    if change and await session.apply(change):
        session.tell(f"Accepted {what}. Press u to undo that, or D to list the decisions.", GOOD)


@work()
async def label_all(session: Session, row: QueueRow) -> None:
    pairs = await _pairs_that_bleed(session, row)
    project, crossings = session.project, unlabelled_crossings(pairs)
    if not crossings:
        raise UserError("Every prompt here is confirmed already.")
    what = counted(len(crossings), "prompt")

    def question() -> Question:
        parts: list[Part] = []
        for key in _ANSWERS:
            after = project.label_bleed(pairs, int(key)).outcome.after
            parts.append(
                f"With {key}: {compared_tallies(project.saved.scores.totals, after.totals)}"
            )
        parts += ["They are kept as evidence, so the bar stays.", ""]
        parts += [(f"{way}: {turn}", DIM) for turn, way in crossings]
        return lines(parts), _ANSWERS

    key = await session.ask(SlowConfirmDialog(f"Label {what} of {row.name}?", question))
    if key and await session.apply(session.project.label_bleed(pairs, int(key))):
        session.tell(f"Labelled {what} {key}. Press u to undo that.", GOOD)


async def _pairs_that_bleed(session: Session, row: QueueRow) -> list[BleedPair]:
    """Find a row's pairs afresh, because the list may be a moment behind the draft."""
    project, directions = session.scored_project(), set(row.directions)
    targets = sorted({target for _, target in directions} & project.workspace.ways.keys())
    into_targets = await in_thread(lambda: project.bleed_pairs(targets=targets), holds_keys=True)
    pairs = [pair for pair in into_targets if pair.key in directions]
    if not pairs:
        raise UserError("Nothing here bleeds.")
    return pairs
