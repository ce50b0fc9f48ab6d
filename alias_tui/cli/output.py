"""Printing. Data goes to stdout and all else to stderr, and users' text stays text."""

import json
import sys
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

from rich.console import Console
from rich.table import Column, Table
from rich.text import Text

from alias_tui.text import printable

if TYPE_CHECKING:  # It needs NumPy, and `list` does not.
    from alias_tui.evaluation.outcome import Outcome

Cell = str | int | tuple[str, str]  # The pair is a text and its style.

VERDICT_STYLES = {"better": "bold green", "worse": "bold red", "trade-off": "bold yellow"}
_UNWRAPPED = 100_000
_DIFF_STYLES = {"+": "green", "-": "red", "@": "cyan"}


def print_json(value: object) -> None:
    print(json.dumps(value, indent=2, allow_nan=False))


def say(text: str = "", style: str = "") -> None:
    _console().print(Text(printable(text), style), soft_wrap=True)


def note(text: str) -> None:
    print(printable(text), file=sys.stderr)


def show_status(status: str) -> None:
    """One line that rewrites itself on a terminal. A log gets only the downloads."""
    if sys.stderr.isatty():
        print(f"\r\x1b[K{printable(status)}", end="", file=sys.stderr, flush=True)
    elif status.startswith("downloading"):
        note(status)


def print_table(headers: Sequence[str], rows: Iterable[Sequence[Cell]]) -> None:
    """A header that starts with ">" is of a column of figures, which are set to the right."""
    columns = [
        Column(header[1:], justify="right", no_wrap=True)
        if header.startswith(">")
        else Column(header, overflow="fold")
        for header in headers
    ]
    table = Table(*columns, box=None, pad_edge=False, show_header=any(headers))
    for row in rows:
        table.add_row(*map(_cell, row))
    console = _console()
    with console.capture() as captured:
        console.print(table)
    for line in captured.get().splitlines():
        print(line.rstrip())


def print_diff(diff: str) -> None:
    for line in diff.split("\n")[:-1]:
        say(line.removesuffix("\r"), _DIFF_STYLES.get(line[:1], ""))


def print_outcome(outcome: "Outcome") -> None:
    say(outcome.headline, VERDICT_STYLES.get(outcome.verdict, "bold"))
    for line in outcome.lines():
        say(line)


def print_heading(title: str) -> None:
    say()
    say(title, "bold")


def figure(value: float | None, places: int = 3) -> str:
    return "n/a" if value is None else f"{value:.{places}f}"


def _cell(cell: Cell) -> Text:
    text, style = cell if isinstance(cell, tuple) else (str(cell), "")
    return Text(printable(text), style)


def _console() -> Console:
    # In a pipe nothing is wrapped, so that a row stays one line for grep.
    return Console(width=None if sys.stdout.isatty() else _UNWRAPPED)
