"""`alias-tui bleed` lists the pairs in which one way's prompts fire another, the worst first."""

from argparse import Namespace

from alias_tui.cli import bleed_decisions
from alias_tui.cli.opening import noted_scores, open_project
from alias_tui.cli.output import (
    Json,
    figure,
    note,
    print_heading,
    print_json,
    print_remainder,
    print_table,
    row_limit,
    say,
)
from alias_tui.errors import UserError
from alias_tui.evaluation.bleed import PAIR_KINDS, BleedPair, grouped
from alias_tui.project import Project

_GROUPS_SHOWN = 5
_TITLES = {
    "confirmed": "Confirmed: labelled 0, or in a bucket that expects no fires",
    "suspected": "Suspected: intents of a way that is not kin",
    "panel": "Unlabelled panel prompts",
}


def run(arguments: Namespace) -> int:
    jobs = {
        "--accept": (arguments.accept, bleed_decisions.accept),
        "--accept-all": (arguments.accept_all, bleed_decisions.accept_all),
        "--label-all": (arguments.label_all is not None, bleed_decisions.label_all),
        "--undo": (arguments.undo, bleed_decisions.withdraw),
        "--undo-all": (arguments.undo_all, bleed_decisions.withdraw_all),
        "--decisions": (arguments.decisions, bleed_decisions.list_decisions),
    }
    chosen = {flag: job for flag, (is_asked, job) in jobs.items() if is_asked}
    if len(chosen) > 1:
        raise UserError(f"Choose one of {' and '.join(chosen)}.")
    if (arguments.accept or arguments.accept_all) and not arguments.reason.strip():
        raise UserError("An acceptance needs a --reason, for whoever reads the decision later.")
    if arguments.undo_all and not arguments.reason.strip():
        raise UserError("--undo-all needs the --reason that was given to the group.")
    job = next(iter(chosen.values()), _list_pairs)
    job(arguments, open_project(arguments))
    return 0


def _list_pairs(arguments: Namespace, project: Project) -> None:
    scores = noted_scores(project)
    pairs = project.bleed_pairs(arguments.filter)
    if arguments.json:
        print_json(arguments, _pairs_json(arguments, pairs))
    elif not pairs:
        say("No bleed pair passes the filter." if arguments.filter else "There is no bleed pair.")
    else:
        limit = row_limit(arguments)
        _print_groups(
            pairs, arguments.group or "target", limit if arguments.group else _GROUPS_SHOWN
        )
        if not arguments.group:
            _print_pairs(pairs, limit)
    if not scores.totals.intents:
        note("There are no intents yet. `alias-tui overlap` needs none.")


def _pairs_json(arguments: Namespace, pairs: list[BleedPair]) -> Json:
    limit = row_limit(arguments)
    pair_json = _brief_pair_json if arguments.brief else _pair_json
    groups = grouped(pairs, arguments.group or "target")
    return {
        "pairs": [pair_json(pair) for pair in pairs if pair.is_between_ways][:limit],
        "other": [pair_json(pair) for pair in pairs if not pair.is_between_ways][:limit],
        "groups": [
            {"name": group.name, "bleed": group.bleed, "pairs": len(group.pairs)}
            for group in groups[:limit]
        ],
        "total_pairs": len(pairs),
    }


def _pair_json(pair: BleedPair) -> Json:
    return {
        "source": pair.source,
        "target": pair.target,
        "prompts": [crossing.turn.text for crossing in pair.crossings],
        "cosines": [crossing.cosine for crossing in pair.crossings],
        "scores": [crossing.figure for crossing in pair.crossings],
        "standing": pair.kind,
        "confirmed": [turn.text for turn in pair.confirmed],
        "worse_than_accepted": pair.outgrown is not None,
    }


def _brief_pair_json(pair: BleedPair) -> Json:
    return {
        "source": pair.source,
        "target": pair.target,
        "standing": pair.kind,
        "count": len(pair.crossings),
        "score": pair.crossings[0].figure,
    }


def _print_groups(pairs: list[BleedPair], grouping: str, limit: int) -> None:
    groups = grouped(pairs, grouping)[:limit]
    rows = ((group.name, group.bleed, len(group.pairs)) for group in groups)
    print_table((f"most bleed, by {grouping}", ">bleed", ">pairs"), rows)


def _print_pairs(pairs: list[BleedPair], limit: int) -> None:
    for kind in PAIR_KINDS:
        of_kind = [pair for pair in pairs if pair.kind == kind]
        print_heading(f"{_TITLES[kind]} ({len(of_kind)})")
        print_table(
            ("source", "fires", ">prompts", ">score", "highest prompt"),
            (
                (
                    pair.source + (" (worse than accepted)" if pair.outgrown else ""),
                    pair.target,
                    len(pair.crossings),
                    figure(pair.crossings[0].figure),
                    str(pair.crossings[0].turn),
                )
                for pair in of_kind[:limit]
            ),
        )
        print_remainder(len(of_kind), limit)
