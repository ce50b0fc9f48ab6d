"""How good an alias is for a way: near what the way is about, and far from other prompts."""

from dataclasses import dataclass

import numpy as np

from alias_tui.embedding.encoder import Floats

# What the alias counts for beside one intent. A handful of intents is a noisy
# sample of what users will type, and the author's own text steadies it.
_ALIAS_WEIGHT = 1.0
# How far the prompts' covariance is drawn towards a sphere. A few hundred prompts say little
# about its weaker directions.
_SHRINKAGE = 0.85

# The scale, in cosines, of the sigmoid that counts a prompt as firing. Each known prompt stands
# in for the unseen ones around it.
_SOFTNESS = 0.04
# The cosine to the target that firing on every foreign prompt, or on every negative, would cost.
# Raising the first trades recall for fewer strays.
_FOREIGN_COST = 5.0
_NEGATIVE_COST = 1.0
# Added to the number of prompts, so that one of very few cannot outweigh the target.
_FOREIGN_PRIOR = 100
_NEGATIVE_PRIOR = 20
_NEAREST = 300  # Prompts further down than these never reach the bar.


def unit(vectors: Floats) -> Floats:
    lengths = np.linalg.norm(vectors, axis=-1, keepdims=True)
    return np.asarray(vectors / np.maximum(lengths, 1e-9), np.float32)


def whitening_of(prompts: Floats) -> Floats:
    """A matrix that plays down the directions in which all prompts vary most."""
    size = prompts.shape[1]
    centred = prompts - prompts.sum(axis=0) / max(1, len(prompts))
    # Scaled to a mean variance of 1, and less where there are fewer prompts than directions.
    spread = centred.T @ centred * (size / max(size, float((centred**2).sum())))
    shrunk = (1 - _SHRINKAGE) * spread + _SHRINKAGE * np.eye(size)
    return np.asarray(np.linalg.inv(shrunk), np.float32)


def topic_of(alias: Floats, intents: Floats) -> Floats:
    """An estimate of the direction of all the prompts that the way is for."""
    return unit(intents.sum(axis=0) + _ALIAS_WEIGHT * alias)


@dataclass(frozen=True)
class Avoided:
    """Prompts that should not fire the way."""

    vectors: Floats
    offsets: Floats  # Added to an alias's cosine, each gives the distance past the bar.
    count: int

    @classmethod
    def of(cls, vectors: Floats, margins: Floats, alias: Floats) -> "Avoided":
        """`margins` are the matcher's own for `alias`, so the body's part in a score is kept."""
        nearest = np.argsort(-margins, kind="stable")[:_NEAREST]
        return cls(vectors[nearest], margins[nearest] - vectors[nearest] @ alias, len(vectors))

    def share_firing(self, aliases: Floats, prior: int) -> Floats:
        firing = (1 + np.tanh((aliases @ self.vectors.T + self.offsets) / (2 * _SOFTNESS))) / 2
        return np.asarray(firing.sum(axis=1) / (self.count + prior), np.float32)


@dataclass(frozen=True)
class Objective:
    target: Floats
    foreign: Avoided
    negatives: Avoided

    def merit(self, aliases: Floats) -> Floats:
        """A score in cosines for each row, higher for better.

        The reward is linear. A count of firing intents would be won by fitting the one or two
        that lie near the bar, which does nothing for unseen prompts.
        """
        merits = (
            aliases @ self.target
            - _FOREIGN_COST * self.foreign.share_firing(aliases, _FOREIGN_PRIOR)
            - _NEGATIVE_COST * self.negatives.share_firing(aliases, _NEGATIVE_PRIOR)
        )
        return np.asarray(merits, np.float32)
