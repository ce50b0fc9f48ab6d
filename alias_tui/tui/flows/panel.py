"""The panel is the file of prompts whose breadth the gate watches. These flows show and fill it."""

from collections.abc import Iterator

from textual.content import Content

from alias_tui.errors import UserError
from alias_tui.evaluation.scores import Scores
from alias_tui.model.turn import Turn
from alias_tui.project.trying import STARTER_BUCKETS
from alias_tui.text import counted, moved
from alias_tui.tui.content import (
    BAD,
    DIM,
    GOOD,
    KEY,
    WARN,
    Part,
    bold,
    fitted,
    fitted_id,
    hanging,
    line,
    lines,
)
from alias_tui.tui.dialogs import ConfirmDialog, PickDialog
from alias_tui.tui.figures import close_mark
from alias_tui.tui.forms import FormDialog, required
from alias_tui.tui.messages import OpenWay, TryTurn
from alias_tui.tui.session import Session
from alias_tui.tui.state import Pairing
from alias_tui.tui.widgets.virtual_list import Heading
from alias_tui.tui.workers import in_thread, work

_Row = Turn | Pairing  # This is a prompt, alone or with a way that it fires or used to fire.
# Prompts in these buckets should fire no way, 1 to 4 ways, a few, many, and about none.
_USUAL_BUCKETS = ("off_topic", "narrow", "adjacent", "broad", "session_meta")
_ANOTHER_BUCKET = "another bucket…"


@work()
async def show_panel(session: Session, only_bucket: int | None) -> None:
    if not session.project.workspace.panel.buckets:
        await _offer_starter(session)
        return
    project, state = session.scored_project(), session.state
    saved, scores = project.saved.scores, project.scores

    def draw(row: _Row, width: int, may_wrap: bool) -> list[Content]:
        if isinstance(row, Turn):
            count = moved(len(saved.fired_by(row)), len(scores.fired_by(row)))
            return hanging(line((f"{count:>5} ", bold(KEY))), row.text, width, 3 if may_wrap else 1)
        new, was = scores.reading(row.way, row.turn), state.rulings(row)[0]
        old = was.reading if was else None
        change = (" starts firing", BAD) if new.fires else (" stops firing", GOOD)
        has_flipped = bool(old and old.fires) != new.fires
        figure = f"{moved((old or new).figure, new.figure, '.3f'):>17}", DIM
        name = f" {fitted_id(row.way, width - 33).rstrip()}", DIM
        return [line(figure, close_mark(new), name, change if has_flipped else "")]

    rows = await in_thread(lambda: list(_rows(saved, scores, only_bucket)), holds_keys=True)
    title = "The panel: how many ways each prompt fires"
    row = await session.ask(PickDialog[_Row](title, rows, draw, "open"))
    if row:
        session.post_message(TryTurn(row) if isinstance(row, Turn) else OpenWay(row.way, row.turn))


@work()
async def add_to_panel(session: Session, turn: Turn) -> None:
    if not turn.is_bare_prompt:
        raise UserError("The panel holds only prompts with no reply. Label this turn instead.")
    workspace = session.project.workspace
    file_name, buckets = workspace.layout.short(workspace.layout.panel), workspace.panel.buckets
    if session.is_private(turn):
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
    if bucket:
        change = session.project.add_to_panel({bucket: [turn]})
        await session.apply(change, f"Added it to {bucket}, in {file_name}.")


def _rows(saved: Scores, scores: Scores, only_bucket: int | None) -> Iterator[_Row | Heading]:
    for index, (name, breadth) in enumerate(scores.breadths().items()):
        if only_bucket not in (None, index):
            continue
        figures = f"mean {breadth.mean:.1f}, max {breadth.max}" if breadth.counts else "n/a"
        yield Heading(f"{name}: {figures}, {counted(len(breadth.counts), 'prompt')}")
        for turn in scores.workspace.panel.buckets[name]:
            yield turn
            fired = (reading.way for side in (scores, saved) for reading in side.fired_by(turn))
            yield from (Pairing(turn, way) for way in dict.fromkeys(fired) if way in scores.aliases)


async def _offer_starter(session: Session) -> None:
    layout = session.project.layout
    path = layout.short(layout.panel)
    rows: list[Part] = [
        "A panel holds prompts whose breadth the gate watches. Nothing should fire on these. "
        f"They would be written to {path}."
    ]
    for name, turns in STARTER_BUCKETS.items():
        rows += ["", (name, "bold"), ("; ".join(turn.text for turn in turns), DIM)]
    keys = {"y": "write it", "escape": "no"}
    if await session.ask(ConfirmDialog("Start with this panel?", lines(rows), keys)):
        await session.apply(session.project.add_to_panel(STARTER_BUCKETS), f"Wrote {path}.")
