"""`alias-tui suggest` tunes one way or all of them, or finds an edit that fixes one turn."""

from argparse import Namespace

from alias_tui.authoring.tuning.estimate import CrossValidation
from alias_tui.authoring.tuning.suggestion import Suggestion, WayTuning
from alias_tui.cli.changes import note_whether_saved, print_helpful_pairs, print_outcome
from alias_tui.cli.opening import given_turn, open_project, print_score_notes
from alias_tui.cli.output import ProgressLine, note, note_all, print_heading, print_json, say
from alias_tui.cli.suggest_json import brief_tuning_json, tuning_json
from alias_tui.errors import UserError
from alias_tui.evaluation.flips import signed
from alias_tui.model.turn import Turn
from alias_tui.project import Project
from alias_tui.project.tuning import NOTHING_TO_LEARN_FROM, TakenTunings
from alias_tui.text import counted, listed, shortened

_FIXES_SHOWN = 3
_FLIP_CHARACTERS = 140
_WAYS_NAMED = 8


def run(arguments: Namespace) -> int:
    turn = _turn_to_fix(arguments)
    project = open_project(arguments)
    ways = [project.workspace.way(arguments.way).id] if arguments.way else None
    print_score_notes(project)
    validation = None
    if ways and turn:
        fix = project.fix_turn(ways[0], turn, should_fire=arguments.fire is not None)
        taken = project.take_fix(fix, hold_bar=arguments.hold_bar)
    else:
        taken = project.take_tunings(_tuned(project, ways), hold_bar=arguments.hold_bar)
        if taken.change.plan:
            with ProgressLine("Cross-validated", "searches") as progress:
                validation = project.cross_validate(ways, progress)

    change, held = taken.change, taken.held
    note_all([*change.notes, *change.plan.notes])
    is_refused = bool(arguments.write and held and not held.is_reached)
    is_written = bool(arguments.write and change.plan) and not is_refused
    document = {}
    if arguments.brief:
        document = brief_tuning_json(taken, validation)
    elif arguments.json:
        document = tuning_json(project, taken, validation)
    if is_written:
        project.apply(change)
    if arguments.json:
        print_json(arguments, {**document, "written": is_written})
    else:
        _print(taken, validation)
    if is_refused:
        raise UserError("The bar cannot be held, so nothing was written.")
    if arguments.json and not (turn or project.can_tune):
        note(NOTHING_TO_LEARN_FROM)
    note_whether_saved(arguments, change)
    return 0


def _turn_to_fix(arguments: Namespace) -> Turn | None:
    texts = [text for text in (arguments.stop, arguments.fire) if text is not None]
    if len(texts) > 1 or (texts and not arguments.way):
        raise UserError("Name a WAY, and give it one of --stop and --fire.")
    if texts:
        return given_turn(arguments, texts[0])
    if any(
        flag is not None for flag in (arguments.command, arguments.reply, arguments.description)
    ):
        raise UserError("--command, --reply and --description go with --stop or --fire.")
    return None


def _tuned(project: Project, ways: list[str] | None) -> list[WayTuning]:
    tunings = []
    with ProgressLine("Tuned", "ways") as progress:
        for tuning in project.tune(ways):
            tunings.append(tuning)
            progress(len(tunings), len(ways or project.workspace.ways))
    return tunings


def _print(taken: TakenTunings, validation: CrossValidation | None) -> None:
    if taken.change.plan:
        print_outcome(taken.change.outcome)
    if taken.held:
        say(taken.held.summary)
        print_helpful_pairs(taken.held)
    if validation:
        estimate = validation.estimate()
        say()
        say(estimate.figures)
        say(estimate.advice)
    ways_by_message: dict[str, list[str]] = {}
    for tuning in taken.tunings:
        if tuning.suggestions or tuning.rewordings:
            _print_way(tuning, in_full=len(taken.tunings) == 1)
        else:
            ways_by_message.setdefault(tuning.message, []).append(tuning.way)
    if ways_by_message and taken.change.plan:
        say()
    for message, ways in ways_by_message.items():
        say(f"{listed(ways, _WAYS_NAMED)}: {message}")


def _print_way(tuning: WayTuning, *, in_full: bool) -> None:
    print_heading(f"{tuning.way}: net {signed(tuning.net)}" if tuning.suggestions else tuning.way)
    for suggestion in tuning.suggestions:
        _print_suggestion(suggestion, in_full=in_full)
    if any("description" in suggestion.fields for suggestion in tuning.suggestions):
        say(f"  description: {tuning.alias.description}")
    if tuning.suggestions and in_full:
        say(f"  vocabulary: {tuning.alias.vocabulary}")
    if tuning.message:
        say(f"  {tuning.message}")
    for rewording in tuning.rewordings:
        say(f"  By hand, {rewording}: {rewording.shift}.", "yellow")


def _print_suggestion(suggestion: Suggestion, *, in_full: bool) -> None:
    fixes, costs = suggestion.fixes, suggestion.costs
    effect = f"fixes {len(fixes)}, costs {len(costs)}" if suggestion.flips else "widens the margins"
    say(f"  {suggestion.move!s:40} {effect}")
    if not in_full:
        return
    for flip in (*fixes[:_FIXES_SHOWN], *costs):
        kind = "fixes" if flip.is_fix else "costs"
        say(f"      {kind}: {shortened(str(flip), _FLIP_CHARACTERS)}", "dim")
    if len(fixes) > _FIXES_SHOWN:
        say(f"      and {counted(len(fixes) - _FIXES_SHOWN, 'more fix', 'more fixes')}", "dim")
