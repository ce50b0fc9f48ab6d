"""Boxes for typed text, which show control characters as symbols."""

from typing import ClassVar

from rich.highlighter import Highlighter
from rich.text import Text
from textual import events, on
from textual.binding import Binding, BindingType
from textual.widgets import Input, TextArea

from alias_tui.text import printable


class _Printable(Highlighter):
    def highlight(self, text: Text) -> None:
        text.plain = printable(text.plain)


class Entry(Input):
    """This box has one line, and joins the lines of a paste where `Input` would drop them."""

    def __init__(self, placeholder: str = "", id: str | None = None, *, value: str = "") -> None:
        super().__init__(
            value, placeholder, _Printable(), id=id, select_on_focus=False, compact=True
        )
        self.cursor_blink = False

    @on(events.Paste)
    def _paste_every_line(self, event: events.Paste) -> None:
        self.replace(" ".join(event.text.splitlines()), *self.selection)
        event.prevent_default()
        event.stop()


class LinesEntry(TextArea):
    """This box wraps its text, and takes a new line on ctrl+j where enter has another use."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("ctrl+j,shift+enter", "new_line", "new line", show=False),
        # A TextArea would take these two keys to select text.
        Binding("f6", "app.tab('Gate')", show=False),
        Binding("f7", "app.tab('Replay')", show=False),
    ]

    def __init__(self, placeholder: str = "", id: str | None = None, *, text: str = "") -> None:
        super().__init__(
            text, id=id, placeholder=placeholder, compact=True, highlight_cursor_line=False
        )
        self.cursor_blink = False

    def get_line(self, line_index: int) -> Text:
        shown = super().get_line(line_index)
        shown.plain = "\t".join(map(printable, self.document[line_index].split("\t")))
        return shown

    def action_new_line(self) -> None:
        self.replace("\n", *self.selection, maintain_selection_offset=False)
