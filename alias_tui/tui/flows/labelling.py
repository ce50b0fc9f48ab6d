"""Labelling and choosing a bar. The bar moves only on purpose, so a refit is shown first."""

import functools
import math

from alias_tui.errors import UserError
from alias_tui.model.review import Judgement
from alias_tui.model.turn import Turn
from alias_tui.project import Change
from alias_tui.project.calibrating import BarProposal
from alias_tui.text import counted, moved
from alias_tui.tui.content import DIM, GOOD, WARN, Part, lines
from alias_tui.tui.dialogs import CLOSE, Question, SlowConfirmDialog
from alias_tui.tui.figures import auc_text, outcome_text
from alias_tui.tui.forms import FormDialog, LinesDialog
from alias_tui.tui.messages import AskForLabels
from alias_tui.tui.session import Session
from alias_tui.tui.state import Pairing
from alias_tui.tui.workers import in_thread, work


@work()
async def label(session: Session, pair: Pairing, value: int, *, is_quiet: bool = False) -> None:
    """Label a pair as evidence, unless it is in the fit.

    A real turn is private, so it gets a review and never becomes a probe.
    """
    project, (turn, way) = session.project, pair
    probe = project.saved.workspace.labels.get((turn, project.saved_id(way) or way))
    if probe is None and session.is_private(turn):
        await _review(session, pair, "wanted" if value else "wrong")
    elif probe and probe.label == value:
        raise UserError(f"It is labelled {value} for {way} already.")
    elif probe and probe.is_fitted:
        change = project.label(way, [turn], value, fit=True)
        await confirm_refit(session, f"Relabel a row of the fit as {value}?", change)
    else:
        told = "" if is_quiet else f"Labelled {value} for {way} as evidence, and saved."
        await session.apply(project.label(way, [turn], value), told)


async def confirm_refit(session: Session, title: str, change: Change) -> None:
    """Show the outcome of a change to the fit, and write the change on enter."""
    if await session.ask(SlowConfirmDialog(title, lambda: _refit_question(change))):
        await session.apply(change, "The curve is refitted.")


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
        told = f"Added {counted(len(turns), 'intent')}."
        if await session.apply(change, told, lambda why: hints.append(f"Nothing was added. {why}")):
            return


def _refit_question(change: Change) -> Question:
    outcome = change.outcome
    counts = moved(sum(probe.is_fitted for probe in change.workspace.probes), outcome.after.fit.n)
    figures = f"{outcome.bar_text}, AUC {auc_text(outcome.after)}, n {counts}"
    rows: list[Part] = [outcome_text(outcome), figures]
    rows += [(note, WARN) for note in outcome.after.notes()]
    rows += [(note, DIM) for note in change.notes]
    return lines(rows), {"enter": "write it"}


async def _review(session: Session, pair: Pairing, judgement: Judgement) -> None:
    project, (turn, way) = session.project, pair
    stored = project.workspace.review_of.get(turn)
    if stored and stored.judgement_of(way) == judgement:
        raise UserError(f"Your review marks {way} as {judgement} here already.")
    logged = [session.logged(turn)]
    change = await in_thread(lambda: project.judge_fires(way, logged, judgement), holds_keys=True)
    await session.apply(change, f"Reviewed: {way} is {judgement} on this turn.")


@work()
async def choose_bar(session: Session, wanted: float | None) -> None:
    """Propose what gives a bar with the draft as it is. With no bar given, ask for one."""
    project = session.scored_project()
    if wanted is None:
        hint = "A bar is a cosine. A higher one bleeds less, and misses more."
        fields = {"": f"{project.scores.bar:.3f}"}
        wanted = await session.ask(FormDialog("Choose the bar", hint, fields, _read_bar))
    if wanted is None:
        return
    propose = functools.cache(lambda: project.choose_bar(wanted))
    key = await session.ask(
        SlowConfirmDialog(f"A bar of {wanted:.3f}", lambda: _bar_question(propose()))
    )
    if key == "l":
        session.post_message(AskForLabels(propose().helpful))
    elif key:
        if session.project.draft is not project.draft:
            raise UserError("The draft changed meanwhile, so choose the bar again.")
        session.stage(propose().change)
        session.tell(f"The draft has a bar of {propose().bar:.3f}. Press ctrl+s to save it.", GOOD)


def _read_bar(text: str) -> float:
    try:
        bar = float(text)
    except ValueError:
        bar = math.nan
    if not -1 <= bar <= 1:
        raise UserError("Give a cosine from -1 to 1, such as 0.35.")
    return bar


def _bar_question(proposal: BarProposal) -> Question:
    parts: list[Part] = [(proposal.summary, "bold" if proposal.is_reached else WARN)]
    keys = {}
    if proposal.moves or proposal.fire_probability is not None:
        outcome = proposal.change.outcome
        parts += ["", outcome_text(outcome)]
        if proposal.moves:
            size = counted(outcome.after.fit.n, "row")
            parts.append(f"The fit then has {size} and an AUC of {auc_text(outcome.after)}.")
        parts += proposal.change.notes
        keys["enter"] = "take it into the draft" if proposal.is_reached else "take the nearest"
    if proposal.helpful:
        keys["l"] = f"label {counted(len(proposal.helpful), 'pair')} that would help"
    rows = [
        (f"{'in ' if move.is_fitted else 'out'} {move.label} {move.way}: {move.turn}", DIM)
        for move in proposal.moves
    ]
    return lines([*parts, "", *rows] if rows else parts), keys or CLOSE
