"""alias-tui explain"""

from argparse import Namespace

from alias_tui.cli.loading import sound_workspace
from alias_tui.cli.output import figure, print_json, print_table, say
from alias_tui.cli.scoring import curve_json, scores_of
from alias_tui.authoring.alias_edit import AliasEdit
from alias_tui.authoring.effects import blame, word_effect
from alias_tui.storage.prompts import checked_prompt


def run(arguments: Namespace) -> int:
    workspace = sound_workspace(arguments)
    way, prompt = workspace.way(arguments.way), checked_prompt(arguments.prompt, arguments.reply)
    scores = scores_of(arguments, workspace)
    edit, reading = AliasEdit.of(way.alias), scores.reading(way.id, prompt)
    words = [
        (found, word_effect(scores, way.id, edit, found.index))
        for found in blame(scores, way.id, edit, prompt)
    ]
    if arguments.json:
        print_json(
            {
                "way": way.id,
                **prompt.as_json(),
                "cosine": scores.cosine(prompt, way.id),
                "score": reading.figure,
                "probability": reading.probability,
                "fires": reading.fires,
                "stage": reading.stage,
                "chunk": reading.chunk,
                "section": reading.section,
                "reason": reading.reason,
                "calibration": curve_json(scores.curve),
                "words": [
                    {
                        "field": found.word.field,
                        "word": found.word.text,
                        "cosine_without": scores.cosine(prompt, way.id, found.alias),
                        "score_without": found.reading.figure,
                        "fires_without": found.reading.fires,
                        "verdict": effect.verdict,
                    }
                    for found, effect in words
                ],
            }
        )
        return 0
    close = ", a close call" if reading.is_close else ""
    say(f"{way.id} {'fires' if reading.fires else 'does not fire'}: {reading.reason}{close}.")
    if reading.stage:
        say(f'Its peak, {reading.figure:.3f}, is on the chunk "{reading.chunk}".')
    print_table(
        ("word", "field", ">without", ">change", "then", "over all its prompts"),
        (
            (
                found.word.text,
                found.word.field,
                figure(found.reading.figure),
                f"{-found.raises_by:+.3f}",
                found.reading.state,
                effect.summary,
            )
            for found, effect in sorted(words, key=lambda pair: -pair[0].raises_by)
        ),
    )
    return 0
