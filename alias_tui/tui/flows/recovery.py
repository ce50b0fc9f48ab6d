"""Offering back the draft of an app that was killed, or that left it on purpose."""

from pathlib import Path
from typing import TYPE_CHECKING

from alias_tui.curation.wording import Wording
from alias_tui.errors import FileError
from alias_tui.files.drafts import read_draft
from alias_tui.text import counted
from alias_tui.tui.dialogs import Sheet

if TYPE_CHECKING:
    from alias_tui.tui.app import AliasApp


def offer_drafts(app: "AliasApp") -> None:
    _offer(app, app.studio.store.left_behind())


def _offer(app: "AliasApp", paths: list[Path]) -> None:
    if not paths:
        return
    path, studio = paths[0], app.studio
    ways = studio.workspace.ways
    try:
        stored = read_draft(path)
    except FileError as error:
        app.tell(f"A draft cannot be opened, and is left as it is. {error}", "warn")
        _offer(app, paths[1:])
        return
    # A kill in the middle of a save leaves some of the edits on disk already.
    edits = {
        way: Wording.of(edit.base, edit.edited)
        for way, edit in stored.items()
        if way not in ways or ways[way].alias != edit.edited
    }

    def answered(key: str) -> None:
        if key == "r":
            studio.stage("restore the draft", edits)
            studio.keep_draft_now()  # Before its old file goes.
        studio.store.discard(path)
        # Another draft of the same ways would replace this one; it waits for the next launch.
        if key != "r":
            _offer(app, paths[1:])

    if not edits:
        answered("x")
        return
    text = f"Unsaved edits of {counted(len(edits), 'way')} were left behind: {', '.join(edits)}"
    keys = {"r": "restore", "x": "discard", "escape": "ask me next time"}
    app.ask(Sheet("Restore the draft?", text, keys), answered)
