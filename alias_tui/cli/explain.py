"""alias-tui explain"""

from argparse import Namespace

from alias_tui.cli.loading import sound_workspace
from alias_tui.cli.output import figure, print_json, print_table, say
from alias_tui.cli.scoring import curve_json, scores_of
from alias_tui.curation.effects import blame, word_effect
from alias_tui.curation.labelling import checked_prompt
from alias_tui.curation.wording import Wording


def run(arguments: Namespace) -> int:
    workspace = sound_workspace(arguments)
    way, prompt = workspace.way(arguments.way), checked_prompt(arguments.prompt)
    scores = scores_of(arguments, workspace)
    wording, cosine, curve = Wording.of(way.alias), scores.cosine(prompt, way.id), scores.curve
    words = [
        (found, word_effect(scores, way.id, wording, found.index))
        for found in blame(scores, way.id, wording, prompt)
    ]
    if arguments.json:
        print_json(
            {
                "way": way.id,
                "prompt": prompt,
                "cosine": cosine,
                "probability": curve.probability(cosine),
                "fires": curve.fires(cosine),
                "calibration": curve_json(curve),
                "words": [
                    {
                        "field": found.word.field,
                        "word": found.word.text,
                        "cosine_without": found.cosine_without,
                        "verdict": effect.verdict,
                    }
                    for found, effect in words
                ],
            }
        )
        return 0
    verdict = "fires" if curve.fires(cosine) else "does not fire"
    close = ", a close call" * curve.is_close(cosine)
    say(f"{way.id} {verdict}: {cosine:.3f} against a bar of {curve.bar:.3f}{close}.")
    print_table(
        ("word", "field", ">without", ">change", "then", "over all its prompts"),
        (
            (
                found.word.text,
                found.word.field,
                figure(found.cosine_without),
                f"{found.cosine_without - cosine:+.3f}",
                "fires" if curve.fires(found.cosine_without) else "no fire",
                effect.verdict,
            )
            for found, effect in sorted(words, key=lambda pair: pair[0].cosine_without)
        ),
    )
    return 0
