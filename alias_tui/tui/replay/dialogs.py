"""The dialogs that a card opens: one shows private text in full, and one finds a way."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import ClassVar

from rich.cells import cell_len
from textual import events, on
from textual.binding import Binding, BindingType
from textual.content import Content
from textual.widget import Widget
from textual.widgets import Input

from alias_tui.model.turn import Turn
from alias_tui.model.way import Way
from alias_tui.model.workspace import Workspace
from alias_tui.text import printable
from alias_tui.tui.content import DIM, LABEL, Part, fitted, fitted_id, has_words, line
from alias_tui.tui.dialogs import CLOSE, Dialog, KeyDialog
from alias_tui.tui.widgets.entry import Entry
from alias_tui.tui.widgets.virtual_list import VirtualList
from alias_tui.tui.workers import in_thread, work

Field = tuple[str, str]  # This is a name and its text.
_NAME_WIDTH = 13


def turn_fields(turn: Turn) -> list[Field]:
    fields = {"after": turn.context, turn.lane: turn.text, "description": turn.description}
    return [(name, text) for name, text in fields.items() if text]


class TextDialog(KeyDialog):
    """`ConfirmDialog` lays its text out on the screen's thread, and this may be megabytes."""

    DEFAULT_CSS = "TextDialog VirtualList { height: 55vh; }"

    def __init__(
        self, title: str, fields: Sequence[Field], keys: Mapping[str, str] = CLOSE, lead: Part = ""
    ) -> None:
        super().__init__(title, CLOSE, lead)
        self._fields, self._answer_keys = fields, keys
        self._rows = VirtualList[Field](_draw_line, key=id)

    def body(self) -> Iterable[Widget]:
        return [self._rows]

    @on(events.Resize)
    def _fit_text(self) -> None:
        self.call_after_refresh(self._wrap)

    @work(exclusive=True)
    async def _wrap(self) -> None:
        width = max(2, self._rows.size.width - 2 - _NAME_WIDTH)
        rows = await in_thread(lambda: list(_wrapped_fields(self._fields, width)), holds_keys=True)
        self._rows.fill(rows)
        self.offer(self._answer_keys)  # No answer is taken until the text can be read.


def _wrapped_fields(fields: Sequence[Field], width: int) -> Iterator[Field]:
    for name, text in fields:
        for paragraph in text.split("\n"):
            shown = printable(paragraph)
            is_short = cell_len(shown) <= width
            for row in [shown] if is_short else [part.plain for part in Content(shown).wrap(width)]:
                yield name, row
                name = ""


def _draw_line(field: Field, width: int, may_wrap: bool) -> list[Content]:
    name, text = field
    return [line((fitted(name, _NAME_WIDTH - 1), LABEL), " ", text)]


class WayPicker(Dialog[str]):
    DEFAULT_CSS = "WayPicker VirtualList { height: 50vh; margin-top: 1; }"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter", "pick", show=False, priority=True),
        Binding("down", "move(1)", show=False),
        Binding("up", "move(-1)", show=False),
    ]

    def __init__(self, workspace: Workspace, likeliest: Sequence[str]) -> None:
        super().__init__("Which way should have fired?", {"enter": "add it as wanted"})
        ways = workspace.every_way
        self._ways = [ways[way] for way in dict.fromkeys((*likeliest, *ways)) if way in ways]
        self._list = VirtualList(_draw_way, key=lambda way: way.id)
        self._list.fill(self._ways)

    def body(self) -> Iterable[Widget]:
        return [Entry("Type a part of its id or its description."), self._list]

    def action_move(self, step: int) -> None:
        self._list.action_move(step)

    def action_pick(self) -> None:
        if self._list.current:
            self.dismiss(self._list.current.id)

    @on(Input.Changed)
    def _filter(self, event: Input.Changed) -> None:
        def rank(way: Way) -> tuple[bool, bool]:
            return has_words(event.value, way.id.rpartition("/")[2]), has_words(event.value, way.id)

        passing = [
            way for way in self._ways if has_words(event.value, way.id, way.alias.description)
        ]
        passing.sort(key=rank, reverse=True)
        self._list.fill(passing, "No way has those words.", reset=True)


def _draw_way(way: Way, width: int, may_wrap: bool) -> list[Content]:
    id_width = width * 2 // 5
    description = fitted(way.alias.description, width - id_width - 2)
    return [line(fitted_id(way.id, id_width), "  ", (description, DIM))]
