"""This flow adds a prompt to the panel: the file of prompts whose fires the gate counts."""

from textual.content import Content

from alias_tui.errors import UserError
from alias_tui.model.turn import Turn
from alias_tui.text import counted
from alias_tui.tui.content import DIM, GOOD, WARN, fitted, line, lines
from alias_tui.tui.dialogs.confirm import ConfirmDialog
from alias_tui.tui.dialogs.form import FormDialog, required
from alias_tui.tui.dialogs.pick import PickDialog
from alias_tui.tui.session import Session
from alias_tui.tui.workers import work

# Prompts in these buckets should fire no way, 1 to 4 ways, a few, many, and about none.
_USUAL_BUCKETS = ("off_topic", "narrow", "adjacent", "broad", "session_meta")
_ANOTHER_BUCKET = "another bucket…"


@work()
async def add_to_panel(session: Session, turn: Turn) -> None:
    if not turn.is_bare_prompt:
        raise UserError("The panel holds only prompts with no reply. Label this turn instead.")
    workspace = session.project.workspace
    file_name, buckets = workspace.layout.short(workspace.layout.panel), workspace.panel.buckets
    if turn in session.replayed or turn in workspace.review_of:
        warning = f"This prompt is from a real conversation, and {file_name} is not private."
        text = lines([(warning, WARN), "", turn.text])
        if not await session.ask(ConfirmDialog("Share this prompt?", text, {"y": "share it"})):
            return

    def draw(name: str, width: int, may_wrap: bool) -> list[Content]:
        size = counted(len(buckets[name]), "prompt") if name in buckets else ""
        return [line(fitted(name, width // 2), (size, DIM))]

    names = list(dict.fromkeys((*buckets, *_USUAL_BUCKETS, _ANOTHER_BUCKET)))
    bucket = await session.ask(PickDialog("Add the prompt to a bucket", names, draw, "add"))
    if bucket is _ANOTHER_BUCKET:
        form = FormDialog("Another bucket", "Name it.", fields={"": ""}, read=required)
        bucket = await session.ask(form)
    if bucket and await session.apply(session.project.add_to_panel({bucket: [turn]})):
        session.tell(f"Added it to {bucket}, in {file_name}. Press u to undo that.", GOOD)
