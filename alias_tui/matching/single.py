"""The engine of July 2026: one embedding of the prompt, against the bar."""

import functools
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from alias_tui.storage.alias import Alias
from alias_tui.storage.prompts import Prompt
from alias_tui.storage.settings import Settings
from alias_tui.storage.ways import Triggers
from alias_tui.storage.workspace import Workspace
from alias_tui.matching.corpus import Corpus
from alias_tui.matching.matches import REMEMBERED_ALIASES, Matcher, Matches
from alias_tui.matching.surface import Surface
from alias_tui.matching.table import ScoreTable
from alias_tui.evaluation.curve import Curve
from alias_tui.embedding.embedder import Embedder
from alias_tui.embedding.encoder import Floats


@dataclass(frozen=True, eq=False)
class SingleMatches(Matches):
    cosines_of: Callable[[str, Alias], Floats | None]  # None for the workspace's own alias.

    @classmethod
    def of(cls, matcher: Matcher, corpus: Corpus, prompts: Sequence[Prompt], curve: Curve) -> Self:
        vectors = corpus.embedder.embed([prompt.text for prompt in prompts])

        @functools.lru_cache(maxsize=REMEMBERED_ALIASES)
        def cosines_of(way: str, alias: Alias) -> Floats | None:
            return None if alias == corpus.aliases[way] else corpus.way_cosines(way, alias, vectors)

        scores = ScoreTable.of(corpus.cosines(vectors), corpus.eligible)
        by_bar = np.ones(len(prompts), bool)
        return cls(matcher, corpus, corpus.aliases, prompts, curve, scores, by_bar, cosines_of)

    def with_aliases(self, aliases: Mapping[str, Alias]) -> Self:
        if not (changed := self._changed(aliases)):
            return self
        ways = {self.corpus.position[w]: self.cosines_of(w, new) for w, new in changed.items()}
        return replace(
            self, aliases={**self.aliases, **changed}, scores=self.scores.with_ways(ways)
        )

    def on(self, prompts: Sequence[Prompt]) -> Self:
        return self.of(self.matcher, self.corpus, prompts, self.curve).with_aliases(self.aliases)


class Single:
    """It had no settings, took no reply, and let every scored way take part."""

    id = "single"
    result: type[SingleMatches] = SingleMatches

    def settings(self, workspace: Workspace) -> Settings:
        return Settings()

    def recorded_settings(self, workspace: Workspace) -> dict[str, object]:
        return {}

    def ineligible(self, workspace: Workspace) -> dict[str, str]:
        return {}

    def keyword_only(self, workspace: Workspace) -> dict[str, Triggers]:
        return {}

    def surface(self, prompt: Prompt) -> Surface:
        return Surface(prompt.text, None)

    def way_texts(self, workspace: Workspace) -> list[str]:
        return []

    def prompt_texts(self, workspace: Workspace, prompt: Prompt) -> list[str]:
        return [prompt.text]

    def match(
        self, workspace: Workspace, prompts: Sequence[Prompt], embedder: Embedder, curve: Curve
    ) -> Matches:
        return self.result.of(self, Corpus(workspace, embedder, {}), prompts, curve)
