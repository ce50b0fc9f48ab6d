"""`alias-tui compare` ranks many candidate aliases for one way, and can take one of them."""

from argparse import Namespace

from alias_tui.cli.changes import VERDICT_STYLES, finish_change
from alias_tui.cli.json_forms import way_flips_json
from alias_tui.cli.opening import note_if_ineligible, open_project, print_score_notes
from alias_tui.cli.output import (
    Cell,
    Json,
    ProgressLine,
    note,
    note_problems,
    print_json,
    print_records,
    problem_json,
    say,
)
from alias_tui.errors import UserError
from alias_tui.evaluation.flips import signed
from alias_tui.model.way import FIELDS, Alias
from alias_tui.project import Project
from alias_tui.project.editing import CandidateOutcome


def run(arguments: Namespace) -> int:
    if arguments.write and arguments.take is None:
        raise UserError("--write goes with --take N, where N is a candidate's line.")
    project = open_project(arguments)
    way = project.workspace.way(arguments.way).id
    aliases, problems = project.read_candidates(way, arguments.file)
    note_problems(problems)
    if not aliases:
        raise UserError(
            f"{arguments.file} has no candidate. "
            'Each line is {"description": "…", "vocabulary": "…"}.'
        )
    if arguments.take is not None:
        return _take(arguments, project, way, aliases)
    note_if_ineligible(print_score_notes(project), way)

    # Only what is printed is kept of each outcome, as a thousand scorings would fill the memory.
    ranked: list[tuple[tuple[float, ...], Json]] = []
    with ProgressLine("Scored", "candidates") as progress:
        for candidate in project.compare(way, aliases, hold_bar=arguments.hold_bar):
            row = (
                _candidate_json(arguments, candidate)
                if arguments.json
                else _cells(project, way, candidate)
            )
            ranked.append(((*candidate.outcome.rank, candidate.line), row))
            progress(len(ranked), len(aliases))
    rows = [row for _, row in sorted(ranked)]
    if arguments.json:
        problem_rows = list(map(problem_json, problems))
        print_json(arguments, {"way": way, "candidates": rows, "problems": problem_rows})
    else:
        say(f"Now: {project.scores.totals}", "bold")
        print_records(rows)
        note("To preview a candidate as an edit, add --take and the number of its line.")
    return 0


def _take(arguments: Namespace, project: Project, way: str, aliases: dict[int, Alias]) -> int:
    line = arguments.take
    if line not in aliases:
        raise UserError(f"Line {line} of {arguments.file} holds no candidate.")
    (candidate,) = project.compare(way, {line: aliases[line]}, hold_bar=arguments.hold_bar)
    warning = " It may be fitted to the turns that were shown." if candidate.is_overfitted else ""
    note(f"On the turns that a brief holds back, net {signed(candidate.held_back.net)}.{warning}")
    keys = {"way": way, "line": line, **vars(candidate.alias), **_held_back_json(candidate)}
    change = project.take_candidate(way, candidate.alias)
    return finish_change(
        arguments, project, change, keys, lambda outcome: way_flips_json(outcome, way)
    )


def _candidate_json(arguments: Namespace, candidate: CandidateOutcome) -> Json:
    outcome = candidate.outcome
    if arguments.brief:
        figures = outcome.as_json(brief=True)
        keys = ("verdict", "net", "net_at_old_bar", "new_failures")
        return {
            "line": candidate.line,
            **{key: figures[key] for key in keys},
            **_held_back_json(candidate),
        }
    return {
        "line": candidate.line,
        **vars(candidate.alias),
        **outcome.as_json(),
        **_held_back_json(candidate),
    }


def _held_back_json(candidate: CandidateOutcome) -> Json:
    return {"net_held_back": candidate.held_back.net, "overfitted": candidate.is_overfitted}


def _cells(project: Project, way: str, candidate: CandidateOutcome) -> dict[str, Cell]:
    """Give a candidate's row of the table, with each cell under its header."""
    outcome, alias, base = candidate.outcome, candidate.alias, project.scores.aliases[way]
    before, after = outcome.totals
    remarks = [f"fails {check.title}" for check in outcome.new_failures[:1]]
    remarks += ["overfitted"] if candidate.is_overfitted else []
    cells: dict[str, Cell] = {
        ">line": candidate.line,
        "verdict": (
            ", ".join([outcome.verdict, *remarks]),
            VERDICT_STYLES.get(outcome.verdict, ""),
        ),
        ">net": signed(outcome.net),
        ">net at the old bar": signed(outcome.at_old_bar.net),
        ">net held back": signed(candidate.held_back.net),
    }
    if project.workspace.reviews:
        cells[">misfires"] = signed(after.misfires - before.misfires)
        cells[">by pattern"] = signed(after.pattern_misfires - before.pattern_misfires)
        cells[">wanted"] = signed(after.wanted_firing - before.wanted_firing)
    cells[">firing"] = signed(after.firing - before.firing)
    cells[">bleed"] = signed(after.bleed - before.bleed)
    changed = [alias[field] for field in FIELDS if alias[field] != base[field]]
    return {**cells, "alias": " | ".join(changed) if changed else "as it is"}
