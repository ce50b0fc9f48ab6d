"""Spotting a turn that was pasted into its own way, where a fire on it proves nothing."""

import functools
import re
import unicodedata
from collections.abc import Iterable
from typing import NamedTuple, Self

from alias_tui.evaluation.roles import Role
from alias_tui.evaluation.scores import Scores
from alias_tui.matching.surface import terms_of
from alias_tui.model.baseline import RecordedSource
from alias_tui.model.turn import Turn
from alias_tui.model.way import Alias, Triggers

_WORD = re.compile(r"[^\W_]+")
# A text with fewer words may stand in a body or a pattern by chance, or share its words by chance.
_FEWEST_TELLING_WORDS = 4
_COPIED_SHARE = 0.8
_FEWEST_NEW_WORDS = 3


class WayText(NamedTuple):
    """All the text of a way that a turn could be pasted into."""

    alias: str  # Where several files share the id, this holds the alias of each.
    rest: str  # This holds the sections of the body, and the regexes.

    @classmethod
    def of(cls, scores: Scores, way: str) -> Self:
        corpus = scores.corpus
        if way not in corpus.index_of:
            return cls("", "")
        file = corpus.workspace.every_way[way]
        aliases = [scores.aliases.get(way, file.alias), *(twin.alias for twin in file.twins)]
        return cls.joined(aliases, corpus.sections_of(way), corpus.triggers(way))

    @classmethod
    def joined(
        cls,
        aliases: Iterable[Alias],
        sections: Iterable[str],
        files: Iterable[Triggers | RecordedSource],
    ) -> Self:
        regexes = [f"{file.pattern or ''} {file.commands or ''}" for file in files]
        return cls(" ".join(alias.text for alias in aliases), " ".join([*sections, *regexes]))


def pasted_intents(scores: Scores, way: str) -> list[Turn]:
    """List the intents of a way whose text stands in its alias."""
    if way not in scores.aliases:
        return []
    alias = scores.aliases[way].text
    intents = scores.probes.table.turns_of(way, Role.INTENT)
    return [turn for turn in intents if is_quoted_in(turn.text, alias)]


def is_quoted_in(text: str, container: str) -> bool:
    """Say whether a text's words stand in another in a row, whatever the case and punctuation."""
    return bool(words_of(text)) and _spaced(text) in _spaced(container)


def was_copied(text: str, before: WayText, after: WayText) -> bool:
    """Say whether a change copied a text into a way.

    The copy need not be exact: its words may be shuffled, and its stop words left out.
    """
    words = _word_set(text)
    if len(words) < _FEWEST_TELLING_WORDS:
        return False
    terms = _term_set(text)
    # Any body of prose holds most stop words, so only in an alias do they tell of a copy.
    for old, new, word_sets in zip(before, after, ((words, terms), (terms,)), strict=True):
        if old == new:
            continue
        if is_quoted_in(text, new) and not is_quoted_in(text, old):
            return True
        for telling_words in word_sets:
            present = telling_words & _word_set(new)
            is_mostly_there = len(present) >= _COPIED_SHARE * len(telling_words)
            if is_mostly_there and len(present - _word_set(old)) >= _FEWEST_NEW_WORDS:
                return True
    return False


@functools.lru_cache(maxsize=4096)
def words_of(text: str) -> tuple[str, ...]:
    """List a text's words without their case, accents and invisible marks, as the model does."""
    if not text.isascii():
        characters = unicodedata.normalize("NFD", text)
        text = "".join(c for c in characters if unicodedata.category(c) not in ("Mn", "Cf"))
    return tuple(_WORD.findall(text.casefold()))


@functools.lru_cache(maxsize=4096)
def _word_set(text: str) -> frozenset[str]:
    return frozenset(words_of(text))


@functools.lru_cache(maxsize=4096)
def _term_set(text: str) -> frozenset[str]:
    return frozenset(terms_of(" ".join(words_of(text))))


@functools.lru_cache(maxsize=4096)
def _spaced(text: str) -> str:
    return f" {' '.join(words_of(text))} "
