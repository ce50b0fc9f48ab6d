"""What toggling the word under the cursor would do."""

from alias_tui.tui.figures import UNKNOWN, VERDICT_MARKS, close_mark
from alias_tui.tui.spans import Line, Span
from alias_tui.tui.widgets.prompts import Match, cosine_of
from alias_tui.tui.widgets.words import Words


def effect_lines(words: Words, match: Match | None) -> list[Line]:
    word, wording, scores = words.word, words.wording, words.studio.scores
    if word is None or wording is None:
        return []
    name = Span(f'"{word.text}"', "bold")
    count = len(wording.places_of(word.text))
    repeats = Span(f" ×{count} (x: all)" * (count > 1), "dim")
    found = words.at_cursor()
    if found is None or scores is None:
        return [[name, Span(f" {UNKNOWN}", "dim"), repeats]]
    effect, toggled = found
    lead = Span("without it: " if word.on else "with it: ", "dim")
    lines: list[Line] = [
        [name, Span(f" {effect.verdict}", VERDICT_MARKS[effect.verdict][1]), repeats],
        [lead, Span(effect.outcome(removing=word.on))],
    ]
    if match and match.way == words.way and (now := cosine_of(scores, match)) is not None:
        then = scores.cosine(*match, toggled)
        fired, fires = scores.curve.fires(now), scores.curve.fires(then)
        outcome = ("still no fire", "starts firing", "stops firing", "still fires")[
            2 * fired + fires
        ]
        figures = f"{now:.3f}→{then:.3f}{close_mark(scores.curve, then).strip()} "
        lines.append(
            [Span("this prompt: ", "dim"), Span(figures), Span(outcome, "bold" * (fired != fires))]
        )
    return lines
