"""How an alias is shown: as readable text with a cursor and marks, and with each word's effect."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from rich.cells import cell_len
from textual.content import Content

from alias_tui.authoring.alias_edit import AliasEdit, Word, bare
from alias_tui.authoring.effects import TurnEffects, WordEffect, is_function_word
from alias_tui.evaluation.flips import signed
from alias_tui.matching.reading import Reading
from alias_tui.model.way import FIELDS, Field
from alias_tui.tui.content import BAD, DIM, GOOD, KEY, LABEL, Part, bold, fitted, line, lines
from alias_tui.tui.figures import UNKNOWN, gain_style, shift_text

Mark = tuple[str, str]  # This is a symbol that stands before a word, and the word's style.

_WIDTH_FOR_LABEL_COLUMN = 70
_LABEL_WIDTH = 12
_OLD_TEXT_LABEL = "was"
# A field counts as rewritten once this many of its words are dropped, and as many added.
_WORDS_OF_A_REWRITE = {"description": 1, "vocabulary": 3}
_MOST_MARKS = 3  # This many words are marked as harmful, and as many as useful.
_EFFECT_LABEL_WIDTH = 13
# The key says whether the turn fires now, and whether it would.
_CHANGES = {
    (False, False): "still no fire",
    (False, True): "starts firing",
    (True, False): "stops firing",
    (True, True): "still fires",
}


class _Run(NamedTuple):
    """Words that are shown under one label. A word in two runs takes the cursor in only one."""

    label: str
    shown: list[int]
    selectable: list[int]


class WordPlace(NamedTuple):
    """This says where a word that can take the cursor was drawn."""

    word_index: int
    row: int
    start: int
    end: int


def laid_out(
    edit: AliasEdit, cursor: int | None, marks: Mapping[int, Mark], width: int, first_row: int
) -> tuple[list[Content], list[WordPlace]]:
    """Give an alias's lines and the places of its words, with rows counted from `first_row`."""
    rows: list[Content] = []
    places = []
    indent = _LABEL_WIDTH if width >= _WIDTH_FOR_LABEL_COLUMN else 0
    for run in _runs(edit):
        lead = fitted(run.label, indent) if indent else f"{run.label}: "
        parts: list[Part] = [(lead, LABEL)]
        column, selectable = len(lead), set(run.selectable)
        for index in run.shown:
            word = edit.words[index]
            symbol, style = marks.get(index, ("", "")) if word.is_on else ("✗", "strike dim")
            if run.label == _OLD_TEXT_LABEL:
                symbol, style = "", DIM
            if word.is_added and word.field == "vocabulary":
                style += " underline"
            if index == cursor and index in selectable:
                style += " reverse bold"
            text = fitted(symbol + word.text, width - indent).rstrip()
            length = cell_len(text)
            if column + length > width:
                rows.append(line(*parts).rstrip())
                parts, column = [" " * indent], indent
            if index in selectable:
                places.append(WordPlace(index, first_row + len(rows), column, column + length))
            parts += [(text, style.strip()), " "]
            column += length + 1
        rows.append(line(*parts).rstrip())
    return rows, places


def reading_order(edit: AliasEdit) -> list[int]:
    """List the words as they are shown, which in a rewritten field is not their edit's order."""
    return [index for run in _runs(edit) for index in run.selectable]


def _runs(edit: AliasEdit) -> Iterator[_Run]:
    for field in FIELDS:
        words = {index: word for index, word in enumerate(edit.words) if word.field == field}
        if not _is_rewritten(field, list(words.values())):
            yield _Run(field, list(words), list(words))
            continue
        new = [index for index, word in words.items() if word.is_on or word.is_added]
        old = [index for index, word in words.items() if not word.is_added]
        yield _Run(field, new, new)
        yield _Run(_OLD_TEXT_LABEL, old, [index for index in old if not words[index].is_on])


def _is_rewritten(field: Field, words: list[Word]) -> bool:
    added = sum(word.is_added for word in words)
    dropped = sum(not (word.is_on or word.is_added) for word in words)
    return min(added, dropped) >= _WORDS_OF_A_REWRITE[field]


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
    return f"{text + ':':{_EFFECT_LABEL_WIDTH - indent}}", LABEL


def _change(now: Reading, then: Reading) -> Content:
    figures = f"{now.figure:.3f}→{then.figure:.3f}{'≈' if then.is_close else ''} "
    style = "" if now.fires == then.fires else "bold"
    return line(figures, (_CHANGES[now.fires, then.fires], style))
