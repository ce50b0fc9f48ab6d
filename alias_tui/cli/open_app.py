"""alias-tui [ROOT]"""

import gc
import sys
from argparse import Namespace

from alias_tui.cli.loading import read_workspace
from alias_tui.cli.scoring import curves_of
from alias_tui.errors import UserError
from alias_tui.matching.registry import asked_for
from alias_tui.evaluation.curve import Curves


def run(arguments: Namespace) -> int:
    if arguments.folder and not arguments.folder.is_dir():
        raise UserError(f"{arguments.folder} is neither a command nor a folder; see --help.")
    workspace = read_workspace(arguments, may_create_files=True, may_be_empty=True)
    curves, matcher = curves_of(arguments), asked_for(arguments.matcher)
    if arguments.json or not sys.stdin.isatty():
        raise UserError("The app needs a terminal. Scripts use the commands; see --help.")
    gc.disable()  # Until the first screen, which it would delay by a tenth.
    from alias_tui.tui.app import run_app  # Only now: a refusal should not wait for Textual.

    def curves_for(lane: str) -> Curves:
        if lane == curves.model.lane:
            return curves
        # A given model or curve belongs to the lane that it was given for.
        return curves_of(Namespace(**vars(arguments) | {"model": None, "calibration": None}), lane)

    return run_app(workspace, curves, curves_for, matcher)
