"""alias-tui score"""

from argparse import Namespace

from alias_tui.cli.loading import sound_workspace
from alias_tui.cli.output import Cell, figure, note, print_json, print_table, say
from alias_tui.cli.scoring import curve_json, scores_of, without_evidence
from alias_tui.curation.labelling import checked_prompt
from alias_tui.scoring.model import MAX_TOKENS
from alias_tui.scoring.rules import CHUNKING_NOTE, Outcome, has_several_sentences, try_prompt

_ROWS_SHOWN = 10


def run(arguments: Namespace) -> int:
    prompt = checked_prompt(arguments.prompt)
    scores = scores_of(arguments, without_evidence(sound_workspace(arguments)))
    outcomes = try_prompt(scores, prompt)
    if has_several_sentences(prompt):
        note(f"note: {CHUNKING_NOTE}")
    if scores.vectors.is_cut(prompt):
        note(f"warning: the prompt is past {MAX_TOKENS} tokens, and its tail is ignored")
    for outcome in outcomes:
        if outcome.pattern_fault:
            path = scores.workspace.ways[outcome.way].path
            note(f"warning: {path}: invalid pattern, never matched: {outcome.pattern_fault}")
    if arguments.json:
        ways = list(map(_as_json, outcomes[: arguments.top]))
        print_json({"prompt": prompt, "calibration": curve_json(scores.curve), "ways": ways})
        return 0
    shown = outcomes[: arguments.top]
    if arguments.top is None:
        shown = [o for at, o in enumerate(shown) if at < _ROWS_SHOWN or o.fires or o.remarks()]
    print_table(("way", ">cosine", ">probability", "raw fire", "other rules"), map(_row, shown))
    fired = sum(outcome.fires for outcome in outcomes)
    say(f"{fired} of {len(outcomes)} ways fire, at a bar of {scores.bar:.3f}.")
    return 0


def _row(outcome: Outcome) -> tuple[Cell, ...]:
    verdict = ("fires" if outcome.fires else "no") + ", close call" * outcome.close_call
    figures = figure(outcome.cosine), figure(outcome.probability)
    return outcome.way, *figures, (verdict, "green" * outcome.fires), "; ".join(outcome.remarks())


def _as_json(outcome: Outcome) -> dict[str, object]:
    return {
        "id": outcome.way,
        "cosine": outcome.cosine,
        "probability": outcome.probability,
        "fires": outcome.fires,
        "close_call": outcome.close_call,
        "near_miss": outcome.near_miss,
        "parent_boost": outcome.boosted_by,
        "keyword": outcome.keyword,
        "injected": outcome.injected,
    }
