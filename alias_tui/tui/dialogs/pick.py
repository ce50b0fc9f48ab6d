"""A list to pick from."""

from collections.abc import Iterable, Sequence
from typing import ClassVar, TypeVar

from textual.binding import Binding, BindingType
from textual.content import Content
from textual.widget import Widget

from alias_tui.tui.dialogs.dialog import Dialog
from alias_tui.tui.widgets.text_view import TextView
from alias_tui.tui.widgets.virtual_list import Draw, Heading, VirtualList

T = TypeVar("T")

_ROOM_TO_WRAP = 2


class PickDialog(Dialog[T]):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("enter", "pick", show=False)]

    def __init__(
        self,
        title: str,
        items: Sequence[T | Heading],
        draw: Draw[T],
        verb: str,
        *,
        empty: str = "",
        lead: Content | None = None,
    ) -> None:
        super().__init__(title, {"enter": verb, "escape": "close"})
        self._lead = TextView("dialog-lead", grows=True)
        self._lead.show(lead or Content())
        self._list = VirtualList(draw, key=id)
        self._list.fill(items, empty)
        self._list.styles.height = len(items) + _ROOM_TO_WRAP
        self._list.set_class(lead is not None, "-under-text")

    def body(self) -> Iterable[Widget]:
        return [self._lead, self._list]

    def action_pick(self) -> None:
        self.dismiss(self._list.current)
