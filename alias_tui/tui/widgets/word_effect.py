"""How the effects of an alias's words are shown: as marks, and as lines for the selected word."""

from collections.abc import Mapping
from typing import NamedTuple

from textual.content import Content

from alias_tui.authoring.alias_edit import AliasEdit, bare
from alias_tui.authoring.effects import TurnEffects, WordEffect, is_function_word
from alias_tui.evaluation.flips import signed
from alias_tui.matching.reading import Reading
from alias_tui.tui.content import BAD, DIM, GOOD, KEY, LABEL, bold, line, lines
from alias_tui.tui.figures import UNKNOWN, gain_style, shift_text
from alias_tui.tui.widgets.alias_layout import Mark

_MOST_MARKS = 3  # This many words are marked as harmful, and as many as useful.
_LABEL_WIDTH = 13
# The key says whether the turn fires now, and whether it would.
_CHANGES = {
    (False, False): "still no fire",
    (False, True): "starts firing",
    (True, False): "stops firing",
    (True, True): "still fires",
}


class Toggles(NamedTuple):
    """What toggling a word would do, by itself and together with its other occurrences."""

    alone: WordEffect
    everywhere: WordEffect

    @property
    def telling(self) -> WordEffect:
        """The effect that the word is judged by. Its repeats would hide most of it otherwise."""
        return self.everywhere if self.everywhere.shift else self.alone


def word_marks(edit: AliasEdit, effects: Mapping[int, Toggles]) -> dict[int, Mark]:
    """Mark the few words that matter most. A word that is repeated is marked only once."""
    nets = {
        bare(edit.words[index].text): toggles.telling.net
        for index, toggles in effects.items()
        if edit.words[index].is_on
        and toggles.telling.is_notable
        and not is_function_word(edit.words[index].text)
    }
    ranked = sorted(nets, key=nets.__getitem__)
    marks = {word: ("▼", BAD) for word in ranked[:_MOST_MARKS] if nets[word] < 0}
    marks |= {word: ("▲", GOOD) for word in ranked[-_MOST_MARKS:] if nets[word] > 0}
    last_index = {bare(word.text): index for index, word in enumerate(edit.words) if word.is_on}
    return {last_index[word]: mark for word, mark in marks.items()}


def word_verdict(edit: AliasEdit, word_index: int, toggles: Toggles | None) -> Content:
    word = edit.words[word_index]
    name = f'"{bare(word.text)}" ', "bold"
    if not word.is_on:
        return line(name, "is off")
    if toggles is None:
        return line(name, (UNKNOWN, DIM))
    effect = toggles.telling
    if not effect.shift:
        # An unlabelled turn on the screen may well flip, so this must not say that nothing does.
        return line(name, "moves no total")
    style = "" if effect.is_within_chance else gain_style(effect.net)
    return line(name, (effect.summary, style), f" (worth {signed(effect.net)})")


def effect_lines(
    edit: AliasEdit,
    word_index: int,
    toggles: Toggles | None,
    on_turn: TurnEffects | None,
    has_reviews: bool,
) -> Content:
    """Say what space would do, what x would do if that differs, and both for the selected turn."""
    word = edit.words[word_index]
    count = len(edit.indices_of(word.text))
    is_repeated = edit.toggled(word_index) != edit.toggled_everywhere(word_index)
    alone, everywhere = (
        [shift_text(effect.shift, has_reviews) for effect in toggles]
        if toggles
        else [line((UNKNOWN, DIM))] * 2
    )
    rows = [line(_label("without it" if word.is_on else "with it"), alone)]
    if is_repeated:
        rows.append(line(("x", bold(KEY)), _label(f" on all {count}", indent=1), everywhere))
    if on_turn:
        row = line(_label("this turn"), _change(on_turn.now, on_turn.toggled[word_index]))
        if is_repeated:
            with_x = _change(on_turn.now, on_turn.toggled_everywhere[word_index])
            row = line(row, (" · by x ", DIM), with_x)
        rows.append(row)
    return lines(rows)


def _label(text: str, indent: int = 0) -> tuple[str, str]:
    return f"{text + ':':{_LABEL_WIDTH - indent}}", LABEL


def _change(now: Reading, then: Reading) -> Content:
    figures = f"{now.figure:.3f}→{then.figure:.3f}{'≈' if then.is_close else ''} "
    style = "" if now.fires == then.fires else "bold"
    return line(figures, (_CHANGES[now.fires, then.fires], style))
