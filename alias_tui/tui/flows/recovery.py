"""Offering back the draft of an app that was killed, or that left it on purpose."""

from pathlib import Path

from alias_tui.authoring.draft import Draft
from alias_tui.errors import FileError
from alias_tui.storage.drafts import read_draft
from alias_tui.text import listed
from alias_tui.tui.content import WARN
from alias_tui.tui.dialogs.confirm import ConfirmDialog
from alias_tui.tui.flows.context import Context


def offer_drafts(context: Context, paths: list[Path]) -> None:
    if not paths:
        return
    path, session = paths[0], context.session
    try:
        draft = Draft.of(read_draft(path))
    except FileError as error:
        context.tell(f"A draft cannot be opened, and is left as it is. {error}", WARN)
        offer_drafts(context, paths[1:])
        return
    # A kill in the middle of a save leaves the edits on disk already.
    draft = draft.following(draft.staged(session.state.on_disk).workspace)

    def answered(key: str) -> None:
        if key == "r":
            session.stage("restore the draft", draft)
            session.keeper.keep_now()  # Before its old file goes.
        session.keeper.store.discard(path)
        # Another draft of the same ways would replace this one; it waits for the next launch.
        if key != "r":
            offer_drafts(context, paths[1:])

    if not draft:
        answered("x")
        return
    text = f"Unsaved changes were left behind: {listed([*draft.operations, *draft.edits], 20)}"
    keys = {"r": "restore", "x": "discard", "escape": "ask me next time"}
    context.ask(ConfirmDialog("Restore the draft?", text, keys), answered)
