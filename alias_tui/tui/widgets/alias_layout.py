"""An alias laid out as readable text, with a cursor on one word and marks on a few others."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from rich.cells import cell_len
from textual.content import Content

from alias_tui.authoring.alias_edit import AliasEdit, Word
from alias_tui.model.way import FIELDS, Field
from alias_tui.tui.content import DIM, LABEL, Part, fitted, line

Mark = tuple[str, str]  # This is a symbol that stands before a word, and the word's style.

_WIDTH_FOR_LABEL_COLUMN = 70
_LABEL_WIDTH = 12
_OLD_TEXT_LABEL = "was"
# A field counts as rewritten once this many of its words are dropped, and as many added.
_WORDS_OF_A_REWRITE = {"description": 1, "vocabulary": 3}


class _Run(NamedTuple):
    """Words that are shown under one label. A word in two runs takes the cursor in only one."""

    label: str
    shown: list[int]
    selectable: list[int]


class WordPlace(NamedTuple):
    """This says where a word that can take the cursor was drawn."""

    word_index: int
    row: int
    start: int
    end: int


def laid_out(
    edit: AliasEdit, cursor: int | None, marks: Mapping[int, Mark], width: int, first_row: int
) -> tuple[list[Content], list[WordPlace]]:
    """Give an alias's lines and the places of its words, with rows counted from `first_row`."""
    rows: list[Content] = []
    places = []
    indent = _LABEL_WIDTH if width >= _WIDTH_FOR_LABEL_COLUMN else 0
    for run in _runs(edit):
        lead = fitted(run.label, indent) if indent else f"{run.label}: "
        parts: list[Part] = [(lead, LABEL)]
        column, selectable = len(lead), set(run.selectable)
        for index in run.shown:
            word = edit.words[index]
            symbol, style = marks.get(index, ("", "")) if word.is_on else ("✗", "strike dim")
            if run.label == _OLD_TEXT_LABEL:
                symbol, style = "", DIM
            if word.is_added and word.field == "vocabulary":
                style += " underline"
            if index == cursor and index in selectable:
                style += " reverse bold"
            text = fitted(symbol + word.text, width - indent).rstrip()
            length = cell_len(text)
            if column + length > width:
                rows.append(line(*parts).rstrip())
                parts, column = [" " * indent], indent
            if index in selectable:
                places.append(WordPlace(index, first_row + len(rows), column, column + length))
            parts += [(text, style.strip()), " "]
            column += length + 1
        rows.append(line(*parts).rstrip())
    return rows, places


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
