"""A dialog with lines of text to fill in."""

import asyncio
from collections.abc import Callable, Iterable, Mapping
from typing import ClassVar, TypeVar

from textual import on
from textual.binding import Binding, BindingType
from textual.containers import Horizontal
from textual.content import Content
from textual.widget import Widget
from textual.widgets import Input, Label, TextArea

from alias_tui.errors import UserError
from alias_tui.tui.content import BAD, DIM, line
from alias_tui.tui.dialogs.dialog import Dialog
from alias_tui.tui.widgets.check_list import CheckList
from alias_tui.tui.widgets.entry import Entry
from alias_tui.tui.widgets.text_view import TextView
from alias_tui.tui.workers import in_thread, work

T = TypeVar("T")

_TYPING_PAUSE_SECONDS = 0.15


class FormDialog(Dialog[T]):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("enter", "next", show=False, priority=True)]

    def __init__(
        self,
        title: str,
        hint: str,
        fields: Mapping[str, str],
        read: Callable[..., T],
        *,
        preview: Callable[[T], Content] | None = None,
        below: Widget | None = None,
        selects: bool = True,
    ) -> None:
        """`fields` gives each field's name and first value, and `read` makes the answer of them.

        If `read` raises UserError, the form stays open and shows the cause. `preview` describes
        the answer while it is being typed. Both are called in a thread. If a form has one field
        and `selects`, typing replaces that field's first value.
        """
        has_several = len(fields) > 1 or below is not None
        keys = {"enter": "next field, or ok from the last", "tab": "move"}
        super().__init__(title, keys if has_several else {"enter": "ok"})
        self._hint, self._read, self._preview, self._below = hint, read, preview, below
        self._entries = {name: Entry(value=value) for name, value in fields.items()}
        for entry in self._entries.values():
            entry.select_on_focus = selects and len(fields) == 1
        self._remark = TextView("dialog-remark", grows=True)

    def body(self) -> Iterable[Widget]:
        yield Label(line((self._hint, DIM)), id="dialog-lead")
        for name, entry in self._entries.items():
            yield Horizontal(Label(name), entry, classes="field") if name else entry
        if self._below is not None:
            yield self._below
        yield self._remark

    def action_next(self) -> None:
        if self.focused is (self._below or list(self._entries.values())[-1]):
            self.action_submit()
        else:
            self.focus_next()

    def action_submit(self) -> None:
        self._submit()

    @on(Input.Changed)
    @on(TextArea.Changed)
    @on(CheckList.Changed)
    def follow_typing(self) -> None:
        if self._preview:
            self._show_preview(self._preview)

    @work(group="answer", exclusive=True)
    async def _submit(self) -> None:
        try:
            self.dismiss(await in_thread(self._answer, holds_keys=True))
        except UserError as error:
            self._remark.show(line((str(error), BAD)))

    @work(group="answer", exclusive=True)
    async def _show_preview(self, preview: Callable[[T], Content]) -> None:
        await asyncio.sleep(_TYPING_PAUSE_SECONDS)
        try:
            self._remark.show(await in_thread(lambda: preview(self._answer())))
        except UserError as error:
            self._remark.show(line((str(error), DIM)))

    def _answer(self) -> T:
        return self._read(*(entry.value.strip() for entry in self._entries.values()))


def required(text: str) -> str:
    if not text:
        raise UserError("Type something, or press esc.")
    return text
