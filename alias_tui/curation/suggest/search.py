"""A greedy search for the vocabulary edits that make a way fire on its intents and no others."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from alias_tui.curation.suggest.candidates import addition_prices, removal_prices
from alias_tui.curation.suggest.objective import Objective, Vectors, topic_of
from alias_tui.curation.suggest.prose import passages
from alias_tui.curation.suggest.terms import Lexicon, mentions
from alias_tui.files.alias import Alias

Embed = Callable[[Sequence[str]], NDArray[np.float32]]

MAX_STEPS = 8

_PASSAGES = 8
_PASSAGE_WORDS = 30
_MOST_TERMS = 70
# How many edits are encoded in a round. The first round's results also guide the later ones.
_FIRST_SHORTLIST = 10
_SHORTLIST = 5
# How far one word moves an alias of n words, in n-ths of the word's own vector. Only the order of
# the shortlist rests on these.
_PULL = {"add": 3.0, "remove": -2.2}


@dataclass(frozen=True)
class Step:
    """One edit to a vocabulary."""

    action: Literal["remove", "add"]
    word: str


@dataclass(frozen=True)
class Lesson:
    """All that the search may learn from about one way. The arrays hold a unit vector a row."""

    way: str
    description: str
    vocabulary: tuple[str, ...]
    body: str
    intents: tuple[str, ...]
    negatives: NDArray[np.float32]  # With the panel prompts that must fire nothing.
    foreign: NDArray[np.float32]
    bar: float
    refused: frozenset[Step]


def apply(vocabulary: tuple[str, ...], step: Step) -> tuple[str, ...]:
    """The vocabulary after `step`. A removal takes out every occurrence."""
    if step.action == "add":
        return (*vocabulary, step.word)
    return tuple(word for word in vocabulary if word != step.word)


def search(lesson: Lesson, lexicon: Lexicon, embed: Embed) -> Iterator[Step]:
    """Yield up to `MAX_STEPS` edits, each chosen with the earlier ones applied.

    Encoding every candidate in every round would be too slow. So each has an expected shift of
    the alias vector, guessed at first and later the last one measured, and only the most
    promising are encoded. A step is always chosen on its real vector.
    """
    vocabulary = lesson.vocabulary
    current = embed([_alias(lesson, vocabulary)])[0]
    objective, prices, shifts = _prepare(lesson, lexicon, embed, current)
    removals_left = len(set(vocabulary)) // 2

    def gains(steps: Sequence[Step], vectors: Vectors) -> Vectors:
        price = np.array([prices[step] for step in steps], dtype=np.float32)
        return objective.merit(vectors) - objective.merit(current[None]) - price

    for size in (_FIRST_SHORTLIST, *[_SHORTLIST] * (MAX_STEPS - 1)):
        steps = [step for step in prices if step.action == "add" or removals_left]
        if not steps:
            return
        expected = _unit(current + np.array([shifts[step] for step in steps]))
        order = np.argsort(-gains(steps, expected), kind="stable")
        shortlist = [steps[row] for row in order[:size]]
        vectors = embed([_alias(lesson, apply(vocabulary, step)) for step in shortlist])
        shifts.update(zip(shortlist, vectors - current, strict=True))
        measured = gains(shortlist, vectors)
        best = int(measured.argmax())
        if measured[best] > 0:
            step = shortlist[best]
            vocabulary, current = apply(vocabulary, step), vectors[best]
            removals_left -= step.action == "remove"
            del prices[step]
            yield step


def _prepare(
    lesson: Lesson, lexicon: Lexicon, embed: Embed, alias: Vectors
) -> tuple[Objective, dict[Step, float], dict[Step, Vectors]]:
    """The objective, and for each allowed step its price and a guess at its shift."""

    def rows(texts: Sequence[str]) -> Vectors:
        return embed(texts) if texts else np.empty((0, len(alias)), dtype=np.float32)

    text = _alias(lesson, lesson.vocabulary)
    body = rows(passages(lesson.body, _PASSAGES, _PASSAGE_WORDS))
    topic = topic_of(alias, body, rows(lesson.intents))
    # Without the intents, or each would vouch for its own incidental words.
    field = topic_of(alias, body, rows(()))
    objective = Objective(
        topic=topic,
        foreign=lesson.foreign,
        negatives=lesson.negatives,
        silent=lesson.negatives[lesson.negatives @ alias < lesson.bar],
        bar=lesson.bar,
    )

    words = list(dict.fromkeys(lesson.vocabulary))
    terms = lexicon.terms(lesson.way, text, lesson.body, lesson.intents)[:_MOST_TERMS]
    vectors = rows(words + terms)
    removals = removal_prices(lesson.way, words, vectors[: len(words)], topic, lexicon)
    uses = mentions(lesson.body, lesson.intents)
    additions = addition_prices(terms, vectors[len(words) :], field, uses)
    prices = {Step("remove", word): price for word, price in removals.items()}
    prices |= {Step("add", word): price for word, price in additions.items()}
    prices = {step: price for step, price in prices.items() if step not in lesson.refused}
    if not prices:
        return objective, {}, {}

    # Lone words share a direction that they lose inside a sentence, and a move along the alias
    # itself is undone by normalising.
    pulls = vectors - vectors.mean(axis=0)
    pulls -= np.outer(pulls @ alias, alias)
    pull_of = dict(zip(words + terms, pulls / max(1, len(text.split())), strict=True))
    return objective, prices, {step: _PULL[step.action] * pull_of[step.word] for step in prices}


def _alias(lesson: Lesson, vocabulary: tuple[str, ...]) -> str:
    return Alias(lesson.description, " ".join(vocabulary)).text


def _unit(vectors: Vectors) -> Vectors:
    return np.asarray(vectors / np.linalg.norm(vectors, axis=1, keepdims=True), dtype=np.float32)
