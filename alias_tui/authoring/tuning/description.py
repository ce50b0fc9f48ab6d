"""The cuts after which a description still reads: an aside, a clause, a list item or a modifier.

The rules go by punctuation and by English function words. Where they are unsure they offer no cut,
and the author is asked to reword the description instead.
"""

import functools
import itertools
import re
from collections import Counter
from collections.abc import Iterable, Iterator

from alias_tui.authoring.alias_edit import bare
from alias_tui.evaluation.pasting import words_of


def _word_set(words: str) -> frozenset[str]:
    return frozenset(words.split())


_ARTICLES = _word_set("a an the")
_CONJUNCTIONS = _word_set("and or")
_PREPOSITIONS = _word_set(
    "about across against among around as at behind between by during for from in inside into "
    "like of on onto over per through toward towards under via with within"
)
# After one of these a sentence has a subject and a verb, which look just like a pair of nouns.
_CLAUSE_OPENERS = _word_set(
    "because how i if it once since so that they to unless until we what when where whether which "
    "while who whose why you"
)
_OTHER_FUNCTION_WORDS = _word_set(
    "after again all also always any are away back be been before being beyond both but can could "
    "did do does down each either else even every had has have her here his including instead is "
    "its just may me might more most much must my neither never no nor not now off only other our "
    "out own rather same should some still such than their them then there these this those too "
    "up us versus very vs was were will without would yet your"
)
FUNCTION_WORDS = _ARTICLES | _CONJUNCTIONS | _PREPOSITIONS | _CLAUSE_OPENERS | _OTHER_FUNCTION_WORDS

_OUTSIDE_BRACKETS = r"(?![^()]*\))"
_CLAUSE_BREAK = re.compile(rf"(\s[—–-]{{1,2}}\s|[;:]\s|(?<=\w\w)\.\s(?=[A-Z])){_OUTSIDE_BRACKETS}")
# In "for light, dark and print themes" the comma parts two adjectives, and not two items.
_ITEM_BREAK = re.compile(rf", (?!\w+ (?:and|or) ){_OUTSIDE_BRACKETS}")
_ASIDE = re.compile(r"\s\([^()]+\)")
_TAIL = re.compile(
    r",? (?:instead of|rather than|distinct from|as opposed to|such as|including|beyond|versus) "
    + _OUTSIDE_BRACKETS
)
# The phrase that one of these opens seldom completes a verb, so what stands before it is whole.
_CIRCUMSTANCE = re.compile(
    r" (?:across|after|before|during|for|from|in|on|through|via|when|with|within) "
    + _OUTSIDE_BRACKETS
)
_QUOTE = re.compile(r"[\"“”`]|(?<!\w)['‘]|['’](?!\w)")
_SHORT_ITEM_WORDS = 2
_FEWEST_USES_OF_A_TERM = 2


class Usage:
    """How a workspace uses its words, which tells a modifier from one half of a fixed term."""

    def __init__(self, vocabularies: Iterable[str], prose: Iterable[str]) -> None:
        self.keywords = {bare(word) for vocabulary in vocabularies for word in vocabulary.split()}
        self._uses: Counter[str] = Counter()
        self._pair_uses: Counter[tuple[str, str]] = Counter()
        for text in prose:
            words = [_singular(word) for word in text.split()]
            self._uses.update(words)
            self._pair_uses.update(itertools.pairwise(words))

    def is_bound(self, word: str, following: str) -> bool:
        """Say whether a word mostly stands before another, as "supply" does before "chain"."""
        word, following = _singular(word), _singular(following)
        return self._pair_uses[word, following] >= max(_FEWEST_USES_OF_A_TERM, self._uses[word] / 3)


@functools.lru_cache(maxsize=256)
def cuts(description: str) -> dict[str, str]:
    """Give each aside, clause and list item that can go, with the description that is left."""
    body = description.removesuffix(".")
    full_stop = description[len(body) :]
    pieces = itertools.chain(_asides(body), _last_clause(body), _parts_of_clauses(body))
    return {text: left + full_stop for text, left in pieces if not _QUOTE.search(text)}


def without_word(description: str, word: str, usage: Usage) -> str:
    """Take a word out wherever it is a modifier or a whole list item, and leave it elsewhere."""
    if word not in map(bare, description.split()):
        return description
    for text, left in cuts(description).items():
        if bare(text) == word:
            return without_word(left, word, usage)
    words = description.split()
    for index in reversed(range(len(words) - 1)):
        if words[index].casefold() == word and _is_modifier(words, index, usage):
            removed = words.pop(index)
            if index == 0 or words[index - 1].endswith("."):
                words[index] = _opened_like(removed, words[index])
    return " ".join(words) if words != description.split() else description


def _asides(body: str) -> Iterator[tuple[str, str]]:
    for aside in _ASIDE.finditer(body):
        yield aside[0].strip(), body[: aside.start()] + body[aside.end() :]


def _last_clause(body: str) -> Iterator[tuple[str, str]]:
    parts = _CLAUSE_BREAK.split(body)
    breaks = [part.strip() for part in parts[1::2]]
    # A second dash closes an aside, so what follows it completes the first clause.
    closes_aside = len(breaks) > 1 and breaks[-1] == breaks[-2] and breaks[-1] not in ";."
    if breaks and not closes_aside and not _ends_unfinished(parts[-3]):
        yield parts[-1], "".join(parts[:-2])


def _parts_of_clauses(body: str) -> Iterator[tuple[str, str]]:
    parts = _CLAUSE_BREAK.split(body)
    for index in range(0, len(parts), 2):
        clause = parts[index]
        pieces = _tails(clause), _list_items(clause), _circumstances(clause), _first_of_pair(clause)
        for text, left in itertools.chain(*pieces):
            opens_sentence = index == 0 or parts[index - 1].strip() == "."
            opened = _opened_like(clause, left) if opens_sentence else left
            yield text, "".join([*parts[:index], opened, *parts[index + 1 :]])


def _tails(clause: str) -> Iterator[tuple[str, str]]:
    """Cut an exclusion or an example off, which the model reads as more of the way's subject."""
    for opening in _TAIL.finditer(clause):
        left = clause[: opening.start()]
        if len(left.split()) > _SHORT_ITEM_WORDS and not _ends_unfinished(left):
            yield clause[opening.start() :].lstrip(", "), left


def _circumstances(clause: str) -> Iterator[tuple[str, str]]:
    """Cut the phrase that ends a list item and says where or when, as "in old branches" does."""
    items = _ITEM_BREAK.split(clause)
    for index, item in enumerate(items):
        before, after = items[:index], items[index + 1 :]
        goes_on = after and (len(after[0].split()) < 2 or _opener(after[0]) in FUNCTION_WORDS)
        opening = _CIRCUMSTANCE.search(item)
        if goes_on or opening is None:
            continue
        left, text = item[: opening.start()], item[opening.start() :].strip()
        may_be_a_clause = after and _opener(text) in ("after", "before", "when")
        if _is_noun_phrase(left) and not (may_be_a_clause or left.endswith(("ing", "ed"))):
            yield text, ", ".join([*before, left, *after])


def _first_of_pair(clause: str) -> Iterator[tuple[str, str]]:
    """Cut the first of two noun phrases that "and" joins at the start of a clause."""
    first, _, rest = clause.partition(" and ")
    second = " ".join(rest.split()[:2])
    if "," not in first + second and _is_noun_phrase(first) and _is_noun_phrase(second):
        yield first, rest


def _list_items(clause: str) -> Iterator[tuple[str, str]]:
    items = _ITEM_BREAK.split(clause)
    if len(items) < 2 or not all(item.strip() for item in items):
        return
    # In "when X, do Y" the commas part clauses, and only a short item is surely no clause.
    has_clauses = _opener(items[0]) in _CLAUSE_OPENERS
    for index, item in enumerate(items):
        before, after = items[:index], items[index + 1 :]
        if has_clauses and (len(item.split()) > _SHORT_ITEM_WORDS or not after):
            continue
        if _opener(item) in _CONJUNCTIONS:
            conjunction, _, text = item.partition(" ")
            # A longer last item may end in words that all share, as in "x, y and z of a thing".
            is_parallel = len(before) > 1 and len(text.split()) <= len(before[-1].split())
            if is_parallel and not after and _can_open_item(before[-1]):
                yield text, _joined([*before[:-1], f"{conjunction} {before[-1]}"])
        elif not before:
            is_plain = FUNCTION_WORDS.isdisjoint(words_of(item)) and not _is_gerund(_opener(item))
            if is_plain and len(after) > 1 and _can_open_item(after[0]):
                yield item, _joined(after)
        elif _can_open_item(item) and (not after or _can_follow_any_item(after[0])):
            # A lone word before the last item may be a verb that shares its object.
            shares_object = len(before[-1].split()) == 1 and _is_gerund(before[-1])
            if after or not shares_object:
                yield item, _joined([*before, *after])


def _joined(items: list[str]) -> str:
    """Join list items, with no comma before the "and" of a pair."""
    if len(items) > 1 and _opener(items[1]) in _CONJUNCTIONS:
        items = [" ".join(items[:2]), *items[2:]]
    return ", ".join(items)


def _is_modifier(words: list[str], index: int, usage: Usage) -> bool:
    """Say whether a word only qualifies a noun phrase, as "git" does in "git history audit".

    What is left must be two words or follow a preposition, since a lone noun, as "strategy" of
    "pull strategy", no longer says what it is about.
    """
    word, following = words[index], words[index + 1]
    start = index
    while start and words[start - 1][-1].isalnum():
        start -= 1
    leading = [bare(earlier) for earlier in words[start:index]]
    previous = leading[-1] if leading else ""
    noun = bare(following)
    further = bare(words[index + 2]) if following[-1].isalnum() and words[index + 2 :] else ""
    follows_modifier = bool(previous) and previous not in FUNCTION_WORDS
    leaves_two_words = follows_modifier or (further[:1].isalpha() and further not in FUNCTION_WORDS)
    # In "a thin loader sourcing files" and "getting started guide" the word is no modifier.
    is_beside_participle = word.endswith("ed") or (_is_gerund(noun) and bool(further))
    is_name = word[0].isupper() and following[0].isupper()
    changes_article = previous in ("a", "an") and (word[0] in "aeiou") != (noun[0] in "aeiou")
    return (
        bare(word) in usage.keywords
        and following[0].isalpha()
        and FUNCTION_WORDS.isdisjoint((bare(word), noun))
        and not (_is_gerund(word) or word.endswith("s") or noun.endswith(("ly", "ed")))
        and _CLAUSE_OPENERS.isdisjoint(leading)
        and previous not in FUNCTION_WORDS - _ARTICLES - _PREPOSITIONS
        and not (follows_modifier and (usage.is_bound(previous, word) or is_beside_participle))
        and (leaves_two_words or previous in _PREPOSITIONS - {"to"})
        and not (is_name or changes_article or usage.is_bound(word, following))
    )


def _is_noun_phrase(text: str) -> bool:
    words = text.split()
    return len(words) > 1 and FUNCTION_WORDS.isdisjoint(map(bare, words)) and ")" not in text


def _opened_like(former: str, text: str) -> str:
    """Give a text the capital that the former start of its sentence had."""
    opener = text.split()[0].rstrip(",")
    is_plain_word = opener.isalpha() and opener.islower()
    return text[0].upper() + text[1:] if former[:2].istitle() and is_plain_word else text


def _opener(item: str) -> str:
    return bare(item.split()[0])


def _can_open_item(item: str) -> bool:
    return _opener(item) not in FUNCTION_WORDS - _ARTICLES


def _can_follow_any_item(item: str) -> bool:
    return _can_open_item(item) or _opener(item) in _CONJUNCTIONS


def _ends_unfinished(text: str) -> bool:
    return not text.strip() or bare(text.split()[-1]) in FUNCTION_WORDS


def _is_gerund(word: str) -> bool:
    return word.casefold().endswith("ing")


def _singular(word: str) -> str:
    return bare(word).removesuffix("s") if bare(word) not in FUNCTION_WORDS else bare(word)
