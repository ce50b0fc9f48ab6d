"""`alias-tui calibrate` reports on the fit of the curve, and on what other bars would give."""

from argparse import Namespace

from alias_tui.cli.calibrate_bar import bar_options_json, choose_bar, print_bar_options
from alias_tui.cli.json_forms import curve_json
from alias_tui.cli.opening import note_all, noted_scores, open_project
from alias_tui.cli.output import Json, figure, out_of, print_json, print_table, say
from alias_tui.embedding.model import LANES
from alias_tui.errors import UserError
from alias_tui.project import Project

_OVERLAPS_SHOWN = 5
_BRIEF_KEYS = ("a", "b", "auc", "n", "bar", "accepted", "bar_range", "in_use")


def run(arguments: Namespace) -> int:
    if arguments.lane == "both" and arguments.model:
        raise UserError("--lane both uses each lane's own model, so it takes no --model.")
    if arguments.bar is not None and arguments.lane != "both":
        return choose_bar(arguments, open_project(arguments))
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
        print_bar_options(projects[0])
        _print_overlaps(reports[0]["overlaps"][:_OVERLAPS_SHOWN])
    for report in reports:
        if report["refusal"]:
            raise UserError(f"The fit is refused: {report['refusal']}.")
    return 0


def _fit_report(project: Project) -> Json:
    scores, health = noted_scores(project), project.fit_health()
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
        "overlaps": [vars(overlap) for overlap in health.overlaps],
    }


def _reports_json(arguments: Namespace, project: Project, reports: list[Json]) -> Json:
    lanes = {report["lane"]: report for report in reports}
    if arguments.brief:
        lanes = {lane: {key: lanes[lane][key] for key in _BRIEF_KEYS} for lane in lanes}
    return {**lanes[reports[0]["lane"]], "bars": bar_options_json(project), "lanes": lanes}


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
