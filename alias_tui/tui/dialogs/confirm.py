"""Text to read, answered with one key."""

from collections.abc import Iterable
from typing import ClassVar

from textual import events
from textual.binding import Binding, BindingType
from textual.containers import VerticalScroll
from textual.widget import Widget

from alias_tui.tui.content import Part, line
from alias_tui.tui.dialogs.dialog import Dialog
from alias_tui.tui.widgets.text_view import TextView


class _Scroll(VerticalScroll):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("j", "scroll_down", show=False),
        Binding("k", "scroll_up", show=False),
        Binding("space", "page_down", show=False),
    ]


class ConfirmDialog(Dialog[str]):
    """It answers with the key pressed, if that is one of `keys`."""

    def __init__(self, title: str, text: Part, keys: dict[str, str] | None = None) -> None:
        super().__init__(title, keys or {"escape": "close"})
        self._text = TextView(grows=True)
        self._text.show(line(text))

    def body(self) -> Iterable[Widget]:
        return [_Scroll(self._text)]

    def fill(self, text: Part, keys: dict[str, str]) -> None:
        """For one that opened at once, with its figures still to be worked out."""
        self._text.show(line(text))
        self.offer(keys)

    def on_key(self, event: events.Key) -> None:
        if event.key in self.keys and event.key != "escape":
            event.stop()
            self.dismiss(event.key)
