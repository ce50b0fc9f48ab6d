"""alias-tui suggest"""

from argparse import Namespace
from dataclasses import asdict, dataclass

from rich.console import Console
from rich.progress import track

from alias_tui.cli.loading import sound_workspace
from alias_tui.cli.output import note, print_json, say
from alias_tui.cli.scoring import scores_of
from alias_tui.curation.changes import bar_move
from alias_tui.curation.labelling import checked_prompt
from alias_tui.curation.suggest.advice import Adviser, Suggestion, description_culprit
from alias_tui.curation.suggest.estimate import Estimate
from alias_tui.curation.suggest.targeted import remedy
from alias_tui.errors import UserError
from alias_tui.files.saving import rewrite, save
from alias_tui.scoring.scores import Scores
from alias_tui.text import counted


@dataclass(frozen=True)
class _Advice:
    way: str
    suggestions: tuple[Suggestion, ...]
    message: str | None
    estimate: Estimate | None = None


def run(arguments: Namespace) -> int:
    targets = [prompt for prompt in (arguments.stop, arguments.fire) if prompt is not None]
    if len(targets) > 1 or (targets and not arguments.way):
        raise UserError("Name a WAY, and give it one of --stop and --fire.")
    workspace = sound_workspace(arguments)
    ways = [workspace.way(arguments.way).id] if arguments.way else list(workspace.ways)
    scores = scores_of(arguments, workspace)
    adviser = Adviser(scores)
    if targets:
        prompt, fire = checked_prompt(targets[0]), arguments.fire is not None
        found = remedy(scores, ways[0], prompt, fire=fire, lexicon=adviser.lexicon)
        advice = [_Advice(ways[0], found.suggestions, found.message)]
    else:
        progress = track(ways, "suggesting", console=Console(stderr=True), disable=len(ways) < 2)
        advice = [_advise(scores, adviser, way) for way in progress]
    edited = {found.way: found.suggestions[-1].alias for found in advice if found.suggestions}
    move = bar_move(scores.bar, scores.with_aliases(edited))
    if arguments.write:
        save([rewrite(workspace.ways[way], alias) for way, alias in edited.items()])
    if arguments.json:
        print_json(
            {
                "ways": list(map(_as_json, advice)),
                "bar_move": vars(move) if move else None,
                "written": bool(arguments.write and edited),
            }
        )
    else:
        for found_advice in advice:
            _print(found_advice, in_full=len(ways) == 1)
    if move:
        note(f"Prompts are counted at today's bar. The refit would move it: {move}")
    if edited:
        count = counted(len(edited), "way")
        note(f"Saved {count}." if arguments.write else f"Add --write to save the edits of {count}.")
    return 0


def _advise(scores: Scores, adviser: Adviser, way: str) -> _Advice:
    suggestions = tuple(adviser.suggest(scores, way))
    messages = [] if suggestions else ["No vocabulary edit helps."]
    if culprit := description_culprit(scores, way):
        messages.append(culprit)
    estimate = None
    if suggestions:
        estimate = adviser.holdout.estimate(scores, way, scores.aliases[way], suggestions[-1].alias)
    return _Advice(way, suggestions, " ".join(messages) or None, estimate)


def _print(advice: _Advice, *, in_full: bool) -> None:
    say(advice.way, "bold")
    for suggestion in advice.suggestions:
        step, fixes, costs = suggestion.step, suggestion.fixes, suggestion.costs
        say(f"  {step.action:6} {step.word:20} fixes {len(fixes)}, costs {len(costs)}")
        for flip in (*fixes, *costs) if in_full else ():
            say(f"      {'fixes' if flip.is_fix else 'costs'}: {flip}", "dim")
    if advice.estimate:
        say(f"  On prompts that the search did not use, {advice.estimate}.")
    if advice.message:
        say(f"  {advice.message}")


def _as_json(advice: _Advice) -> dict[str, object]:
    steps = [suggestion.step for suggestion in advice.suggestions]
    return {
        "id": advice.way,
        "remove": [step.word for step in steps if step.action == "remove"],
        "add": [step.word for step in steps if step.action == "add"],
        "edits": [
            {
                "action": suggestion.step.action,
                "word": suggestion.step.word,
                "fixes": [flip.prompt for flip in suggestion.fixes],
                "costs": [flip.prompt for flip in suggestion.costs],
            }
            for suggestion in advice.suggestions
        ],
        "estimate": advice.estimate and {**asdict(advice.estimate), "text": str(advice.estimate)},
        "message": advice.message,
    }
