"""alias-tui calibrate"""

from argparse import Namespace
from typing import Any

from alias_tui.cli.loading import sound_workspace
from alias_tui.cli.output import figure, note, print_json, print_outcome, print_table, say
from alias_tui.cli.scoring import curve_json, scorer_of, scores_of
from alias_tui.authoring.bar_choice import propose_bar
from alias_tui.evaluation.health import floor_advice, overlaps, saturated
from alias_tui.authoring.labelling import REBUILD_NOTE, moving
from alias_tui.evaluation.scores import Scores
from alias_tui.errors import UserError
from alias_tui.storage.labels import write_labels
from alias_tui.evaluation.calibration import AUC_FLOOR
from alias_tui.embedding.model import LANES
from alias_tui.text import share

_OVERLAPS_SHOWN = 5


def run(arguments: Namespace) -> int:
    if arguments.lane == "both" and arguments.model:
        raise UserError("--lane both uses each lane's own model, so it takes no --model.")
    if arguments.bar is not None and arguments.lane != "both":
        return _choose_bar(arguments)
    if arguments.bar is not None or arguments.write:
        raise UserError("--write goes with --bar, and --bar with one lane.")
    workspace = sound_workspace(arguments)
    lanes = list(LANES) if arguments.lane == "both" else [arguments.lane]
    scored = [scores_of(arguments, workspace, scorer_of(arguments, lane)) for lane in lanes]
    reports = list(map(_report, scored))
    for scores in scored:
        for text in filter(None, (floor_advice(scores), scores.curves.drift(scores.fit))):
            note(f"note: {text}")
    if arguments.json:
        print_json({**reports[0], "lanes": {report["lane"]: report for report in reports}})
    else:
        _print(reports)
    if refusals := [report["refusal"] for report in reports if report["refusal"]]:
        raise UserError(f"The fit is refused: {refusals[0]}.")
    return 0


def _choose_bar(arguments: Namespace) -> int:
    scores = scores_of(arguments)
    proposal = propose_bar(scores, arguments.bar)
    if arguments.write and not proposal.is_reached:
        raise UserError(f"{proposal.summary} Nothing was written; ask for that bar to have it.")
    if is_written := bool(arguments.write and proposal.moved):
        write_labels(moving(scores.workspace, proposal.moved))
    moved = [
        {
            "to": "evidence" if its.fitted else "fit",
            "label": its.label,
            "way": its.way,
            "prompt": its.prompt.text,
        }
        for its in proposal.moved
    ]
    if arguments.json:
        print_json(
            {
                **proposal.outcome.as_json(),
                **{key: getattr(proposal.fit, key) for key in ("a", "b", "auc", "n")},
                "bar": proposal.bar,
                "wanted": proposal.wanted,
                "reached": proposal.is_reached,
                "message": proposal.summary,
                "moved": moved,
                "written": is_written,
            }
        )
    else:
        print_outcome(proposal.outcome)
        say(proposal.summary)
        if moved:
            say()
            print_table(list(moved[0]), (list(map(str, row.values())) for row in moved))
    if moved and proposal.is_reached:
        note(f"Saved. {REBUILD_NOTE}" if is_written else "A preview: add --write to move the rows.")
    elif arguments.json:
        note(proposal.summary)
    return 0


def _report(scores: Scores) -> dict[str, Any]:
    fit, curve = scores.fit, scores.curve
    return {
        "lane": scores.embedder.model.lane,
        "model": scores.embedder.model.short_name,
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
        "saturated": saturated(scores),
        "bar_range": _bar_range(scores),
        "unused_because": scores.curves.distrust(fit),
        "in_use": curve_json(curve),
        "overlaps": [vars(found) for found in overlaps(scores)],
    }


def _bar_range(scores: Scores) -> tuple[float, float] | None:
    if scores.fit.refusal or scores.fit.separable:
        return None
    from alias_tui.evaluation.stability import bar_range  # scikit-learn takes a second to import.

    labels, ways = zip(*((probe.label, probe.way) for probe in scores.index.fitted), strict=True)
    return bar_range(scores.fitted_cosines, labels, ways)


def _print(reports: list[dict[str, Any]]) -> None:
    def column(report: dict[str, Any]) -> list[str]:
        return [
            figure(report["a"], 2),
            figure(report["b"]),
            figure(report["bar"]),
            "–".join(map(figure, report["bar_range"] or [None])),
            figure(report["auc"]),
            f"{report['n']} ({report['intents']} + {report['negatives']})",
            share(report["saturated"], report["n"]),
            f"{report['in_use']['source']}, bar {report['in_use']['bar']:.3f}",
        ]

    names = (
        "a",
        "b",
        "bar",
        "bar, leaving out one way",
        f"AUC (floor {AUC_FLOOR:.2f})",
        "n (intents + negatives)",
        "saturated (above 0.99)",
        "curve in use",
    )
    headers = ("lane", *(f">{report['lane']}" for report in reports))
    print_table(headers, zip(names, *map(column, reports), strict=True))
    if found := reports[0]["overlaps"][:_OVERLAPS_SHOWN]:
        say()
        print_table(
            ("most overlap", ">pairs out of order", ">lowest intent", ">highest negative"),
            (
                (
                    row["way"],
                    share(row["inverted"], row["pairs"]),
                    figure(row["lowest_intent"]),
                    figure(row["highest_negative"]),
                )
                for row in found
            ),
        )
