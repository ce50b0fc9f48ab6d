"""The forms of `alias-tui bleed` that write: accepting, withdrawing, and labelling in bulk."""

from argparse import Namespace
from collections.abc import Sequence

from alias_tui.cli.changes import (
    note_whether_saved,
    print_effect_of_evidence,
    write_at_once,
    write_if_asked,
)
from alias_tui.cli.opening import noted_scores
from alias_tui.cli.output import Json, note, print_json, print_table, row_limit
from alias_tui.errors import UserError
from alias_tui.evaluation.bleed import BleedPair, unlabelled_crossings
from alias_tui.model.decision import Decision
from alias_tui.project import Project
from alias_tui.project.labelling import decision_json
from alias_tui.text import counted


def accept(arguments: Namespace, project: Project) -> None:
    pair = project.bleed_pair(*arguments.accept)
    write_at_once(arguments, project, project.accept_bleed([pair], arguments.reason))
    _print_decisions(arguments, [pair.acceptance(arguments.reason)])
    note(f"The pair is accepted in {project.layout.decisions}.")


def accept_all(arguments: Namespace, project: Project) -> None:
    pairs = _filtered_pairs(arguments, project)
    change = project.accept_bleed(pairs, arguments.reason)
    is_written = write_if_asked(arguments, project, change)
    decisions = [pair.acceptance(arguments.reason) for pair in pairs]
    _print_decisions(arguments, decisions, {"written": is_written})
    note_whether_saved(arguments, change)


def label_all(arguments: Namespace, project: Project) -> None:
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


def withdraw(arguments: Namespace, project: Project) -> None:
    acceptance = project.acceptance(*arguments.undo)
    write_at_once(arguments, project, project.withdraw(acceptance))
    _print_decisions(arguments, [acceptance])
    note("The acceptance is withdrawn.")


def withdraw_all(arguments: Namespace, project: Project) -> None:
    decisions = project.decisions_with_reason(arguments.reason)
    change = project.withdraw_all(arguments.reason)
    write_at_once(arguments, project, change)
    labels = [row for _, row in change.plan.removed_rows]
    further_keys = {"unlabelled": len(labels)} if arguments.brief else {"removed": labels}
    _print_decisions(arguments, decisions, further_keys)
    note(f"Withdrew {counted(len(decisions), 'decision')} and {counted(len(labels), 'label')}.")


def list_decisions(arguments: Namespace, project: Project) -> None:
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
    noted_scores(project)
    pairs = project.bleed_pairs(arguments.filter)
    if not pairs:
        raise UserError("No bleed pair passes the filter.")
    return pairs
