"""Spotting a turn that was pasted into its own way, where a fire on it proves nothing."""

import functools
import re

from alias_tui.evaluation.roles import Role
from alias_tui.evaluation.scores import Scores
from alias_tui.model.turn import Turn

_WORD = re.compile(r"[^\W_]+")
# A text this short may stand in a body or a pattern by chance, or share its words by chance.
_FEWEST_TELLING_WORDS = 4
_COPIED_SHARE = 0.8
_FEWEST_NEW_WORDS = 3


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


def was_copied(text: str, before: tuple[str, str], after: tuple[str, str]) -> bool:
    """Say whether a change copied a text into a way, exactly or with its words shuffled.

    Each side is the way's alias, and then the rest of its text.
    """
    words = set(words_of(text))
    if len(words) < _FEWEST_TELLING_WORDS:
        return False
    for old, new in zip(before, after, strict=True):
        if stands_in(text, new) and not stands_in(text, old):
            return True
    in_alias = words.intersection(words_of(after[0]))
    added = in_alias.difference(words_of(before[0]))
    return len(in_alias) >= _COPIED_SHARE * len(words) and len(added) >= _FEWEST_NEW_WORDS


def way_texts(scores: Scores, way: str) -> tuple[str, str]:
    """Give a way's alias, and then its sections and regexes, as `was_copied` takes them."""
    corpus = scores.corpus
    if way not in corpus.index_of:
        return "", ""
    alias = scores.aliases[way].text if way in scores.aliases else ""
    regexes = [f"{file.pattern or ''} {file.commands or ''}" for file in corpus.triggers(way)]
    return alias, " ".join([*corpus.sections[corpus.index_of[way]], *regexes])


@functools.lru_cache(maxsize=4096)
def words_of(text: str) -> tuple[str, ...]:
    return tuple(_WORD.findall(text.casefold()))


@functools.lru_cache(maxsize=4096)
def _spaced(text: str) -> str:
    return f" {' '.join(words_of(text))} "
