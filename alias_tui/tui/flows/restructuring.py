"""Changing the set of ways in the draft: new, move, split and reassign."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence

from textual.content import Content
from textual.widget import Widget

from alias_tui.evaluation.outcome import Outcome
from alias_tui.evaluation.overlap import alias_cosines
from alias_tui.model.turn import Turn
from alias_tui.project import Change
from alias_tui.text import counted, listed
from alias_tui.tui.content import lines
from alias_tui.tui.figures import outcome_summary
from alias_tui.tui.forms import CheckList, FormDialog, required
from alias_tui.tui.messages import OpenWay
from alias_tui.tui.session import Session
from alias_tui.tui.workers import work

_SOURCES_NAMED = 4
_NEAREST_NAMED = 2

# A form's answer is its change, and the way to go to once that is staged.
_Answer = tuple[Change, str | None]


@work()
async def new_way(session: Session) -> None:
    def read(way: str, description: str, vocabulary: str) -> _Answer:
        return session.project.new_way(required(way), description, vocabulary), way

    hint = "Its id is its folder, as in code/review. Afterwards, v lets you write its guidance."
    await _ask(session, "A new way", hint, {"id": "", "description": "", "vocabulary": ""}, read)


@work()
async def move_way(session: Session, old: str, likely: str | None = None) -> None:
    def read(new: str) -> _Answer:
        return session.project.move_way(old, required(new)), new.rstrip("/")

    hint = "Its children, probes, reviews, decisions and baseline entries follow it."
    await _ask(session, f"Move {old} to", hint, {"": likely or old}, read)


@work()
async def split_way(session: Session, way: str) -> None:
    project = session.scored_project()
    kinds: dict[str | Turn, str] = {}
    kinds.update(dict.fromkeys(project.edit_of(way).alias.vocabulary.split(), "word"))
    kinds.update(dict.fromkeys(project.intents_of(way), "intent"))
    choices = CheckList(kinds)

    def read(new: str, description: str) -> _Answer:
        words = [item for item in choices.ticked if isinstance(item, str)]
        intents = [item for item in choices.ticked if isinstance(item, Turn)]
        return session.project.split_way(way, required(new), description, words, intents), new

    hint = "Name the new way. Then tick, with space, the words and the intents that it takes."
    await _ask(session, f"Split {way}", hint, {"id": "", "description": ""}, read, choices)


@work()
async def reassign(
    session: Session, source: str, turns: Sequence[Turn], likely_target: str = ""
) -> None:
    def read(target: str) -> _Answer:
        return session.project.reassign(source, required(target), turns), None

    title = f"Reassign {counted(len(turns), 'intent')} of {source} to"
    await _ask(session, title, "Give a way's id, or the end of it.", {"": likely_target}, read)


async def _ask(
    session: Session,
    title: str,
    hint: str,
    fields: Mapping[str, str],
    read: Callable[..., _Answer],
    below: Widget | None = None,
) -> None:
    def preview(answer: _Answer) -> Content:
        outcome, way = answer[0].outcome, answer[1] or ""
        is_new = len(outcome.after.aliases) > len(session.project.workspace.ways)
        return lines([outcome_summary(outcome), *(_neighbours(outcome, way) if is_new else ())])

    answer = await session.ask(FormDialog(title, hint, fields, read, preview=preview, below=below))
    if answer:
        change, way = answer
        session.stage_and_tell(change)
        if way and way in session.project.workspace.every_way:
            session.post_message(OpenWay(way))


def _neighbours(outcome: Outcome, way: str) -> list[str]:
    """Say whose prompts a new way would fire on, and which aliases are nearest to it."""
    table = outcome.after.probes.table
    sources = Counter(
        table.source(table.turn_index[turn])
        for turn, _, role in outcome.changes.pairs(way)
        if role.is_bleed
    )
    named = [f"{source} ({count})" for source, count in sources.most_common()]
    cosines = Counter(alias_cosines(outcome.after, way)).most_common(_NEAREST_NAMED)
    nearest = ", ".join(f"{other} {cosine:.2f}" for other, cosine in cosines) or "none"
    fires = "It fires on no other way's intent."
    if named:
        fires = f"It fires on intents of {listed(named, _SOURCES_NAMED)}."
    return [fires, f"The nearest aliases: {nearest}."]
