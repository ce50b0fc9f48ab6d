"""Dialogs with text to fill in. They are apart from the others, as `TextArea` is slow to import."""

from collections.abc import Callable, Iterable, Mapping
from typing import ClassVar, TypeVar

from textual import events, on
from textual.binding import Binding, BindingType
from textual.containers import Horizontal
from textual.content import Content
from textual.message import Message
from textual.widget import Widget
from textual.widgets import Input, Label, TextArea

from alias_tui.errors import UserError
from alias_tui.tui.content import BAD, DIM, GOOD, bold, fitted, line
from alias_tui.tui.dialogs import Dialog
from alias_tui.tui.widgets.entry import Entry
from alias_tui.tui.widgets.lines_entry import LinesEntry
from alias_tui.tui.widgets.text import WrappedText
from alias_tui.tui.widgets.virtual_list import VirtualList
from alias_tui.tui.workers import in_thread, pause_in_typing, work

T = TypeVar("T")


class CheckList(VirtualList[T]):
    """Space or a click ticks a row. `SelectionList` shows a tick by colour alone."""

    DEFAULT_CSS = "CheckList { height: 30vh; margin-top: 1; }"
    BINDINGS: ClassVar[list[BindingType]] = [Binding("space", "tick", show=False)]

    class Changed(Message):
        pass

    def __init__(self, kinds: Mapping[T, str]) -> None:
        """`kinds` has each item, with a word for what it is."""
        super().__init__(self._draw_row)
        self._ticked: set[T] = set()
        self._kinds = kinds
        self.fill(list(kinds))

    @property
    def ticked(self) -> list[T]:
        return [item for item in self._kinds if item in self._ticked]

    def action_tick(self) -> None:
        if self.current is not None:
            self._ticked ^= {self.current}
            self.redraw()
            self.post_message(self.Changed())

    @on(events.Click)
    def _tick_clicked_row(self, event: events.Click) -> None:
        event.prevent_default()
        if self.move_to_click(event):
            self.action_tick()

    def _draw_row(self, item: T, width: int, may_wrap: bool) -> list[Content]:
        box = ("[x] ", bold(GOOD)) if item in self._ticked else ("[ ] ", DIM)
        return [line(box, (f"{self._kinds[item]:8}", DIM), fitted(str(item), width - 12))]


class FormDialog(Dialog[T]):
    DEFAULT_CSS = """
    FormDialog {
        .field { height: 1; }
        .field Label { width: 13; }
        .field Entry { width: 1fr; }
        #dialog-remark { max-height: 5; margin-top: 1; }
    }
    """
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
        super().__init__(title, keys if has_several else {"enter": "ok"}, (hint, DIM))
        self._read, self._preview, self._below = read, preview, below
        self._entries = {name: Entry(value=value) for name, value in fields.items()}
        for entry in self._entries.values():
            entry.select_on_focus = selects and len(fields) == 1
        self._remark = WrappedText("dialog-remark")

    def body(self) -> Iterable[Widget]:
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

    @on(Input.Changed)
    @on(TextArea.Changed)
    @on(CheckList.Changed)
    def _follow_typing(self) -> None:
        if self._preview:
            self._show_preview(self._preview)

    @work(group="answer", exclusive=True)
    async def action_submit(self) -> None:
        try:
            self.dismiss(await in_thread(self._answer, holds_keys=True))
        except UserError as error:
            self._remark.show((str(error), BAD))

    @work(group="answer", exclusive=True)
    async def _show_preview(self, preview: Callable[[T], Content]) -> None:
        await pause_in_typing()
        try:
            self._remark.show(await in_thread(lambda: preview(self._answer())))
        except UserError as error:
            self._remark.show((str(error), DIM))

    def _answer(self) -> T:
        return self._read(*(entry.value.strip() for entry in self._entries.values()))


def required(text: str) -> str:
    if not text:
        raise UserError("Type something, or press esc.")
    return text


class LinesDialog(FormDialog[T]):
    """This form has one text of several lines, to type or to paste."""

    DEFAULT_CSS = "LinesDialog #lines { height: 45vh; max-height: 45vh; }"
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
        self._entry.id = "lines"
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
