"""Writing users' text into Markdown, so that it never becomes a mention, a link or markup.

A backslash does not do that: a forge finds mentions and links in the rendered text, and skips only
code. So every word that is not evidently plain is set as code.
"""

import re

from alias_tui.text import printable

_LETTERS = r"[^\W\d_]+(?:['’-][^\W\d_]+)*"
_NUMBER = r"[+−-]?\d{1,6}(?:[.,]\d{1,4})*%?"
_PLAIN_WORD = re.compile(rf'[("]*(?:{_LETTERS}|{_NUMBER}(?:[→/]{_NUMBER})?|n/a|[→≤≥…])[)".,;:?!]*')
# A forge links a word that could be a commit's hash, and Markdown makes a list of a leading "1.".
_COMMIT_HASH = re.compile(r"\b[a-fA-F]{7,}\b")
_LIST_MARKER = re.compile(r"\d+[.)]")


def inline(text: str) -> str:
    """Write a text so that it can stand anywhere in a line of Markdown, except in a table."""
    words = printable(text).split()
    return " ".join(
        word if _is_plain(word, is_first=index == 0) else _as_code(word)
        for index, word in enumerate(words)
    )


def table_cell(text: str) -> str:
    # A bar ends a cell even inside code, and renderers disagree on how to escape it.
    return inline(text.replace("|", "¦"))


def _is_plain(word: str, *, is_first: bool) -> bool:
    if _COMMIT_HASH.search(word) or (is_first and _LIST_MARKER.fullmatch(word)):
        return False
    return bool(_PLAIN_WORD.fullmatch(word))


def _as_code(word: str) -> str:
    code = word.rstrip(".,;:") or word
    fence = "`" * (1 + max(map(len, re.findall("`+", code)), default=0))
    padding = " " if "`" in code else ""
    return f"{fence}{padding}{code}{padding}{fence}{word.removeprefix(code)}"
