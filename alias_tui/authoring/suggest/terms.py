"""Words reduced to their stems, and how widely each is used."""

import re
from collections import Counter
from collections.abc import Iterable
from functools import lru_cache

from alias_tui.authoring.suggest.stop_words import STOP_WORDS

_BETWEEN_WORDS = re.compile(r"[\s,;!?()\[\]{}<>\"“”«»`*|—–…，。、！？：；¿¡।]+")
_JOINERS = re.compile(r"[-_/.:]")
_CLITIC = re.compile(r"'(?:s|d|m|ll|re|ve)$")
_PLURALS = (("ies", "y"), ("ied", "y"), ("ss", "ss"), ("s", ""))
_SUFFIXES = ("ation", "ing", "ion", "ment", "ate", "ed", "ly", "er", "e")
# In a smaller workspace, one other way would make a word look common.
_FEWEST_WAYS = 30


@lru_cache(maxsize=1 << 16)
def stem(word: str) -> str:
    """A key that the common English forms of `word` share. It need not be a word itself."""
    word = word.lower()
    for suffix, ending in _PLURALS:
        if word.endswith(suffix) and len(word) - len(suffix) + len(ending) >= 2:
            word = word.removesuffix(suffix) + ending
            break
    for suffix in _SUFFIXES:
        if word.endswith(suffix) and len(word) - len(suffix) >= 3:
            word = word.removesuffix(suffix)
            break
    # "migrated" has come down to "migrat", and must meet "migr" from "migration".
    word = word.removesuffix("at") if len(word) > 5 else word
    word = word.removesuffix("e") if len(word) > 3 else word
    return word[:-1] if len(word) > 3 and word[-1] == word[-2] else word


def stems(text: str) -> list[str]:
    """Those of the words of `text` that are not stop words, with compounds taken apart."""
    return [stem(word) for word in _words(_JOINERS.sub(" ", text))]


class Lexicon:
    """How many ways use each word, which tells the terms of a field from filler."""

    def __init__(self, texts: Iterable[str]) -> None:
        self._ways, self._ways_using = 0, Counter[str]()
        for text in texts:
            self._ways += 1
            self._ways_using.update(set(stems(text)))

    def share(self, key: str) -> float:
        """Of the ways, besides one, that use a stem."""
        return max(0, self._ways_using[key] - 1) / max(_FEWEST_WAYS, self._ways)


def _words(text: str) -> list[str]:
    pieces = _BETWEEN_WORDS.split(text.lower().replace("’", "'"))
    return [word for word in map(_content_word, pieces) if word]


@lru_cache(maxsize=1 << 16)
def _content_word(piece: str) -> str:
    """`piece` without the punctuation around it, or "" if it says nothing of a topic."""
    word = _CLITIC.sub("", piece.strip("'‘#"))
    is_empty = len(word) < 2 or not any(map(str.isalpha, word))
    return "" if is_empty or word in STOP_WORDS or word.endswith("n't") else word
