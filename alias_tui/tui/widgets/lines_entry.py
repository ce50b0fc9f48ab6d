"""A box for several lines of text. It is apart from `Entry`, as `TextArea` is slow to import."""

from typing import ClassVar

from rich.text import Text
from textual.binding import Binding, BindingType
from textual.widgets import TextArea

from alias_tui.text import printable


class LinesEntry(TextArea):
    """This box wraps its text, and takes a new line on ctrl+j where enter has another use."""

    DEFAULT_CSS = """
    LinesEntry, LinesEntry:focus {
        height: auto;
        max-height: 4;
        background: $foreground 10%;
        scrollbar-size-vertical: 1;
    }
    LinesEntry:ansi, LinesEntry:ansi:focus { background: transparent; }
    LinesEntry:ansi > .text-area--cursor { text-style: reverse; }
    """
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("ctrl+j,shift+enter", "new_line", "new line", show=False),
        # A TextArea would take these two keys to select text.
        Binding("f6", "app.tab('Gate')", show=False),
        Binding("f7", "app.tab('Replay')", show=False),
    ]

    def __init__(self, placeholder: str = "", *, text: str = "") -> None:
        super().__init__(text, placeholder=placeholder, compact=True, highlight_cursor_line=False)
        self.cursor_blink = False

    def get_line(self, line_index: int) -> Text:
        shown = super().get_line(line_index)
        shown.plain = "\t".join(map(printable, self.document[line_index].split("\t")))
        return shown

    def action_new_line(self) -> None:
        self.replace("\n", *self.selection, maintain_selection_offset=False)
