"""A dialog that finds a way by a few letters of its id or its description."""

from collections.abc import Iterable, Sequence
from typing import ClassVar

from textual import on
from textual.binding import Binding, BindingType
from textual.content import Content
from textual.widget import Widget
from textual.widgets import Input

from alias_tui.model.way import Way
from alias_tui.model.workspace import Workspace
from alias_tui.tui.content import DIM, fitted, fitted_id, line
from alias_tui.tui.dialogs.dialog import Dialog
from alias_tui.tui.widgets.entry import Entry
from alias_tui.tui.widgets.virtual_list import VirtualList


class WayPicker(Dialog[str]):
    DEFAULT_CSS = "WayPicker VirtualList { margin-top: 1; }"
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
        self._list.styles.height = "50vh"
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
        words = event.value.casefold().split()

        def has_words(text: str) -> bool:
            return all(word in text.casefold() for word in words)

        passing = [way for way in self._ways if has_words(f"{way.id} {way.alias.description}")]
        passing.sort(
            key=lambda way: (not has_words(way.id.rpartition("/")[2]), not has_words(way.id))
        )
        self._list.fill(passing, "No way has those words.", reset=True)


def _draw_way(way: Way, width: int, may_wrap: bool) -> list[Content]:
    id_width = width * 2 // 5
    description = fitted(way.alias.description, width - id_width - 2)
    return [line(fitted_id(way.id, id_width), "  ", (description, DIM))]
