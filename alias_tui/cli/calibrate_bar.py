"""`alias-tui calibrate --bar` proposes what it takes to have a bar, beside a table of others."""

from argparse import Namespace

from alias_tui.cli.changes import (
    note_whether_saved,
    print_diff,
    print_helpful_pairs,
    print_outcome,
    proposal_json,
    write_if_asked,
)
from alias_tui.cli.opening import note_all, noted_scores
from alias_tui.cli.output import (
    Cell,
    Json,
    figure,
    note,
    out_of,
    print_json,
    print_records,
    print_table,
    say,
)
from alias_tui.errors import UserError
from alias_tui.evaluation.flips import signed
from alias_tui.project import Project
from alias_tui.project.calibrating import BarProposal

_OPTION_KEYS = ("firing", "bleed", "wanted_firing", "misfires", "pattern_misfires")


def choose_bar(arguments: Namespace, project: Project) -> int:
    noted_scores(project)
    proposal = project.choose_bar(arguments.bar)
    if arguments.write and not proposal.is_reached:
        raise UserError(f"{proposal.summary} Nothing was written.")
    change, outcome = proposal.change, proposal.change.outcome
    diff = change.plan.diff()
    is_written = write_if_asked(arguments, project, change)
    if arguments.json:
        fit, curve = outcome.after.fit, outcome.after.curve
        document = {
            **outcome.as_json(brief=arguments.brief),
            # Where a setting gives the bar, the curve is the engine's and not the probes' fit.
            "a": fit.a if proposal.fire_probability is None else curve.a,
            "b": fit.b if proposal.fire_probability is None else curve.b,
            "auc": fit.auc,
            "n": fit.n,
            **proposal_json(proposal, brief=arguments.brief),
            **({} if arguments.brief else {"diff": diff}),
            "written": is_written,
        }
        print_json(arguments, document)
        note(proposal.summary)
    else:
        _print_proposal(project, proposal)
    if proposal.is_reached:
        note_all(change.notes)
        note_whether_saved(arguments, change)
    return 0


def bar_options_json(project: Project) -> list[Json]:
    return [
        {
            "bar": option.bar,
            **{key: getattr(option.totals, key) for key in _OPTION_KEYS},
            "net": option.net,
        }
        for option in project.bar_options()
    ]


def print_bar_options(project: Project) -> None:
    rows = []
    for option in project.bar_options():
        totals = option.totals
        cells: dict[str, Cell] = {
            ">bar": figure(option.bar),
            ">intents firing": out_of(totals.firing, totals.intents),
            ">bleed": totals.bleed,
        }
        if project.workspace.reviews:
            cells[">wanted firing"] = out_of(totals.wanted_firing, totals.wanted)
            cells[">misfires"] = totals.misfires
            cells[">by pattern"] = totals.pattern_misfires
        is_in_use = option.bar == project.scores.bar
        rows.append({**cells, ">net": "in use" if is_in_use else signed(option.net)})
    say()
    print_records(rows)


def _print_proposal(project: Project, proposal: BarProposal) -> None:
    if proposal.change.plan:
        print_outcome(proposal.change.outcome)
    say(proposal.summary)
    print_bar_options(project)
    if proposal.moves:
        say()
        print_table(
            ("moves to", ">label", "way", "prompt"),
            (
                ("fit" if move.is_fitted else "evidence", move.label, move.way, move.turn.text)
                for move in proposal.moves
            ),
        )
    elif proposal.change.plan:
        say()
        print_diff(proposal.change.plan.diff())
    print_helpful_pairs(proposal)
