"""One line of typed text."""

from rich.highlighter import Highlighter
from rich.text import Text
from textual import events
from textual.widgets import Input

from alias_tui.text import printable


class _Printable(Highlighter):
    def highlight(self, text: Text) -> None:
        text.plain = printable(text.plain)


class Entry(Input):
    """An `Input` that shows control characters as text, and keeps every line of a paste."""

    def __init__(self, placeholder: str = "", id: str | None = None, *, value: str = "") -> None:
        super().__init__(
            value, placeholder, _Printable(), id=id, select_on_focus=False, compact=True
        )
        self.cursor_blink = False

    def on_paste(self, event: events.Paste) -> None:
        self.replace(" ".join(event.text.splitlines()), *self.selection)
        event.prevent_default()
        event.stop()
