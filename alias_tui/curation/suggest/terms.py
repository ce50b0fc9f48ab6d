"""Which words of a way's intents and body are fit to add to its vocabulary."""

import math
import re
from collections import Counter
from collections.abc import Mapping, Sequence

from .prose import prose_lines
from .stop_words import STOP_WORDS

# A word or a hyphenated pair, but no piece of a path, a flag, an identifier or a contraction.
_WORD = re.compile(r"(?<![\w/.'’$@=~\\-])[^\W\d_][^\W_]*(?:-[^\W_]+)?(?![\w/'’(=\\-]|\.\w)")
_PIECE = re.compile(r"[^\W_]+")
_PLURALS = (("ies", "y"), ("ied", "y"), ("sses", "ss"), ("ss", "ss"), ("s", ""))
_SUFFIXES = ("ation", "ing", "ion", "ment", "ate", "ed", "ly", "er", "e")


def stem(word: str) -> str:
    """A key that the common English forms of `word` share. It need not be a word itself."""
    word = word.lower()
    for suffix, ending in _PLURALS:
        if word.endswith(suffix) and len(word) - len(suffix) >= 2:
            word = word.removesuffix(suffix) + ending
            break
    for suffix in _SUFFIXES:
        if word.endswith(suffix) and len(word) - len(suffix) >= 3:
            word = word.removesuffix(suffix)
            break
    word = word.removesuffix("at") if len(word) > 5 else word
    word = word.removesuffix("e") if len(word) > 3 else word
    return word[:-1] if len(word) > 3 and word[-1] == word[-2] else word


_STOP_STEMS = frozenset(map(stem, STOP_WORDS))


def _words(text: str) -> list[str]:
    words = _WORD.findall(text.lower())
    return [word for word in words if len(word) > 2 and stem(word) not in _STOP_STEMS]


def content_words(text: str) -> list[str]:
    """The lower-case words of `text` that are not stop words, in order, without repeats."""
    return list(dict.fromkeys(_words(text)))


def _stems(text: str) -> set[str]:
    return {stem(word) for word in {*_PIECE.findall(text), *_WORD.findall(text)}}


class Lexicon:
    """How widely each word is used across ways, which tells a field's terms from filler."""

    def __init__(self, texts_by_way: Mapping[str, str]) -> None:
        self._ways = len(texts_by_way)
        self._spread = Counter(key for text in texts_by_way.values() for key in _stems(text))

    def terms(self, way: str, alias: str, body: str, intents: Sequence[str]) -> list[str]:
        """The words fit to add to `alias`, best first."""
        in_body = _words("\n".join(prose_lines(body)))
        in_intents = [word for intent in intents for word in content_words(intent)]
        mentions = Counter(map(stem, in_body + in_intents))
        taken = _stems(alias)
        forms: dict[str, str] = {}
        for word, _ in Counter(in_intents + in_body).most_common():
            forms.setdefault(stem(word), word)
        weights = {
            key: math.log1p(count) * math.log((self._ways + 2) / (self._spread[key] + 1))
            for key, count in mentions.items()
            if count > 1 and key not in taken
        }
        return [forms[key] for key in sorted(weights, key=lambda key: -weights[key])]
