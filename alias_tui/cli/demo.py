"""`alias-tui demo` opens a scratch copy of the sample, or only makes a copy."""

import tempfile
from argparse import Namespace
from pathlib import Path

from alias_tui.cli.open_app import start_app
from alias_tui.cli.output import note, print_json, say
from alias_tui.project.inputs import SAMPLE_CONVERSATIONS, copy_sample

_SCRATCH_PREFIX = "alias-tui-demo-"


def run(arguments: Namespace) -> int:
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
        exit_code = start_app(arguments, [arguments.folder / SAMPLE_CONVERSATIONS])
    note("The scratch copy is gone. `alias-tui demo --to DIR` makes one to keep.")
    return exit_code
