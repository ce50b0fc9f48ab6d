"""What a matcher is, and the result that everything else reads."""

import functools
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Protocol, Self

import numpy as np

from alias_tui.storage.alias import Alias
from alias_tui.storage.prompts import Prompt
from alias_tui.storage.settings import Settings
from alias_tui.storage.ways import Triggers
from alias_tui.storage.workspace import Workspace
from alias_tui.matching.corpus import Corpus
from alias_tui.matching.reading import Reading, Test
from alias_tui.matching.surface import Surface
from alias_tui.matching.table import ScoreTable
from alias_tui.evaluation.curve import Curve
from alias_tui.embedding.embedder import Embedder
from alias_tui.embedding.encoder import Floats
from alias_tui.matching.grid import Bools, Grid, Indices

REMEMBERED_ALIASES = 256  # Enough for every one-word variant of the few ways in hand.


class Matcher(Protocol):
    id: str  # Stored in a baseline.

    def settings(self, workspace: Workspace) -> Settings:
        """Those that it obeys."""

    def recorded_settings(self, workspace: Workspace) -> dict[str, object]:
        """Those under which results cannot be compared if they differ."""

    def ineligible(self, workspace: Workspace) -> dict[str, str]:
        """The scored ways that never fire by their score, each with the reason."""

    def keyword_only(self, workspace: Workspace) -> dict[str, Triggers]:
        """The ways that have no score, but that a pattern can fire."""

    def surface(self, prompt: Prompt) -> Surface: ...

    def way_texts(self, workspace: Workspace) -> list[str]:
        """All that it needs embedded of the ways, besides their aliases."""

    def prompt_texts(self, workspace: Workspace, prompt: Prompt) -> list[str]: ...

    def match(
        self, workspace: Workspace, prompts: Sequence[Prompt], embedder: Embedder, curve: Curve
    ) -> "Matches": ...


@dataclass(frozen=True, eq=False)
class Matches(ABC):
    """Every way against some prompts. Its methods block while anything new is embedded."""

    matcher: Matcher
    corpus: Corpus
    aliases: Mapping[str, Alias]
    prompts: Sequence[Prompt]
    curve: Curve
    scores: ScoreTable  # Ways × prompts.
    by_bar: Bools  # The prompts on which the bar decides.

    @abstractmethod
    def with_aliases(self, aliases: Mapping[str, Alias]) -> Self:
        """Cheap for one way."""

    @abstractmethod
    def on(self, prompts: Sequence[Prompt]) -> "Matches":
        """The same ways, aliases and curve against other prompts."""

    def with_curve(self, curve: Curve) -> Self:
        return self if curve == self.curve else replace(self, curve=curve)

    @functools.cached_property
    def fires(self) -> Grid:
        return self._decide()

    def figures(self, way: str) -> Floats:
        """Each prompt's `Reading.figure`."""
        return self.scores.of_way(self.corpus.position[way])

    def comes_first(self, positions: Indices, places: Indices) -> Bools:
        """Whether each of these ways scores highest on its prompt."""
        own = self.scores.at(positions, places)
        return np.asarray((own >= self.scores.highest[places]) & (own > 0))

    def reaches(self, way: str, slack: float) -> Bools:
        """The prompts that fire the way, or whose figure is within `slack` of the bar."""
        fires = self.fires.of_way(self.corpus.position[way])
        return np.asarray(fires | (self.figures(way) >= self.curve.bar - slack))

    def leaders(self, place: int, count: int) -> list[list[tuple[str, float]]]:
        """Where ways compete: for each chunk of the prompt, its leading ways with their cosines."""
        return []

    def reading(self, way: str, place: int) -> Reading:
        position = self.corpus.position[way]
        score, excluded = (
            float(self.scores.of_way(position)[place]),
            self.corpus.ineligible.get(way),
        )
        return Reading(
            way=way,
            prompt=self.prompts[place],
            score=score,
            probability=self.curve.probability(score),
            fires=bool(self.fires.at(position, place)),
            decided_by=None if excluded else Test("score", score, self.curve.bar),
            excluded_because=excluded,
        )

    def _decide(self) -> Grid:
        return self.scores.at_least(self.curve.bar).only(self.corpus.eligible, self.by_bar)

    def _changed(self, aliases: Mapping[str, Alias]) -> dict[str, Alias]:
        current = self.aliases
        return {w: new for w, new in aliases.items() if new is not current[w] and new != current[w]}
