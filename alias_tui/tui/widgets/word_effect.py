"""What toggling the word under the cursor would do."""

from textual.content import Content

from alias_tui.authoring.alias_edit import AliasEdit
from alias_tui.authoring.effects import Effect, variant
from alias_tui.evaluation.scores import Scores
from alias_tui.tui.content import BAD, DIM, GOOD, line, lines
from alias_tui.tui.figures import UNKNOWN, close_mark
from alias_tui.tui.snapshot import Pairing

# By whether it fires now, and whether it would.
_PROMPT_CHANGES = ("still no fire", "starts firing", "stops firing", "still fires")


def effect_text(
    scores: Scores | None, edit: AliasEdit, index: int, effect: Effect | None, pair: Pairing | None
) -> Content:
    """`pair` is the selected prompt, if it is of this alias's way."""
    word = edit.words[index]
    name, count = (f'"{word.text}"', "bold"), len(edit.places_of(word.text))
    repeats = (f" ×{count} (x: all)" if count > 1 else "", DIM)
    if effect is None or scores is None:
        return line(name, (f" {UNKNOWN}", DIM), repeats)
    style = BAD if effect.verdict == "causing bleed" else GOOD if effect.holds_intents else DIM
    found = [
        line(name, (f" {effect.summary}" if word.on else " is off", style), repeats),
        # Above the prompt's line, which would otherwise read as what has already happened.
        line(("without it: " if word.on else "with it: ", DIM), effect.toggling),
    ]
    if pair and scores.is_ready(pair.prompt):
        matches, place = scores.locate(pair.prompt)
        now = matches.reading(pair.way, place)
        then = matches.with_aliases({pair.way: variant(edit, index)}).reading(pair.way, place)
        change = (
            _PROMPT_CHANGES[2 * now.fires + then.fires],
            "bold" if now.fires != then.fires else "",
        )
        figures = f"{now.figure:.3f}→{then.figure:.3f}{close_mark(then)[0].strip()} "
        found.append(line(("  this prompt: ", DIM), figures, change))
    return lines(found)
