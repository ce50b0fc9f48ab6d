"""A dialog with a text of several lines to type or paste."""

from collections.abc import Callable
from typing import ClassVar, TypeVar

from textual.binding import Binding, BindingType
from textual.content import Content

from alias_tui.tui.dialogs.form import FormDialog
from alias_tui.tui.widgets.entry import LinesEntry

T = TypeVar("T")


class LinesDialog(FormDialog[T]):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("ctrl+s", "submit", show=False)]

    def __init__(
        self,
        title: str,
        hint: str,
        text: str,
        read: Callable[[str], T],
        *,
        preview: Callable[[T], Content] | None = None,
        is_list: bool = False,
    ) -> None:
        """`read` and `preview` are as in a form. In a list, enter on an empty line ends it."""
        self._entry, self._is_list = LinesEntry(text=text), is_list
        super().__init__(
            title, hint, {}, lambda: read(self._entry.text), preview=preview, below=self._entry
        )
        enter = {"enter": "next line, or ok on an empty one"} if is_list else {}
        self.offer({**enter, "ctrl+s": "ok"})

    def action_next(self) -> None:
        current_line = self._entry.document[self._entry.cursor_location[0]]
        if self._is_list and not current_line.strip():
            self.action_submit()
        else:
            self._entry.action_new_line()
