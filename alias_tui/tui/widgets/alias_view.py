"""An alias as readable text, with a cursor on one word and marks on the few worth acting on."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import ClassVar, NamedTuple

from rich.cells import cell_len
from textual import events, on
from textual.binding import Binding, BindingType
from textual.content import Content
from textual.message import Message
from textual.widget import Widget

from alias_tui.authoring.alias_edit import AliasEdit, Word
from alias_tui.model.way import FIELDS, Field
from alias_tui.tui.content import DIM, LABEL, WARN, Part, fitted, line, lines, wrapped

Mark = tuple[str, str]  # This is a symbol that stands before a word, and the word's style.

_WIDTH_FOR_LABEL_COLUMN = 70
_LABEL_WIDTH = 12
_MOST_NOTE_LINES = 6
_OLD_TEXT_LABEL = "was"
# A field counts as rewritten once this many of its words are dropped, and as many added.
_WORDS_OF_A_REWRITE = {"description": 1, "vocabulary": 3}


class _Run(NamedTuple):
    """Words that are shown under one label. A word in two runs takes the cursor in only one."""

    label: str
    shown: list[int]
    selectable: list[int]


class _Cell(NamedTuple):
    """Where a word that takes the cursor was drawn."""

    word_index: int
    row: int
    start: int
    end: int


class AliasView(Widget, can_focus=True):
    """No stock widget wraps a text and also gives it a cursor that moves by whole words."""

    HELP = (
        "▼ marks the words that do most harm, and ▲ those that do most good. ✗ is switched off, "
        "and an underlined word is new. A rewritten field shows its old text apart, after “was”. "
        "Click a word to select it, and again to toggle it."
    )
    ALLOW_SELECT = False
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("down,j", "row(1)", show=False),
        Binding("up,k", "row(-1)", show=False),
    ]

    @dataclass
    class Chosen(Message):
        """The user has chosen a word, by moving a row or by a click."""

        word_index: int
        is_click: bool = False

    def __init__(self) -> None:
        super().__init__()
        self.auto_links = False
        self._edit: AliasEdit | None = None
        self._cursor: int | None = None
        self._marks: Mapping[int, Mark] = {}
        self._note = ""
        self._cells: list[_Cell] = []
        self._top = 0

    def show(
        self, edit: AliasEdit | None, cursor: int | None, marks: Mapping[int, Mark], note: str
    ) -> None:
        if (edit, cursor, marks, note) != (self._edit, self._cursor, self._marks, self._note):
            self._edit, self._cursor, self._marks, self._note = edit, cursor, marks, note
            self.refresh()

    def render(self) -> Content:
        width, height = self.size
        rows = [line((row, WARN)) for row in wrapped(self._note, width, _MOST_NOTE_LINES) if row]
        self._cells = []
        if self._edit:
            for run in _runs(self._edit):
                self._draw_run(self._edit, run, rows)
        cursor_row = next((cell.row for cell in self._cells if cell.word_index == self._cursor), 0)
        top = min(max(self._top, cursor_row - height + 1), cursor_row)
        self._top = 0 if cursor_row < height else max(0, min(top, len(rows) - height))
        shown = rows[self._top : self._top + height]
        if shown and self._top + height < len(rows):
            shown[-1] = line(shown[-1].truncate(max(0, width - 1), pad=True), ("↓", DIM))
        return lines(shown)

    def action_row(self, step: int) -> None:
        here = next((cell for cell in self._cells if cell.word_index == self._cursor), None)
        next_row = [cell for cell in self._cells if here and cell.row == here.row + step]
        if here and next_row:
            nearest = min(next_row, key=lambda cell: abs(cell.start - here.start))
            self.post_message(self.Chosen(nearest.word_index))

    @on(events.Click)
    def _choose_clicked_word(self, event: events.Click) -> None:
        offset = event.get_content_offset(self)
        for cell in self._cells:
            if offset and cell.row == offset.y + self._top and cell.start <= offset.x < cell.end:
                self.post_message(self.Chosen(cell.word_index, is_click=True))

    def _draw_run(self, edit: AliasEdit, run: _Run, rows: list[Content]) -> None:
        width, selectable = self.size.width, set(run.selectable)
        indent = _LABEL_WIDTH if width >= _WIDTH_FOR_LABEL_COLUMN else 0
        lead = fitted(run.label, indent) if indent else f"{run.label}: "
        parts: list[Part] = [(lead, LABEL)]
        column = len(lead)
        for index in run.shown:
            word = edit.words[index]
            symbol, style = self._marks.get(index, ("", "")) if word.is_on else ("✗", "strike dim")
            if run.label == _OLD_TEXT_LABEL:
                symbol, style = "", DIM
            if word.is_added and word.field == "vocabulary":
                style += " underline"
            if index == self._cursor and index in selectable:
                style += " reverse bold"
            text = fitted(symbol + word.text, width - indent).rstrip()
            if column + cell_len(text) > width:
                rows.append(line(*parts))
                parts, column = [" " * indent], indent
            if index in selectable:
                self._cells.append(_Cell(index, len(rows), column, column + cell_len(text)))
            parts += [(text, style.strip()), " "]
            column += cell_len(text) + 1
        rows.append(line(*parts))


def reading_order(edit: AliasEdit) -> list[int]:
    """List the words as they are shown, which in a rewritten field is not their edit's order."""
    return [index for run in _runs(edit) for index in run.selectable]


def _runs(edit: AliasEdit) -> Iterator[_Run]:
    for field in FIELDS:
        words = {index: word for index, word in enumerate(edit.words) if word.field == field}
        if not _is_rewritten(field, list(words.values())):
            yield _Run(field, list(words), list(words))
            continue
        new = [index for index, word in words.items() if word.is_on or word.is_added]
        old = [index for index, word in words.items() if not word.is_added]
        yield _Run(field, new, new)
        yield _Run(_OLD_TEXT_LABEL, old, [index for index in old if not words[index].is_on])


def _is_rewritten(field: Field, words: list[Word]) -> bool:
    added = sum(word.is_added for word in words)
    dropped = sum(not (word.is_on or word.is_added) for word in words)
    return min(added, dropped) >= _WORDS_OF_A_REWRITE[field]
