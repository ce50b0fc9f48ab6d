"""Which words of a way's intents and body are fit to add to its vocabulary."""

import math
import re
import unicodedata
from collections import Counter
from collections.abc import Mapping, Sequence
from functools import lru_cache

from alias_tui.curation.suggest.prose import prose_lines
from alias_tui.curation.suggest.stop_words import STOP_WORDS

_BETWEEN_WORDS = re.compile(r"[\s,;!?()\[\]{}<>\"“”«»`*|—–…，。、！？：；¿¡।]+")
_JOINERS = re.compile(r"[-_/.:]")
_CLITIC = re.compile(r"'(?:s|d|m|ll|re|ve)$")
_PLURALS = (("ies", "y"), ("ied", "y"), ("ss", "ss"), ("s", ""))
_SUFFIXES = ("ation", "ing", "ion", "ment", "ate", "ed", "ly", "er", "e")
# Adverbs and participles qualify a topic and seldom name one. "reply" and "seed" are neither.
_QUALIFIER = re.compile(r"..[^p]ly$|..[^e]ed$")

# Anything longer is a hash, or a whole clause in a script that has no spaces.
_LONGEST_TERM = 24
# Shares of the other ways: a word that more of them use is filler, one that fewer use is its own.
_COMMON_SHARE = 0.18
_DISTINCTIVE_SHARE = 0.01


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


def content_words(text: str) -> list[str]:
    """The lower-case words of `text` that are not stop words, in order, without repeats."""
    return list(dict.fromkeys(_words(text)))


def mentions(body: str, intents: Sequence[str]) -> Counter[str]:
    """How often a way uses each stem: every use in its prose, and one for each intent."""
    return Counter(map(stem, _uses(body, intents)))


class Lexicon:
    """How many ways use each word, which tells the terms of a field from filler."""

    def __init__(self, texts_by_way: Mapping[str, str]) -> None:
        self._stems_by_way = {way: _stems(text) for way, text in texts_by_way.items()}
        self._ways_using = Counter(key for keys in self._stems_by_way.values() for key in keys)

    def terms(self, way: str, alias: str, body: str, intents: Sequence[str]) -> list[str]:
        """The words fit to add to `alias`, best first, each in its commonest form."""
        ways = len(self._stems_by_way)
        taken = _stems(alias)
        forms: dict[str, str] = {}
        for word, _ in Counter(_uses(body, intents)).most_common():
            if _looks_like_term(word) and stem(word) not in taken:
                forms.setdefault(stem(word), word)
        # Intents count twice, as they are in the words that users type.
        counts = mentions(body, intents) + mentions("", intents)
        weights = {
            word: math.log1p(counts[key]) * math.log((ways + 2) / (others + 1))
            for key, word in forms.items()
            if (others := self._other_ways_using(way, key)) <= max(1, _COMMON_SHARE * ways)
        }
        return sorted(weights, key=lambda word: -weights[word])

    def is_distinctive(self, way: str, word: str) -> bool:
        """Whether next to no other way uses `word`. A stop word never is."""
        most = _DISTINCTIVE_SHARE * len(self._stems_by_way)
        return any(self._other_ways_using(way, stem(each)) <= most for each in _words(word))

    def _other_ways_using(self, way: str, key: str) -> int:
        return self._ways_using[key] - (key in self._stems_by_way.get(way, ()))


def _words(text: str) -> list[str]:
    pieces = _BETWEEN_WORDS.split(text.lower().replace("’", "'"))
    return [word for word in map(_content_word, pieces) if word]


@lru_cache(maxsize=1 << 16)
def _content_word(piece: str) -> str:
    """`piece` without the punctuation around it, or "" if it says nothing of a topic."""
    # A leading dot stays, as in ".env".
    word = _CLITIC.sub("", piece.lstrip("'‘_#:").rstrip("'_.:-"))
    is_empty = len(word) < 2 or not any(map(str.isalpha, word))
    return "" if is_empty or word in STOP_WORDS or word.endswith("n't") else word


def _uses(body: str, intents: Sequence[str]) -> list[str]:
    in_intents = [word for intent in intents for word in content_words(intent)]
    return in_intents + _words("\n".join(prose_lines(body)))


def _stems(text: str) -> frozenset[str]:
    """The stems of the words of `text`, and of the parts of its compounds."""
    words = {*_words(text), *_words(_JOINERS.sub(" ", text))}
    return frozenset(map(stem, words))


def _looks_like_term(word: str) -> bool:
    """Whether `word` is a plain or hyphenated word, and no path, flag or identifier."""
    # `str.isalnum` refuses combining marks, which many scripts spell their vowels with.
    spelling = word.replace("-", "")
    return (
        word[0].isalpha()
        and len(word) <= _LONGEST_TERM
        and all(unicodedata.category(character)[0] in "LMN" for character in spelling)
        and not _QUALIFIER.search(word)
    )
