"""alias-tui label"""

from argparse import Namespace

from alias_tui.cli.loading import sound_workspace
from alias_tui.cli.output import figure, note, print_json, print_outcome, say
from alias_tui.cli.piped import listed_prompts
from alias_tui.cli.scoring import scorer_of
from alias_tui.evaluation.health import floor_advice
from alias_tui.authoring.labelling import REBUILD_NOTE, label_notes, labelling, refit_outcome
from alias_tui.evaluation.outcome import Outcome
from alias_tui.evaluation.scores import Scorer
from alias_tui.errors import UserError
from alias_tui.storage.labels import write_labels
from alias_tui.storage.prompts import Prompt, checked_prompt
from alias_tui.storage.workspace import Workspace, load_workspace
from alias_tui.embedding.encoder import EncoderError
from alias_tui.text import counted, moved


def run(arguments: Namespace) -> int:
    if (arguments.prompt is None) == (arguments.source is None):
        raise UserError("Give either a PROMPT or --from FILE.")
    workspace = sound_workspace(arguments, may_create_files=True)
    way, label = workspace.way(arguments.way).id, arguments.label
    pairs = [(prompt, way) for prompt in _prompts(arguments)]
    changes = labelling(workspace, pairs, label, evidence=arguments.as_evidence)
    scorer = scorer_of(arguments)  # Now, so that a bad flag is refused with nothing written.
    receipts = write_labels(changes)
    for text in label_notes(workspace, receipts):
        note(f"note: {text}")
    rows, targets = [its.row for its in receipts], {change.target for change in changes}
    if arguments.json:
        print_json({"rows": rows} if arguments.source else rows[0])
    else:
        what = counted(len(rows), "prompt") if arguments.source else f'"{changes[0].prompt}"'
        say(f"Labelled {what} {label} for {way}, in {' and '.join(sorted(map(str, targets)))}.")
        print_effect(scorer, workspace)
    if workspace.layout.probes in targets and not workspace.layout.has_project_probes:
        note(f"{REBUILD_NOTE} They move the bar; --as-evidence keeps them out of the fit.")
    return 0


def print_effect(scorer: Scorer, earlier: Workspace) -> None:
    """Of the labels that were written since `earlier` was read."""
    try:
        before, after = scorer.score(earlier), scorer.score(load_workspace(earlier.layout))
    except EncoderError as error:
        note(f"The change is saved, but its effect cannot be shown. {error}")
        return
    auc = moved(figure(before.fit.auc), figure(after.fit.auc))
    say(f"bar {moved(before.bar, after.bar, '.3f')}, AUC {auc}, n {after.fit.n}")
    if before.curve == after.curve:
        say(f"The bar stays. Now counted: {Outcome(before, after).totals}.")
    else:
        # On today's labels for both sides, so that the verdict is the refit's alone.
        print_outcome(refit_outcome(after.with_curve(before.curve), after.fit))
    for text in filter(None, (*after.notes(), floor_advice(after))):
        note(f"note: {text}")


def _prompts(arguments: Namespace) -> list[Prompt]:
    if arguments.source is None:
        return [checked_prompt(arguments.prompt, arguments.reply)]
    if not (found := listed_prompts(arguments.source)):
        raise UserError(f"{arguments.source} holds no prompt to label.")
    return [checked_prompt(its.prompt.text, its.prompt.reply or arguments.reply) for its in found]
