"""`alias-tui open` starts the app, as does `alias-tui` with no command."""

import gc
import sys
from argparse import Namespace
from collections.abc import Sequence
from pathlib import Path

from alias_tui.cli.opening import options_of
from alias_tui.errors import UserError


def run(arguments: Namespace) -> int:
    if arguments.folder and not arguments.folder.is_dir():
        raise UserError(f"{arguments.folder} is neither a command nor a folder. See --help.")
    return start_app(arguments, arguments.transcripts)


def start_app(arguments: Namespace, transcripts: Sequence[Path] | None) -> int:
    if arguments.json or not sys.stdin.isatty():
        raise UserError("The app needs a terminal. Scripts use the commands, which --help lists.")
    # The collector would delay the first screen by a tenth. The app turns it on again.
    gc.disable()
    # The import waits until now, so that a refusal does not wait for Textual.
    from alias_tui.tui.app import run_app

    return run_app(options_of(arguments), transcripts)
