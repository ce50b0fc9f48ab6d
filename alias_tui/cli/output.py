"""Printing. Data goes to stdout and all else to stderr, and users' text stays plain text.

rich colours and wraps the text for a terminal. A pipe needs neither, so there the text is printed
as it is: importing rich and having it lay out a table would add an eighth to a gate.
"""

import io
import json
import os
import sys
import time
from argparse import Namespace
from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any

from alias_tui.model.problem import Problem, without_repeats
from alias_tui.text import counted, printable

if TYPE_CHECKING:
    from rich.console import RenderableType

Json = dict[str, Any]
Cell = str | int | tuple[str, str]  # A pair is a text and its style.

_PROBLEMS_SHOWN = 20
_BRIEF_ROWS = 10
_TABLE_ROWS = 15
_UNWRAPPED_WIDTH = 100_000
_BRIEF_DECIMALS = 3
_SECONDS_BETWEEN_LOGGED_COUNTS = 5
_CLEAR_LINE = "\r\x1b[K"


def print_json(arguments: Namespace, document: object) -> None:
    if arguments.brief:
        print(brief_json(document))
    else:
        print(json.dumps(document, indent=2, allow_nan=False))


def brief_json(document: object) -> str:
    """Write JSON on one line, with its figures rounded."""
    return json.dumps(_rounded(document), separators=(",", ":"), allow_nan=False)


def problem_json(problem: Problem) -> Json:
    return {
        "path": str(problem.path),
        "line": problem.line,
        "message": problem.message,
        "kind": problem.kind,
        "id": problem.way,
    }


def say(text: str = "", style: str = "") -> None:
    """Print one line of data."""
    if not _is_styled():
        print(printable(text))
        return
    from rich.text import Text

    _print_rich(Text(printable(text), style), soft_wrap=True)


def note(text: str) -> None:
    """Print one line that is not data, such as a warning."""
    print(f"{_CLEAR_LINE if sys.stderr.isatty() else ''}{printable(text)}", file=sys.stderr)


def note_all(notes: Iterable[str]) -> None:
    for text in dict.fromkeys(notes):
        note(f"note: {text}")


def note_problems(problems: Iterable[Problem]) -> None:
    distinct = without_repeats(problems)
    for problem in distinct[:_PROBLEMS_SHOWN]:
        note(f"{'broken' if problem.kind == 'broken' else 'warning'}: {problem}")
    if len(distinct) > _PROBLEMS_SHOWN:
        note(f"There are {len(distinct) - _PROBLEMS_SHOWN:,} more warnings.")


def note_sources(arguments: Namespace, sources: Iterable[tuple[str, str]]) -> None:
    if not arguments.brief:
        note(" · ".join(f"{name}: {source}" for name, source in sources))


def show_status(status: str) -> None:
    """Show a line that rewrites itself on a terminal. A log is told only of downloads."""
    if sys.stderr.isatty():
        print(f"{_CLEAR_LINE}{printable(status)}", end="", file=sys.stderr, flush=True)
    elif status.lower().startswith("downloading"):
        note(status)


class ProgressLine:
    """Counts a long job on stderr: in place on a terminal, and every few seconds in a log.

    Use it in a `with` block, and call it with how much is done and how much there is.
    """

    def __init__(self, verb: str, noun: str) -> None:
        self._verb, self._noun = verb, noun
        self._last_logged = time.monotonic()
        self.done = self.total = 0

    def __call__(self, done: int, total: int) -> None:
        self.done, self.total = done, total
        line = f"{self._verb} {done:,} of {total:,} {self._noun}"
        if sys.stderr.isatty():
            show_status(line)
        elif time.monotonic() - self._last_logged >= _SECONDS_BETWEEN_LOGGED_COUNTS:
            self._last_logged = time.monotonic()
            note(f"{line}.")

    def __enter__(self) -> "ProgressLine":
        return self

    def __exit__(self, *exception: object) -> None:
        show_status("")


def print_heading(title: str) -> None:
    say()
    say(title, "bold")


def print_table(headers: Sequence[str], rows: Iterable[Sequence[Cell]]) -> None:
    """Print a table, if it has any rows. A column whose header starts with ">" is set right."""
    is_right = [header.startswith(">") for header in headers]
    titles = [printable(header.removeprefix(">")) for header in headers]
    cells = [list(map(_text_and_style, row)) for row in rows]
    if cells and _is_styled():
        _print_rich(_rich_table(titles, is_right, cells))
    elif cells:
        texts = [[text for text, _ in row] for row in cells]
        _print_columns([titles, *texts] if any(titles) else texts, is_right)


def print_records(rows: Sequence[Mapping[str, Cell]]) -> None:
    """Print a table whose rows each map a header to a cell."""
    if rows:
        print_table(list(rows[0]), (list(row.values()) for row in rows))


def row_limit(arguments: Namespace) -> int:
    """Give how many rows of a list to print: --limit, or else all of them only in the full JSON."""
    if arguments.limit is not None:
        return int(arguments.limit)
    if arguments.json:
        return _BRIEF_ROWS if arguments.brief else sys.maxsize
    return _TABLE_ROWS


def print_remainder(total: int, shown: int, advice: str = "Raise --limit to see them.") -> None:
    """Say how many rows a list has left out, if it has left out any."""
    if total > shown:
        say(f"{counted(total - shown, 'more is', 'more are')} not shown. {advice}", "dim")


def figure(value: float | None, decimals: int = 3) -> str:
    return "n/a" if value is None else f"{value:.{decimals}f}"


def out_of(part: int, whole: int) -> str:
    """Write a count beside its whole, as in "2 of 6"."""
    return f"{part:,} of {whole:,}" if whole else "n/a"


def _is_styled() -> bool:
    return sys.stdout.isatty() or bool(os.environ.get("FORCE_COLOR"))


def _text_and_style(cell: Cell) -> tuple[str, str]:
    text, style = cell if isinstance(cell, tuple) else (str(cell), "")
    return printable(text), style


def _print_columns(rows: list[list[str]], is_right: list[bool]) -> None:
    from rich.cells import cell_len

    widths = [max(map(cell_len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        padded = []
        for text, width, is_set_right in zip(row, widths, is_right, strict=True):
            padding = " " * (width - cell_len(text))
            padded.append(padding + text if is_set_right else text + padding)
        print("  ".join(padded).rstrip())


def _rich_table(
    titles: list[str], is_right: list[bool], rows: list[list[tuple[str, str]]]
) -> "RenderableType":
    from rich.table import Table
    from rich.text import Text

    table = Table(box=None, pad_edge=False, show_header=any(titles))
    for title, is_set_right in zip(titles, is_right, strict=True):
        if is_set_right:
            table.add_column(Text(title), justify="right", no_wrap=True)
        else:
            table.add_column(Text(title), overflow="fold")
    for row in rows:
        table.add_row(*(Text(text, style) for text, style in row))
    return table


def _print_rich(renderable: "RenderableType", *, soft_wrap: bool = False) -> None:
    from rich.console import Console

    # rich never gets stdout, as it would answer a closed pipe with 1, the code of a failed gate.
    rendered, is_terminal = io.StringIO(), sys.stdout.isatty()
    # In a pipe nothing is wrapped, so that a row stays one line for grep.
    width = None if is_terminal else _UNWRAPPED_WIDTH
    console = Console(file=rendered, force_terminal=is_terminal or None, width=width)
    console.print(renderable, soft_wrap=soft_wrap)
    for line in rendered.getvalue().split("\n")[:-1]:
        print(line if soft_wrap else line.rstrip())


def _rounded(value: object) -> object:
    if isinstance(value, float):
        return round(value, _BRIEF_DECIMALS)
    if isinstance(value, dict):
        return {key: _rounded(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return list(map(_rounded, value))
    return value
