"""What every dialog has: a border with a title, its keys at the foot, and escape."""

from collections.abc import Iterable, Mapping
from typing import ClassVar, TypeVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Vertical
from textual.screen import ModalScreen
from textual.widget import Widget

from alias_tui.tui.content import key_hints, set_titles
from alias_tui.tui.widgets.text_view import TextView

T = TypeVar("T")


class Dialog(ModalScreen[T | None]):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("escape", "dismiss", show=False)]

    def __init__(self, title: str, keys: Mapping[str, str]) -> None:
        """`keys` gives the hint that is shown for each key."""
        super().__init__()
        self.title = title
        self._hints = TextView("dialog-keys", grows=True)
        self.offer(keys)

    def body(self) -> Iterable[Widget]:
        raise NotImplementedError

    def compose(self) -> ComposeResult:
        box = Vertical(*self.body(), self._hints, classes="pane")
        set_titles(box, self.title or "")
        yield box

    def offer(self, keys: Mapping[str, str]) -> None:
        self.keys = {**keys, "escape": keys.get("escape", "cancel")}
        self._hints.show(key_hints(self.keys))
