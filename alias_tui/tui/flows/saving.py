"""What becomes of the draft: saving, holding the bar, settling clashes, quitting and restoring."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from alias_tui.authoring.alias_edit import AliasEdit
from alias_tui.authoring.draft import Clash, Draft
from alias_tui.errors import FileError, UserError
from alias_tui.model.way import FIELDS
from alias_tui.project import Change
from alias_tui.text import listed
from alias_tui.tui.content import DIM, GOOD, WARN, Part, line, lines
from alias_tui.tui.dialogs import ConfirmDialog, Question, SlowConfirmDialog
from alias_tui.tui.figures import outcome_text
from alias_tui.tui.flows.word_diff import changed_lines, marked_words
from alias_tui.tui.messages import AskForLabels
from alias_tui.tui.session import Session
from alias_tui.tui.workers import in_thread, work

_UNSAVED_NAMED = 20


async def save(session: Session) -> bool:
    """Show the draft's outcome and diff, and say whether it was then saved."""
    if _has_clashes(session):
        await settle_clashes(session)
        return False
    if not session.project.draft:
        raise UserError("There are no unsaved edits.")
    change = session.project.save()
    # The model may be loading or missing, and a save must not wait for it.
    can_score = session.state.is_scored or not (session.state.failure or session.status)
    title = f"{change.name.capitalize()}?"
    answer = await session.ask(SlowConfirmDialog(title, lambda: _save_question(change, can_score)))
    if answer == "H":
        return await hold_bar(session) and await save(session)
    told = f"Saved{change.name.removeprefix('save')}."
    return bool(answer and await session.apply(change, told))


async def hold_bar(session: Session) -> bool:
    """Stage the rows that keep the bar where it was, and say whether it is now there."""
    project = session.project
    if not project.draft:
        raise UserError("There is no draft, so the bar has not moved.")
    session.tell("Choosing the rows that hold the bar…")
    proposal = await in_thread(project.hold_bar, holds_keys=True)
    if session.project is not project:
        raise UserError("The draft changed while the rows were chosen. Press H again.")
    if not proposal.is_reached:
        keys = {"enter": "label some that would help"} if proposal.helpful else {}
        keys |= {"n": f"take the nearest, {proposal.bar:.3f}"} if proposal.moves else {}
        dialog = ConfirmDialog("The bar cannot be held yet", proposal.summary, keys)
        session.tell("")
        answer = await session.ask(dialog)
        if answer == "enter":
            session.post_message(AskForLabels(proposal.helpful))
        if answer != "n":
            return False
    if proposal.moves:
        session.stage(proposal.change)
    session.tell(f"{proposal.summary}{' Press u to undo that.' if proposal.moves else ''}", GOOD)
    return True


async def settle_clashes(session: Session) -> None:
    if not _has_clashes(session):
        raise UserError("No staged edit clashes with a file on disk.")
    refused = session.project.staged.refused
    if refused:
        text = lines(f"{operation}: {reason}" for operation, reason in refused.items())
        keys = {"t": "drop them from the draft", "escape": "later"}
        if not await session.ask(ConfirmDialog("These no longer apply to the files", text, keys)):
            return
        draft = session.project.draft.without_operations(*refused)
        session.stage_draft("drop what no longer applies", draft)
    for clash in session.project.clashes:
        keys = {"t": "drop my edit"}
        choices: dict[str, AliasEdit | None] = {"t": None}
        if clash.theirs:
            keys = {"b": "keep both", "m": "keep mine", "t": "take theirs"}
            choices["b"] = clash.mine.merged_onto(clash.theirs)
            choices["m"] = AliasEdit.of(clash.theirs, clash.mine.alias)
        title, text = f"{clash.way} changed on disk", lines(_clash_lines(clash))
        answer = await session.ask(ConfirmDialog(title, text, keys | {"escape": "later"}))
        if answer is None:
            return
        draft = session.project.draft.with_edits({clash.way: choices[answer]})
        session.stage_draft(f"settle {clash.way}", draft)


@work(group="quit")
async def quit_safely(session: Session) -> None:
    draft = session.project.draft
    answer: str | None = "x"
    if draft:
        keys = {"s": "save", "l": "leave as a draft", "x": "discard", "escape": "stay"}
        dialog = ConfirmDialog("Quit with unsaved edits?", f"Unsaved: {_contents(draft)}", keys)
        dialog.id = "quitting"
        answer = await session.ask(dialog)
    if answer and (answer != "s" or await save(session)):
        await session.close(keep_draft=answer != "x")
        session.app.exit()


@work()
async def offer_drafts(session: Session, paths: Sequence[Path]) -> None:
    # Another draft of the same ways would replace a restored one, so it waits for the next launch.
    for path in paths:
        if not await _is_dismissed(session, path):
            return


def _save_question(change: Change, can_score: bool) -> Question:
    keys = {"enter": "save", "escape": "not now"}
    lead = line(("There is no outcome, because there are no scores yet.", WARN))
    if can_score:
        lead = outcome_text(change.outcome)
        if change.outcome.should_hold_bar:
            keys = {"H": "hold the bar first", **keys}
    notes = [(note, WARN) for note in (*change.notes, *change.plan.notes)]
    return lines([lead, *notes, *_diff_lines(change)]), keys


def _diff_lines(change: Change) -> Iterator[Part]:
    """Show each file that a change would write. This reads files, so call it in a thread."""
    plan = change.plan
    short = plan.layout.short
    for old, new in plan.moves:
        yield from ("", (f"{short(old)}/ → {short(new)}/", "bold"))
    for rewrite in plan.rewrites:
        if rewrite.is_private:
            yield from ("", ("Your private reviews follow this change.", DIM))
        elif rewrite.before != rewrite.after:
            name = short(plan.final_path(rewrite)) + (" (new)" if rewrite.before is None else "")
            yield from ("", (name, "bold"))
            yield from changed_lines(rewrite.before or "", rewrite.after or "")


def _has_clashes(session: Session) -> bool:
    return bool(session.project.staged.refused or session.project.clashes)


def _clash_lines(clash: Clash) -> Iterator[Part]:
    base, sides = clash.mine.base, {"Mine": clash.mine.alias}
    if clash.theirs:
        sides["Theirs, on disk"] = clash.theirs
        sides["Both"] = clash.mine.merged_onto(clash.theirs).alias
    else:
        yield "It is gone or broken. Mend the file, or drop the edit.", WARN
    fields = [f for f in FIELDS if any(alias[f] != base[f] for alias in sides.values())]
    for name, alias in {"When the edit began": base, **sides}.items():
        yield name, "bold underline"
        for field in fields:
            yield line((f"  {field}: ", DIM), marked_words(alias[field], base[field]))


async def _is_dismissed(session: Session, path: Path) -> bool:
    """Offer one draft, and say whether it is out of the way without having been restored."""
    try:
        draft = await in_thread(lambda: session.project.left_draft(path), holds_keys=True)
    except FileError as error:
        session.tell(f"A draft cannot be opened, and is left as it is. {error}", WARN)
        return True
    answer: str | None = "x"
    if draft:
        keys = {"r": "restore", "x": "discard", "escape": "ask me next time"}
        text = f"These unsaved changes were left behind: {_contents(draft)}"
        answer = await session.ask(ConfirmDialog("Restore the draft?", text, keys))
    if answer == "r":
        session.stage_draft("restore the draft", draft)
        await in_thread(session.keeper.write)  # The old file goes only once there is a new one.
    if answer:
        await in_thread(lambda: session.keeper.store.discard(path))
    return answer == "x"


def _contents(draft: Draft) -> str:
    return listed([*draft.operations, *draft.alias_edits], _UNSAVED_NAMED)
