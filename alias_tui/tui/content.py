"""Building `Content` from users' text, which is never markup and never steers the terminal."""

import functools
from collections.abc import Iterable

from rich.cells import cell_len, chop_cells, set_cell_size
from textual.content import Content
from textual.style import Style
from textual.widget import Widget

from alias_tui.text import printable

BAD, GOOD, WARN, KEY, DIM = "$text-error", "$text-success", "$text-warning", "$text-primary", "dim"

Part = str | tuple[str, str] | Content  # The pair is a text and its style.


def line(*parts: Part) -> Content:
    return Content.assemble(*map(_made_printable, parts))


def lines(parts: Iterable[Part]) -> Content:
    return Content("\n").join(part if isinstance(part, Content) else line(part) for part in parts)


def bold(style: str) -> str:
    return f"bold {style}".strip()


def clickable(content: Content, action: str) -> Content:
    return content.stylize(Style.from_meta({"@click": action}))


def key_hints(keys: dict[str, str], action: str) -> Content:
    """A click on one runs `action` with its key."""
    return Content("  ").join(
        clickable(line((key.replace("escape", "esc"), bold(KEY)), f" {what}"), f"{action}({key!r})")
        for key, what in keys.items()
    )


@functools.lru_cache(maxsize=4096)
def fitted(text: str, width: int) -> str:
    """Exactly `width` cells: padded, or cut with an ellipsis."""
    text = printable(text[: 4 * max(0, width)])
    if cell_len(text) > width > 0:
        return set_cell_size(text, width - 1) + "…"
    return set_cell_size(text, max(0, width))


def fitted_id(way: str, width: int) -> str:
    """Cut from the left, at a / if it can be: an id's end tells more than its start."""
    way = printable(way)
    if cell_len(way) > width > 0:
        end = set_cell_size(way[::-1], width - 1)[::-1]
        way = "…" + end[max(0, end.find("/")) :]
    return fitted(way, width)


@functools.lru_cache(maxsize=4096)
def wrapped(text: str, width: int, most: int) -> tuple[str, ...]:
    """For a row of a list, which must know its height: at most `most` lines, and at least one."""
    width, found = max(2, width), [""]
    for word in printable(text[: 4 * width * most]).split():
        for part in chop_cells(word, width):
            if found[-1] and cell_len(f"{found[-1]} {part}") > width:
                found.append("")
            found[-1] = f"{found[-1]} {part}".lstrip()
    if len(found) > most:
        found[most - 1 :] = [fitted(" ".join(found[most - 1 : most + 1]), width)]
    return tuple(found)


def apart(left: Content, right: Content, width: int) -> Content:
    """`right` is left out if there is no room for it."""
    gap = width - left.cell_length - right.cell_length
    return line(left, " " * gap, right) if gap > 1 else left


def set_titles(pane: Widget, title: Part, subtitle: Part = "") -> None:
    """Only if they differ, as a new title repaints all that is inside the border."""
    for name, content in (("border_title", line(title)), ("border_subtitle", line(subtitle))):
        if (getattr(pane, name) or "") != content.markup:
            setattr(pane, name, content)


def _made_printable(part: Part) -> Part:
    if isinstance(part, tuple):
        return (printable(part[0]), part[1]) if part[1] else printable(part[0])
    return printable(part) if isinstance(part, str) else part
