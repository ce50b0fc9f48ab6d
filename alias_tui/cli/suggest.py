"""alias-tui suggest"""

from argparse import Namespace
from collections.abc import Sequence
from dataclasses import asdict

from rich.console import Console
from rich.progress import track

from alias_tui.cli.loading import sound_workspace
from alias_tui.cli.output import VERDICT_STYLES, note, print_json, print_outcome, say
from alias_tui.cli.scoring import scores_of
from alias_tui.authoring.alias_edit import AliasEdit
from alias_tui.evaluation.changes import bar_move
from alias_tui.authoring.draft import Draft
from alias_tui.evaluation.outcome import Outcome
from alias_tui.evaluation.scores import Scores
from alias_tui.authoring.suggest.advice import Advice, Adviser, Suggestion, together
from alias_tui.errors import UserError
from alias_tui.storage.prompts import checked_prompt
from alias_tui.storage.saving import save
from alias_tui.text import counted


def run(arguments: Namespace) -> int:
    targets = [checked_prompt(its) for its in (arguments.stop, arguments.fire) if its is not None]
    if len(targets) > 1 or (targets and not arguments.way):
        raise UserError("Name a WAY, and give it one of --stop and --fire.")
    workspace = sound_workspace(arguments)
    ways = [workspace.way(arguments.way).id] if arguments.way else list(workspace.ways)
    scores = scores_of(arguments, workspace)
    adviser = Adviser(scores)
    if targets:
        found = [adviser.remedy(scores, ways[0], targets[0], arguments.fire is not None)]
    else:
        console = Console(stderr=True)
        is_quiet = len(ways) < 2 or not console.is_terminal
        progress = track(ways, "suggesting", console=console, transient=True, disable=is_quiet)
        found = [adviser.advise(scores, way) for way in progress]
    advice, outcome = together(scores, found)
    edits = {
        its.way: AliasEdit.of(scores.aliases[its.way], its.suggestions[-1].alias)
        for its in advice
        if its.suggestions
    }
    is_written = bool(arguments.write and edits)
    if is_written:
        save(Draft().with_edits(edits).plan(workspace))
    if arguments.json:
        move, by_way = bar_move(scores, outcome.after), {its.way: its for its in advice}
        print_json(
            {
                **outcome.as_json(),
                "ways": [_as_json(scores, by_way[way]) for way in ways],
                "bar_move": vars(move) if move else None,
                "written": is_written,
            }
        )
    else:
        _print(scores, advice, outcome)
    count = counted(len(edits), "way")
    if edits:
        note(f"Saved {count}." if is_written else f"Add --write to save the edits of {count}.")
    elif arguments.write:
        note("Nothing changes.")
    return 0


def _own_outcome(scores: Scores, advice: Advice) -> Outcome:
    """Made anew: `advice.outcome` would keep its table of all ways × prompts for every way."""
    aliases = {advice.way: advice.suggestions[-1].alias} if advice.suggestions else {}
    return Outcome(scores, scores.with_aliases(aliases))


def _print(scores: Scores, advice: Sequence[Advice], outcome: Outcome) -> None:
    if any(found.suggestions for found in advice):
        print_outcome(outcome)
        say()
    for found in advice:
        if not found.suggestions:
            say(f"{found.way}: {found.message}")
            continue
        say(found.way, "bold")
        if len(advice) > 1:
            alone = _own_outcome(scores, found)
            say(f"  By itself, {alone.headline}", VERDICT_STYLES.get(alone.verdict, ""))
        for suggestion in found.suggestions:
            _print_suggestion(suggestion, in_full=len(advice) == 1)
        say(f"  On prompts that the search did not use, {found.estimate}.")
        if found.message:
            say(f"  {found.message}")


def _print_suggestion(found: Suggestion, *, in_full: bool) -> None:
    say(f"  {found.step!s:40} fixes {len(found.fixes)}, costs {len(found.costs)}")
    if found.source:
        say(f'      from: "{found.source}"', "dim")
    if found.step.field == "description":
        say(f'      leaves: "{found.alias.description}"', "dim")
    for flip in (*found.fixes, *found.costs) if in_full else ():
        say(f"      {'fixes' if flip.is_fix else 'costs'}: {flip}", "dim")


def _as_json(scores: Scores, advice: Advice) -> dict[str, object]:
    steps, outcome = [found.step for found in advice.suggestions], _own_outcome(scores, advice)
    return {
        "id": advice.way,
        **outcome.as_json(),
        "remove": [step.text for step in steps if step.action == "remove"],
        "add": [step.text for step in steps if step.action == "add"],
        **asdict(outcome.after.aliases[advice.way]),
        "edits": [
            {
                "action": found.step.action,
                "word": found.step.text,
                "field": found.step.field,
                "source": found.source,
                "fixes": [flip.prompt.text for flip in found.fixes],
                "costs": [flip.prompt.text for flip in found.costs],
            }
            for found in advice.suggestions
        ],
        "gain": advice.gain,
        "estimate": advice.estimate and {**asdict(advice.estimate), "text": str(advice.estimate)},
        "message": advice.message,
    }
