"""How a command that changes files ends: the verdict first, then the details, then the save."""

from argparse import Namespace
from collections.abc import Callable, Sequence

from alias_tui.cli.json_forms import bar_move_json, without_empty
from alias_tui.cli.opening import print_score_notes
from alias_tui.cli.output import (
    Json,
    figure,
    note,
    note_all,
    print_heading,
    print_json,
    print_remainder,
    print_table,
    say,
)
from alias_tui.cli.wording import TURN_CHARACTERS, short_turn
from alias_tui.embedding.encoder import EncoderError
from alias_tui.errors import UserError
from alias_tui.evaluation.flips import Flip
from alias_tui.evaluation.outcome import Outcome
from alias_tui.evaluation.roles import Role
from alias_tui.project import Change, Project
from alias_tui.project.calibrating import BarProposal
from alias_tui.text import moved, shortened

VERDICT_STYLES = {"better": "bold green", "worse": "bold red", "trade-off": "bold yellow"}
_DIFF_STYLES = {"+": "green", "-": "red", "@": "cyan"}
_FLIPS_SHOWN = 20
_BRIEF_COSTS = 8


def finish_change(
    arguments: Namespace,
    project: Project,
    change: Change,
    keys: Json | None = None,
    details: Callable[[Outcome], Json] = lambda outcome: {},
) -> int:
    """Print a change to ways, honouring --hold-bar, --write, --json and --brief.

    `keys` are the command's own short JSON keys. `details` gives those that --brief leaves out.
    """
    # The plan comes first, so that a refusal does not wait for the model.
    _ = change.plan
    print_score_notes(project)
    held = project.hold_bar_with(change) if arguments.hold_bar else None
    if held:
        change = held.change
    outcome, diff = change.outcome, change.plan.diff()
    note_all([*change.notes, *change.plan.notes, *_new_score_notes(project, outcome)])
    is_refused = bool(arguments.write and held and not held.is_reached)

    document: Json = {}
    if arguments.json:
        document = {**outcome.as_json(brief=arguments.brief), **(keys or {})}
        document["bar_move"] = bar_move_json(outcome)
        document["held_bar"] = held and proposal_json(held, brief=arguments.brief)
        if arguments.brief:
            document |= _brief_costs(outcome)
        else:
            document |= {**details(outcome), **_further_flips(outcome), "diff": diff}
    is_written = not is_refused and write_if_asked(arguments, project, change)
    if arguments.json:
        print_json(arguments, {**document, "written": is_written})
    elif change.plan:
        _print_change(outcome, diff, held)

    if held and arguments.json:
        note(held.summary)
    if is_refused:
        raise UserError("The bar cannot be held, so nothing was written.")
    if outcome.should_hold_bar and not held:
        note("The refit costs more than the edit gains. Add --hold-bar to keep the bar still.")
    note_whether_saved(arguments, change)
    return 0


def write_at_once(arguments: Namespace, project: Project, change: Change) -> None:
    """Write labels, reviews or decisions, and give the verdict unless JSON is asked for.

    These need no model, so they are written even if it cannot be loaded.
    """
    outcome = None
    if change.plan and not arguments.json:
        try:
            outcome = change.outcome
            _ = outcome.verdict
            print_score_notes(project, outcome.after)
        except EncoderError as error:
            outcome = None
            note(f"The effect of this change cannot be shown. {error}")
    project.apply(change)
    note_all([*change.notes, *change.plan.notes])
    if outcome:
        print_effect_of_evidence(outcome)


def write_if_asked(arguments: Namespace, project: Project, change: Change) -> bool:
    """Write a change if --write was given, and say whether any file changed."""
    # A plan is worked out when it is first asked for, and after the write it would be empty.
    if change.plan and arguments.write:
        project.apply(change)
        return True
    return False


def note_whether_saved(arguments: Namespace, change: Change) -> None:
    if not change.plan:
        note("Nothing changes.")
    elif arguments.write:
        note("The change is saved.")
    else:
        note("This is a preview. Add --write to save it.")


def print_outcome(outcome: Outcome) -> None:
    """Print the verdict and its reasons, with the aliases and the refit apart if the bar moves."""
    say(outcome.headline, VERDICT_STYLES.get(outcome.verdict, "bold"))
    for line in outcome.lines():
        say(line)


def print_effect_of_evidence(outcome: Outcome) -> None:
    """Print what labels or reviews do. Most change only what is counted, and get no verdict."""
    if outcome.verdict == "same" and not outcome.has_bar_moved:
        say(f"Totals: {outcome.totals_text}. The bar stays at {outcome.after.bar:.3f}.", "bold")
    else:
        print_outcome(outcome)


def print_diff(diff: str) -> None:
    for line in diff.split("\n")[:-1]:
        say(line.removesuffix("\r"), _DIFF_STYLES.get(line[:1], ""))


def print_flips(flips: Sequence[Flip]) -> None:
    """Print the turns that start and stop firing: the costs first, and the refit's last."""
    if not flips:
        return
    ranked = sorted(flips, key=lambda flip: (flip.cause == "refit", not flip.is_cost))
    say()
    print_table(
        ("turn is", "change", ">score", "way", "turn"),
        (
            (
                flip.noun,
                (flip.verb, "green" if flip.is_fix else "red" if flip.is_cost else ""),
                moved(flip.before, flip.after, ".3f"),
                flip.way,
                shortened(flip.label, TURN_CHARACTERS),
            )
            for flip in ranked[:_FLIPS_SHOWN]
        ),
    )
    print_remainder(len(ranked), _FLIPS_SHOWN, "--json has them all.")


def proposal_json(proposal: BarProposal, *, brief: bool = False) -> Json:
    """Give what it takes to have a bar, and the pairs to label if it is out of reach."""
    document = {
        "bar": proposal.bar,
        "wanted": proposal.wanted,
        "reached": proposal.is_reached,
        "fire_probability": proposal.fire_probability,
        "worth_a_label": [
            {**candidate.turn.as_probe_row(), "way": candidate.way, "score": candidate.figure}
            for candidate in proposal.helpful
        ],
    }
    if brief:
        return without_empty({**document, "rows_moved": len(proposal.moves)})
    moves = [
        {
            "to": "fit" if move.is_fitted else "evidence",
            "label": move.label,
            "way": move.way,
            "prompt": move.turn.text,
        }
        for move in proposal.moves
    ]
    return {**document, "message": proposal.summary, "moved": moves}


def print_helpful_pairs(proposal: BarProposal) -> None:
    if proposal.helpful:
        print_heading("Labelling these would help: alias-tui label WAY 0|1 PROMPT")
        print_table(
            (">score", "way", "prompt"),
            ((figure(pair.figure), pair.way, str(pair.turn)) for pair in proposal.helpful),
        )


def _print_change(outcome: Outcome, diff: str, held: BarProposal | None) -> None:
    print_outcome(outcome)
    if held:
        say(held.summary)
    say()
    print_diff(diff)
    print_flips(outcome.changes.flips())
    if held:
        print_helpful_pairs(held)


def _new_score_notes(project: Project, outcome: Outcome) -> list[str]:
    known = project.score_notes()
    return [f"With this change: {n}" for n in project.score_notes(outcome.after) if n not in known]


def _further_flips(outcome: Outcome) -> Json:
    """List apart the flips of reviewed turns, whose text is private, and those after a reply."""
    flips = outcome.changes.flips()
    return {
        "review_changes": [flip.as_json() for flip in flips if flip.role.is_reviewed],
        "after_reply_changes": [f.as_json() for f in flips if f.role is Role.INTENT_AFTER_REPLY],
    }


def _brief_costs(outcome: Outcome) -> Json:
    costs = sorted(
        (flip for flip in outcome.changes.flips() if flip.is_cost),
        key=lambda flip: (flip.cause == "refit", flip.worth),
    )
    worst = [
        {
            "kind": flip.role.name.lower(),
            "way": flip.way,
            "text": short_turn(flip.turn),
            "fires": flip.starts,
        }
        for flip in costs[:_BRIEF_COSTS]
    ]
    return {"fixes": outcome.changes.total.fixes, "costs": len(costs), "worst_costs": worst}
