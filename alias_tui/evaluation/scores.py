"""A workspace scored: its matches, with the labels and the fit that give them meaning."""

import functools
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from numpy.typing import NDArray

from alias_tui.storage.alias import Alias
from alias_tui.storage.prompts import Prompt
from alias_tui.storage.workspace import Workspace
from alias_tui.matching.matches import Matcher, Matches
from alias_tui.matching.reading import Reading
from alias_tui.evaluation.calibration import Fit, fit_probes
from alias_tui.evaluation.curve import Curve, Curves
from alias_tui.embedding.embedder import Embedder
from alias_tui.embedding.encoder import Floats
from alias_tui.matching.grid import Bools, Indices
from alias_tui.evaluation.roles import PromptIndex, Role


@dataclass(frozen=True)
class Tally:
    """Of one way, or of the whole workspace."""

    intents: int = 0
    firing: int = 0  # Of the intents, as is the next.
    first: int = 0
    confirmed: int = 0
    strays: int = 0

    @property
    def misses(self) -> int:
        return self.intents - self.firing

    @property
    def bleed(self) -> int:
        return self.confirmed + self.strays

    @property
    def faults(self) -> int:
        return self.bleed + self.misses

    def as_json(self) -> dict[str, int]:
        return {
            "intents": self.intents,
            "firing": self.firing,
            "first": self.first,
            "bleed": self.bleed,
        }


@dataclass(frozen=True)
class Breadth:
    counts: tuple[int, ...]  # One for each prompt of a bucket.

    @property
    def mean(self) -> float:
        return sum(self.counts) / max(1, len(self.counts))

    @property
    def max(self) -> int:
        return max(self.counts, default=0)


@dataclass(frozen=True)
class Scorer:
    """All that it takes to score a workspace."""

    embedder: Embedder
    curves: Curves
    matcher: Matcher

    def texts(self, workspace: Workspace) -> list[str]:
        """All that scoring `workspace` embeds."""
        files = (file for way in workspace.ways.values() for file in way.files)
        aliases = (file.alias.text for file in files)
        prompts = self.prompt_texts(workspace, workspace.prompts)
        return [*prompts, *aliases, *self.matcher.way_texts(workspace)]

    def prompt_texts(self, workspace: Workspace, prompts: Sequence[Prompt]) -> list[str]:
        # A keyword under its floor is tried again on the prompt without its reply.
        asked = (*prompts, *(Prompt(prompt.text) for prompt in prompts if prompt.reply))
        needed = (text for prompt in asked for text in self.matcher.prompt_texts(workspace, prompt))
        return [*(prompt.text for prompt in prompts), *needed]

    def with_curve(self, curve: Curve) -> Self:
        return replace(self, curves=replace(self.curves, fixed=curve))

    def score(self, workspace: Workspace, prompts: Sequence[Prompt] | None = None) -> "Scores":
        """`prompts` lines the result up with another's. Blocks while anything is embedded."""
        self.embedder.prepare(self.texts(workspace))  # At once, so a cold start shows one count.
        index = PromptIndex(workspace, workspace.prompts if prompts is None else prompts)
        curves = replace(
            self.curves,
            firing_at=self.matcher.settings(workspace).semantic_fire_probability,
            for_project=workspace.layout.has_project_probes,
        )
        fitted = np.zeros(len(index.fitted), np.float32)
        for way, numbers in index.fitted_of.items():
            fitted[numbers] = _fitted_cosines(
                self.embedder, index, way, workspace.ways[way].last.alias
            )
        fit = fit_probes(fitted, index.fitted_labels)
        matches = self.matcher.match(workspace, index.prompts, self.embedder, curves.choose(fit))
        return Scores(workspace, replace(self, curves=curves), index, matches, fitted, fit)


@dataclass(frozen=True, eq=False)
class Scores:
    """Immutable. A method that is given a new prompt or alias blocks until that is embedded."""

    workspace: Workspace  # Its own aliases may be older than `aliases`.
    scorer: Scorer
    index: PromptIndex
    matches: Matches
    fitted_cosines: Floats  # One for each of index.fitted.
    fit: Fit

    @property
    def embedder(self) -> Embedder:
        return self.scorer.embedder

    @property
    def curves(self) -> Curves:
        return self.scorer.curves

    @property
    def aliases(self) -> Mapping[str, Alias]:
        return self.matches.aliases

    @property
    def ineligible(self) -> Mapping[str, str]:
        return self.matches.corpus.ineligible

    @property
    def competitors(self) -> list[str]:
        return [way for way in self.aliases if way not in self.ineligible]

    @property
    def curve(self) -> Curve:
        return self.matches.curve

    @property
    def bar(self) -> float:
        return self.curve.bar

    def with_aliases(self, aliases: Mapping[str, Alias], *, refit: bool = True) -> Self:
        """Without `refit` the curve stays, and the result is for reading and not for editing on."""
        matches = self.matches.with_aliases(aliases)
        if matches is self.matches:
            return self
        refitted = [
            way
            for way in (self.index.fitted_of.keys() & aliases.keys() if refit else ())
            if aliases[way] != self.aliases[way] and not self.workspace.ways[way].twins
        ]
        if not refitted:
            return replace(self, matches=matches)
        fitted = self.fitted_cosines.copy()
        for way in refitted:
            cosines = _fitted_cosines(self.embedder, self.index, way, aliases[way])
            fitted[self.index.fitted_of[way]] = cosines
        fit = fit_probes(fitted, self.index.fitted_labels)
        matches = matches.with_curve(self.curves.choose(fit))
        return replace(self, matches=matches, fitted_cosines=fitted, fit=fit)

    def of(self, workspace: Workspace) -> "Scores":
        """Another state of the workspace, on the same prompts if it has no others."""
        is_covered = all(prompt in self.index.place for prompt in workspace.prompts)
        return self.scorer.score(workspace, self.index.prompts if is_covered else None)

    def with_curve(self, curve: Curve) -> Self:
        matches = self.matches.with_curve(curve)
        return self if matches is self.matches else replace(self, matches=matches)

    def notes(self) -> list[str]:
        """What someone reading these scores must know about them."""
        language = self.scorer.matcher.settings(self.workspace).language
        lanes = (
            f"With language: {language} the engine also fires on its multilingual lane. "
            "These figures are of one lane alone."
        )
        return [*self.curves.notes(self.fit), *([] if language in ("en", "auto") else [lanes])]

    def tally(self, way: str) -> Tally:
        return Tally(*self.tallies[self.index.position[way]].tolist())

    def total(self) -> Tally:
        return self._total

    @functools.cached_property
    def _total(self) -> Tally:
        return Tally(*self.tallies[self.matches.corpus.eligible].sum(axis=0).tolist())

    @functools.cached_property
    def tallies(self) -> NDArray[np.int64]:
        """Ways × the fields of a Tally."""
        index, fires = self.index, self.matches.fires
        positions, places = index.intent_cells
        of_intents = (
            positions,
            positions[fires.at(positions, places)],
            positions[self.matches.comes_first(positions, places)],
        )
        counts = (np.bincount(found, minlength=len(index.position)) for found in of_intents)
        bleed = ((fires & grid).counts() for grid in (index.confirmed, index.strays))
        return np.column_stack([*counts, *bleed])

    def breadths(self) -> dict[str, Breadth]:
        fires, ways = self.matches.fires, slice(None)
        return {
            name: Breadth(tuple(fires.at(ways, np.array(places, np.intp)).sum(axis=0).tolist()))
            for name, places in self.index.buckets.items()
        }

    def fires(self, way: str) -> Bools:
        """For each of the workspace's prompts."""
        return self.matches.fires.of_way(self.index.position[way])

    def rows(self, way: str, *roles: Role) -> Indices:
        """The places of the prompts that have one of `roles` for the way."""
        return self.index.places(way, *roles)

    def fired_by(self, prompt: Prompt) -> list[Reading]:
        """The ways that one of the workspace's prompts fires, highest first."""
        place, ways = self.index.place[prompt], self.matches.corpus.ways
        fired = np.flatnonzero(self.matches.fires.of_prompt(place)).tolist()
        readings = (self.matches.reading(ways[position], place) for position in fired)
        return sorted(readings, key=lambda reading: -reading.figure)

    def is_ready(self, *prompts: Prompt) -> bool:
        """Whether the prompts can be read without waiting for the encoder."""
        return self.embedder.has(self.scorer.prompt_texts(self.workspace, prompts))

    def on(self, *prompts: Prompt, urgent: bool = False) -> Matches:
        """For any prompts, of the workspace or not."""
        self.embedder.prepare(self.scorer.prompt_texts(self.workspace, prompts), urgent=urgent)
        return self.matches.on(prompts)

    def locate(self, prompt: Prompt) -> tuple[Matches, int]:
        """Matches that hold `prompt`, and its place in them."""
        if (place := self.index.place.get(prompt)) is not None:
            return self.matches, place
        if prompt not in self._outside:
            self._outside[prompt] = self.on(prompt)
        return self._outside[prompt], 0

    def reading(self, way: str, prompt: Prompt) -> Reading:
        matches, place = self.locate(prompt)
        return matches.reading(way, place)

    def cosine(self, prompt: Prompt, way: str, alias: Alias | None = None) -> float:
        """Of the alias alone to the whole prompt, whatever the matcher."""
        return float(self.cosines([prompt], way, alias)[0])

    def cosines(self, prompts: Sequence[Prompt], way: str, alias: Alias | None = None) -> Floats:
        vectors = self.embedder.embed([prompt.text for prompt in prompts])
        return self.matches.corpus.way_cosines(way, alias or self.aliases[way], vectors)

    @functools.cached_property
    def _outside(self) -> dict[Prompt, Matches]:
        return {}


def _fitted_cosines(embedder: Embedder, index: PromptIndex, way: str, alias: Alias) -> Floats:
    texts = [index.fitted[number].prompt.text for number in index.fitted_of[way]]
    return np.asarray(embedder.embed(texts) @ embedder.embed([alias.text])[0])
