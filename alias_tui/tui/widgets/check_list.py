"""A list in which space or a click ticks rows."""

from collections.abc import Mapping
from typing import ClassVar, TypeVar

from textual import events, on
from textual.binding import Binding, BindingType
from textual.content import Content
from textual.message import Message

from alias_tui.tui.content import DIM, GOOD, bold, fitted, line
from alias_tui.tui.widgets.virtual_list import VirtualList

T = TypeVar("T")


class CheckList(VirtualList[T]):
    """`SelectionList` tells a ticked row from the others by colour alone."""

    BINDINGS: ClassVar[list[BindingType]] = [Binding("space", "tick", show=False)]

    class Changed(Message):
        pass

    def __init__(self, kinds: Mapping[T, str]) -> None:
        """`kinds` has each item, with a word for what it is."""
        super().__init__(self._draw_row)
        self._ticked: set[T] = set()
        self._kinds = kinds
        self.fill(list(kinds))

    @property
    def ticked(self) -> list[T]:
        return [item for item in self._kinds if item in self._ticked]

    def action_tick(self) -> None:
        if self.current is not None:
            self._ticked ^= {self.current}
            self.refresh()
            self.post_message(self.Changed())

    @on(events.Click)
    def _tick_clicked_row(self, event: events.Click) -> None:
        event.prevent_default()
        if self.move_to_click(event):
            self.action_tick()

    def _draw_row(self, item: T, width: int, may_wrap: bool) -> list[Content]:
        box = ("[x] ", bold(GOOD)) if item in self._ticked else ("[ ] ", DIM)
        return [line(box, (f"{self._kinds[item]:8}", DIM), fitted(str(item), width - 12))]
