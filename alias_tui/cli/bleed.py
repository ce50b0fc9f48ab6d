"""alias-tui bleed"""

from argparse import Namespace

from alias_tui.cli.loading import sound_workspace
from alias_tui.cli.output import note, print_json, print_table, say
from alias_tui.cli.scoring import scores_of
from alias_tui.curation.bleed import STANDINGS, Pair, bleed_queue, find_pair
from alias_tui.errors import UserError
from alias_tui.files.decisions import Accepted, Decision, decide, undecide
from alias_tui.files.workspace import Workspace

_PAIRS_SHOWN = 15
_TITLES = {
    "confirmed": "Confirmed: labelled 0, or in a bucket that expects no fires",
    "suspected": "Suspected: intents of a way that is not kin",
    "panel": "Unlabelled panel prompts",
}


def run(arguments: Namespace) -> int:
    workspace = sound_workspace(arguments)
    if arguments.accept:
        _print_decisions([_accept(arguments, workspace)], arguments.json)
    elif arguments.undo:
        _print_decisions([_withdraw(arguments, workspace)], arguments.json)
    elif arguments.decisions:
        _print_decisions(list(workspace.decisions), arguments.json)
    else:
        _print_queue(bleed_queue(scores_of(arguments, workspace)), arguments)
    return 0


def _accept(arguments: Namespace, workspace: Workspace) -> Accepted:
    if not (arguments.reason or "").strip():
        raise UserError("--accept needs a --reason, for whoever reads the decision later.")
    source, target = arguments.accept
    if source != "negatives" and not source.startswith("panel:"):
        source = workspace.way(source).id
    target = workspace.way(target).id
    pair = find_pair(scores_of(arguments, workspace), source, target)
    if pair is None:
        raise UserError(f"No prompt of {source} bleeds into {target}.")
    decide(workspace.layout.decisions, decision := pair.accepted(arguments.reason))
    note(f"Accepted, in {workspace.layout.decisions}.")
    return decision


def _withdraw(arguments: Namespace, workspace: Workspace) -> Decision:
    found = [
        decision
        for decision in workspace.decisions
        if isinstance(decision, Accepted)
        and all(
            f"/{whole}".endswith(f"/{given}")
            for whole, given in zip(decision.key[1:], arguments.undo, strict=True)
        )
    ]
    if len(found) != 1:
        raise UserError("Name one accepted pair; `alias-tui bleed --decisions` lists them.")
    undecide(workspace.layout.decisions, found[0])
    note("Withdrawn.")
    return found[0]


def _print_decisions(decisions: list[Decision], as_json: bool) -> None:
    if as_json:
        print_json({"decisions": [{"kind": found.key[0], **vars(found)} for found in decisions]})
    else:
        print_table(("decision", "about"), ((found.key[0], str(found)) for found in decisions))


def _print_queue(queue: list[Pair], arguments: Namespace) -> None:
    if arguments.json:
        pairs = [_as_json(pair) for pair in queue if pair.between_ways]
        others = [_as_json(pair) for pair in queue if not pair.between_ways]
        print_json({"pairs": pairs[: arguments.limit], "other": others[: arguments.limit]})
        return
    limit = _PAIRS_SHOWN if arguments.limit is None else arguments.limit
    for standing in STANDINGS:
        listed = [pair for pair in queue if pair.standing == standing]
        say(f"{_TITLES[standing]} ({len(listed)})", "bold")
        if listed:
            print_table(
                ("source", "fires", ">prompts", ">cosine", "highest prompt"),
                (
                    (
                        pair.source + " (worse than accepted)" * bool(pair.worse_than),
                        pair.target,
                        len(pair.crossings),
                        f"{pair.crossings[0].cosine:.3f}",
                        pair.crossings[0].prompt,
                    )
                    for pair in listed[:limit]
                ),
            )
        if len(listed) > limit:
            say(f"and {len(listed) - limit} more: raise --limit to see them", "dim")
        say()


def _as_json(pair: Pair) -> dict[str, object]:
    return {
        "source": pair.source,
        "target": pair.target,
        "prompts": [crossing.prompt for crossing in pair.crossings],
        "cosines": [crossing.cosine for crossing in pair.crossings],
        "standing": pair.standing,
        "confirmed": [c.prompt for c in pair.crossings if c.role.is_confirmed],
        "worse_than_accepted": pair.worse_than is not None,
    }
