"""alias-tui new"""

from argparse import Namespace

from alias_tui.cli.loading import sound_workspace
from alias_tui.cli.output import note
from alias_tui.cli.staging import conclude, preview
from alias_tui.authoring.draft import Draft
from alias_tui.storage.alias import Alias
from alias_tui.storage.operations import NewWay


def run(arguments: Namespace) -> int:
    workspace = sound_workspace(arguments, may_be_empty=True)
    alias = Alias.tidied(arguments.description, arguments.vocabulary)
    draft = Draft().with_operation(NewWay(arguments.way, alias, arguments.body))
    found = preview(arguments, workspace, draft)
    after, flips = found.outcome.after, found.outcome.changes.flips(arguments.way)
    path = after.workspace.ways[arguments.way].path
    sources = (after.index.source(after.index.place[flip.prompt]) for flip in flips)
    fires_on = [{**f.as_json(), "source": source} for f, source in zip(flips, sources, strict=True)]
    conclude(
        arguments, found, {"way": arguments.way, "path": str(path), "changes": fires_on}, flips
    )
    if arguments.write and not arguments.body:
        note(f"Write its guidance in {path}.")
    return 0
