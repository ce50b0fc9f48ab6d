"""A way's body in sections. The engine cuts it by lines and not as Markdown, so this does too."""

import functools
import re
from collections.abc import Iterator

from alias_tui.model import limits
from alias_tui.model.way import Way

_PIECE_WORDS = 120
_SHORTEST_PIECE = 25
_COMMENT = re.compile(r"<!--.*?-->", re.DOTALL)
_HEADING = re.compile(r"#{1,6}\s+(.*)")
_LIST_MARKER = re.compile(r"^(?:[-*>]|\d+\.)\s+")
_INLINE_MARKUP = (
    re.compile(r"`([^`]*)`"),
    re.compile(r"\*\*?([^*]+)\*\*?"),
    re.compile(r"\[([^\[\]]+)\]\([^)\[]*\)"),
)


def way_sections(way: Way) -> tuple[str, ...]:
    if way.recorded_sections is not None:
        return way.recorded_sections
    return sections_of(way.last_file.body)


@functools.lru_cache(maxsize=limits.WAYS)
def sections_of(body: str) -> tuple[str, ...]:
    sections = []
    for heading, text in _headed_texts(body):
        if heading.lower().startswith("see also"):
            continue
        for markup in _INLINE_MARKUP:
            text = markup.sub(lambda marked: marked[1], text)
        words = text.split()
        for start in range(0, len(words), _PIECE_WORDS):
            piece = " ".join(words[start : start + _PIECE_WORDS])
            if len(piece) >= _SHORTEST_PIECE:
                sections.append(f"{heading}. {piece}" if heading else piece)
    return tuple(sections)


def _headed_texts(body: str) -> Iterator[tuple[str, str]]:
    # Searching only up to the last closing mark keeps unclosed comments from taking square time.
    closed, mark, rest = body.rpartition("-->")
    uncommented = _COMMENT.sub("", closed + mark) + rest
    heading, is_fenced = "", False
    lines: list[str] = []
    for line in map(str.strip, uncommented.split("\n")):
        if line.startswith("```"):
            is_fenced = not is_fenced
        elif is_fenced or not line or line.startswith("|"):
            continue
        elif new_heading := _HEADING.match(line):
            yield heading, " ".join(lines)
            heading, lines = new_heading[1], []
        else:
            lines.append(_LIST_MARKER.sub("", line))
    yield heading, " ".join(lines)
