"""alias-tui split"""

from argparse import Namespace

from alias_tui.cli.loading import sound_workspace
from alias_tui.cli.staging import conclude, preview
from alias_tui.authoring.draft import Draft
from alias_tui.authoring.splitting import with_split
from alias_tui.storage.prompts import checked_prompt


def run(arguments: Namespace) -> int:
    workspace = sound_workspace(arguments)
    source, new = workspace.way(arguments.way), arguments.new
    words, intents = " ".join(arguments.word).split(), list(map(checked_prompt, arguments.intent))
    draft = with_split(Draft(), source, new, arguments.description, words, intents)
    found = preview(arguments, workspace, draft)
    flips = found.outcome.changes.flips(None, "edit", "rival")
    keys = {
        "way": new,
        "path": str(found.outcome.after.workspace.ways[new].path),
        "changes": [flip.as_json() for flip in flips],
    }
    return conclude(arguments, found, keys, flips)
