"""alias-tui bleed"""

from argparse import Namespace

from alias_tui.cli.bleed_decisions import (
    accept,
    decide_all,
    print_decisions,
    withdraw,
    withdraw_all,
)
from alias_tui.cli.loading import sound_workspace
from alias_tui.cli.output import note, print_json, print_table, say
from alias_tui.cli.scoring import scores_of
from alias_tui.evaluation.bleed import STANDINGS, Pair, bleed_queue, grouped
from alias_tui.errors import UserError

_PAIRS_SHOWN, _GROUPS_SHOWN = 15, 5
_TITLES = {
    "confirmed": "Confirmed: labelled 0, or in a bucket that expects no fires",
    "suspected": "Suspected: intents of a way that is not kin",
    "panel": "Unlabelled panel prompts",
}


def run(arguments: Namespace) -> int:
    is_bulk = arguments.accept_all or arguments.label_all is not None
    has_reason = bool((arguments.reason or "").strip())
    if (arguments.accept or arguments.accept_all) and not has_reason:
        raise UserError("An acceptance needs a --reason, for whoever reads the decision later.")
    if arguments.undo_all and not has_reason:
        raise UserError("--undo-all needs the --reason that was given to the group.")
    workspace = sound_workspace(arguments)
    if arguments.accept:
        print_decisions([accept(arguments, workspace)], arguments.json)
    elif arguments.undo:
        print_decisions([withdraw(arguments, workspace)], arguments.json)
    elif arguments.undo_all:
        withdraw_all(arguments, workspace)
    elif arguments.decisions:
        print_decisions(workspace.decisions, arguments.json)
    else:
        scores = scores_of(arguments, workspace)
        queue = [pair for pair in bleed_queue(scores) if pair.matches(arguments.filter)]
        if is_bulk:
            decide_all(arguments, scores, queue)
            return 0
        _print_queue(queue, arguments)
        if not scores.total().intents:
            note("There are no intents yet. `alias-tui overlap` needs none.")
    return 0


def _print_queue(queue: list[Pair], arguments: Namespace) -> None:
    groups = grouped(queue, arguments.group or "target")
    if arguments.json:
        pairs = [_as_json(pair) for pair in queue if pair.between_ways]
        others = [_as_json(pair) for pair in queue if not pair.between_ways]
        sums = [{"name": its.name, "bleed": its.bleed, "pairs": len(its.pairs)} for its in groups]
        listed = {"pairs": pairs, "other": others, "groups": sums}
        print_json({key: rows[: arguments.limit] for key, rows in listed.items()})
        return
    limit = _PAIRS_SHOWN if arguments.limit is None else arguments.limit
    if groups:
        rows = (
            (its.name, its.bleed, len(its.pairs))
            for its in groups[: limit if arguments.group else _GROUPS_SHOWN]
        )
        print_table((f"most bleed, by {arguments.group or 'target'}", ">bleed", ">pairs"), rows)
        say()
    if not arguments.group:
        _print_pairs(queue, limit)


def _print_pairs(queue: list[Pair], limit: int) -> None:
    for standing in STANDINGS:
        listed = [pair for pair in queue if pair.standing == standing]
        say(f"{_TITLES[standing]} ({len(listed)})", "bold")
        if listed:
            print_table(
                ("source", "fires", ">prompts", ">score", "highest prompt"),
                (
                    (
                        pair.source + (" (worse than accepted)" if pair.worse_than else ""),
                        pair.target,
                        len(pair.crossings),
                        f"{pair.crossings[0].figure:.3f}",
                        str(pair.crossings[0].prompt),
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
        "prompts": [crossing.prompt.text for crossing in pair.crossings],
        "cosines": [crossing.cosine for crossing in pair.crossings],
        "scores": [crossing.figure for crossing in pair.crossings],
        "standing": pair.standing,
        "confirmed": [c.prompt.text for c in pair.crossings if c.role.is_confirmed],
        "worse_than_accepted": pair.worse_than is not None,
    }
