"""Parsing the command line. `flags.py` says what each command takes."""

import argparse
import sys
from collections.abc import Container, Sequence
from typing import Any, NoReturn

from alias_tui import __version__
from alias_tui.cli.flags import SHARED_SWITCHES, AddFlag, add_commands, add_shared_flags
from alias_tui.project import ProjectOptions
from alias_tui.text import printable

_TOP_LEVEL_FLAGS = ("-h", "--help", "--version")


class _Parser(argparse.ArgumentParser):
    """Prints for itself, because argparse would hide a closed pipe and pass on escape bytes."""

    def error(self, message: str) -> NoReturn:
        print(f"{self.prog}: error: {printable(message)}", file=sys.stderr)
        print(f"Run `{self.prog} --help` to see what it takes.", file=sys.stderr)
        self.exit(2)

    def print_help(self, file: Any = None) -> None:
        print(self.format_help(), end="", file=file)


def parse_arguments(argv: Sequence[str]) -> argparse.Namespace:
    if argv and argv[0] in _TOP_LEVEL_FLAGS:
        build_parser()[0].parse_args(argv)
    _, commands = build_parser({*argv, "open"})
    name, words = _split_off_command(list(argv), commands)
    # A plain parse gives up on an optional prompt at the first flag, and an intermixed one
    # overlooks a `--` that comes before every positional. Each takes what the other cannot.
    arguments, unparsed = commands[name].parse_known_args(words)
    if unparsed:
        arguments = commands[name].parse_intermixed_args(words)
    arguments.json = arguments.json or arguments.brief
    return arguments


def options_of(arguments: argparse.Namespace) -> ProjectOptions:
    return ProjectOptions(
        root=getattr(arguments, "folder", None) or arguments.root,
        ways=tuple(arguments.ways),
        installed=arguments.installed,
        probes=arguments.probes,
        evidence=tuple(arguments.evidence),
        panel=arguments.panel,
        reviews=arguments.reviews,
        cache_dir=getattr(arguments, "cache_dir", None),
        matcher=arguments.matcher,
        model=arguments.model,
        lane=None if arguments.lane == "both" else arguments.lane,
        calibration=arguments.calibration,
        manifest=arguments.manifest,
    )


def build_parser(
    wanted: Container[str] | None = None,
) -> tuple[argparse.ArgumentParser, dict[str, argparse.ArgumentParser]]:
    """Give the main parser and each command's, or those of the `wanted` commands alone."""
    parser = _Parser(
        prog="alias-tui",
        usage="alias-tui [ROOT] | alias-tui COMMAND [options]",
        description="Tighten the aliases of agent-ways. With no command, the app opens on ROOT.",
        epilog="Exit codes: 0 success, 1 a failed gate, 2 the command could not do its job.",
        allow_abbrev=False,
    )
    parser.add_argument("--version", action="version", version=f"alias-tui {__version__}")
    subparsers = parser.add_subparsers(title="commands", metavar="COMMAND", prog="alias-tui")

    def add_command(name: str, summary: str, module: str | None = None) -> AddFlag:
        # Building every command's parser would slow each start.
        if wanted is not None and name not in wanted:
            return lambda *names, **options: None
        command = subparsers.add_parser(name, help=summary, description=summary, allow_abbrev=False)
        command.set_defaults(function=f"{module}:run_{name}" if module else f"{name}:run")
        add_shared_flags(
            command, ("en", "multi", "both") if name == "calibrate" else ("en", "multi")
        )
        return command.add_argument

    add_commands(add_command)
    return parser, dict(subparsers.choices)


def _split_off_command(argv: list[str], commands: Container[str]) -> tuple[str, list[str]]:
    """Find the command, which flags may precede. With no command, the app is opened."""
    for index, word in enumerate(argv):
        previous = argv[index - 1] if index else ""
        follows_flag = previous.startswith("--") and "=" not in previous
        if word.startswith("-") or (follows_flag and previous not in SHARED_SWITCHES):
            continue
        if word in commands:
            return word, [*argv[:index], *argv[index + 1 :]]
        break
    return "open", argv
