"""The full and the brief JSON of `alias-tui suggest`."""

from dataclasses import asdict

from alias_tui.authoring.tuning.estimate import CrossValidation, TuningEstimate
from alias_tui.authoring.tuning.suggestion import Suggestion, WayTuning
from alias_tui.cli.changes import proposal_json
from alias_tui.cli.json_forms import bar_move_json, without_empty
from alias_tui.cli.output import Json
from alias_tui.cli.wording import short_turn
from alias_tui.project import Project
from alias_tui.project.tuning import TakenTunings

_BRIEF_WAYS = 10


def tuning_json(project: Project, taken: TakenTunings, validation: CrossValidation | None) -> Json:
    outcome = taken.change.outcome
    by_id = sorted(taken.tunings, key=lambda tuning: tuning.way)
    return {
        **outcome.as_json(),
        "ways": [_way_json(project, tuning, validation) for tuning in by_id],
        "estimate": validation and _estimate_json(validation.estimate()),
        "bar_move": bar_move_json(outcome),
        "held_bar": taken.held and proposal_json(taken.held),
        "diff": taken.change.plan.diff(),
    }


def brief_tuning_json(taken: TakenTunings, validation: CrossValidation | None) -> Json:
    """Give the outcome, the estimate and the ways that gain most. No turn is quoted."""
    outcome = taken.change.outcome
    tunings = [tuning for tuning in taken.tunings if tuning.suggestions] or taken.tunings[:1]
    ways = [
        {
            "id": tuning.way,
            **_moves_json(tuning),
            **without_empty(
                {
                    "net": tuning.net,
                    "reword_without": [rewording.word for rewording in tuning.rewordings],
                    "message": tuning.message,
                }
            ),
        }
        for tuning in tunings[:_BRIEF_WAYS]
    ]
    return {
        **outcome.as_json(brief=True),
        "ways": ways,
        "more_ways": len(tunings) - len(ways),
        "estimate": validation and _estimate_fields(validation.estimate()),
        "bar_move": bar_move_json(outcome),
        "held_bar": taken.held and proposal_json(taken.held, brief=True),
    }


def _way_json(project: Project, tuning: WayTuning, validation: CrossValidation | None) -> Json:
    alone = project.outcome_with({tuning.way: tuning.alias} if tuning.suggestions else {})
    estimate = validation.estimate(tuning.way) if validation and tuning.suggestions else None
    return {
        "id": tuning.way,
        **alone.as_json(),
        **_moves_json(tuning),
        **asdict(alone.after.aliases[tuning.way]),
        "edits": list(map(_edit_json, tuning.suggestions)),
        "rewordings": [{"word": r.word, **r.shift.as_json()} for r in tuning.rewordings],
        "gain": tuning.net,
        "estimate": estimate and _estimate_json(estimate),
        "message": tuning.message or None,
    }


def _moves_json(tuning: WayTuning) -> Json:
    # The additions are in the order of the vocabulary, where an example comes last.
    moves = sorted((s.move for s in tuning.suggestions), key=lambda move: move.example is not None)
    return {
        action: [move.text for move in moves if move.action == action]
        for action in ("remove", "add")
    }


def _edit_json(suggestion: Suggestion) -> Json:
    """List apart the reviewed turns that an edit fixes and costs, whose text is private."""
    sides = {"fixes": suggestion.fixes, "costs": suggestion.costs}
    document: Json = {
        "action": suggestion.move.action,
        "word": suggestion.move.text,
        "field": suggestion.fields[0],
        "fields": suggestion.fields,
        "source": suggestion.move.source or None,
        "net": suggestion.shift.net,
    }
    for name, flips in sides.items():
        document[name] = [flip.turn.text for flip in flips if not flip.role.is_reviewed]
        document[f"review_{name}"] = [short_turn(f.turn) for f in flips if f.role.is_reviewed]
    return document


def _estimate_json(estimate: TuningEstimate) -> Json:
    return {**_estimate_fields(estimate), "text": str(estimate)}


def _estimate_fields(estimate: TuningEstimate) -> Json:
    return {
        **{name: count and asdict(count) for name, count in estimate.counts.items()},
        "reviews": estimate.reviews,
        "conversations": estimate.conversations,
        "needs_reviews": list(estimate.needs_reviews[:_BRIEF_WAYS]),
    }
