"""Boxes for one line of text, which show control characters as symbols."""

from collections.abc import Callable
from typing import ClassVar

from rich.highlighter import Highlighter
from rich.text import Text
from textual import events, on
from textual.binding import Binding, BindingType
from textual.widget import Widget
from textual.widgets import Input

from alias_tui.text import printable


class _Printable(Highlighter):
    def highlight(self, text: Text) -> None:
        text.plain = printable(text.plain)


class Entry(Input):
    """This box has one line, and joins the lines of a paste where `Input` would drop them."""

    DEFAULT_CSS = """
    Entry, Entry:focus { height: 1; background: $foreground 10%; background-tint: transparent; }
    Entry:ansi, Entry:ansi:focus { background: transparent; }
    Entry:ansi > .input--cursor { text-style: reverse; }
    """

    def __init__(self, placeholder: str = "", *, value: str = "") -> None:
        super().__init__(value, placeholder, _Printable(), select_on_focus=False, compact=True)
        self.cursor_blink = False

    @on(events.Paste)
    def _paste_every_line(self, event: events.Paste) -> None:
        self.replace(" ".join(event.text.splitlines()), *self.selection)
        event.prevent_default()
        event.stop()


class FilterBox(Entry):
    """This box is at the foot of a tab while it has the focus or a text."""

    DEFAULT_CSS = "FilterBox { dock: bottom; padding: 0 1; }"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter,down", "leave", "keep the filter"),
        Binding("escape", "clear", "clear it"),
    ]

    def __init__(self, placeholder: str, focus_list: Callable[[], None]) -> None:
        super().__init__(placeholder)
        self._focus_list = focus_list

    async def open(self, tab: Widget) -> None:
        """Take the focus. The box is mounted only now, so that it does not slow a launch."""
        if not self.is_mounted:
            await tab.mount(self)
        self.display = True
        self.screen.set_focus(self)

    def set_text(self, text: str) -> None:
        if text != self.value:
            self.value = text
        self.display = bool(text)

    def action_leave(self) -> None:
        self._focus_list()
        self.display = bool(self.value)

    def action_clear(self) -> None:
        self.set_text("")
        self._focus_list()
