"""Parsing the command line. `flags.py` has what each command takes."""

import argparse
import sys
from collections.abc import Container, Sequence
from typing import Any, NoReturn

from alias_tui import __version__
from alias_tui.cli.flags import SHARED_SWITCHES, AddFlag, add_commands, add_shared
from alias_tui.text import printable


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        # Printed here, as is the help, because argparse would hide a closed pipe.
        print(f"{self.format_usage()}{self.prog}: error: {printable(message)}", file=sys.stderr)
        self.exit(2)

    def print_help(self, file: Any = None) -> None:
        print(self.format_help(), end="", file=file)


def parse_arguments(argv: Sequence[str]) -> argparse.Namespace:
    parser, commands = build_parser({*argv, "open"})
    arguments, rest = parser.parse_known_args(words := _command_first(list(argv), commands))
    # argparse gives up on an optional PROMPT at the first flag, but it may follow one.
    if words[0] == "label" and arguments.prompt is None and (prompt := _lone_value(rest)):
        rest, arguments.prompt = [], prompt
    return parser.parse_args(words) if rest else arguments


def build_parser(only: Container[str] | None = None) -> tuple[argparse.ArgumentParser, list[str]]:
    """Also the names of the commands. Adding flags is slow, so `only` may name who gets any."""
    parser = _Parser(
        prog="alias-tui",
        usage="alias-tui [ROOT] | alias-tui COMMAND [options]",
        description="Tighten the aliases of agent-ways. With no command, opens the app on ROOT.",
        epilog="Exit codes: 0 success, 1 a failed gate, 2 the command could not do its job.",
        allow_abbrev=False,
    )
    parser.add_argument("--version", action="version", version=f"alias-tui {__version__}")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", prog="alias-tui")

    def command(name: str, summary: str, module: str | None = None) -> AddFlag:
        added = commands.add_parser(name, help=summary, description=summary, allow_abbrev=False)
        added.set_defaults(module=module or name)
        if only is not None and name not in only:
            return lambda *names, **options: None
        add_shared(added, ("en", "multi", "both") if name == "calibrate" else ("en", "multi"))
        return added.add_argument

    add_commands(command)
    return parser, list(commands.choices)


def _lone_value(words: list[str]) -> str | None:
    if len(words) == 2 and words[0] == "--":
        return words[1]
    is_value = len(words) == 1 and (not words[0].startswith("-") or " " in words[0])
    return words[0] if is_value else None


def _command_first(argv: list[str], commands: list[str]) -> list[str]:
    """Let flags stand before the command, and open the app when there is no command."""
    for at, word in enumerate(argv):
        before = argv[at - 1] if at else ""
        is_value = before.startswith("--") and "=" not in before and before not in SHARED_SWITCHES
        if word in ("-h", "--help", "--version") and not at:
            return argv
        if not word.startswith("-") and not is_value:
            return [word, *argv[:at], *argv[at + 1 :]] if word in commands else ["open", *argv]
    return ["open", *argv]
