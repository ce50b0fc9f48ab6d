"""Every command's flags, in one place so that `--help` imports none of the commands."""

import argparse
import math
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, NoReturn

from alias_tui import __version__
from alias_tui.files.places import engine_log
from alias_tui.files.reading import is_rising_curve
from alias_tui.text import printable

_SWITCHES = ("--json", "--help", "--version")


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        super().error(printable(message))


def parse_arguments(argv: Sequence[str]) -> argparse.Namespace:
    parser = _Parser(
        prog="alias-tui",
        usage="alias-tui [ROOT] | alias-tui COMMAND [options]",
        description="Tighten the aliases of agent-ways. With no command, opens the app on ROOT.",
        epilog="Exit codes: 0 success, 1 a failed gate, 2 the command could not do its job.",
        allow_abbrev=False,
    )
    parser.add_argument("--version", action="version", version=f"alias-tui {__version__}")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", prog="alias-tui")

    def command(name: str, summary: str, module: str | None = None) -> Callable[..., Any]:
        added = commands.add_parser(name, help=summary, description=summary, allow_abbrev=False)
        added.set_defaults(module=module or name)
        _add_shared(added, ("en", "multi", "both") if name == "calibrate" else ("en", "multi"))
        return added.add_argument

    _add_commands(command)
    return parser.parse_args(_command_first(list(argv), list(commands.choices)))


def _add_commands(command: Callable[..., Callable[..., Any]]) -> None:
    add = command("open", "open the app (the default)", "open_app")
    add("folder", nargs="?", type=Path, metavar="ROOT", help="the same as --root")

    add = command("demo", "open the app on a scratch copy of the sample workspace")
    add("--to", type=Path, metavar="DIR", help="only copy the sample to this new folder")

    command("list", "list the ways and any problems; needs no model", "list_ways")

    add = command("score", "rank the ways for one prompt")
    add("prompt", type=_text, metavar="PROMPT")
    add("--top", type=_count, metavar="N", help="how many ways to show")

    add = command("explain", "show what each word of an alias does to one prompt")
    add("way", metavar="WAY")
    add("--prompt", type=_text, required=True, metavar="P")

    command("calibrate", "fit the curve to the calibration probes")

    add = command("panel", "count the ways that each panel prompt fires")
    add("--prompt", type=_text, action="append", metavar="P", help="score this; repeatable")
    add("--top", type=_count, metavar="N", help="how many ways to name for each prompt")
    add("--cache-dir", type=Path, metavar="DIR", help="read the engine's corpus and manifest here")

    add = command("edit", "preview an edit of an alias, or write it")
    add("way", metavar="WAY")
    add("--remove", type=_text, action="append", default=[], metavar="WORD", help="repeatable")
    add("--add", type=_text, action="append", default=[], metavar="WORD", help="repeatable")
    add("--everywhere", action="store_true", help="remove each word from both fields")
    add("--description", type=_text, metavar="TEXT", help="replace the description")
    add("--write", action="store_true", help="save the edit")

    add = command("bleed", "list the bleed pairs, worst first")
    add("--limit", type=_count, metavar="N", help="how many pairs to show")
    add("--accept", nargs=2, metavar=("SOURCE", "TARGET"), help="accept a pair as intended")
    add("--reason", type=_text, metavar="TEXT", help="why the pair is accepted")
    add("--undo", nargs=2, metavar=("SOURCE", "TARGET"), help="withdraw an acceptance")
    add("--decisions", action="store_true", help="list the decisions instead")

    add = command("mine", "list the pairs most worth a label")
    add("--limit", type=_count, default=20, metavar="N", help="default: 20")
    add(
        "--from",
        dest="sources",
        type=Path,
        action="append",
        nargs="?",
        const=engine_log(),
        default=[],
        metavar="FILE",
        help="add real prompts: an events.jsonl, or text with one a line; alone, the engine's log",
    )

    add = command("label", "label a prompt for a way: 1 must fire it, 0 must not")
    add("way", metavar="WAY")
    add("label", type=int, choices=(0, 1))
    add("prompt", type=_text, metavar="PROMPT")
    add("--as-evidence", action="store_true", help="keep the label out of the fit")

    add = command("gate", "fail if ways over-fire, lose recall or drop out")
    add("--record", action="store_true", help="write the baseline")
    add("--against", metavar="GIT_REF", help="compare with this revision, not the baseline")
    add("--markdown", action="store_true", help="print Markdown for a pull request")
    add("--format", choices=("table", "json", "markdown"), help="the same choice, by name")

    add = command("suggest", "propose vocabulary edits for one way, or for all")
    add("way", nargs="?", metavar="WAY")
    add("--stop", type=_text, metavar="PROMPT", help="only stop this prompt firing WAY")
    add("--fire", type=_text, metavar="PROMPT", help="only make this prompt fire WAY")
    add("--write", action="store_true", help="save the edits")


def _add_shared(parser: argparse.ArgumentParser, lanes: Sequence[str]) -> None:
    add = parser.add_argument_group("for every command").add_argument
    add("--root", type=Path, default=Path(), metavar="DIR", help="default: the current folder")
    repeated: dict[str, Any] = {"type": Path, "action": "append", "default": []}
    add("--ways", **repeated, metavar="DIR", help="repeatable; the first with an id wins")
    add("--probes", type=Path, metavar="FILE", help="the calibration probes")
    add("--evidence", **repeated, metavar="FILE", help="probes outside the fit; repeatable")
    add("--panel", type=Path, metavar="FILE", help="the panel")
    add("--model", metavar="NAME_OR_DIR", help="a sentence-transformers model")
    add("--lane", choices=lanes, help="multi downloads the multilingual model (470 MB)")
    add("--calibration", type=_curve, metavar="A,B", help="score with this curve")
    add("--manifest", type=Path, metavar="FILE", help="score with the engine's deployed curve")
    add("--json", action="store_true", help="print JSON")


def _command_first(argv: list[str], commands: list[str]) -> list[str]:
    """Let flags stand before the command, and open the app when there is no command."""
    for at, word in enumerate(argv):
        before = argv[at - 1] if at else ""
        is_value = before.startswith("--") and "=" not in before and before not in _SWITCHES
        if word in ("-h", "--help", "--version") and not at:
            return argv
        if not word.startswith("-") and not is_value:
            return [word, *argv[:at], *argv[at + 1 :]] if word in commands else ["open", *argv]
    return ["open", *argv]


def _curve(text: str) -> tuple[float, float]:
    try:
        a, b = map(float, text.replace("−", "-").split(","))
    except ValueError:
        raise argparse.ArgumentTypeError("expected two numbers, as in 14.1,-4.58") from None
    if not (is_rising_curve(a, b) and math.isfinite(b / a)):
        raise argparse.ArgumentTypeError("A must be above 0, and both must be finite")
    return a, b


def _count(text: str) -> int:
    if not text.isdecimal():
        raise argparse.ArgumentTypeError("expected a whole number, 0 or more")
    return int(text)


def _text(text: str) -> str:
    try:
        text.encode()
    except UnicodeEncodeError:
        raise argparse.ArgumentTypeError("not valid UTF-8") from None
    return text
