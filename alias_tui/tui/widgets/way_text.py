"""The rest of a way's file: what a label is judged by."""

from textual.content import Content

from alias_tui.storage.ways import Way
from alias_tui.tui.content import DIM, KEY, Part, line, lines

_MOST_CHARACTERS = 20_000


def way_text(way: Way, *, is_brief: bool = False) -> Content:
    """A brief one has no blank lines."""
    found: list[Part] = [
        line(("pattern: ", f"italic {DIM}"), (pattern, KEY))
        for file in way.files
        if (pattern := file.triggers.pattern)
    ]
    for text in way.last.body[: _MOST_CHARACTERS // (10 if is_brief else 1)].splitlines():
        if not is_brief or (text.strip() and not text.startswith("<!--")):
            found.append((text, "bold" if text.startswith("#") else DIM if is_brief else ""))
    return lines(found or [("It has no body and no pattern.", DIM)])
