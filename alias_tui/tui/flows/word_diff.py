"""Changed lines of text, with the words that differ picked out."""

import difflib
import itertools
from collections.abc import Iterator

from textual.content import Content

from alias_tui.text import counted
from alias_tui.tui.content import BAD, DIM, GOOD, bold, joined, line

_MOST_LINES = 40
_MOST_WORDS_COMPARED = 2000  # Comparing more than these would hold up the dialog.


def marked_words(text: str, other: str, style: str = "", brackets: str = "[]") -> Content:
    """Show a text, with each run of words that `other` lacks in brackets and in reverse."""
    words, other_words = text.split(), other.split()
    if len(words) + len(other_words) > _MOST_WORDS_COMPARED:
        return line((text, style))
    middle = len(brackets) // 2
    opcodes = difflib.SequenceMatcher(None, words, other_words, autojunk=False).get_opcodes()
    parts = []
    for action, start, end, _, _ in opcodes:
        run = " ".join(words[start:end])
        if run and action == "equal":
            parts.append(line(run))
        elif run:
            parts.append(line((brackets[:middle] + run + brackets[middle:], f"reverse {style}")))
    return joined(" ", parts)


def changed_lines(before: str, after: str) -> list[Content]:
    """Give the lines that differ between two texts, marked as `git diff --word-diff` marks them."""
    blocks = list(_changed_blocks(before.splitlines(), after.splitlines()))
    every_row = (row for removed, added in blocks for row in _block_lines(removed, added))
    rows = list(itertools.islice(every_row, _MOST_LINES))
    rest = sum(len(removed) + len(added) for removed, added in blocks) - len(rows)
    return [*rows, line((f"and {counted(rest, 'more line')}", DIM))] if rest else rows


def _changed_blocks(old: list[str], new: list[str]) -> Iterator[tuple[list[str], list[str]]]:
    """Give each run of removed lines with its added ones, line by line where they pair up."""
    for action, *ends in difflib.SequenceMatcher(None, old, new).get_opcodes():
        removed, added = old[ends[0] : ends[1]], new[ends[2] : ends[3]]
        if action == "replace" and len(removed) == len(added):
            yield from (([was], [now]) for was, now in zip(removed, added, strict=True))
        elif action != "equal":
            yield removed, added


def _block_lines(removed: list[str], added: list[str]) -> Iterator[Content]:
    sides = (("- ", removed, added, BAD, "[--]"), ("+ ", added, removed, GOOD, "{++}"))
    for sign, rows, others, style, brackets in sides:
        other = " ".join(others[:_MOST_LINES])
        for row in rows:
            text = marked_words(row, other, style, brackets) if others else line((row, style))
            yield line((sign, bold(style)), text)
