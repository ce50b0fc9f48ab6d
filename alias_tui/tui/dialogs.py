"""The three kinds of dialog: read and choose by key, pick from a list, and type a line."""

import functools
from collections.abc import Callable, Sequence
from typing import ClassVar, Generic, TypeVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.screen import ModalScreen
from textual.widget import Widget

from alias_tui.tui.spans import Line, Span, flowed, wrapped
from alias_tui.tui.widgets.canvas import Lines
from alias_tui.tui.widgets.entry import Entry
from alias_tui.tui.widgets.pages import Pages
from alias_tui.tui.widgets.pane import Pane
from alias_tui.tui.widgets.rows import Heading, Rows

T = TypeVar("T")


class Dialog(ModalScreen[None], Generic[T]):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("escape", "close", show=False)]

    def __init__(self, title: str, keys: dict[str, str]) -> None:
        super().__init__()
        self._title = title
        self._keys = keys | {"escape": keys.get("escape", "cancel")}
        self.answered: Callable[[T], object] = lambda answer: None

    def body(self) -> list[Widget]:
        raise NotImplementedError

    def compose(self) -> ComposeResult:
        box = Pane(*self.body(), Lines(self._key_lines, "dialog-keys", grow=3))
        box.set_titles(self._title)
        yield box

    def answer(self, result: T | None) -> None:
        self.dismiss()
        if result is not None:
            self.answered(result)

    def takes(self, key: str) -> bool:
        """Answer with `key`, if it is an answer."""
        return False

    def action_close(self) -> None:
        self.answer(None)

    def _key_lines(self, width: int) -> list[Line]:
        return flowed(
            (
                key_hint(
                    key.replace("escape", "esc"),
                    what,
                    functools.partial(self.app.simulate_key, key),
                )
                for key, what in self._keys.items()
            ),
            width,
            "  ",
        )


def key_hint(key: str, what: str, press: Callable[[], object]) -> Line:
    return [Span(key, "key bold", press), Span(f" {what}", "", press)]


class Sheet(Dialog[str]):
    """Text to read. It answers with the key pressed, if that is one of `keys`."""

    def __init__(
        self,
        title: str,
        text: str | Callable[[int], list[Line]],
        keys: dict[str, str] | None = None,
    ) -> None:
        super().__init__(title, keys or {"escape": "close"})
        self._make = functools.cache(
            functools.partial(wrapped, text) if isinstance(text, str) else text
        )

    def body(self) -> list[Widget]:
        return [Pages(self._make)]

    def takes(self, key: str) -> bool:
        if key not in self._keys or key == "escape":
            return False
        self.answer(key)
        return True


class Pick(Dialog[T]):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("enter", "pick", show=False)]

    def __init__(
        self,
        title: str,
        items: Sequence[T | Heading],
        draw: Callable[[T, int], list[Line]],
        verb: str,
        empty: str = "",
    ) -> None:
        super().__init__(title, {"enter": verb, "escape": "close"})
        self.rows = Rows(draw, key=id)
        self.rows.fill(items, empty)
        self.rows.styles.height = max(3, len(items))

    def body(self) -> list[Widget]:
        return [self.rows]

    def action_pick(self) -> None:
        self.answer(self.rows.current)


class Ask(Dialog[str]):
    def __init__(self, title: str, hint: str, value: str = "") -> None:
        super().__init__(title, {"enter": "ok"})
        self._hint = hint
        self._value = value

    def body(self) -> list[Widget]:
        hint = Lines(functools.partial(wrapped, self._hint, tone="dim"), grow=6)
        entry = Entry(value=self._value, entered=lambda: self.answer(entry.value.strip() or None))
        entry.select_on_focus = True
        return [hint, entry]
