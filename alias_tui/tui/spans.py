"""Lines of toned text. Everything on screen is made of these, so no text is ever markup."""

import functools
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from rich.cells import cell_len, chop_cells, set_cell_size

from alias_tui.text import printable


class Span(NamedTuple):
    text: str
    tone: str = ""  # Any of the palette's tones, separated by spaces.
    click: Callable[[], object] | None = None


Line = Sequence[Span]


def width_of(line: Line) -> int:
    return cell_len(printable("".join([span.text for span in line])))


@functools.lru_cache(maxsize=4096)
def fitted(text: str, width: int) -> str:
    """Exactly `width` cells: padded, or cut with an ellipsis."""
    text = printable(text[: 4 * max(0, width)])
    if cell_len(text) > width > 0:
        return set_cell_size(text, width - 1) + "…"
    return set_cell_size(text, max(0, width))


def fitted_id(way: str, width: int) -> str:
    """Cut from the left, because an id's end tells more than its start."""
    way = printable(way)
    if cell_len(way) > width > 0:
        way = "…" + set_cell_size(way[::-1], width - 1)[::-1]
    return fitted(way, width)


def apart(left: Line, right: Line, width: int) -> Line:
    return [*left, Span(" " * max(1, width - width_of(left) - width_of(right))), *right]


def flowed(pieces: Iterable[Line], width: int, gap: str = " ") -> list[Line]:
    """`pieces` set in lines, each piece kept whole."""
    lines: list[list[Span]] = []
    used = width
    for piece in pieces:
        size = width_of(piece)
        if lines and used + len(gap) + size <= width:
            lines[-1] += [Span(gap), *piece]
            used += len(gap) + size
        else:
            lines.append(list(piece))
            used = size
    return list(lines)


def wrapped(text: str, width: int, tone: str = "", most: int | None = None) -> list[Line]:
    """`text` in lines broken between words. Past `most` lines it ends in an ellipsis."""
    width = max(2, width)
    shown = text if most is None else text[: 4 * width * most]
    words = (part for word in printable(shown).split() for part in chop_cells(word, width))
    texts = ["".join(s.text for s in line) for line in flowed(([Span(w)] for w in words), width)]
    if most is not None and len(texts) > most:
        texts[most - 1 :] = [fitted(" ".join(texts[most - 1 : most + 1]), width)]
    return [[Span(line, tone)] for line in texts]


def clicked(line: Line, x: int) -> Callable[[], object] | None:
    for span in line:
        x -= width_of([span])
        if x < 0:
            return span.click
    return None
