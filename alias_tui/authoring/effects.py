"""What one word does: its leave-one-out effect."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from alias_tui.authoring.alias_edit import AliasEdit, Word
from alias_tui.evaluation.changes import Changes, Shift
from alias_tui.evaluation.scores import Scores
from alias_tui.storage.alias import Alias
from alias_tui.storage.prompts import Prompt
from alias_tui.matching.reading import Reading
from alias_tui.embedding.model import MAX_TOKENS
from alias_tui.evaluation.roles import Role

Verdict = Literal["discriminating", "neutral", "causing bleed"]

STRAY_WEIGHT = 0.25  # A stray is only suspected, so four weigh as much as one labelled prompt.
_WORTHS = {Role.INTENT: 1, Role.NEGATIVE: -1, Role.QUIET: -1, Role.STRAY: -STRAY_WEIGHT}
_DECISIVE = 0.5
_CLEAR_SEPARATION = 0.01
_NEAREST = 10
_LEAST_BLAME = 0.005


@dataclass(frozen=True)
class Effect:
    """What the workspace has with the word, less what it has without, at an unmoved bar."""

    intents: int
    confirmed: int
    strays: int
    worth: float  # Those counts weighed together, but only of prompts that the word clearly moves.
    separation: float  # The intents' mean figure, less that of the nearest prompts not its own.
    own: Shift  # What toggling the word would do to its way,
    rivals: Shift  # and to other ways.

    @property
    def verdict(self) -> Verdict:
        if self.worth <= -_DECISIVE and max(self.confirmed, self.strays) > 0:
            return "causing bleed"
        is_harmless = self.intents - self.confirmed - STRAY_WEIGHT * self.strays >= 0
        if self.worth >= _DECISIVE or (is_harmless and self.separation >= _CLEAR_SEPARATION):
            return "discriminating"
        return "neutral"

    @property
    def holds_intents(self) -> bool:
        return self.worth >= _DECISIVE and self.intents > 0

    @property
    def summary(self) -> str:
        """The verdict, in words that the counts beside it cannot contradict."""
        if self.verdict != "discriminating":
            return self.verdict
        if self.holds_intents:
            return "holds intents"
        return "keeps bleed away" if self.confirmed + self.strays < 0 else "widens the margin"

    @property
    def toggling(self) -> str:
        if not self.rivals:
            return str(self.own)
        return f"{self.own}; on rivals, {self.rivals}" if self.own else f"on rivals, {self.rivals}"


@dataclass(frozen=True)
class Blame:
    index: int
    word: Word
    alias: Alias  # Without the word, as is the reading.
    reading: Reading
    raises_by: float  # What the word adds to the figure that decides.


def variant(edit: AliasEdit, index: int) -> Alias:
    """The alias with one word toggled."""
    # Each word takes at least one token, so these are past the cut and need no encoding.
    if index >= MAX_TOKENS and sum(word.on for word in edit.words[:index]) >= MAX_TOKENS:
        return edit.alias
    return edit.toggled(index).alias


def variants(edit: AliasEdit) -> list[Alias]:
    return [variant(edit, index) for index in range(len(edit.words))]


def word_effect(scores: Scores, way: str, edit: AliasEdit, index: int) -> Effect:
    now = scores.with_aliases({way: edit.alias}, refit=False)
    toggled = now.with_aliases({way: variant(edit, index)}, refit=False)
    changes, is_on = Changes(now, toggled), edit.words[index].on
    with_word, without = (now, toggled) if is_on else (toggled, now)
    has, lacks = with_word.total(), without.total()
    return Effect(
        intents=has.firing - lacks.firing,
        confirmed=has.confirmed - lacks.confirmed,
        strays=has.strays - lacks.strays,
        worth=changes.weighed(way, _WORTHS) * (-1 if is_on else 1),
        separation=_separation(with_word, way) - _separation(without, way),
        own=changes.shift(None, "edit"),
        rivals=changes.shift(None, "rival"),
    )


def blame(scores: Scores, way: str, edit: AliasEdit, prompt: Prompt) -> list[Blame]:
    """Each word that is on, with the prompt's reading without it, in the alias's order."""
    aliases = variants(edit)
    scores.embedder.prepare([alias.text for alias in aliases])
    matches = scores.on(prompt).with_aliases({way: edit.alias})
    figure, found = matches.reading(way, 0).figure, []
    for index, (word, alias) in enumerate(zip(edit.words, aliases, strict=True)):
        if word.on:
            reading = matches.with_aliases({way: alias}).reading(way, 0)
            found.append(Blame(index, word, alias, reading, figure - reading.figure))
    return found


def most_to_blame(blames: Sequence[Blame], count: int = 3) -> list[Blame]:
    """The words that raise the figure most."""
    raising = (found for found in blames if found.raises_by > _LEAST_BLAME)
    return sorted(raising, key=lambda found: -found.raises_by)[:count]


def _separation(scores: Scores, way: str) -> float:
    if not len(intents := scores.rows(way, Role.INTENT)):
        return 0.0
    figures = scores.matches.figures(way)
    nearest = np.sort(figures[scores.rows(way, Role.NEGATIVE, Role.QUIET, Role.STRAY)])[-_NEAREST:]
    return float(figures[intents].mean() - nearest.sum() / max(1, len(nearest)))
