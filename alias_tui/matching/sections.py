"""A way's body in sections. The engine cuts it by lines and not as Markdown, so this does too."""

import functools
import re
from collections.abc import Iterator, Sequence

import numpy as np

from alias_tui.storage import limits
from alias_tui.embedding.embedder import Embedder
from alias_tui.embedding.encoder import Floats

_PIECE_WORDS = 120
_SHORTEST_PIECE = 25

_COMMENT = re.compile(r"<!--.*?-->", re.DOTALL)
_HEADING = re.compile(r"#{1,6}\s+(.*)")
_MARKER = re.compile(r"^(?:[-*>]|\d+\.)\s+")
_WRAPPERS = (
    re.compile(r"`([^`]*)`"),
    re.compile(r"\*{1,2}([^*]+)\*{1,2}"),
    re.compile(r"\[([^\[\]]+)\]\([^)\[]*\)"),
)


@functools.lru_cache(maxsize=limits.WAYS)
def sections_of(body: str) -> tuple[str, ...]:
    found = []
    for heading, text in _headed_texts(body):
        if heading.lower().startswith("see also"):
            continue
        for wrapper in _WRAPPERS:
            text = wrapper.sub(r"\1", text)
        words = text.split()
        for start in range(0, len(words), _PIECE_WORDS):
            if len(piece := " ".join(words[start : start + _PIECE_WORDS])) >= _SHORTEST_PIECE:
                found.append(f"{heading}. {piece}" if heading else piece)
    return tuple(found)


def _headed_texts(body: str) -> Iterator[tuple[str, str]]:
    # Searching only up to the last closing mark keeps unclosed comments from taking square time.
    closed, mark, rest = body.rpartition("-->")
    heading, lines, is_fenced = "", list[str](), False
    for line in map(str.strip, (_COMMENT.sub("", closed + mark) + rest).split("\n")):
        if line.startswith("```"):
            is_fenced = not is_fenced
        elif is_fenced or not line or line.startswith("|"):
            continue
        elif found := _HEADING.match(line):
            yield heading, " ".join(lines)
            heading, lines = found[1], []
        else:
            lines.append(_MARKER.sub("", line))
    yield heading, " ".join(lines)


class Bodies:
    """The sections of many ways, embedded."""

    def __init__(self, bodies: Sequence[str], embedder: Embedder) -> None:
        self.sections = [sections_of(body) for body in bodies]
        self.counts = np.array([len(sections) for sections in self.sections], np.intp)
        self.starts = np.cumsum(self.counts) - self.counts
        self.vectors = embedder.embed([text for sections in self.sections for text in sections])

    def cosines(self, position: int, targets: Floats) -> Floats:
        """One way's sections × targets."""
        start = self.starts[position]
        return self.vectors[start : start + self.counts[position]] @ targets.T

    def best(self, targets: Floats) -> Floats:
        """Ways × targets: the cosine of each way's best section, or 0 if it has none."""
        found = np.zeros((len(self.counts), len(targets)), np.float32)
        step = max(1, 4_000_000 // max(1, len(self.vectors)))  # Keeps each product near 16 MB.
        for first in range(0, len(targets) if len(self.vectors) else 0, step):
            cosines = self.vectors @ targets[first : first + step].T
            # Each way's first section, then each one's second, and so on.
            for nth in range(self.counts.max()):
                ways = np.flatnonzero(self.counts > nth)
                its = cosines[self.starts[ways] + nth]
                part = (ways, slice(first, first + step))
                found[part] = np.maximum(found[part], its) if nth else its
        return found
