"""Choosing a bar. What it takes is shown with its outcome, and then joins the draft."""

import functools
import math

from alias_tui.errors import UserError
from alias_tui.project.calibrating import BarProposal
from alias_tui.text import counted
from alias_tui.tui.content import DIM, GOOD, WARN, Part, lines
from alias_tui.tui.dialogs import CLOSE, Question, SlowConfirmDialog
from alias_tui.tui.figures import auc_text, outcome_text
from alias_tui.tui.forms import FormDialog
from alias_tui.tui.messages import AskForLabels
from alias_tui.tui.session import Session
from alias_tui.tui.workers import work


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
        SlowConfirmDialog(f"A bar of {wanted:.3f}", lambda: _question(propose()))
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


def _question(proposal: BarProposal) -> Question:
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
