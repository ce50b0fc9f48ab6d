"""The rest of a way's file: reading it, editing its regexes and body, and opening an editor."""

import os
import shlex
import subprocess
from pathlib import Path

from textual.app import SuspendNotSupported
from textual.content import Content

from alias_tui.errors import UserError
from alias_tui.model.way import PATTERN_KEYS, PatternKey, Way
from alias_tui.project import Change
from alias_tui.project.editing import WayRewrite
from alias_tui.tui.content import DIM, KEY, LABEL, Part, line, lines
from alias_tui.tui.dialogs import ConfirmDialog, Dialog
from alias_tui.tui.figures import outcome_summary
from alias_tui.tui.forms import FormDialog, LinesDialog
from alias_tui.tui.session import Session
from alias_tui.tui.workers import work

_REGEX_HINTS = {
    "pattern": "This regex is tried on each prompt, and on the description of each command.",
    "commands": "This regex is tried on each part of a shell command that runs something.",
}
_MOST_CHARACTERS = 20_000


@work()
async def view_way(session: Session, way: str) -> None:
    text = _way_text(session.project.workspace.any_way(way))
    keys = {"p": "edit pattern", "c": "edit commands", "b": "edit the body", "escape": "close"}
    answer = await session.ask(ConfirmDialog(way, text, keys))
    if answer == "b":
        await _edit_body(session, way)
    elif answer:
        await edit_regex(session, way, "pattern" if answer == "p" else "commands")


def open_in_editor(session: Session, path: Path) -> None:
    editor = os.environ.get("VISUAL") or os.environ.get("EDITOR")
    if not editor:
        raise UserError("Set $EDITOR to open files from here.")
    session.project.layout.check_writable(path)
    failure = None
    try:
        with session.app.suspend():
            # The app resumes only if this block ends without an exception.
            try:
                subprocess.run([*editor_command(editor), str(path.absolute())], check=True)
            except (OSError, ValueError, subprocess.CalledProcessError) as error:
                failure = error
    except SuspendNotSupported as error:
        raise UserError("This terminal cannot hand over to an editor.") from error
    session.reload()
    if failure:
        raise UserError(f"The editor failed: {failure}")


def editor_command(editor: str) -> list[str]:
    """Split a command whose program may be a Windows path, or have spaces but no quotes."""
    if Path(editor).is_file():
        return [editor]
    words = shlex.shlex(editor, posix=True)
    words.whitespace_split, words.commenters = True, ""
    if os.name == "nt" or ":\\" in editor:
        words.escape = ""
    return list(words)


async def edit_regex(session: Session, way: str, key: PatternKey) -> None:
    def read(regex: str) -> Change:
        rewrite = WayRewrite(pattern=regex) if key == "pattern" else WayRewrite(commands=regex)
        return session.project.edit(way, rewrite)

    hint = f"{_REGEX_HINTS[key]} An empty one removes the line."
    if not session.project.workspace.reviews:
        hint += " Only reviewed turns show what a regex does, and Replay (Y) makes those."
    fields = {"": session.project.workspace.any_way(way).triggers[key] or ""}
    dialog = FormDialog(f"{key}: of {way}", hint, fields, read, preview=_preview, selects=False)
    await _stage_answer(session, way, dialog)


async def _edit_body(session: Session, way: str) -> None:
    def read(body: str) -> Change:
        return session.project.edit(way, WayRewrite(body=body))

    hint = "The engine scores the body too, and confirms most real fires by it."
    body = session.project.workspace.any_way(way).last_file.body
    await _stage_answer(
        session, way, LinesDialog(f"The body of {way}", hint, body, read, preview=_preview)
    )


async def _stage_answer(session: Session, way: str, dialog: Dialog[Change]) -> None:
    session.project.layout.check_writable(session.project.workspace.any_way(way).path)
    change = await session.ask(dialog)
    if change and change.draft != session.project.draft:
        session.stage_and_tell(change)


def _preview(change: Change) -> Content:
    return outcome_summary(change.outcome)


def _way_text(way: Way) -> Content:
    """Show a way's regexes above its body."""
    rows: list[Part] = [
        line((f"{key}: ", LABEL), (file.triggers[key] or "", KEY))
        for file in way.files
        for key in PATTERN_KEYS
        if file.triggers[key]
    ]
    body = way.last_file.body
    for text in body[:_MOST_CHARACTERS].splitlines():
        rows.append((text, "bold" if text.startswith("#") else ""))
    if len(body) > _MOST_CHARACTERS:
        rows.append((f"Only the first {_MOST_CHARACTERS:,} characters are shown.", DIM))
    return lines(rows or [("It has no body and no pattern.", DIM)])
