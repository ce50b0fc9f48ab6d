"""The ways whose aliases are closest, and the words that pull them together. It needs no probes."""

import itertools
from dataclasses import dataclass

import numpy as np

from alias_tui.authoring.alias_edit import AliasEdit, bare
from alias_tui.evaluation.scores import Scores
from alias_tui.storage.ways import are_kin
from alias_tui.embedding.encoder import Floats

_WORDS_TRIED, _WORDS_KEPT = 6, 4
_LEAST_PULL = 0.005


@dataclass(frozen=True)
class Pull:
    way: str
    word: str
    cosine_without: float  # Of the two aliases, with the word gone from all of this way's.


@dataclass(frozen=True)
class AliasPair:
    ways: tuple[str, str]
    cosine: float


def closest_pairs(scores: Scores, limit: int) -> list[AliasPair]:
    """Without kin, which are meant to be alike."""
    ways = scores.competitors
    vectors = _vectors(scores, ways)
    ones, others = np.triu_indices(len(ways), 1)
    cosines = (vectors @ vectors.T)[ones, others]
    ranked = np.argsort(-cosines, kind="stable")
    pairs = (AliasPair((ways[ones[at]], ways[others[at]]), float(cosines[at])) for at in ranked)
    return list(itertools.islice((pair for pair in pairs if not are_kin(*pair.ways)), limit))


def alias_cosines(scores: Scores, way: str) -> dict[str, float]:
    """Of the way's alias to that of each competitor that is not kin."""
    others = [other for other in scores.competitors if other != way and not are_kin(way, other)]
    cosines = _vectors(scores, others) @ _vectors(scores, [way])[0]
    return dict(zip(others, cosines.tolist(), strict=True))


def pulling_words(scores: Scores, pair: AliasPair) -> list[Pull]:
    """Strongest first. Words are shortlisted by themselves, as that is far cheaper."""
    found = []
    for way, other in (pair.ways, pair.ways[::-1]):
        edit, target = AliasEdit.of(scores.aliases[way]), _vectors(scores, [other])[0]
        places = {bare(word.text): at for at, word in enumerate(edit.words)}
        words = list(places)
        for at in np.argsort(-(scores.embedder.embed(words) @ target))[:_WORDS_TRIED].tolist():
            without = edit.toggled_everywhere(places[words[at]]).alias
            found.append(
                Pull(way, words[at], float(scores.embedder.embed([without.text])[0] @ target))
            )
    pulling = (pull for pull in found if pull.cosine_without < pair.cosine - _LEAST_PULL)
    return sorted(pulling, key=lambda pull: pull.cosine_without)[:_WORDS_KEPT]


def _vectors(scores: Scores, ways: list[str]) -> Floats:
    return scores.embedder.embed([scores.aliases[way].text for way in ways])
