"""`alias-tui summary` gives the totals of the workspace, and the worst ways first."""

from argparse import Namespace

from alias_tui.cli.changes import print_outcome
from alias_tui.cli.json_forms import curve_json, engine_test_json
from alias_tui.cli.opening import open_project, print_score_notes
from alias_tui.cli.output import (
    Cell,
    Json,
    note_all,
    out_of,
    print_heading,
    print_json,
    print_records,
    print_remainder,
    print_table,
    row_limit,
    say,
)
from alias_tui.cli.wording import after_reply_sentence, engine_test_lines, lost_stages
from alias_tui.evaluation.flips import signed
from alias_tui.evaluation.intents import ENOUGH_INTENTS
from alias_tui.evaluation.outcome import Outcome
from alias_tui.project import Project
from alias_tui.text import counted, listed

_UNTESTED_NAMED = 15
_MOST_CHANGED = 5


def run(arguments: Namespace) -> int:
    project = open_project(arguments)
    print_score_notes(project)
    outcome = None
    if arguments.against is not None:
        outcome, warnings = project.outcome_against(arguments.against)
        note_all(warnings)
    if arguments.json:
        print_json(arguments, _summary_json(arguments, project, outcome))
    else:
        _print_totals(arguments, project, outcome)
        _print_ways(arguments, project)
    return 0


def _summary_json(arguments: Namespace, project: Project, outcome: Outcome | None) -> Json:
    scores, is_brief = project.scores, arguments.brief
    limit = row_limit(arguments)
    document = {
        **(outcome.as_json(brief=is_brief) if outcome else {"totals": scores.totals.as_json()}),
        "ways": [_way_json(arguments, project, way) for way in project.worst_ways()[:limit]],
        "engine_test": engine_test_json(project.engine_test(), brief=is_brief),
    }
    if is_brief:
        return {**document, "bar": scores.bar, "total_ways": len(scores.competitors)}
    return {
        **document,
        "matcher": scores.scorer.matcher.id,
        "calibration": curve_json(scores.curve),
        "reviews": len(project.workspace.reviews),
        "untested": project.untested_ways(),
        "ineligible": [{"id": way, "reason": reason} for way, reason in scores.ineligible.items()],
    }


def _way_json(arguments: Namespace, project: Project, way: str) -> Json:
    row: Json = {"id": way, **project.scores.tally(way).as_json()}
    if arguments.with_reply:
        row["firing_with_reply"] = project.firing_after_reply(way)
        row["stages_with_reply"] = project.stages_after_reply(way)
    elif not arguments.brief:
        row["firing_with_reply"] = row["stages_with_reply"] = None
    return row


def _print_totals(arguments: Namespace, project: Project, outcome: Outcome | None) -> None:
    scores = project.scores
    if outcome:
        print_outcome(outcome)
    else:
        say(f"{counted(len(scores.competitors), 'way')}: {scores.totals}", "bold")
    for line in engine_test_lines(project.engine_test()):
        say(line)
    if arguments.with_reply:
        say(after_reply_sentence(project))
    if outcome:
        _print_most_changed(outcome)


def _print_most_changed(outcome: Outcome) -> None:
    titles = ("Gained most", "Lost most")
    for title, ways in zip(titles, outcome.most_changed(_MOST_CHANGED), strict=True):
        if ways:
            print_heading(title)
            shifts = ((way, outcome.changes.by_way[way]) for way in ways)
            rows = ((way, signed(shift.net), str(shift)) for way, shift in shifts)
            print_table(("way", ">net", "flips"), rows)


def _print_ways(arguments: Namespace, project: Project) -> None:
    scores, ways = project.scores, project.worst_ways()
    limit = row_limit(arguments)
    print_heading(f"Worst first (matcher {scores.scorer.matcher.id}, bar {scores.bar:.3f})")
    print_records([_way_cells(arguments, project, way) for way in ways[:limit]])
    print_remainder(len(ways), limit)
    untested = project.untested_ways()
    if untested:
        print_heading(f"Untested, with fewer than {ENOUGH_INTENTS} intents")
        say(listed(untested, _UNTESTED_NAMED))
        say("To add some, run: alias-tui label WAY 1 --from FILE", "dim")
    if scores.ineligible:
        print_heading("These ways never fire here, and are not in the totals")
        print_table(("", ""), scores.ineligible.items())


def _way_cells(arguments: Namespace, project: Project, way: str) -> dict[str, Cell]:
    """Give a way's row of the table, with each cell under its header."""
    tally = project.scores.tally(way)
    cells: dict[str, Cell] = {"way": way}
    if project.workspace.reviews:
        cells[">misfires"] = tally.misfires
        cells[">by pattern"] = tally.pattern_misfires
        cells[">wanted firing"] = out_of(tally.wanted_firing, tally.wanted)
    cells[">bleed"] = tally.bleed
    cells[">intents firing"] = out_of(tally.firing, tally.intents)
    cells[">first"] = tally.first
    if arguments.with_reply:
        cells[">firing after a reply"] = project.firing_after_reply(way)
        cells["lost after a reply"] = lost_stages(project.stages_after_reply(way))
    return cells
