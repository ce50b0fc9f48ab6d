"""The rest of a way's file: its regexes and its body."""

from textual.content import Content

from alias_tui.model.way import PATTERN_KEYS, Way
from alias_tui.tui.content import DIM, KEY, LABEL, Part, line, lines

_MOST_CHARACTERS = 20_000
_MOST_CHARACTERS_IN_BRIEF = 2_000


def way_text(way: Way, *, is_brief: bool = False) -> Content:
    """Show a way's regexes above its body. A brief text is dim, and has no blank lines."""
    rows: list[Part] = [
        line((f"{key}: ", LABEL), (file.triggers[key] or "", KEY))
        for file in way.files
        for key in PATTERN_KEYS
        if file.triggers[key]
    ]
    body = way.last_file.body
    for text in body[: _MOST_CHARACTERS_IN_BRIEF if is_brief else _MOST_CHARACTERS].splitlines():
        if not is_brief or (text.strip() and not text.startswith("<!--")):
            rows.append((text, "bold" if text.startswith("#") else DIM if is_brief else ""))
    if not is_brief and len(body) > _MOST_CHARACTERS:
        rows.append((f"Only the first {_MOST_CHARACTERS:,} characters are shown.", DIM))
    return lines(rows or [("It has no body and no pattern.", DIM)])
