"""alias-tui move"""

from argparse import Namespace

from alias_tui.cli.loading import sound_workspace
from alias_tui.cli.staging import conclude, preview
from alias_tui.authoring.draft import Draft
from alias_tui.storage.operations import MoveWay


def run(arguments: Namespace) -> int:
    workspace = sound_workspace(arguments)
    move = MoveWay(arguments.old.rstrip("/"), arguments.new.rstrip("/"))
    found = preview(arguments, workspace, Draft().with_operation(move))
    renamed = {way: new for way in workspace.ways if (new := move.renamed(way)) != way}
    return conclude(arguments, found, {"moved": renamed}, found.outcome.changes.flips())
