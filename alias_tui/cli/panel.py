"""`alias-tui panel` counts the ways that fire on each prompt of the workspace's panel file.

It replaces the engine's script fire-panel.py, and its JSON has that script's keys and order.
"""

from argparse import Namespace

from alias_tui.cli.changes import note_whether_saved, write_if_asked
from alias_tui.cli.opening import open_project, print_score_notes
from alias_tui.cli.output import Cell, Json, print_heading, print_json, print_table, say
from alias_tui.errors import UserError
from alias_tui.evaluation.scores import Scores
from alias_tui.model.turn import Turn
from alias_tui.project.trying import STARTER_BUCKETS
from alias_tui.text import counted

_WAYS_NAMED = 4


def run(arguments: Namespace) -> int:
    if arguments.write and not arguments.starter:
        raise UserError("--write goes with --starter.")
    project = open_project(arguments, may_create_files=arguments.starter)
    adhoc = [Turn.checked(text) for text in arguments.prompt]
    scores = print_score_notes(project, project.score_panel(adhoc, with_starter=arguments.starter))
    change = project.add_to_panel(STARTER_BUCKETS) if arguments.starter else None
    if change:
        write_if_asked(arguments, project, change)
    if arguments.json:
        print_json(arguments, _panel_json(arguments, scores))
    else:
        _print_panel(scores, _WAYS_NAMED if arguments.top is None else arguments.top)
    if change:
        note_whether_saved(arguments, change)
    return 0


def _panel_json(arguments: Namespace, scores: Scores) -> Json:
    curve = scores.curve
    results = {
        name: [_result_json(arguments, scores, turn) for turn in turns]
        for name, turns in scores.workspace.panel.buckets.items()
    }
    return {
        "calibration": {"a": curve.a, "b": curve.b, "cos_bar_tau_s": curve.bar},
        "total_ways": len(scores.competitors),
        "results": results,
    }


def _result_json(arguments: Namespace, scores: Scores, turn: Turn) -> Json:
    fired = sorted(scores.fired_by(turn), key=lambda reading: -reading.score)
    result = {"prompt": turn.text, "count": len(fired)}
    if arguments.brief and arguments.top is None:
        return result
    ways = [[reading.way, reading.score, reading.probability] for reading in fired]
    return {**result, "ways": ways[: arguments.top]}


def _print_panel(scores: Scores, top: int) -> None:
    say(f"{counted(len(scores.competitors), 'way')}; {scores.curve}. ≈ marks a close call.")
    for name, breadth in scores.breadths().items():
        figures = f"mean {breadth.mean:.1f}, max {breadth.max}" if breadth.counts else "n/a"
        print_heading(f"{name}: {figures}, n {len(breadth.counts)}")
        rows: list[tuple[Cell, Cell]] = []
        for turn in scores.workspace.panel.buckets[name]:
            fired = scores.fired_by(turn)
            rows.append((f"{len(fired):4}", turn.text))
            for reading in fired[:top]:
                mark = "≈" if reading.is_close else " "
                rows.append(("", (f"  {reading.figure:.3f}{mark} {reading.way}", "dim")))
            if top and len(fired) > top:
                rows.append(("", (f"  and {len(fired) - top} more", "dim")))
        print_table(("", ""), rows)
