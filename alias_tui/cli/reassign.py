"""alias-tui reassign"""

from argparse import Namespace

from alias_tui.cli.loading import sound_workspace
from alias_tui.cli.scoring import scores_of
from alias_tui.cli.staging import conclude, preview
from alias_tui.evaluation.bleed import find_pair
from alias_tui.authoring.draft import Draft
from alias_tui.errors import UserError
from alias_tui.storage.operations import Reassign
from alias_tui.storage.prompts import checked_prompt


def run(arguments: Namespace) -> int:
    workspace = sound_workspace(arguments)
    source, target = workspace.way(arguments.source).id, workspace.way(arguments.target).id
    prompts, scores = tuple(map(checked_prompt, arguments.prompts)), scores_of(arguments, workspace)
    if not prompts:
        if (pair := find_pair(scores, source, target)) is None:
            raise UserError(f"No intent of {source} bleeds into {target}. Name the prompts.")
        prompts = tuple(crossing.prompt for crossing in pair.crossings)
    draft = Draft().with_operation(Reassign(source, target, prompts))
    keys = {"source": source, "target": target, "prompts": [prompt.text for prompt in prompts]}
    return conclude(arguments, preview(arguments, workspace, draft, scores), keys)
