"""All that a search may learn from: of the whole workspace, and of one way."""

import functools
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from alias_tui.evaluation.coverage import ENOUGH_INTENTS
from alias_tui.evaluation.scores import Scores
from alias_tui.authoring.suggest.estimate import Holdout
from alias_tui.authoring.suggest.objective import Avoided, Objective, topic_of, unit, whitening_of
from alias_tui.authoring.suggest.prose import sentences_of
from alias_tui.authoring.suggest.steps import refusals_of
from alias_tui.authoring.suggest.terms import Lexicon, stems
from alias_tui.storage.alias import Alias
from alias_tui.storage.decisions import Refused
from alias_tui.storage.ways import ancestors
from alias_tui.matching.sections import sections_of
from alias_tui.embedding.encoder import Floats
from alias_tui.matching.grid import Indices
from alias_tui.evaluation.roles import Role

Embed = Callable[[Sequence[str]], Floats]

_MOST_SECTIONS = 8
# More than these take long to parse, and show no new phrases.
_MOST_SENTENCES = 200
_MOST_INTENTS = 200


@dataclass(frozen=True, eq=False)
class SearchInput:
    way: str
    alias: Alias
    intents: tuple[str, ...]
    sentences: tuple[str, ...]  # Of the body.
    refusals: tuple[Refused, ...]
    lexicon: Lexicon
    vector: Floats  # The alias's.
    own_text: Floats  # The alias and the body, without the intents.
    topic: Floats  # With them.
    rivals: Floats  # The topics of the ways that are not kin.
    bleeding: Floats  # The prompts that are confirmed bleed.
    objective: Objective

    @functools.cached_property
    def uses(self) -> Counter[str]:
        """In how many of the intents and the body's sentences each stem stands."""
        texts = (*self.intents, *self.sentences)
        return Counter(key for text in texts for key in set(stems(text)))

    def is_new(self, text: str) -> bool:
        """Whether the alias lacks any word of `text`, in any form."""
        return not self._alias_stems.issuperset(stems(text))

    @functools.cached_property
    def _alias_stems(self) -> frozenset[str]:
        return frozenset(stems(self.alias.text))

    def leads(self, vectors: Floats) -> Floats:
        """How much nearer each text is to this way's topic than to any rival's."""
        return np.asarray(vectors @ self.topic - (vectors @ self.rivals.T).max(axis=1, initial=0))


class Background:
    """What the searches of all ways share. It needs nothing embedded that scoring did not."""

    def __init__(self, scores: Scores) -> None:
        self.index = index = scores.index
        self.holdout = Holdout(scores)
        self._vectors = scores.embedder.embed([prompt.text for prompt in index.prompts])
        self._whitening = whitening_of(self._vectors[~self.holdout.held])
        self._ways = scores.competitors
        aliases = scores.embedder.embed([scores.aliases[way].text for way in self._ways])
        self._topics, texts = np.zeros_like(aliases), []
        for row, way in enumerate(self._ways):
            # Held-back prompts stay out even of the word counts, which steer the search too.
            places = scores.rows(way, Role.INTENT)
            places = places[~self.holdout.held[places]]
            self._topics[row] = topic_of(aliases[row], self._vectors[places])
            own = (scores.aliases[way].text, scores.workspace.ways[way].body)
            texts.append("\n".join((*own, *(index.prompts[at].text for at in places))))
        self._lexicon = Lexicon(texts)

    def input_for(self, scores: Scores, way: str, embed: Embed) -> SearchInput:
        alias, body = scores.aliases[way], scores.workspace.ways[way].body
        vectors = embed([alias.text, *_spread(sections_of(body), _MOST_SECTIONS)])
        vector = vectors[0]
        of_body = unit(vectors[1:].sum(axis=0)) if len(vectors) > 1 else vector
        intents = self._intents(scores, way)
        topic = topic_of(vector, self._vectors[intents])
        margins = scores.matches.figures(way) - np.float32(scores.bar)

        def avoided(places: Indices) -> Avoided:
            return Avoided.of(self._vectors[places], margins[places], vector)

        negatives = scores.rows(way, Role.NEGATIVE, Role.QUIET)
        lineage = {way, *ancestors(way)}
        is_rival = [not (w in lineage or w.startswith(f"{way}/")) for w in self._ways]
        return SearchInput(
            way=way,
            alias=alias,
            intents=_spread([scores.index.prompts[at].text for at in intents], _MOST_INTENTS),
            sentences=_spread(sentences_of(body), _MOST_SENTENCES),
            refusals=refusals_of(scores.workspace.decisions, way),
            lexicon=self._lexicon,
            vector=vector,
            own_text=unit(vector + of_body),
            topic=topic,
            rivals=self._topics[np.array(is_rival, bool)],
            bleeding=self._vectors[negatives[scores.fires(way)[negatives]]],
            objective=Objective(
                target=unit(self._whitening @ topic),
                foreign=avoided(self.holdout.foreign(scores, way)[0]),
                negatives=avoided(negatives),
            ),
        )

    def _intents(self, scores: Scores, way: str) -> Indices:
        """An alias that is fitted to its calibration probes raises the bar for every way."""
        index, (places, _) = scores.index, self.holdout.intents(scores, way)
        fitted = [index.place[index.fitted[n].prompt] for n in index.fitted_of.get(way, ())]
        evidence = places[~np.isin(places, fitted)]
        return evidence if len(evidence) >= ENOUGH_INTENTS else places


def _spread(texts: Sequence[str], most: int) -> tuple[str, ...]:
    count = min(most, len(texts))
    return tuple(texts[number * len(texts) // count] for number in range(count))
