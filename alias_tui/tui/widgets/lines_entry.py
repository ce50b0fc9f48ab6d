"""Several lines of typed text."""

from typing import ClassVar

from rich.text import Text
from textual.binding import Binding, BindingType
from textual.widgets import TextArea

from alias_tui.text import printable


class LinesEntry(TextArea):
    """A `TextArea` that shows control characters as text."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("ctrl+j,shift+enter", "new_line", "new line"),
        Binding("f6", "app.tab('Gate')", show=False),  # It would select the line.
    ]

    def __init__(self, placeholder: str, id: str | None = None, *, text: str = "") -> None:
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
