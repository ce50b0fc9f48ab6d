"""The words that tuning may put into an alias, and the texts that it must keep out."""

import functools
import itertools
import math
import re
from collections import Counter

from alias_tui.authoring.alias_edit import bare
from alias_tui.authoring.tuning.description import FUNCTION_WORDS, Usage
from alias_tui.evaluation.pasting import is_quoted_in, words_of
from alias_tui.matching.sections import way_sections
from alias_tui.model.workspace import Workspace

_FEWEST_TELLING_WORDS = 3  # A shorter text stands in an alias by chance, and gives nothing away.
_MOST_PHRASE_WORDS = 3
_PUNCTUATION = re.compile(r'[,.;:?!](?:\s|$)|[()"—]')
_TERM = re.compile(r"[^\W\d_]{3,}(?:-[^\W\d_]+)*")
# The first form is an ending that doubles a letter, as in "debugging".
_ENDING = re.compile(r"(?<=\w{3})(?:(?<=([bdgmnprt]))\1(?:ing|ed)|ing|ed|es|e|s)$")


class Wording:
    """How a workspace's ways use their words. All of those words are public."""

    def __init__(self, workspace: Workspace) -> None:
        ways = workspace.ways.values()
        prose = {way.id: " ".join([way.alias.description, *way_sections(way)]) for way in ways}
        self.usage = Usage((way.alias.vocabulary for way in ways), prose.values())
        self.terms_of_way = {way: Counter(terms_of(text)) for way, text in prose.items()}
        self._ways_using = Counter(term for terms in self.terms_of_way.values() for term in terms)
        engine_rows = (p.turn for p in workspace.probes if p.is_fitted or p.is_golden)
        self._guarded_by_start: dict[tuple[str, ...], list[str]] = {}
        for turn in (*workspace.review_of, *workspace.silent, *engine_rows):
            start = words_of(turn.text)[:_FEWEST_TELLING_WORDS]
            self._guarded_by_start.setdefault(start, []).append(turn.text)

    def rarity(self, term: str) -> float:
        """Give a term's inverse document frequency among the ways."""
        return math.log((2 + len(self.terms_of_way)) / (1 + self._ways_using[term]))

    def is_public(self, term: str) -> bool:
        return term in self._ways_using or term in self.usage.keywords

    def guarded_texts_in(self, text: str) -> set[str]:
        """Give the reviewed turns, calibration probes and golden rows that stand in a text."""
        words = words_of(text)
        runs = (words[start : start + _FEWEST_TELLING_WORDS] for start in range(len(words)))
        return {
            guarded
            for run in runs
            if len(run) == _FEWEST_TELLING_WORDS or run == words
            for guarded in self._guarded_by_start.get(run, ())
            if is_quoted_in(guarded, text)
        }


@functools.lru_cache(maxsize=4096)
def terms_of(text: str) -> tuple[str, ...]:
    """List a text's plain words, without function words, numbers, paths and identifiers."""
    return tuple(filter(_is_term, map(bare, text.split())))


def phrases_of(text: str) -> list[str]:
    """List a text's terms, and the short runs of them that no other word or mark breaks."""
    phrases = []
    for clause in _PUNCTUATION.split(text.casefold()):
        words = clause.split()
        for start, length in itertools.product(range(len(words)), range(1, _MOST_PHRASE_WORDS + 1)):
            run = words[start : start + length]
            if all(map(_is_term, run)):
                phrases.append(" ".join(run))
    return list(dict.fromkeys(phrases))


@functools.lru_cache(maxsize=4096)
def stems_of(text: str) -> frozenset[str]:
    return frozenset().union(*map(_stems_of_word, text.split()))


@functools.cache
def _stems_of_word(word: str) -> frozenset[str]:
    return frozenset(_ENDING.sub("", part) for part in words_of(word))


def _is_term(word: str) -> bool:
    return bool(_TERM.fullmatch(word)) and word not in FUNCTION_WORDS
