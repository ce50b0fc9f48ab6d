"""How good an alias is for a way: near what the way is about, and far from other prompts."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

Vectors = NDArray[np.float32]

# What the alias and the whole body count for beside one intent. A handful of intents is a noisy
# sample of what users will type, and the author's own text steadies it.
_ALIAS_WEIGHT = 1.0
_BODY_WEIGHT = 2.8

# The scale, in cosines, of the sigmoid that counts a prompt as firing. It is wide because each
# known prompt stands in for the unseen ones around it.
_SOFTNESS = 0.06
# The cosine to the topic that firing on every foreign prompt, or on every negative, would cost.
# Raising the first trades recall for fewer strays.
_FOREIGN_COST = 5.0
_NEGATIVE_COST = 0.6
# Added to the number of prompts, so that one of very few cannot outweigh the topic.
_FOREIGN_PRIOR = 100
_NEGATIVE_PRIOR = 20


def topic_of(alias: Vectors, passages: Vectors, intents: Vectors) -> Vectors:
    """An estimate of the mean vector of all the prompts that the way is for."""
    rows = np.vstack([alias, passages, intents])
    weights = [_ALIAS_WEIGHT] + [_BODY_WEIGHT / len(passages) for _ in passages]
    weights += [1.0] * len(intents)
    return np.asarray(np.average(rows, axis=0, weights=weights), dtype=np.float32)


@dataclass(frozen=True)
class Objective:
    """Scores alias vectors. `silent` holds the prompts that no edit may make fire."""

    topic: Vectors
    foreign: Vectors
    negatives: Vectors
    silent: Vectors
    bar: float

    def merit(self, aliases: Vectors) -> Vectors:
        """A score in cosines for each row, higher for better, and -inf for a forbidden one.

        The reward is linear. A count of firing intents would be won by fitting the one or two
        that lie near the bar, which does nothing for unseen prompts.
        """
        merits = (
            aliases @ self.topic
            - _FOREIGN_COST * self._share_firing(aliases, self.foreign, _FOREIGN_PRIOR)
            - _NEGATIVE_COST * self._share_firing(aliases, self.negatives, _NEGATIVE_PRIOR)
        )
        wakes = (aliases @ self.silent.T >= self.bar).any(axis=1)
        return np.where(wakes, -np.inf, merits).astype(np.float32)

    def _share_firing(self, aliases: Vectors, prompts: Vectors, prior: int) -> Vectors:
        firing = (1 + np.tanh((aliases @ prompts.T - self.bar) / (2 * _SOFTNESS))) / 2
        return np.asarray(firing.sum(axis=1) / (len(prompts) + prior), dtype=np.float32)
