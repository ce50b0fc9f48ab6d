"""Labelling. The bar moves only on purpose, so any change of the fit shows its outcome first."""

from collections.abc import Sequence

from alias_tui.errors import UserError
from alias_tui.model.review import Judgement, LoggedTurn
from alias_tui.model.turn import Turn
from alias_tui.project import Change, Project
from alias_tui.text import counted, moved
from alias_tui.tui.content import DIM, GOOD, WARN, Part, lines
from alias_tui.tui.dialogs.confirm import Question, SlowConfirmDialog
from alias_tui.tui.dialogs.lines import LinesDialog
from alias_tui.tui.figures import outcome_text
from alias_tui.tui.session import Session
from alias_tui.tui.state import Pairing
from alias_tui.tui.workers import in_thread, work


@work()
async def label(session: Session, pair: Pairing, value: int, *, is_quiet: bool = False) -> bool:
    """Label a pair as evidence, unless it is in the fit. Say whether the label was written.

    A real turn is private, so it gets a review and never becomes a probe.
    """
    project, (turn, way) = session.project, pair
    probe = project.saved.workspace.labels.get((turn, project.saved_id(way) or way))
    if probe is None and (turn in project.workspace.review_of or turn in session.replayed):
        return await _review(session, pair, "wanted" if value else "wrong")
    if probe and probe.label == value:
        raise UserError(f"It is labelled {value} for {way} already.")
    if probe and probe.is_fitted:
        change = project.label(way, [turn], value, fit=True)
        return await _confirm(session, f"Relabel a row of the fit as {value}?", change, "Refitted.")
    told = "" if is_quiet else f"Labelled {value} for {way} as evidence, and saved."
    return await apply_and_tell(session, project.label(way, [turn], value), told)


@work()
async def confirm_and_apply(session: Session, title: str, change: Change, told: str) -> bool:
    """Show a change's outcome, write it on enter, and say whether it was written."""
    return await _confirm(session, title, change, told)


@work()
async def add_intents(session: Session, way: str) -> None:
    if session.project.saved_id(way) is None:
        raise UserError(f"{way} is only in the draft. Save it first.")

    def read(text: str) -> tuple[str, list[Turn], Change]:
        turns = [Turn.typed(row.strip()) for row in text.splitlines() if row.strip()]
        if not turns:
            raise UserError("Type a prompt, or press esc.")
        return text, list(dict.fromkeys(turns)), session.project.label(way, turns, 1)

    hint = (
        "Give prompts that must fire it, one a line, as someone would type them. "
        "Vary them, and avoid the alias's own words. Start a shell command with $."
    )
    text, hints = "", [hint]
    # If the write fails, the dialog comes back with the cause and all that was typed.
    while answer := await session.ask(
        LinesDialog(f"Intents of {way}", hints[-1], text, read, is_list=True)
    ):
        text, turns, change = answer
        if await session.apply(change, lambda cause: hints.append(f"Nothing was added. {cause}")):
            _tell(session, f"Added {counted(len(turns), 'intent')}.", change.notes)
            return


async def apply_and_tell(session: Session, change: Change, told: str) -> bool:
    """Write a change, and then show `told` with the change's own notes."""
    notes = [*change.notes, *await in_thread(lambda: change.plan.notes, holds_keys=True)]
    if not await session.apply(change):
        return False
    _tell(session, told, notes)
    return True


def _tell(session: Session, told: str, notes: Sequence[str]) -> None:
    if told or notes:
        session.tell(" ".join([told, *notes, "u undoes it."]).strip(), WARN if notes else GOOD)


async def _confirm(session: Session, title: str, change: Change, told: str) -> bool:
    answer = await session.ask(SlowConfirmDialog(title, lambda: _refit_question(change)))
    return bool(answer) and await apply_and_tell(session, change, told)


def _refit_question(change: Change) -> Question:
    outcome = change.outcome
    counts = moved(sum(probe.is_fitted for probe in change.workspace.probes), outcome.after.fit.n)
    auc = outcome.after.fit.auc
    figures = f"{outcome.bar_text}, AUC {'n/a' if auc is None else f'{auc:.3f}'}, n {counts}"
    rows: list[Part] = [outcome_text(outcome), figures]
    rows += [(note, WARN) for note in outcome.after.notes()]
    rows += [(note, DIM) for note in change.notes]
    return lines(rows), {"enter": "write it"}


async def _review(session: Session, pair: Pairing, judgement: Judgement) -> bool:
    project, (turn, way) = session.project, pair
    stored = project.workspace.review_of.get(turn)
    if stored and stored.judgement_of(way) == judgement:
        raise UserError(f"Your review marks {way} as {judgement} here already.")
    logged = session.replayed.get(turn) or LoggedTurn(turn, "", "")
    change = await in_thread(lambda: _reviewed(project, logged, way, judgement), holds_keys=True)
    return await apply_and_tell(session, change, f"Reviewed: {way} is {judgement} on this turn.")


def _reviewed(project: Project, logged: LoggedTurn, way: str, judgement: Judgement) -> Change:
    [card] = project.review_cards([logged])
    return project.store_reviews([card.review.with_judgement(way, judgement)])
