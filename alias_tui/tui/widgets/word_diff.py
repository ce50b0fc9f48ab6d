"""Changed lines of text, with the words that differ picked out."""

import difflib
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
    old, new = before.splitlines(), after.splitlines()
    rows: list[Content] = []
    count = 0
    for action, *ends in difflib.SequenceMatcher(None, old, new).get_opcodes():
        if action != "equal":
            removed, added = old[ends[0] : ends[1]], new[ends[2] : ends[3]]
            count += len(removed) + len(added)
            if len(rows) < _MOST_LINES:
                rows += _side("- ", removed, added, BAD, "[--]")
                rows += _side("+ ", added, removed, GOOD, "{++}")
    rest = count - len(rows)
    return [*rows, line((f"and {counted(rest, 'more line')}", DIM))] if rest else rows


def _side(
    sign: str, rows: list[str], others: list[str], style: str, brackets: str
) -> Iterator[Content]:
    for number, row in enumerate(rows[:_MOST_LINES]):
        other = others[number] if len(others) == len(rows) else " ".join(others[:_MOST_LINES])
        text = marked_words(row, other, style, brackets) if others else line((row, style))
        yield line((sign, bold(style)), text)
