"""Changing the set of ways in the draft: new, move, split and reassign."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from textual.content import Content
from textual.widget import Widget

from alias_tui.evaluation.coverage import intents_of
from alias_tui.authoring.draft import Draft
from alias_tui.evaluation.outcome import Outcome
from alias_tui.evaluation.overlap import alias_cosines
from alias_tui.evaluation.scores import Scores
from alias_tui.authoring.splitting import with_split
from alias_tui.errors import UserError
from alias_tui.storage.alias import Alias
from alias_tui.storage.operations import MoveWay, NewWay, Reassign
from alias_tui.storage.prompts import Prompt
from alias_tui.embedding.encoder import EncoderError
from alias_tui.evaluation.roles import Role
from alias_tui.text import counted, listed
from alias_tui.tui.content import DIM, GOOD, line, lines
from alias_tui.tui.dialogs.form import FormDialog
from alias_tui.tui.figures import verdict
from alias_tui.tui.flows.context import Context
from alias_tui.tui.session.jobs import Job
from alias_tui.tui.widgets.check_list import CheckList

_TYPING_PAUSE = 0.1
_STAGED = "Staged. ctrl+s saves it, and u undoes it."


@dataclass(frozen=True)
class _Change:
    name: str
    draft: Draft
    way: str  # The one to go to.


def new_way(context: Context) -> None:
    def read(way: str, description: str, vocabulary: str) -> _Change:
        operation = NewWay(way, Alias.tidied(description, vocabulary))
        return _Change(str(operation), context.session.draft.with_operation(operation), way)

    hint = (
        "Its id is its folder, as in code/review. After saving, E opens it to write the guidance."
    )
    _ask(context, "A new way", hint, {"id": "", "description": "", "vocabulary": ""}, read)


def move_way(context: Context, old: str, likely: str | None = None) -> None:
    def read(new: str) -> _Change:
        move = MoveWay(old, new.rstrip("/"))
        return _Change(str(move), context.session.draft.with_operation(move), move.new)

    hint = "Its children, probes, decisions and baseline entries follow."
    _ask(context, f"Move {old} to", hint, {"": likely or old}, read)


def split_way(context: Context, way: str) -> None:
    session, scores = context.session, context.session.needs_scores()
    kinds: dict[str | Prompt, str] = dict.fromkeys(scores.aliases[way].vocabulary.split(), "word")
    choices = CheckList(kinds | dict.fromkeys(intents_of(scores, way), "intent"))

    def read(new: str, description: str) -> _Change:
        ticked = [item for item in choices.items if item in choices.ticked]
        taken = [its for its in ticked if isinstance(its, str)]
        intents = [its for its in ticked if isinstance(its, Prompt)]
        source = session.state.workspace.way(way)
        draft = with_split(session.draft, source, new, description, taken, intents)
        return _Change(f"split {new} off {way}", draft, new)

    hint = "Name the new way, and tick with space the words and intents it takes."
    _ask(context, f"Split {way}", hint, {"id": "", "description": ""}, read, choices)


def reassign(context: Context, prompts: Sequence[Prompt], source: str, likely: str = "") -> None:
    def read(name: str) -> _Change:
        operation = Reassign(source, context.session.state.workspace.way(name).id, tuple(prompts))
        return _Change(str(operation), context.session.draft.with_operation(operation), "")

    title = f"Reassign {counted(len(prompts), 'intent')} of {source} to"
    _ask(context, title, "A way's id, or the end of it.", {"": likely}, read)


def _ask(
    context: Context,
    title: str,
    hint: str,
    fields: dict[str, str],
    read: Callable[..., _Change],
    below: Widget | None = None,
) -> None:
    session = context.session

    def checked(*texts: str) -> _Change:
        change, workspace = read(*texts), session.state.workspace
        for operation in change.draft.operations[len(session.draft.operations) :]:
            workspace = operation.applied(workspace)
        return change

    def typed() -> None:
        session.jobs.cancel("form")
        try:
            change, now = dialog.answer(), session.needs_scores()
        except UserError as error:
            dialog.remark(line((str(error), DIM)))
            return
        session.embedding(
            "form",
            lambda job: _preview(session.state.saved or now, now, change, job),
            dialog.remark,
        )

    def stage(change: _Change) -> None:
        session.stage(change.name, change.draft)
        if change.way in session.state.workspace.ways:
            context.open_way(change.way)
        context.tell(_STAGED, GOOD)

    dialog = FormDialog(title, hint, fields, checked, below=below)
    dialog.typed = typed
    context.ask(dialog, stage)


def _preview(saved: Scores, now: Scores, change: _Change, job: Job) -> Content:
    job.check(_TYPING_PAUSE)
    try:
        outcome = change.draft.outcome(saved)
    except EncoderError as error:
        return line((str(error), DIM))
    headline = line(verdict(outcome), f" {outcome.totals}")
    is_new = change.way in outcome.after.aliases and len(outcome.after.aliases) > len(now.aliases)
    return lines([headline, *_company(outcome, change.way)]) if is_new else headline


def _company(outcome: Outcome, way: str) -> list[str]:
    """Whose intents a new way would fire on, and which aliases are nearest."""
    after = outcome.after
    places = after.rows(way, Role.STRAY, Role.QUIET)
    sources = Counter(map(after.index.source, places[after.fires(way)[places]].tolist()))
    whose = [f"{source} ({count})" for source, count in sources.most_common()]
    cosines = sorted(alias_cosines(after, way).items(), key=lambda found: -found[1])
    nearest = ", ".join(f"{other} {cosine:.2f}" for other, cosine in cosines[:2]) or "none"
    fires = (
        f"It fires on intents of {listed(whose, 4)}."
        if whose
        else "It fires on no other way's intent."
    )
    return [fires, f"Nearest aliases: {nearest}."]
