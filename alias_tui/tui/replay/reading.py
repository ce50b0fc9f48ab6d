"""A dialog that shows private text in full, however long it is."""

from collections.abc import Iterable, Iterator, Mapping, Sequence

from rich.cells import cell_len
from textual import events, on
from textual.content import Content
from textual.widget import Widget

from alias_tui.model.turn import Turn
from alias_tui.text import printable
from alias_tui.tui.content import LABEL, fitted, line
from alias_tui.tui.dialogs.dialog import Dialog
from alias_tui.tui.widgets.text_view import TextView
from alias_tui.tui.widgets.virtual_list import VirtualList
from alias_tui.tui.workers import in_thread, work

Field = tuple[str, str]  # This is a name and its text.
_NAME_WIDTH = 13


def turn_fields(turn: Turn) -> list[Field]:
    fields = {"after": turn.context, turn.lane: turn.text, "description": turn.description}
    return [(name, text) for name, text in fields.items() if text]


class TextDialog(Dialog[str]):
    """The answer is the key that was pressed, which is one of `keys`.

    `ConfirmDialog` lays its whole text out on the screen's thread, and this may be megabytes.
    """

    def __init__(
        self,
        title: str,
        fields: Sequence[Field],
        keys: Mapping[str, str],
        lead: Content | None = None,
    ) -> None:
        super().__init__(title, keys)
        self._fields = fields
        self._lead = TextView("dialog-lead", grows=True)
        self._lead.show(lead or Content())
        self._lines = VirtualList[Field](_draw_line, key=id)
        self._lines.styles.height = "55vh"

    def body(self) -> Iterable[Widget]:
        return [self._lead, self._lines]

    @on(events.Resize)
    def _fit_text(self) -> None:
        self.call_after_refresh(self._wrap)

    @on(events.Key)
    def _answer(self, event: events.Key) -> None:
        if event.key in self.keys and event.key != "escape" and self._lines.items:
            event.stop()
            self.dismiss(event.key)

    @work(exclusive=True)
    async def _wrap(self) -> None:
        width = max(2, self._lines.size.width - 2 - _NAME_WIDTH)
        self._lines.fill(
            await in_thread(lambda: list(_wrapped_fields(self._fields, width)), holds_keys=True)
        )


def _wrapped_fields(fields: Sequence[Field], width: int) -> Iterator[Field]:
    for name, text in fields:
        for paragraph in text.split("\n"):
            shown = printable(paragraph)
            is_short = cell_len(shown) <= width
            for row in [shown] if is_short else [part.plain for part in Content(shown).wrap(width)]:
                yield name, row
                name = ""


def _draw_line(field: Field, width: int, may_wrap: bool) -> list[Content]:
    name, text = field
    return [line((fitted(name, _NAME_WIDTH - 1), LABEL), " ", text)]
