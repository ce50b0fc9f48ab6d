"""The panel: the prompts behind a figure of breadth, and a starter for a workspace with none."""

from collections.abc import Iterator

from textual.content import Content

from alias_tui.evaluation.scores import Scores
from alias_tui.model.turn import Turn
from alias_tui.project.trying import STARTER_BUCKETS
from alias_tui.text import counted, moved
from alias_tui.tui.content import BAD, DIM, GOOD, KEY, Part, bold, fitted_id, hanging, line, lines
from alias_tui.tui.dialogs.confirm import ConfirmDialog
from alias_tui.tui.dialogs.pick import PickDialog
from alias_tui.tui.figures import close_mark
from alias_tui.tui.flows.labelling import apply_and_tell
from alias_tui.tui.messages import OpenWay, TryTurn
from alias_tui.tui.session import Session
from alias_tui.tui.state import Pairing
from alias_tui.tui.widgets.virtual_list import Heading
from alias_tui.tui.workers import in_thread, work

_Row = Turn | Pairing  # This is a prompt, alone or with a way that it fires or used to fire.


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
        await apply_and_tell(
            session, session.project.add_to_panel(STARTER_BUCKETS), f"Wrote {path}."
        )
