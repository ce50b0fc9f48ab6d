"""alias-tui unlabel"""

from argparse import Namespace

from alias_tui.cli.label import print_effect
from alias_tui.cli.loading import sound_workspace
from alias_tui.cli.output import note, print_json, say
from alias_tui.cli.scoring import scorer_of
from alias_tui.authoring.labelling import label_notes, unlabelling
from alias_tui.storage.labels import write_labels
from alias_tui.storage.prompts import checked_prompt


def run(arguments: Namespace) -> int:
    workspace = sound_workspace(arguments)
    way, prompt = workspace.way(arguments.way).id, checked_prompt(arguments.prompt, arguments.reply)
    scorer = scorer_of(arguments)
    (receipt,) = write_labels([unlabelling(workspace, prompt, way)])
    notes = list(label_notes(workspace, [receipt]))
    for text in notes:
        note(f"note: {text}")
    if arguments.json:
        print_json({"removed": [{**row, "path": str(path)} for path, row in receipt.removed_rows]})
    elif receipt.removed_rows:
        files = " and ".join(map(str, receipt.removed))
        say(f'Took the label of "{prompt}" for {way} out of {files}.')
        print_effect(scorer, workspace)
    if not (receipt.removed_rows or notes):
        note(f'"{prompt}" has no label for {way}, so nothing changes.')
    return 0
