"""Spotting a turn that was pasted into its own way, where a fire on it proves nothing."""

import functools
import re
from typing import NamedTuple, Self

from alias_tui.evaluation.roles import Role
from alias_tui.evaluation.scores import Scores
from alias_tui.matching.surface import terms_of
from alias_tui.model.turn import Turn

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
        aliases = []
        if way in scores.aliases:
            aliases = [
                scores.aliases[way],
                *(twin.alias for twin in corpus.workspace.ways[way].twins),
            ]
        regexes = [f"{file.pattern or ''} {file.commands or ''}" for file in corpus.triggers(way)]
        alias_texts = (alias.text for alias in aliases)
        return cls(" ".join(alias_texts), " ".join([*corpus.sections_of(way), *regexes]))


def pasted_intents(scores: Scores, way: str) -> list[Turn]:
    """List the intents of a way whose text stands in its alias."""
    if way not in scores.aliases:
        return []
    alias = scores.aliases[way].text
    intents = scores.probes.table.turns_of(way, Role.INTENT)
    return [turn for turn in intents if stands_in(turn.text, alias)]


def stands_in(text: str, container: str) -> bool:
    """Say whether a text's words stand in another in a row, whatever the case and punctuation."""
    return bool(words_of(text)) and _spaced(text) in _spaced(container)


def was_copied(text: str, before: WayText, after: WayText) -> bool:
    """Say whether a change copied a text into a way.

    In an alias it need not be exact: its words may be shuffled, and its stop words left out.
    """
    words = set(words_of(text))
    if len(words) < _FEWEST_TELLING_WORDS:
        return False
    for old, new in zip(before, after, strict=True):
        if stands_in(text, new) and not stands_in(text, old):
            return True
    old_alias, new_alias = words_of(before[0]), words_of(after[0])
    for telling_words in (words, set(terms_of(" ".join(words)))):
        in_alias = telling_words.intersection(new_alias)
        added = in_alias.difference(old_alias)
        if len(in_alias) >= _COPIED_SHARE * len(telling_words) and len(added) >= _FEWEST_NEW_WORDS:
            return True
    return False


@functools.lru_cache(maxsize=4096)
def words_of(text: str) -> tuple[str, ...]:
    return tuple(_WORD.findall(text.casefold()))


@functools.lru_cache(maxsize=4096)
def _spaced(text: str) -> str:
    return f" {' '.join(words_of(text))} "
