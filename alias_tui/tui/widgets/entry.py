"""One line of typed text."""

from collections.abc import Callable
from typing import Self

from rich.highlighter import Highlighter
from rich.text import Text
from textual import events
from textual.geometry import Region
from textual.widgets import Input

from alias_tui.text import printable


class _Printable(Highlighter):
    def highlight(self, text: Text) -> None:
        text.plain = printable(text.plain)


class Entry(Input):
    def __init__(
        self,
        placeholder: str = "",
        id: str | None = None,
        *,
        value: str = "",
        typed: Callable[[], object] = lambda: None,
        entered: Callable[[], object] = lambda: None,
    ) -> None:
        self._typed: Callable[[], object] = lambda: None
        super().__init__(
            value, placeholder, _Printable(), id=id, select_on_focus=False, compact=True
        )
        self.cursor_blink = False
        self._typed = typed
        self._entered = entered

    async def action_submit(self) -> None:
        self._entered()

    def show_cursor(self) -> None:
        left = max(0, self.cursor_position - self.size.width * 3 // 4)
        self.scroll_to(x=left, animate=False, immediate=True)

    def refresh(self, *regions: Region, layout: bool = False, **how: bool) -> Self:
        # Input asks for the whole screen to be laid out at every key, though its size is fixed.
        return super().refresh(*regions, layout=layout and not self.has_focus, **how)

    def watch_value(self) -> None:
        # Called at once, where the Changed message would queue behind the repaint.
        self._typed()

    def _on_paste(self, event: events.Paste) -> None:
        # Input would keep the first line and drop the rest without a word.
        self.replace(" ".join(event.text.splitlines()), *self.selection)
        event.prevent_default()
        event.stop()
