"""A dialog with a list to pick from."""

from collections.abc import Iterable, Sequence
from typing import ClassVar, TypeVar

from textual.binding import Binding, BindingType
from textual.content import Content
from textual.widget import Widget

from alias_tui.tui.dialogs.dialog import Dialog
from alias_tui.tui.widgets.text_view import TextView
from alias_tui.tui.widgets.virtual_list import Draw, Heading, VirtualList

T = TypeVar("T")

_ROWS_FOR_WRAPPING = 2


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
        """`verb` says what enter does, and `lead` is a text above the list."""
        super().__init__(
            title, {"enter": verb, "escape": "close"} if items else {"escape": "close"}
        )
        self._lead = TextView("dialog-lead", grows=True)
        self._lead.show(lead or Content())
        self.list = VirtualList(draw, key=id)
        self.list.fill(items, empty)
        self.list.styles.height = len(items) + _ROWS_FOR_WRAPPING
        self.list.set_class(lead is not None, "-under-text")

    def body(self) -> Iterable[Widget]:
        return [self._lead, self.list]

    def action_pick(self) -> None:
        self.dismiss(self.list.current)
