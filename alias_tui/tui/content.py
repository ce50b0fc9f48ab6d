"""Building `Content` from users' text, which is never markup and never steers the terminal."""

import functools
from collections.abc import Iterable, Mapping, Sequence

from rich.cells import cell_len, chop_cells, set_cell_size
from textual.content import Content
from textual.style import Style
from textual.widget import Widget

from alias_tui.text import printable

BAD = "$text-error"
GOOD = "$text-success"
WARN = "$text-warning"
KEY = "$text-primary"
DIM = "dim"
LABEL = "italic dim"

Part = str | tuple[str, str] | Content  # The pair is a text and its style.


def line(*parts: Part) -> Content:
    """Join parts on one line. A line break or an escape byte in a text is shown as a symbol."""
    return Content.assemble(*map(_made_printable, parts))


def lines(parts: Iterable[Part]) -> Content:
    return joined("\n", parts)


def joined(separator: str, parts: Iterable[Part]) -> Content:
    contents = [part if isinstance(part, Content) else line(part) for part in parts]
    return Content(separator).join(contents)


def bold(style: str) -> str:
    return f"bold {style}".strip()


def clickable(content: Content, action: str) -> Content:
    return content.stylize(Style.from_meta({"@click": action}))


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


def apart(left: Content, right: Content, width: int) -> Content:
    """Put two texts at the ends of a line, leaving `right` out if there is no room for it."""
    gap = width - left.cell_length - right.cell_length
    return line(left, " " * gap, right) if gap > 1 else left


def as_many_as_fit(parts: Sequence[Content], width: int) -> Content:
    """Join parts with dots, leaving out the last ones until the rest fit."""
    while joined(" · ", parts).cell_length > max(0, width):
        parts = parts[:-1]
    return joined(" · ", parts)


def set_titles(pane: Widget, title: Part, subtitle: Part = "") -> None:
    """Set a border's titles only if they differ, because a new title repaints the whole pane."""
    if (pane.border_title or "") != line(title).markup:
        pane.border_title = line(title)
    if (pane.border_subtitle or "") != line(subtitle).markup:
        pane.border_subtitle = line(subtitle)


def _made_printable(part: Part) -> Part:
    if isinstance(part, tuple):
        return (printable(part[0]), part[1]) if part[1] else printable(part[0])
    return printable(part) if isinstance(part, str) else part
