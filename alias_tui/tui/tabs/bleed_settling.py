"""Settling a whole pair or group of bleed at once, by accepting it or by labelling it."""

from alias_tui.errors import UserError
from alias_tui.evaluation.bleed import BleedPair, unlabelled_crossings
from alias_tui.evaluation.tally import compared_tallies
from alias_tui.project import Project
from alias_tui.text import counted
from alias_tui.tui.content import DIM, Part, lines
from alias_tui.tui.dialogs import Question, SlowConfirmDialog
from alias_tui.tui.forms import FormDialog
from alias_tui.tui.session import Session
from alias_tui.tui.tabs.bleed_queue import BleedRow
from alias_tui.tui.workers import in_thread, work

_ANSWERS = {"0": "none may fire", "1": "all must fire"}
_NOTHING_BLEEDS = "Nothing here bleeds."


@work()
async def accept(session: Session, row: BleedRow) -> None:
    """The dialog opens at once, so that a reason which is typed or pasted quickly lands in it."""
    project = session.scored_project()
    if not (row.counts[1] or row.aliases or row.is_group):
        raise UserError(_NOTHING_BLEEDS)
    dialog = FormDialog(
        f"Accept the bleed of {row.name} as meant",
        "Why is it meant? The reason is kept in the workspace.",
        {"": ""},
        lambda reason: session.project.accept_bleed(_pairs_that_bleed(project, row), reason),
    )
    change = await session.ask(dialog)
    if change:
        await session.apply(
            change, f"Accepted{change.name.removeprefix('accept')}. D lists the decisions."
        )


@work()
async def label_all(session: Session, row: BleedRow) -> None:
    project = session.scored_project()
    pairs = await in_thread(lambda: _pairs_that_bleed(project, row), holds_keys=True)
    crossings = unlabelled_crossings(pairs)
    if not crossings:
        raise UserError("Every prompt here is confirmed already.")
    what = counted(len(crossings), "prompt")

    def question() -> Question:
        parts: list[Part] = []
        for key in _ANSWERS:
            after = project.label_bleed(pairs, int(key)).outcome.after
            totals = compared_tallies(project.saved.scores.totals, after.totals)
            parts.append(f"With {key}: {totals}")
        parts += ["They are kept as evidence, so the bar stays.", ""]
        parts += [(f"{way}: {turn}", DIM) for turn, way in crossings]
        return lines(parts), _ANSWERS

    key = await session.ask(SlowConfirmDialog(f"Label {what} of {row.name}?", question))
    if key:
        await session.apply(session.project.label_bleed(pairs, int(key)), f"Labelled {what} {key}.")


def _pairs_that_bleed(project: Project, row: BleedRow) -> list[BleedPair]:
    """Find a row's pairs afresh, because the list may be a moment behind the draft."""
    directions = set(row.directions)
    targets = sorted({target for _, target in directions} & project.workspace.ways.keys())
    pairs = [pair for pair in project.bleed_pairs(targets=targets) if pair.key in directions]
    if not pairs:
        raise UserError(_NOTHING_BLEEDS)
    return pairs
