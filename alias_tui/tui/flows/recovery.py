"""Offering back the draft of an app that was killed, or that left it on purpose."""

from collections.abc import Sequence
from pathlib import Path

from alias_tui.errors import FileError
from alias_tui.text import listed
from alias_tui.tui.content import WARN
from alias_tui.tui.dialogs.confirm import ConfirmDialog
from alias_tui.tui.session import Session
from alias_tui.tui.workers import in_thread, work

_UNSAVED_NAMED = 20


@work()
async def offer_drafts(session: Session, paths: Sequence[Path]) -> None:
    # Another draft of the same ways would replace a restored one, so it waits for the next launch.
    for path in paths:
        if not await _is_dismissed(session, path):
            return


async def _is_dismissed(session: Session, path: Path) -> bool:
    """Offer one draft, and say whether it is out of the way without having been restored."""
    try:
        draft = await in_thread(lambda: session.project.left_draft(path), holds_keys=True)
    except FileError as error:
        session.tell(f"A draft cannot be opened, and is left as it is. {error}", WARN)
        return True
    answer: str | None = "x"
    if draft:
        unsaved = listed([*draft.operations, *draft.alias_edits], _UNSAVED_NAMED)
        keys = {"r": "restore", "x": "discard", "escape": "ask me next time"}
        text = f"These unsaved changes were left behind: {unsaved}"
        answer = await session.ask(ConfirmDialog("Restore the draft?", text, keys))
    if answer == "r":
        session.stage_draft("restore the draft", draft)
        await in_thread(session.keeper.write)  # The old file goes only once there is a new one.
    if answer:
        await in_thread(lambda: session.keeper.store.discard(path))
    return answer == "x"
