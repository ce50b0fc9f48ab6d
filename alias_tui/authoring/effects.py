"""What one word of an alias does, found by scoring the alias without it."""

from collections.abc import Sequence
from typing import Literal

import numpy as np
from msgspec import Struct

from alias_tui.authoring.alias_edit import AliasEdit, Word, bare
from alias_tui.authoring.held_back import is_held_back
from alias_tui.embedding.model import MAX_TOKENS
from alias_tui.evaluation.changes import Changes
from alias_tui.evaluation.flips import Shift
from alias_tui.evaluation.overlap import AliasPair, alias_vectors
from alias_tui.evaluation.roles import NEUTRAL_REPLY
from alias_tui.evaluation.scores import Scores
from alias_tui.matching.reading import Reading
from alias_tui.model.turn import Turn
from alias_tui.model.way import Alias

WordVerdict = Literal["discriminating", "neutral", "causing bleed"]
_NOTABLE_NET = 2.0
_LEAST_BLAME = 0.005
_BLAMED_TURNS = 60  # Words are blamed on a sample of this many turns from a larger group.
_PULLS_TRIED = 6
_PULLS_KEPT = 4
# Dropping one of these only breaks a sentence, so they are never named as the word to blame.
_FUNCTION_WORDS = {
    *("a", "an", "and", "as", "at", "by", "for", "from", "in", "into", "is", "of", "on", "or"),
    *("that", "the", "to", "when", "with"),
}


class WordEffect(Struct, frozen=True):
    """What toggling a word would do to the whole workspace, with the bar held still."""

    is_on: bool
    shift: Shift
    needed_net: float  # This part of the shift's `net` comes from intents and wanted ways.
    is_within_chance: bool

    @property
    def net(self) -> float:
        """What the word is worth: the `net` with it, less the `net` without it."""
        return (-self.shift.net if self.is_on else self.shift.net) + 0.0

    @property
    def verdict(self) -> WordVerdict:
        return "discriminating" if self.net > 0 else "causing bleed" if self.net < 0 else "neutral"

    @property
    def is_notable(self) -> bool:
        """Whether the word matters enough, and surely enough, to be worth a mark."""
        return abs(self.net) >= _NOTABLE_NET and not self.is_within_chance

    @property
    def holds_intents(self) -> bool:
        return self.net > 0 and self._is_mostly_by_needed_fires

    @property
    def summary(self) -> str:
        """The verdict, in words that the flips beside it cannot contradict."""
        if not self.shift:
            return "flips nothing"
        if self.is_within_chance:
            return "cuts both ways"
        if self.net > 0:
            return "holds intents" if self.holds_intents else "keeps bleed away"
        return "costs intents" if self._is_mostly_by_needed_fires else "causing bleed"

    @property
    def _is_mostly_by_needed_fires(self) -> bool:
        """Whether intents and wanted ways make up at least half of the effect, and not bleed."""
        return self.shift.net != 0 and self.needed_net / self.shift.net >= 0.5


class Blame(Struct, frozen=True):
    """What one word adds to a way's figure on one turn."""

    word_index: int
    word: Word
    alias_without: Alias
    reading_without: Reading
    raises_by: float


class GroupBlame(Struct, frozen=True):
    """What one word, in all its occurrences, adds to a way's figure on several turns."""

    word: str
    word_index: int  # This is the word's last occurrence, which is in the vocabulary if any is.
    raises_by: float
    stopped_share: float  # This share of the turns would stop firing the way without the word.


class TurnEffects(Struct, frozen=True):
    """A way's reading on one turn, and what it would be with each word of the alias toggled."""

    now: Reading
    toggled: list[Reading]
    toggled_everywhere: list[Reading]
    # These few words raise the figure most, each in all its occurrences. On a turn that should
    # fire and does not, they are those that lower it most.
    blames: list[Blame]


class Pull(Struct, frozen=True):
    """A word that pulls two aliases together."""

    way: str
    word: str
    cosine_without: float


def is_function_word(word: str) -> bool:
    """Say whether a word only holds a sentence together, as "the" or a dash does."""
    return bare(word) in _FUNCTION_WORDS or not any(map(str.isalnum, word))


def variant(edit: AliasEdit, word_index: int, *, everywhere: bool = False) -> Alias:
    """Give the alias with one word toggled."""
    if everywhere:
        return edit.toggled_everywhere(word_index).alias
    # Each word takes at least one token, so a word this late is past the cut and changes nothing.
    if word_index >= MAX_TOKENS and sum(w.is_on for w in edit.words[:word_index]) >= MAX_TOKENS:
        return edit.alias
    return edit.toggled(word_index).alias


def embed_variants(scores: Scores, aliases: Sequence[Alias]) -> None:
    """Embed aliases in one batch, which is quicker than one at a time."""
    scores.embedder.prepare([alias.text for alias in aliases], shareable=True)


def word_effect(
    scores: Scores,
    way: str,
    edit: AliasEdit,
    word_index: int,
    *,
    everywhere: bool = False,
    hold_back: bool = False,
) -> WordEffect:
    """Score one toggle. With `hold_back`, the turns that a brief holds back count for nothing."""
    now = scores.with_aliases({way: edit.alias}, refit=False)
    toggled = now.with_aliases({way: variant(edit, word_index, everywhere=everywhere)}, refit=False)
    sides = list(zip(now.evidence, toggled.evidence, strict=True))
    is_void = (lambda turn, *_: is_held_back(turn)) if hold_back else None
    changes = Changes(sides, scores.weights, is_void=is_void)
    needed_net = scores.weights.wanted * changes.total.needed_fires
    is_on = edit.words[word_index].is_on
    return WordEffect(is_on, changes.total, needed_net, changes.is_within_chance)


def blame_words(scores: Scores, way: str, edit: AliasEdit, turn: Turn) -> list[Blame]:
    """Give each word that is on, in the alias's order, with the turn's reading without it."""
    without = {index: variant(edit, index) for index, word in enumerate(edit.words) if word.is_on}
    readings = _readings_by_alias(scores, way, turn, [edit.alias, *without.values()])
    return _blames(edit, without, readings)


def _readings_by_alias(
    scores: Scores, way: str, turn: Turn, aliases: Sequence[Alias]
) -> dict[Alias, Reading]:
    embed_variants(scores, aliases)
    matches = scores.match([turn])
    return {alias: matches.with_aliases({way: alias}).reading(way, 0) for alias in set(aliases)}


def _blames(
    edit: AliasEdit, without: dict[int, Alias], readings: dict[Alias, Reading]
) -> list[Blame]:
    """`without` gives the alias without each word that is to be blamed, by the word's index."""
    figure = readings[edit.alias].figure
    return [
        Blame(index, edit.words[index], alias, readings[alias], figure - readings[alias].figure)
        for index, alias in without.items()
    ]


def most_to_blame(blames: Sequence[Blame], count: int = 3, *, sign: int = 1) -> list[Blame]:
    """Give the words that raise a figure most or, with a `sign` of -1, those that lower it most."""
    raising = (
        blame
        for blame in blames
        if sign * blame.raises_by > _LEAST_BLAME and not is_function_word(blame.word.text)
    )
    return sorted(raising, key=lambda blame: -sign * blame.raises_by)[:count]


def turn_effects(scores: Scores, way: str, edit: AliasEdit, turn: Turn) -> TurnEffects:
    indices = range(len(edit.words))
    alone = [variant(edit, index) for index in indices]
    everywhere = [variant(edit, index, everywhere=True) for index in indices]
    readings = _readings_by_alias(scores, way, turn, [edit.alias, *alone, *everywhere])
    now = readings[edit.alias]
    last_index = {bare(word.text): index for index, word in enumerate(edit.words) if word.is_on}
    blames = _blames(edit, {index: everywhere[index] for index in last_index.values()}, readings)
    is_needed = scores.role(way, turn).should_fire or (
        turn.context == NEUTRAL_REPLY and scores.role(way, Turn(turn.text)).should_fire
    )
    return TurnEffects(
        now,
        [readings[alias] for alias in alone],
        [readings[alias] for alias in everywhere],
        most_to_blame(blames, sign=-1 if is_needed and not now.fires else 1),
    )


def blame_groups(
    scores: Scores, way: str, edit: AliasEdit, groups: Sequence[Sequence[Turn]], count: int = 3
) -> list[list[GroupBlame]]:
    """For each group of turns, give the words that raise the way's figure most."""
    samples = [turns[:: -(-len(turns) // _BLAMED_TURNS)] for turns in groups]
    last_index = {
        bare(word.text): index
        for index, word in enumerate(edit.words)
        if word.is_on and not is_function_word(word.text)
    }
    without = {word: variant(edit, index, everywhere=True) for word, index in last_index.items()}
    embed_variants(scores, list(without.values()))
    matches = scores.match([turn for turns in samples for turn in turns], with_every_score=False)
    group_of = np.repeat(np.arange(len(samples)), [len(turns) for turns in samples])
    sizes, way_index = np.bincount(group_of), scores.corpus.index_of[way]

    blames: list[list[GroupBlame]] = [[] for _ in samples]
    for word, alias in without.items():
        edited = matches.with_aliases({way: alias})
        rises = np.bincount(group_of, matches.figures(way) - edited.figures(way)) / sizes
        stopped = np.bincount(group_of, (matches.fires - edited.fires).of_way(way_index)) / sizes
        for group in np.flatnonzero(rises > _LEAST_BLAME).tolist():
            blame = GroupBlame(word, last_index[word], float(rises[group]), float(stopped[group]))
            blames[group].append(blame)
    return [sorted(group, key=lambda blame: -blame.raises_by)[:count] for group in blames]


def pulling_words(scores: Scores, pair: AliasPair) -> list[Pull]:
    """List the words that pull two aliases together, the strongest first."""
    pulls = []
    for way, other in (pair.ways, pair.ways[::-1]):
        edit, target = AliasEdit.of(scores.aliases[way]), alias_vectors(scores, [other])[0]
        index_of = {bare(word.text): index for index, word in enumerate(edit.words)}
        words = list(index_of)
        # Words are shortlisted by their own vectors, which is far cheaper than trying each one.
        nearness = scores.embedder.embed(words, shareable=True) @ target
        nearest = np.argsort(-nearness)[:_PULLS_TRIED]
        tried = [words[index] for index in nearest.tolist()]
        texts = [variant(edit, index_of[word], everywhere=True).text for word in tried]
        cosines = scores.embedder.embed(texts, shareable=True) @ target
        pulls += [
            Pull(way, word, float(cosine)) for word, cosine in zip(tried, cosines, strict=True)
        ]
    pulling = (pull for pull in pulls if pull.cosine_without < pair.cosine - _LEAST_BLAME)
    return sorted(pulling, key=lambda pull: pull.cosine_without)[:_PULLS_KEPT]
