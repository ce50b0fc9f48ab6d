"""The flags that several commands take, and the types of flags' values."""

import argparse
import sys
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from alias_tui.model.curve import is_rising_curve

AddFlag = Callable[..., Any]  # This is a parser's `add_argument`.
SHARED_SWITCHES = ("--json", "--brief", "--installed", "--help", "--version")
REPEATED: dict[str, Any] = {"action": "append", "default": []}


def add_shared_flags(parser: argparse.ArgumentParser, lanes: Sequence[str]) -> None:
    add = parser.add_argument_group("for every command").add_argument
    add("--root", type=Path, default=Path(), metavar="DIR", help="default: the current folder")
    add("--ways", type=Path, **REPEATED, metavar="DIR", help="repeatable; the first id wins")
    add("--installed", action="store_true", help="add the engine's own ways and your settings")
    add("--probes", type=Path, metavar="FILE", help="the calibration probes")
    add("--evidence", type=Path, **REPEATED, metavar="FILE", help="probes outside the fit")
    add("--panel", type=Path, metavar="FILE", help="the panel")
    add("--reviews", type=Path, metavar="FILE", help="use these reviews, not the stored ones")
    add("--matcher", metavar="NAME", help="chunked, today's engine (the default), or single")
    add("--model", metavar="NAME_OR_PATH", help="a sentence-transformers model, or a .gguf file")
    add("--lane", choices=lanes, help="multi downloads the multilingual model (470 MB)")
    add("--calibration", type=_curve, metavar="A,B", help="score with this curve")
    add("--manifest", type=Path, metavar="FILE", help="score with the engine's deployed curve")
    add("--json", action="store_true", help="print JSON")
    add("--brief", action="store_true", help="print short JSON on one line, for an agent")


def add_write(add: AddFlag) -> None:
    add("--write", action="store_true", help="save it; without this, it is a preview")


def add_write_and_hold_bar(add: AddFlag) -> None:
    add("--hold-bar", action="store_true", help="move labels into the fit, to keep the bar still")
    add_write(add)


def add_turn_flags(add: AddFlag) -> None:
    """Add the flags that `opening.given_turn` reads."""
    add(
        "--command",
        type=text,
        nargs="?",
        const=True,
        metavar="COMMAND",
        help="a shell command in place of the prompt; alone, it says that the prompt is one",
    )
    add(
        "--reply",
        "--context",
        type=text,
        metavar="TEXT",
        help="what the assistant wrote before the prompt or the command",
    )
    add("--description", type=text, metavar="TEXT", help="the assistant's, of the command")


def add_transcripts(add: AddFlag) -> None:
    add("paths", type=text, nargs="*", metavar="PATH", help="transcripts, or folders of them")
    add("--all-projects", action="store_true", help="read the transcripts of every project")


def text(value: str) -> str:
    try:
        value.encode()
    except UnicodeEncodeError:
        raise argparse.ArgumentTypeError("it is not valid UTF-8") from None
    return value


def count(value: str) -> int:
    if not value.isdecimal():
        raise argparse.ArgumentTypeError("expected a whole number, 0 or more")
    return int(value)


def count_or_all(value: str) -> int:
    return sys.maxsize if value == "all" else count(value)


def cosine(value: str) -> float:
    try:
        if -1 <= float(value) <= 1:
            return float(value)
    except ValueError:
        pass
    raise argparse.ArgumentTypeError("expected a cosine from -1 to 1, as in 0.35")


def _curve(value: str) -> tuple[float, float]:
    try:
        a, b = map(float, value.replace("−", "-").split(","))
    except ValueError:
        raise argparse.ArgumentTypeError("expected two numbers, as in 14.1,-4.58") from None
    if not is_rising_curve(a, b):
        raise argparse.ArgumentTypeError("A must be above 0, and both must be finite")
    return a, b
