"""`alias-tui open` starts the app, and `alias-tui demo` does so on a copy of the sample."""

import gc
import sys
import tempfile
from argparse import Namespace
from collections.abc import Sequence
from pathlib import Path

from alias_tui.cli.arguments import options_of
from alias_tui.cli.output import note, print_json, say
from alias_tui.errors import UserError
from alias_tui.project.inputs import SAMPLE_CONVERSATIONS, copy_sample

_PYTHONS_COLLECTION_THRESHOLD = 700
_SCRATCH_PREFIX = "alias-tui-demo-"


def run_open(arguments: Namespace) -> int:
    if arguments.folder and not arguments.folder.is_dir():
        raise UserError(f"{arguments.folder} is neither a command nor a folder. See --help.")
    return _start_app(arguments, arguments.transcripts)


def _start_app(arguments: Namespace, transcripts: Sequence[Path] | None) -> int:
    if arguments.json or not sys.stdin.isatty():
        raise UserError("The app needs a terminal. Scripts use the commands, which --help lists.")
    # The collector would delay the first screen by a tenth, and the app turns it on again. From
    # then on it must run often, as Python has it, so that no key waits for a long collection.
    gc.disable()
    gc.set_threshold(_PYTHONS_COLLECTION_THRESHOLD)
    # The import waits until now, so that a refusal does not wait for Textual.
    from alias_tui.tui.app import run_app

    return run_app(options_of(arguments), transcripts)


def run_demo(arguments: Namespace) -> int:
    if arguments.to or arguments.json:
        root = copy_sample(arguments.to or Path(tempfile.mkdtemp(prefix=_SCRATCH_PREFIX)))
        if arguments.json:
            print_json(arguments, {"root": str(root)})
        else:
            say(f"The sample workspace is in {root}.")
            note(f"In that folder, try `alias-tui replay {SAMPLE_CONVERSATIONS}`.")
        return 0
    with tempfile.TemporaryDirectory(prefix=_SCRATCH_PREFIX) as scratch:
        arguments.folder = copy_sample(Path(scratch))
        exit_code = _start_app(arguments, [arguments.folder / SAMPLE_CONVERSATIONS])
    note("The scratch copy is gone. `alias-tui demo --to DIR` makes one to keep.")
    return exit_code
