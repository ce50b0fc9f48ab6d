"""Building `Content` from users' text, which is never markup and never steers the terminal."""

import functools
from collections.abc import Iterable, Mapping, Sequence

from rich.cells import cell_len, chop_cells, set_cell_size
from textual.content import Content
from textual.style import Style

from alias_tui.text import printable

BAD = "$text-error"
GOOD = "$text-success"
WARN = "$text-warning"
KEY = "$text-primary"
DIM = "dim"
LABEL = "italic dim"
WIDEST_ID = 44

Part = str | tuple[str, str] | Content  # The pair is a text and its style.


def line(*parts: Part) -> Content:
    """Join parts on one line. A line break or an escape byte in a text is shown as a symbol."""
    if len(parts) == 1 and isinstance(parts[0], Content):
        return parts[0]
    return Content.assemble(*map(_made_printable, parts))


def lines(parts: Iterable[Part]) -> Content:
    return joined("\n", parts)


def joined(separator: str, parts: Iterable[Part]) -> Content:
    return Content(separator).join([line(part) for part in parts])


def bold(style: str) -> str:
    return f"bold {style}".strip()


def clickable(content: Content, action: str) -> Content:
    return content.stylize(Style.from_meta({"@click": action}))


def has_words(query: str, *texts: str) -> bool:
    """Say whether each word of a filter's query stands in one of the texts, in any case."""
    haystack = " ".join(texts).casefold() if query else ""
    return all(word in haystack for word in query.casefold().split())


def key_hints(keys: Mapping[str, str]) -> Content:
    """List keys with what each one does. A click on a hint presses its key."""
    hints = []
    for key, meaning in keys.items():
        hint = line((key.replace("escape", "esc"), bold(KEY)), f" {meaning}")
        hints.append(clickable(hint, f"app.simulate_key({key!r})"))
    return joined("  ", hints)


@functools.lru_cache(maxsize=4096)
def fitted(text: str, width: int) -> str:
    """Pad a text, or cut it with an ellipsis, so that it takes exactly `width` cells."""
    text = printable(text[: 4 * max(0, width)])
    if cell_len(text) > width > 0:
        return set_cell_size(text, width - 1) + "…"
    return set_cell_size(text, max(0, width))


def fitted_id(way: str, width: int) -> str:
    """Fit an id by cutting its start, at a slash if possible, because its end tells more."""
    way = printable(way)
    if cell_len(way) > width > 0:
        end = set_cell_size(way[::-1], width - 1)[::-1]
        way = "…" + end[max(0, end.find("/")) :]
    return fitted(way, width)


@functools.lru_cache(maxsize=4096)
def wrapped(text: str, width: int, most_lines: int) -> tuple[str, ...]:
    """Wrap a text for a row of a list, which must know its height. There is always one line."""
    width, rows = max(2, width), [""]
    for word in printable(text[: 4 * width * most_lines]).split():
        for part in chop_cells(word, width):
            if rows[-1] and cell_len(f"{rows[-1]} {part}") > width:
                rows.append("")
            rows[-1] = f"{rows[-1]} {part}".lstrip()
    if len(rows) > most_lines:
        rows[most_lines - 1 :] = [fitted(" ".join(rows[most_lines - 1 : most_lines + 1]), width)]
    return tuple(rows)


def hanging(
    lead: Content, text: str, width: int, most_lines: int, style: str = ""
) -> list[Content]:
    """Wrap a text to the right of `lead`, with the later lines indented to match."""
    first, *rest = wrapped(text, width - lead.cell_length, most_lines)
    indent = " " * lead.cell_length
    return [line(lead, (first, style)), *(line(indent, (row, style)) for row in rest)]


def hanging_with_way(
    lead: Content, text: str, way: str, width: int, most_lines: int
) -> list[Content]:
    """Do as `hanging` does, and put a way's id in a column at the right."""
    way_width = min(WIDEST_ID, (width - lead.cell_length) // 3)
    first, *rest = hanging(lead, text, width - way_width - 1, most_lines)
    return [
        line(first.truncate(width - way_width, pad=True), (fitted_id(way, way_width), DIM)),
        *rest,
    ]


def apart(left: Content, right: Content, width: int) -> Content:
    """Put two texts at the ends of a line, leaving `right` out if there is no room for it."""
    gap = width - left.cell_length - right.cell_length
    return line(left, " " * gap, right) if gap > 1 else left


def as_many_as_fit(parts: Sequence[Content], width: int) -> Content:
    """Join parts with dots, leaving out the last ones until the rest fit."""
    while joined(" · ", parts).cell_length > max(0, width):
        parts = parts[:-1]
    return joined(" · ", parts)


def flowed(parts: Iterable[Content], separator: str, width: int) -> list[Content]:
    """Join parts into as many lines as they need, without breaking any part."""
    rows: list[Content] = []
    for part in parts:
        if rows and rows[-1].cell_length + len(separator) + part.cell_length <= width:
            rows[-1] = line(rows[-1], separator, part)
        else:
            rows.append(part)
    return rows


def progress_bar(done: int, total: int, width: int) -> Content:
    """Draw a bar. The stock `ProgressBar` is a widget, which a line of text cannot hold."""
    filled = width * done // max(1, total)
    return line(("━" * filled, KEY), ("─" * (width - filled), DIM))


def _made_printable(part: Part) -> Part:
    if isinstance(part, tuple):
        return (printable(part[0]), part[1]) if part[1] else printable(part[0])
    return printable(part) if isinstance(part, str) else part
