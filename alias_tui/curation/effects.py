"""What one word does to a way: its leave-one-out effect."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from alias_tui.curation.wording import Word, Wording
from alias_tui.files.alias import Alias
from alias_tui.scoring.column import NEAREST, Column
from alias_tui.scoring.curve import CLOSE_CALL
from alias_tui.scoring.model import MAX_TOKENS
from alias_tui.scoring.roles import Role
from alias_tui.scoring.scores import Scores

Verdict = Literal["discriminating", "neutral", "causing bleed"]

STRAY_WEIGHT = 0.25  # A stray is only suspected, so four weigh as much as one labelled prompt.
_WORTHS = {Role.INTENT: 1, Role.NEGATIVE: -1, Role.QUIET: -1, Role.STRAY: -STRAY_WEIGHT}
_WORTH_OF_A_FIRE = np.array([_WORTHS.get(role, 0) for role in Role])
_DECISIVE = 0.5
_CLEAR_SEPARATION = 0.01


@dataclass(frozen=True)
class Effect:
    """What the alias has with the word, less what it has without, at an unmoved bar."""

    intents: int
    confirmed: int
    strays: int
    worth: float  # Those counts weighed together, but only of prompts that the word clearly moves.
    separation: float  # The intents' mean cosine, less that of the nearest prompts not its own.

    @property
    def verdict(self) -> Verdict:
        if self.worth <= -_DECISIVE and max(self.confirmed, self.strays) > 0:
            return "causing bleed"
        is_harmless = self.intents - self.confirmed - STRAY_WEIGHT * self.strays >= 0
        if self.worth >= _DECISIVE or (is_harmless and self.separation >= _CLEAR_SEPARATION):
            return "discriminating"
        return "neutral"

    def outcome(self, *, removing: bool) -> str:
        """What taking the word out, or putting it in, would do."""
        sign = -1 if removing else 1
        counts = {"confirmed": self.confirmed, "strays": self.strays, "misses": -self.intents}
        changed = (f"{name} {sign * count:+}" for name, count in counts.items() if count)
        return ", ".join(changed) or "the same counts"


@dataclass(frozen=True)
class Blame:
    index: int
    word: Word
    cosine_without: float


def variant(wording: Wording, index: int) -> Alias:
    """The alias with one word toggled."""
    # Each word takes at least one token, so these are past the cut and need no encoding.
    if index >= MAX_TOKENS and sum(word.on for word in wording.words[:index]) >= MAX_TOKENS:
        return wording.alias
    return wording.toggled(index).alias


def variants(wording: Wording) -> list[Alias]:
    return [variant(wording, index) for index in range(len(wording.words))]


def word_effect(scores: Scores, way: str, wording: Wording, index: int) -> Effect:
    now, other = (scores.column_for(way, a) for a in (wording.alias, variant(wording, index)))
    return between(*((now, other) if wording.words[index].on else (other, now)), scores.bar)


def between(with_word: Column, without: Column, bar: float) -> Effect:
    has, lacks = with_word.tally(bar), without.tally(bar)
    # Any word at all nudges the prompts that sit on the bar across it; that is not its doing.
    is_moved = np.abs(with_word.cosines - without.cosines) >= CLOSE_CALL
    crossings = (with_word.cosines >= bar).view(np.int8) - (without.cosines >= bar).view(np.int8)
    rows = np.flatnonzero(crossings * is_moved)
    return Effect(
        has.firing - lacks.firing,
        has.confirmed - lacks.confirmed,
        has.strays - lacks.strays,
        float(crossings[rows] @ _WORTH_OF_A_FIRE[with_word.roles[rows]]),
        _separation(with_word) - _separation(without),
    )


def blame(
    scores: Scores, way: str, wording: Wording, prompt: str, aliases: Sequence[Alias] | None = None
) -> list[Blame]:
    """Each word that is on, with the prompt's cosine without it, in the alias's order."""
    aliases = aliases or variants(wording)
    scores.vectors.embed([alias.text for alias in aliases])
    return [
        Blame(index, word, scores.cosine(prompt, way, alias))
        for index, (word, alias) in enumerate(zip(wording.words, aliases, strict=True))
        if word.on
    ]


def most_to_blame(blames: Sequence[Blame], cosine: float, count: int = 3) -> list[Blame]:
    """The words that raise the cosine most."""
    raising = (found for found in blames if found.cosine_without < cosine - 0.005)
    return sorted(raising, key=lambda found: found.cosine_without)[:count]


def _separation(column: Column) -> float:
    if not len(column.intents):
        return 0.0
    rivals = [*column.confirmed[-NEAREST:], *column.nearest_strays[-NEAREST:]]
    nearest = sorted(rivals)[-NEAREST:]
    return float(column.intents.mean() - sum(nearest) / max(1, len(nearest)))
