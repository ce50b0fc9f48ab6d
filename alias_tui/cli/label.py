"""alias-tui label"""

from argparse import Namespace

from alias_tui.cli.loading import sound_workspace
from alias_tui.cli.output import figure, note, print_json, say
from alias_tui.cli.scoring import scores_of, without_evidence
from alias_tui.curation.health import floor_advice
from alias_tui.curation.labelling import REBUILD_NOTE, label_pair
from alias_tui.files.workspace import Workspace, load_workspace
from alias_tui.scoring.encoder import EncoderError
from alias_tui.scoring.scores import score_workspace
from alias_tui.text import moved


def run(arguments: Namespace) -> int:
    workspace = sound_workspace(arguments, may_create_files=True)
    way, prompt, is_evidence = workspace.way(arguments.way), arguments.prompt, arguments.as_evidence
    receipt = label_pair(workspace, prompt, way.id, arguments.label, evidence=is_evidence)
    if arguments.json:
        print_json(receipt.row)
    else:
        say(f'Labelled "{prompt}" {arguments.label} for {way.id}, in {receipt.path}.')
        _note_effect(arguments, workspace)
    if not is_evidence:
        note(REBUILD_NOTE)
    return 0


def _note_effect(arguments: Namespace, earlier: Workspace) -> None:
    try:
        after = scores_of(arguments, without_evidence(load_workspace(earlier.layout)))
        before = score_workspace(without_evidence(earlier), after.vectors, after.curves)
    except EncoderError as error:
        note(f"The label is saved, but its effect cannot be shown. {error}")
        return
    auc = moved(figure(before.fit.auc), figure(after.fit.auc))
    say(f"bar {moved(before.bar, after.bar, '.3f')}, AUC {auc}, n {after.fit.n}")
    if advice := floor_advice(after):
        note(advice)
