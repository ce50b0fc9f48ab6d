"""A dialog with a text to read, which is answered with one key."""

from collections.abc import Callable, Iterable, Mapping
from typing import ClassVar

from textual import events, on
from textual.binding import Binding, BindingType
from textual.containers import VerticalScroll
from textual.widget import Widget

from alias_tui.errors import UserError
from alias_tui.tui.content import BAD, DIM, Part, line
from alias_tui.tui.dialogs.dialog import Dialog
from alias_tui.tui.widgets.text_view import TextView
from alias_tui.tui.workers import in_thread, work

Question = tuple[Part, Mapping[str, str]]  # This is a text, and the hint for each key that answers.
_CLOSE = {"escape": "close"}


class _Scroll(VerticalScroll):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("j", "scroll_down", show=False),
        Binding("k", "scroll_up", show=False),
        Binding("space", "page_down", show=False),
    ]


class ConfirmDialog(Dialog[str]):
    """The answer is the key that was pressed, which is one of `keys`."""

    def __init__(self, title: str, text: Part, keys: Mapping[str, str] = _CLOSE) -> None:
        super().__init__(title, keys)
        self._text = TextView(grows=True)
        self._text.show(line(text))

    def body(self) -> Iterable[Widget]:
        return [_Scroll(self._text)]

    @on(events.Key)
    def _answer(self, event: events.Key) -> None:
        if event.key in self.keys and event.key != "escape":
            event.stop()
            self.dismiss(event.key)


class SlowConfirmDialog(ConfirmDialog):
    """This dialog works out its question in a thread, and takes no answer until that is shown.

    It opens at once, so that it never lands on top of later typing.
    """

    def __init__(
        self,
        title: str,
        make_question: Callable[[], Question],
        waiting_text: str = "Working out the outcome…",
    ) -> None:
        super().__init__(title, (waiting_text, DIM))
        self._make_question = make_question

    def on_mount(self) -> None:
        self._show_question()

    @work()
    async def _show_question(self) -> None:
        try:
            text, keys = await in_thread(self._make_question, holds_keys=True)
        except UserError as error:
            text, keys = (str(error), BAD), _CLOSE
        self._text.show(line(text))
        self.offer(keys)
