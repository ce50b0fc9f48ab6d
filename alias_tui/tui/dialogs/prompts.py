"""Prompts typed or pasted one after another."""

from collections.abc import Iterable
from typing import ClassVar

from textual.binding import Binding, BindingType
from textual.widget import Widget
from textual.widgets import Label

from alias_tui.errors import UserError
from alias_tui.storage.prompts import Prompt, checked_prompt
from alias_tui.storage.reading import split_lines
from alias_tui.tui.content import BAD, DIM, line
from alias_tui.tui.dialogs.dialog import Dialog
from alias_tui.tui.widgets.lines_entry import LinesEntry


class PromptsDialog(Dialog[list[Prompt]]):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter", "enter", show=False, priority=True),
        Binding("ctrl+s", "finish", show=False),
    ]

    def __init__(self, title: str, hint: str, text: str = "") -> None:
        super().__init__(
            title, {"enter": "next prompt; on an empty line, add them", "ctrl+s": "add"}
        )
        self._hint = Label(line((hint, DIM)), id="dialog-lead")
        self._entry = LinesEntry("One prompt a line", text=text)

    def body(self) -> Iterable[Widget]:
        return [self._hint, self._entry]

    def action_enter(self) -> None:
        if self._entry.document[self._entry.cursor_location[0]].strip():
            self._entry.action_new_line()
        else:
            self.action_finish()

    def action_finish(self) -> None:
        try:
            texts = filter(None, map(str.strip, split_lines(self._entry.text)))
            self.dismiss(list(map(checked_prompt, texts)) or None)
        except UserError as error:
            self._hint.update(line((str(error), BAD)))
