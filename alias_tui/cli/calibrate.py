"""`alias-tui calibrate` reports on the fit, and with --bar proposes what it takes to have one."""

from argparse import Namespace

from msgspec import to_builtins

from alias_tui.cli.changes import (
    note_whether_saved,
    print_diff,
    print_helpful_pairs,
    print_outcome,
    proposal_json,
    write_if_asked,
)
from alias_tui.cli.json_forms import curve_json
from alias_tui.cli.opening import open_project, print_score_notes
from alias_tui.cli.output import (
    Cell,
    Json,
    figure,
    note,
    note_all,
    out_of,
    print_json,
    print_records,
    print_table,
    say,
)
from alias_tui.embedding.model import LANES
from alias_tui.errors import UserError
from alias_tui.evaluation.flips import signed
from alias_tui.project import Project
from alias_tui.project.calibrating import BarProposal

_OVERLAPS_SHOWN = 5
_BRIEF_KEYS = ("a", "b", "auc", "n", "bar", "accepted", "bar_range", "in_use")
_OPTION_KEYS = ("firing", "bleed", "wanted_firing", "misfires", "pattern_misfires")


def run(arguments: Namespace) -> int:
    if arguments.lane == "both" and arguments.model:
        raise UserError("--lane both uses each lane's own model, so it takes no --model.")
    if arguments.bar is not None and arguments.lane != "both":
        return _choose_bar(arguments, open_project(arguments))
    if arguments.bar is not None or arguments.write:
        raise UserError("--write goes with --bar, and --bar with one lane.")
    projects = [open_project(arguments)]
    if arguments.lane == "both":
        projects = [projects[0].with_language_lane(lane) for lane in LANES]
    reports = list(map(_fit_report, projects))
    if arguments.json:
        print_json(arguments, _reports_json(arguments, projects[0], reports))
    else:
        _print_fits(reports)
        _print_bar_options(projects[0])
        _print_overlaps(reports[0]["overlaps"][:_OVERLAPS_SHOWN])
    for report in reports:
        if report["refusal"]:
            raise UserError(f"The fit is refused: {report['refusal']}.")
    return 0


def _fit_report(project: Project) -> Json:
    scores, health = print_score_notes(project), project.fit_health()
    note_all(health.advice)
    fit, curve, model = scores.fit, scores.curve, scores.embedder.model
    return {
        "lane": model.lane,
        "model": model.short_name,
        "a": fit.a if fit.n else curve.a,
        "b": fit.b if fit.n else curve.b,
        "auc": fit.auc,
        "n": fit.n,
        "bar": fit.bar if fit.n else curve.bar,
        "intents": fit.intents,
        "negatives": fit.negatives,
        "accepted": fit.refusal is None,
        "refusal": fit.refusal if fit.n else None,
        "separable": fit.separable,
        "saturated": health.saturated,
        "bar_range": project.bar_range(),
        "unused_because": scores.curves.reason_to_ignore(fit),
        "in_use": curve_json(curve),
        "overlaps": to_builtins(health.overlaps),
    }


def _reports_json(arguments: Namespace, project: Project, reports: list[Json]) -> Json:
    lanes = {report["lane"]: report for report in reports}
    if arguments.brief:
        lanes = {lane: {key: lanes[lane][key] for key in _BRIEF_KEYS} for lane in lanes}
    return {**lanes[reports[0]["lane"]], "bars": _bar_options_json(project), "lanes": lanes}


def _print_fits(reports: list[Json]) -> None:
    columns = list(map(_fit_cells, reports))
    print_table(
        ("lane", *(f">{report['lane']}" for report in reports)),
        ((name, *(column[name] for column in columns)) for name in columns[0]),
    )


def _fit_cells(report: Json) -> dict[str, str]:
    return {
        "a": figure(report["a"], 2),
        "b": figure(report["b"]),
        "bar": figure(report["bar"]),
        "bar, leaving out one way": "–".join(map(figure, report["bar_range"] or [None])),
        "AUC": figure(report["auc"]),
        "n (intents + negatives)": f"{report['n']} ({report['intents']} + {report['negatives']})",
        "saturated (above 0.99)": out_of(report["saturated"], report["n"]),
        "curve in use": f"{report['in_use']['source']}, bar {report['in_use']['bar']:.3f}",
    }


def _print_overlaps(overlaps: list[Json]) -> None:
    if not overlaps:
        return
    say()
    print_table(
        ("most overlap", ">pairs out of order", ">lowest intent", ">highest negative"),
        (
            (
                overlap["way"],
                out_of(overlap["inverted"], overlap["pairs"]),
                figure(overlap["lowest_intent"]),
                figure(overlap["highest_negative"]),
            )
            for overlap in overlaps
        ),
    )


def _choose_bar(arguments: Namespace, project: Project) -> int:
    print_score_notes(project)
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


def _bar_options_json(project: Project) -> list[Json]:
    return [
        {
            "bar": option.bar,
            **{key: getattr(option.totals, key) for key in _OPTION_KEYS},
            "net": option.net,
        }
        for option in project.bar_options()
    ]


def _print_bar_options(project: Project) -> None:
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
    _print_bar_options(project)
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
