"""The edits that a maintainer could accept, each with the gain that it must bring."""

import math
from collections import Counter
from collections.abc import Sequence

import numpy as np

from alias_tui.curation.suggest.objective import Vectors
from alias_tui.curation.suggest.terms import Lexicon, stem

# Prices are in the objective's unit, the cosine. No edit is worth reviewing for less than this.
_LEAST_PRICE = 0.0005
# A word used once may be an accident of one sentence. Each further use makes it cheaper.
_SINGLE_USE_PRICE = 0.003
_USE_DISCOUNT = 0.004
# A rare word, such as a tool's name, catches prompts that a few intents are unlikely to show.
_DISTINCTIVE_PRICE = 0.002

# A word with a lower cosine to the author's own text is not of the way's field.
_LEAST_RELEVANCE = 0.12
# The share of a vocabulary, nearest to the topic, that is never removed.
_CENTRAL_SHARE = 0.1


def addition_prices(
    terms: Sequence[str], vectors: Vectors, field: Vectors, uses: Counter[str]
) -> dict[str, float]:
    """The price of adding each of `terms` that is relevant to `field`."""
    relevant = vectors @ field >= _LEAST_RELEVANCE * np.linalg.norm(field)
    return {
        term: max(_LEAST_PRICE, _SINGLE_USE_PRICE - _USE_DISCOUNT * math.log(uses[stem(term)]))
        for term, is_relevant in zip(terms, relevant, strict=True)
        if is_relevant
    }


def removal_prices(
    way: str, words: Sequence[str], vectors: Vectors, topic: Vectors, lexicon: Lexicon
) -> dict[str, float]:
    """The price of removing each of `words` that is not central to `topic`."""
    nearest_first = [words[row] for row in np.argsort(-(vectors @ topic), kind="stable")]
    return {
        word: _DISTINCTIVE_PRICE if lexicon.is_distinctive(way, word) else _LEAST_PRICE
        for word in nearest_first[math.ceil(_CENTRAL_SHARE * len(words)) :]
    }
