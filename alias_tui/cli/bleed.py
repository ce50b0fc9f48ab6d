"""`alias-tui bleed` lists the pairs in which one way's prompts fire another, and settles them."""

from argparse import Namespace
from collections.abc import Sequence

from alias_tui.cli.changes import (
    note_whether_saved,
    print_effect_of_evidence,
    write_at_once,
    write_if_asked,
)
from alias_tui.cli.opening import open_project, print_score_notes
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
from alias_tui.evaluation.bleed import PAIR_KINDS, BleedPair, grouped, unlabelled_crossings
from alias_tui.model.decision import Decision
from alias_tui.project import Project
from alias_tui.project.labelling import decision_json
from alias_tui.text import counted

_GROUPS_SHOWN = 5
_TITLES = {
    "confirmed": "Confirmed: labelled 0, or in a bucket that expects no fires",
    "suspected": "Suspected: intents of a way that is not kin",
    "panel": "Unlabelled panel prompts",
}


def run(arguments: Namespace) -> int:
    jobs = {
        "--accept": (arguments.accept, _accept),
        "--accept-all": (arguments.accept_all, _accept_all),
        "--label-all": (arguments.label_all is not None, _label_all),
        "--undo": (arguments.undo, _withdraw),
        "--undo-all": (arguments.undo_all, _withdraw_all),
        "--decisions": (arguments.decisions, _list_decisions),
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
    scores = print_score_notes(project)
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


def _accept(arguments: Namespace, project: Project) -> None:
    pair = project.bleed_pair(*arguments.accept)
    write_at_once(arguments, project, project.accept_bleed([pair], arguments.reason))
    _print_decisions(arguments, [pair.acceptance(arguments.reason)])
    note(f"The pair is accepted in {project.layout.decisions}.")


def _accept_all(arguments: Namespace, project: Project) -> None:
    pairs = _filtered_pairs(arguments, project)
    change = project.accept_bleed(pairs, arguments.reason)
    is_written = write_if_asked(arguments, project, change)
    decisions = [pair.acceptance(arguments.reason) for pair in pairs]
    _print_decisions(arguments, decisions, {"written": is_written})
    note_whether_saved(arguments, change)


def _label_all(arguments: Namespace, project: Project) -> None:
    pairs, label = _filtered_pairs(arguments, project), arguments.label_all
    change = project.label_bleed(pairs, label, arguments.reason)
    outcome, crossings = change.outcome, unlabelled_crossings(pairs)
    is_written = write_if_asked(arguments, project, change)
    if arguments.json:
        rows = [{**turn.as_probe_row(), "way": way, "label": label} for turn, way in crossings]
        document = {
            **outcome.as_json(brief=arguments.brief),
            **({"labelled": len(rows)} if arguments.brief else {"rows": rows}),
            "written": is_written,
        }
        print_json(arguments, document)
    else:
        print_effect_of_evidence(outcome)
        print_table((">label", "way", "prompt"), ((label, way, str(t)) for t, way in crossings))
    note_whether_saved(arguments, change)


def _withdraw(arguments: Namespace, project: Project) -> None:
    acceptance = project.acceptance(*arguments.undo)
    write_at_once(arguments, project, project.withdraw(acceptance))
    _print_decisions(arguments, [acceptance])
    note("The acceptance is withdrawn.")


def _withdraw_all(arguments: Namespace, project: Project) -> None:
    decisions = project.decisions_with_reason(arguments.reason)
    change = project.withdraw_all(arguments.reason)
    write_at_once(arguments, project, change)
    labels = [row for _, row in change.plan.removed_rows]
    further_keys = {"unlabelled": len(labels)} if arguments.brief else {"removed": labels}
    _print_decisions(arguments, decisions, further_keys)
    note(f"Withdrew {counted(len(decisions), 'decision')} and {counted(len(labels), 'label')}.")


def _list_decisions(arguments: Namespace, project: Project) -> None:
    _print_decisions(arguments, project.workspace.decisions)


def _print_decisions(
    arguments: Namespace, decisions: Sequence[Decision], further_keys: Json | None = None
) -> None:
    rows = list(map(decision_json, decisions))
    if arguments.brief:
        brief_rows = [
            {key: value for key, value in row.items() if isinstance(value, str)}
            for row in rows[: row_limit(arguments)]
        ]
        print_json(arguments, {"decisions": brief_rows, "total": len(rows), **(further_keys or {})})
    elif arguments.json:
        print_json(arguments, {"decisions": rows, **(further_keys or {})})
    elif not decisions:
        note("There is no decision to list.")
    else:
        print_table(("decision", "about"), ((d.kind, str(d)) for d in decisions))


def _filtered_pairs(arguments: Namespace, project: Project) -> list[BleedPair]:
    print_score_notes(project)
    pairs = project.bleed_pairs(arguments.filter)
    if not pairs:
        raise UserError("No bleed pair passes the filter.")
    return pairs
