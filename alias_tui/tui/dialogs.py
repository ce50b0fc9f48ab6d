"""Dialogs that show a text or a list. Each returns its answer, or None if it is cancelled."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import ClassVar, TypeVar

from textual import events, on
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import VerticalScroll
from textual.screen import ModalScreen
from textual.widget import Widget

from alias_tui.errors import UserError
from alias_tui.tui.content import BAD, DIM, Part, key_hints
from alias_tui.tui.widgets.pane import Pane
from alias_tui.tui.widgets.text import WrappedText
from alias_tui.tui.widgets.virtual_list import Draw, Heading, VirtualList
from alias_tui.tui.workers import in_thread, work

T = TypeVar("T")
Question = tuple[Part, Mapping[str, str]]  # This is a text, and the hint for each key that answers.
CLOSE = {"escape": "close"}
_ROWS_FOR_WRAPPING = 2


class Dialog(ModalScreen[T | None]):
    """Every dialog has a border with a title, its keys at the foot, and escape."""

    DEFAULT_CSS = """
    Dialog {
        align: center middle;
        & > .pane {
            width: 110;
            max-width: 96%;
            height: auto;
            max-height: 100%;
            padding: 0 1;
            background: $background;
        }
        VerticalScroll { height: auto; max-height: 78vh; }
        #dialog-lead { margin-bottom: 1; }
        #dialog-keys { margin-top: 1; }
    }
    """
    BINDINGS: ClassVar[list[BindingType]] = [Binding("escape", "dismiss", show=False)]

    def __init__(self, title: str, keys: Mapping[str, str], lead: Part = "") -> None:
        """`keys` gives the hint that is shown for each key, and `lead` stands above the body."""
        super().__init__()
        self.title = title
        self._lead = WrappedText("dialog-lead", lead)
        self._hints = WrappedText("dialog-keys")
        self.offer(keys)

    def body(self) -> Iterable[Widget]:
        raise NotImplementedError

    def compose(self) -> ComposeResult:
        yield Pane(self._lead, *self.body(), self._hints, title=self.title)

    def offer(self, keys: Mapping[str, str]) -> None:
        self.keys = {**keys, "escape": keys.get("escape", "cancel")}
        self._hints.show(key_hints(self.keys))


class KeyDialog(Dialog[str]):
    """The answer is the key that was pressed, which is one of `keys`."""

    @on(events.Key)
    def _answer(self, event: events.Key) -> None:
        if event.key in self.keys and event.key != "escape":
            event.stop()
            self.dismiss(event.key)


class _Scroll(VerticalScroll):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("j", "scroll_down", show=False),
        Binding("k", "scroll_up", show=False),
        Binding("space", "page_down", show=False),
    ]


class ConfirmDialog(KeyDialog):
    def __init__(self, title: str, text: Part, keys: Mapping[str, str] = CLOSE) -> None:
        super().__init__(title, keys)
        self._text = WrappedText(text=text)

    def body(self) -> Iterable[Widget]:
        return [_Scroll(self._text)]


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
            text, keys = (str(error), BAD), CLOSE
        self._text.show(text)
        self.offer(keys)


class PickDialog(Dialog[T]):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("enter", "pick", show=False)]

    def __init__(
        self,
        title: str,
        items: Sequence[T | Heading],
        draw: Draw[T],
        verb: str,
        *,
        empty: str = "",
        lead: Part = "",
    ) -> None:
        """`verb` says what enter does."""
        super().__init__(title, {"enter": verb, **CLOSE} if items else CLOSE, lead)
        self._list = VirtualList(draw, key=id)
        self._list.fill(items, empty)
        self._list.styles.height = len(items) + _ROWS_FOR_WRAPPING
        self._list.styles.max_height = "58vh" if lead else "78vh"

    def body(self) -> Iterable[Widget]:
        return [self._list]

    def action_pick(self) -> None:
        self.dismiss(self._list.current)
