"""A greedy search for the vocabulary edits that make a way fire on its intents and no others."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from .terms import Lexicon

Embed = Callable[[Sequence[str]], NDArray[np.float32]]

MAX_STEPS = 8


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
    negatives: NDArray[np.float32]
    quiet: NDArray[np.float32]
    foreign: NDArray[np.float32]
    bar: float
    refused: frozenset[Step]


def apply(vocabulary: tuple[str, ...], step: Step) -> tuple[str, ...]:
    """The vocabulary after `step`. A removal takes out every occurrence."""
    if step.action == "add":
        return (*vocabulary, step.word)
    return tuple(word for word in vocabulary if word != step.word)


def search(lesson: Lesson, lexicon: Lexicon, embed: Embed) -> Iterator[Step]:
    """Yield up to `MAX_STEPS` edits, each chosen with the earlier ones applied."""

    def alias(vocabulary: tuple[str, ...]) -> str:
        return f"{lesson.description} {' '.join(vocabulary)}"

    vocabulary = lesson.vocabulary
    wanted = embed([alias(vocabulary), *lesson.intents])
    unwanted = np.concatenate([lesson.foreign, lesson.negatives, lesson.quiet])
    silent = lesson.quiet[lesson.quiet @ wanted[0] < lesson.bar]

    def merit(vector: NDArray[np.float32]) -> float:
        if (silent @ vector >= lesson.bar).any():
            return -np.inf
        strays = (1 + np.tanh((unwanted @ vector - lesson.bar) / 0.06)).sum() / 2
        return float((wanted @ vector).mean() - 0.01 * strays)

    terms = lexicon.terms(lesson.way, alias(vocabulary), lesson.body, lesson.intents)
    steps = [Step("add", word) for word in terms[:12]]
    steps += [Step("remove", word) for word in dict.fromkeys(vocabulary)][1:]
    steps = [step for step in steps if step not in lesson.refused]
    best = merit(wanted[0])
    for _ in range(min(MAX_STEPS, len(steps))):
        merits = [merit(row) for row in embed([alias(apply(vocabulary, s)) for s in steps])]
        ranked = sorted(zip(merits, steps, strict=True), key=lambda pair: -pair[0])
        if ranked[0][0] <= best:
            return
        best, step = ranked[0]
        vocabulary = apply(vocabulary, step)
        steps = [other for _, other in ranked[1 : MAX_STEPS + 1]]
        yield step
