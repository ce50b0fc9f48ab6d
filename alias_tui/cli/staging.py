"""How each command that changes ways ends: the outcome, the diff, and the save if it is asked."""

from argparse import Namespace
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from alias_tui.cli.output import note, print_diff, print_json, print_outcome, print_table, say
from alias_tui.cli.scoring import note_if_cut, note_if_ineligible, scores_of
from alias_tui.evaluation.changes import Flip
from alias_tui.authoring.draft import Draft
from alias_tui.evaluation.outcome import Outcome
from alias_tui.evaluation.scores import Scores
from alias_tui.storage.plans import linter_warnings
from alias_tui.storage.saving import SavePlan, save
from alias_tui.storage.workspace import Workspace
from alias_tui.text import moved

_FLIPS_SHOWN = 40


@dataclass(frozen=True)
class Preview:
    plan: SavePlan
    outcome: Outcome


def preview(
    arguments: Namespace, workspace: Workspace, draft: Draft, saved: Scores | None = None
) -> Preview:
    plan = draft.plan(workspace)  # First, so that a refusal does not wait for the model.
    outcome = draft.outcome(saved or scores_of(arguments, workspace))
    before, after = outcome.before, outcome.after
    for way, alias in after.aliases.items():
        if alias != before.aliases.get(way):
            note_if_cut(after, way)
            note_if_ineligible(after, way)
    if after.fit.warning and not before.fit.warning:
        note(f"warning: with this edit: {after.fit.warning}")
    for text in linter_warnings(plan):
        note(f"warning: {text}")
    return Preview(plan, outcome)


def conclude(
    arguments: Namespace,
    found: Preview,
    keys: Mapping[str, object],
    flips: Sequence[Flip] = (),
) -> int:
    diff = found.plan.diff()
    if arguments.write:
        save(found.plan)
    if arguments.json:
        is_written = bool(arguments.write and diff)
        print_json({**found.outcome.as_json(), **keys, "diff": diff, "written": is_written})
    elif diff:
        print_outcome(found.outcome)
        say()
        print_diff(diff)
        _print_flips(flips)
    if not diff:
        note("Nothing changes.")
    else:
        note("Saved." if arguments.write else "A preview: add --write to save it.")
    return 0


def _print_flips(flips: Sequence[Flip]) -> None:
    if not flips:
        return
    say()
    print_table(
        ("prompt is", "change", ">score", "way", "prompt"),
        (
            (
                flip.noun,
                (flip.verb, "green" if flip.is_fix else "red" if flip.is_cost else ""),
                moved(flip.before, flip.after, ".3f"),
                flip.way,
                str(flip.prompt),
            )
            for flip in flips[:_FLIPS_SHOWN]
        ),
    )
    if len(flips) > _FLIPS_SHOWN:
        say(f"and {len(flips) - _FLIPS_SHOWN} more; --json has them all", "dim")
