"""The parts of an alias that can go without leaving a fragment behind."""

import itertools
import re
from collections.abc import Iterable, Iterator

from alias_tui.authoring.alias_edit import bare
from alias_tui.authoring.suggest.grammar import tagged
from alias_tui.authoring.suggest.stop_words import FUNCTION_WORDS
from alias_tui.authoring.suggest.terms import stem

_PARTICLES = frozenset({"up", "out", "off", "down", "over", "back", "about", "into", "behind"})
_OPENERS = frozenset({"get", "go", "keep", "make", "take", "let", "self", "non"})
_LONGEST_PART = 4
_WORD_OR_PAUSE = re.compile(r"[^\W_]+|[,;:()—]")

_CLAUSE_END = re.compile(r"\s+(?:[—–]|--?)\s+|[;:.]\s+|\.$")
_BRACKETED = re.compile(r"\([^()]*\)")
_CONJUNCTION = re.compile(r"(?:and|or)\s")
# After these, commas part the clauses of one sentence and not the items of a list.
_SUBORDINATE = re.compile(r"\b(?:when|if|unless|because|but|not|than|instead|versus)\b", re.I)
# The model does not understand these, so they draw the very prompts that they mean to rule out.
_EXCLUSION = re.compile(
    r"(?<=\S )(?:beyond|rather than|instead of|distinct from|as opposed to|except|unlike) [^,()]+$"
)
_LONGEST_ITEM = 6
_FEWEST_WORDS_LEFT = 3


def vocabulary_parts(vocabulary: str, texts: Iterable[str]) -> list[str]:
    """Its words and short phrases. Unless commas mark the phrases, `texts` must show them."""
    pairs = {pair for text in texts for pair in itertools.pairwise(_stems(text))}
    parts, has_commas = list[list[str]](), vocabulary.count(", ") > 1
    for word in vocabulary.split():
        last = parts[-1][-1] if parts else ","
        if not last.endswith(",") and (
            has_commas or _belong_together(bare(last), bare(word), pairs)
        ):
            parts[-1].append(word)
        else:
            parts.append([word])
    # Removing a word takes it out everywhere, which would break a phrase that also has it.
    bound = {bare(word) for part in parts if len(part) > 1 for word in part}
    free = (part for part in parts if len(part) > 1 or bare(part[0]) not in bound)
    short = (" ".join(part).rstrip(",") for part in free if len(part) <= _LONGEST_PART)
    return list(dict.fromkeys(filter(None, short)))


def description_parts(description: str) -> list[str]:
    """Its asides, list items, modifiers and exclusions: without any one, the rest still reads."""
    found = [*_BRACKETED.findall(description)]
    for clause in _CLAUSE_END.split(description):
        found += [*_items(clause), *_modifiers(clause), *_EXCLUSION.findall(clause)]
    words = [bare(word) for word in description.split()]
    text = f" {' '.join(words)} "
    return [
        part
        for part in dict.fromkeys(found)
        # A step names its words and not their place, so they must stand only once.
        if text.count(f" {' '.join(map(bare, part.split()))} ") == 1
        and len(words) - len(part.split()) >= _FEWEST_WORDS_LEFT
    ]


def _stems(text: str) -> list[str]:
    return [stem(word) for word in _WORD_OR_PAUSE.findall(text) if word not in ("a", "an", "the")]


def _belong_together(first: str, second: str, pairs: set[tuple[str, str]]) -> bool:
    opens = first in _OPENERS or (first in FUNCTION_WORDS and first not in _PARTICLES)
    return opens or second in FUNCTION_WORDS or (stem(first), stem(second)) in pairs


def _items(clause: str) -> Iterator[str]:
    if _SUBORDINATE.search(clause) or "(" in clause or ")" in clause:
        return
    items = clause.split(", ")
    # The first item may hold the list's subject, as in "checks of style, types and spelling".
    for number, item in enumerate(items[1:], 2):
        if _CONJUNCTION.match(item):
            # The last of "creating, managing, and citing records" holds the object of all three.
            before = items[number - 2]
            reads = number == len(items) and " " in before and tagged(before).letters[-1] == "N"
        else:
            reads = len(items) > 2 or tagged(item).letters.endswith("N")
        if reads and item and len(item.split()) <= _LONGEST_ITEM:
            yield item


def _modifiers(clause: str) -> Iterator[str]:
    """An adjective or a compound that opens a clause or an item, before its noun."""
    for item in clause.split(", "):
        word, found = item.partition(" ")[0], tagged(item)
        is_verb = word.endswith("ing")  # "troubleshooting failures" is no kind of failure.
        if found.words[:1] != (word.lower(),) or is_verb:
            continue
        if re.match(r"[AN]A?N" if "-" in word else r"AA?N", found.letters):
            yield word
