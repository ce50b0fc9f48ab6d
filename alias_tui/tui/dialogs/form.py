"""Lines of text to fill in."""

from collections.abc import Callable, Iterable, Mapping
from typing import ClassVar, TypeVar

from textual.binding import Binding, BindingType
from textual.containers import Horizontal
from textual.content import Content
from textual.widget import Widget
from textual.widgets import Label

from alias_tui.errors import UserError
from alias_tui.tui.content import BAD, DIM, line
from alias_tui.tui.dialogs.dialog import Dialog
from alias_tui.tui.widgets.entry import Entry
from alias_tui.tui.widgets.text_view import TextView

T = TypeVar("T")


class FormDialog(Dialog[T]):
    """`read` makes the answer of the texts. If it refuses, the form stays open with the cause."""

    BINDINGS: ClassVar[list[BindingType]] = [Binding("enter", "next", show=False, priority=True)]

    def __init__(
        self,
        title: str,
        hint: str,
        fields: Mapping[str, str],
        read: Callable[..., T],
        *,
        below: Widget | None = None,
    ) -> None:
        several = {"enter": "next, and from the last, ok", "tab": "move"}
        super().__init__(title, several if len(fields) > 1 or below else {"enter": "ok"})
        self.typed: Callable[[], object] = lambda: None
        self._hint, self._read, self._below = hint, read, below
        self._entries = {name: Entry(value=value) for name, value in fields.items()}
        self._remark = TextView("dialog-remark", grows=True)

    def body(self) -> Iterable[Widget]:
        yield Label(line((self._hint, DIM)), id="dialog-lead")
        for name, entry in self._entries.items():
            entry.select_on_focus = len(self._entries) == 1
            yield Horizontal(Label(name), entry, classes="field") if name else entry
        yield from filter(None, (self._below, self._remark))

    def answer(self) -> T:
        return self._read(*(entry.value.strip() for entry in self._entries.values()))

    def remark(self, text: Content) -> None:
        self._remark.show(text)

    def on_input_changed(self) -> None:
        self.typed()

    def on_check_list_changed(self) -> None:
        self.typed()

    def action_next(self) -> None:
        if self.focused is not (self._below or list(self._entries.values())[-1]):
            self.focus_next()
            return
        try:
            self.dismiss(self.answer())
        except UserError as error:
            self.remark(line((str(error), BAD)))


def required(text: str) -> str:
    if not text:
        raise UserError("Type something, or press esc.")
    return text
