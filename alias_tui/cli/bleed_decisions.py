"""The forms of `alias-tui bleed` that write: accepting, withdrawing, and labelling in bulk."""

from argparse import Namespace
from collections.abc import Sequence

from alias_tui.cli.output import note, print_json, print_table, say
from alias_tui.cli.scoring import scores_of
from alias_tui.evaluation.bleed import Pair, acceptances, find_pair, strays_of
from alias_tui.authoring.labelling import labelled, labelling
from alias_tui.evaluation.outcome import Outcome
from alias_tui.evaluation.scores import Scores
from alias_tui.errors import UserError
from alias_tui.storage.decisions import Accepted, Decision, decide
from alias_tui.storage.labels import group_removal, write_labels
from alias_tui.storage.workspace import Workspace
from alias_tui.text import counted


def accept(arguments: Namespace, workspace: Workspace) -> Accepted:
    source, target = arguments.accept
    if source != "negatives" and not source.startswith(("panel:", "golden:")):
        source = workspace.way(source).id
    target = workspace.way(target).id
    pair = find_pair(scores_of(arguments, workspace), source, target)
    if pair is None:
        raise UserError(f"No prompt of {source} bleeds into {target}.")
    decide(workspace.layout.decisions, decision := pair.accepted(arguments.reason))
    note(f"Accepted, in {workspace.layout.decisions}.")
    return decision


def withdraw(arguments: Namespace, workspace: Workspace) -> Decision:
    found = [
        decision
        for key, decision in acceptances(workspace).items()
        if all(
            f"/{whole}".endswith(f"/{given}")
            for whole, given in zip(key, arguments.undo, strict=True)
        )
    ]
    if len(found) != 1:
        raise UserError("Name one accepted pair; `alias-tui bleed --decisions` lists them.")
    decide(workspace.layout.decisions, withdrawn=found)
    note("Withdrawn.")
    return found[0]


def withdraw_all(arguments: Namespace, workspace: Workspace) -> None:
    layout, reason = workspace.layout, arguments.reason
    accepted = [its for its in acceptances(workspace).values() if its.reason == reason]
    labels = group_removal(layout.evidence_target, reason)
    if not (accepted or labels):
        raise UserError("Nothing has that reason; `alias-tui bleed --decisions` lists acceptances.")
    if accepted:
        decide(layout.decisions, withdrawn=accepted)
    removed = [row for receipt in write_labels(labels) for _, row in receipt.removed_rows]
    note(f"Withdrawn: {counted(len(accepted), 'acceptance')} and {counted(len(removed), 'label')}.")
    if arguments.json:
        print_json({"decisions": list(map(_as_json, accepted)), "removed": removed})
    elif accepted:
        print_decisions(accepted, as_json=False)


def decide_all(arguments: Namespace, scores: Scores, pairs: Sequence[Pair]) -> None:
    if arguments.accept_all and arguments.label_all is not None:
        raise UserError("Choose one of --accept-all and --label-all.")
    if not pairs:
        raise UserError("No bleed pair passes the filter.")
    if arguments.accept_all:
        decisions = [pair.accepted(arguments.reason) for pair in pairs]
        if arguments.write:
            decide(scores.workspace.layout.decisions, *decisions)
        print_decisions(decisions, arguments.json)
    else:
        _label_all(arguments, scores, pairs)
    note("Saved." if arguments.write else "A preview: add --write to save it.")


def print_decisions(decisions: Sequence[Decision], as_json: bool) -> None:
    if as_json:
        print_json({"decisions": list(map(_as_json, decisions))})
    else:
        print_table(("decision", "about"), ((found.key[0], str(found)) for found in decisions))


def _as_json(decision: Decision) -> dict[str, object]:
    return {"kind": decision.key[0], **vars(decision)}


def _label_all(arguments: Namespace, scores: Scores, pairs: Sequence[Pair]) -> None:
    label, reason = arguments.label_all, arguments.reason or ""
    changes = labelling(scores.workspace, strays_of(pairs), label, evidence=True, reason=reason)
    outcome = Outcome(scores, scores.scorer.score(labelled(scores.workspace, changes)))
    if arguments.write:
        write_labels(changes)
    if arguments.json:
        rows = [{**its.prompt.as_json(), "way": its.way, "label": its.label} for its in changes]
        print_json({**outcome.as_json(), "rows": rows, "written": bool(arguments.write and rows)})
    else:
        say(f"Counted with these labels: {outcome.totals}", "bold")
        print_table((">label", "way", "prompt"), ((c.label, c.way, str(c.prompt)) for c in changes))
