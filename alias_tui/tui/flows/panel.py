"""The panel: the prompts behind a figure of breadth, and adding to it."""

from collections.abc import Iterator, Mapping, Sequence

from textual.content import Content

from alias_tui.evaluation.starter import STARTER_PANEL
from alias_tui.storage.panel import add_to_panel
from alias_tui.storage.prompts import Prompt
from alias_tui.text import moved
from alias_tui.tui.content import BAD, DIM, GOOD, KEY, Part, bold, fitted, line, lines, wrapped
from alias_tui.tui.dialogs.confirm import ConfirmDialog
from alias_tui.tui.dialogs.form import FormDialog, required
from alias_tui.tui.dialogs.pick import PickDialog
from alias_tui.tui.figures import close_mark
from alias_tui.tui.flows.context import Context
from alias_tui.tui.messages import TryPrompt
from alias_tui.tui.snapshot import Pairing, Snapshot
from alias_tui.tui.widgets.virtual_list import Heading

_USUAL_BUCKETS = ("off_topic", "narrow", "adjacent", "broad", "session_meta")
_NEW_BUCKET = "another bucket…"

_Row = Prompt | Pairing  # A prompt, alone or with a way that it fires or fired.


def show_panel(context: Context, only: int | None) -> None:
    if not context.session.state.workspace.panel.buckets:
        _offer_starter(context)
        return
    scores, state = context.session.needs_scores(), context.session.state

    def draw(row: _Row, width: int, may_wrap: bool) -> list[Content]:
        if isinstance(row, Prompt):
            count = moved(len((state.saved or scores).fired_by(row)), len(scores.fired_by(row)))
            rows = enumerate(wrapped(row.text, width - 6, 3 if may_wrap else 1))
            return [line((f"{'' if n else count:>5} ", bold(KEY)), text) for n, text in rows]
        new = scores.reading(row.way, row.prompt)
        old = state.readings(row)[0]
        change = (" starts firing", BAD) if new.fires else (" stops firing", GOOD)
        figure = f"{moved((old or new).figure, new.figure, '.3f'):>17}{close_mark(new)[0]} "
        name = fitted(row.way, width - 33).rstrip()
        return [line((figure + name, DIM), change if bool(old and old.fires) != new.fires else "")]

    def chosen(row: _Row) -> None:
        if isinstance(row, Prompt):
            context.app.post_message(TryPrompt(row))
        else:
            context.open_way(row.way, row.prompt)

    context.ask(PickDialog("The panel", list(_rows(state, only)), draw, "open"), chosen)


def add_prompt(context: Context, text: str) -> None:
    def add(bucket: str) -> None:
        if bucket is _NEW_BUCKET:
            context.ask(FormDialog("Another bucket", "Its name.", {"": ""}, required), add)
        else:
            _write(context, {bucket: [text]})

    names = (*context.session.state.workspace.panel.buckets, *_USUAL_BUCKETS, _NEW_BUCKET)
    buckets = list(dict.fromkeys(names))
    context.ask(
        PickDialog("Add to a bucket", buckets, lambda b, w, _: [line(fitted(b, w))], "add"), add
    )


def _rows(state: Snapshot, only: int | None) -> Iterator[_Row | Heading]:
    assert state.scores and state.saved
    for number, (name, breadth) in enumerate(state.scores.breadths().items()):
        if only in (None, number):
            figures = f"mean {breadth.mean:.1f}, max {breadth.max}" if breadth.counts else "n/a"
            yield Heading(f"{name}: {figures}, n {len(breadth.counts)}")
            for prompt in map(Prompt, state.workspace.panel.buckets[name]):
                yield prompt
                fired = (*state.scores.fired_by(prompt), *state.saved.fired_by(prompt))
                ways = dict.fromkeys(its.way for its in fired if its.way in state.scores.aliases)
                yield from (Pairing(prompt, way) for way in ways)


def _offer_starter(context: Context) -> None:
    layout = context.session.state.on_disk.layout
    found: list[Part] = [
        "A panel holds prompts whose breadth the gate watches. Nothing should fire on these. "
        f"They would be written to {layout.short(layout.panel)}."
    ]
    for name, prompts in STARTER_PANEL.items():
        found += ["", (name, "bold"), ("; ".join(prompts), DIM)]
    dialog = ConfirmDialog(
        "Start with this panel?", lines(found), {"y": "write it", "escape": "no"}
    )
    context.ask(dialog, lambda _: _write(context, STARTER_PANEL))


def _write(context: Context, buckets: Mapping[str, Sequence[str]]) -> None:
    session, layout = context.session, context.session.state.on_disk.layout

    def done(_: None) -> None:
        session.reload()
        context.tell(f"Added to {' and '.join(buckets)}, in {layout.short(layout.panel)}.", GOOD)

    session.jobs.write(lambda: add_to_panel(layout.panel, buckets), done, session.job_failed)
