"""Parts of speech, and the phrases of a sentence that read well by themselves."""

import functools
import re
from collections.abc import Iterator
from dataclasses import dataclass
from importlib import resources
from typing import Any

from alias_tui.authoring.suggest.stop_words import FUNCTION_WORDS

_LONGEST_PHRASE = 6

_TOKEN = re.compile(r"\.?\w(?:[\w'’./-]*\w)?|[^\w\s]")
_PLAIN_WORD = re.compile(r"[^\W\d_]{2,}(?:[-.][^\W\d_]+){0,2}|a")
# The tagger's time grows with a word's length, and a longer one is a hash or an address.
_LONGEST_WORD = 24
_LONGEST_SENTENCE = 80

# From the start of a CLAWS5 tag to one letter, so that a phrase's form is a regular expression.
_LETTERS = {
    "NN": "N",  # noun
    "NP": "N",
    "UNC": "N",
    "AJ0": "A",  # adjective
    "VVN": "A",
    "VVB": "V",  # verb, as in a command
    "VVI": "V",
    "VVG": "G",  # verb in -ing
    "VVZ": "F",  # verb with a subject
    "VVD": "F",
    "AVP": "P",  # particle
    "AT0": "D",  # determiner
    "DPS": "D",
    "DT0": "D",
    "PRF": "O",  # "of"
    "PRP": "I",  # any other preposition
}
_OTHER = "x"
_DETERMINERS = ("a", "an", "the", "this", "these", "my", "our")
# The tagger learnt from prose, and misreads "profile the worker" and "error handling".
_OPENING_VERB = re.compile(r"(?<![^x])[NA](?=P?D)")
_GERUND = re.compile(r"(?<=N)G(?![^x])")
_NOUN_PHRASE = re.compile(r"A?N{1,3}|AAN|NON")
_COMMAND = re.compile(r"V[PI]?D?A?N{1,2}")
_LONG_COMMAND = re.compile(r"VD?A?N{1,2}[OI]D?A?N{1,2}")
_INCOMPLETE_VERBS = ("keep", "make", "let", "need", "want", "put", "turn", "leave", "tell")


@dataclass(frozen=True)
class Tagged:
    words: tuple[str, ...]
    letters: str  # One for each word.


@dataclass(frozen=True)
class Phrase:
    text: str
    letters: str

    @property
    def is_command(self) -> bool:
        return self.letters.startswith("V")

    @property
    def naming_words(self) -> list[str]:
        """Its nouns and adjectives."""
        pairs = zip(self.text.split(), self.letters, strict=True)
        return [word for word, letter in pairs if letter in "NA"]


@functools.cache
def _tagger() -> Any:
    from HanTa.HanoverTagger import HanoverTagger  # type: ignore[import-untyped]

    # By its full path: given a bare name, it would first unpickle one in the current folder.
    return HanoverTagger(str(resources.files("HanTa") / "morphmodel_en.pgz"))


@functools.lru_cache(maxsize=4096)
def tagged(text: str) -> Tagged:
    words = tuple(_TOKEN.findall(text.lower())[:_LONGEST_SENTENCE])
    if not words:
        return Tagged((), "")
    tags = _tagger().tag_sent([word[:_LONGEST_WORD] for word in words], taglevel=0)
    letters = "".join(map(_letter, words, tags))
    return Tagged(words, _GERUND.sub("N", _OPENING_VERB.sub("V", letters)))


def phrases_of(text: str) -> Iterator[Phrase]:
    """Noun phrases, and verbs with their objects, word for word but in lower case."""
    found = tagged(text)
    for end in range(1, len(found.words) + 1):
        if found.letters[end : end + 1] in ("N", "G", "O", "V"):
            # Cut off, as in "proper error" handling. A verb here is often a noun: "pull" request.
            continue
        for start in range(max(0, end - _LONGEST_PHRASE), end):
            if _NOUN_PHRASE.fullmatch(found.letters, start, end) or _is_command(found, start, end):
                yield Phrase(" ".join(found.words[start:end]), found.letters[start:end])


def _is_command(found: Tagged, start: int, end: int) -> bool:
    if found.words[start] in _INCOMPLETE_VERBS or found.letters[end : end + 1] in ("A", "P"):
        return False  # Its sense lies in what follows: "keep the tests green".
    if _COMMAND.fullmatch(found.letters, start, end):
        return True
    is_in_list = found.words[end : end + 1] in ((",",), ("and",), ("or",))
    return not is_in_list and bool(_LONG_COMMAND.fullmatch(found.letters, start, end))


def _letter(word: str, tag: str) -> str:
    if len(word) > _LONGEST_WORD or not _PLAIN_WORD.fullmatch(word):
        return _OTHER
    letter = _LETTERS.get(tag) or _LETTERS.get(tag[:2], _OTHER)
    if letter == "D":
        return letter if word in _DETERMINERS else _OTHER
    if letter == "A" and word.endswith("ing"):  # Mostly a verb, as in "installing software".
        return "G"
    # The tagger takes a word that it does not know for a noun.
    return _OTHER if letter in "NAV" and word in FUNCTION_WORDS else letter
