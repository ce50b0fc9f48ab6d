"""Every way against every prompt, as an immutable value."""

import functools
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from alias_tui.files.alias import Alias
from alias_tui.files.workspace import Workspace
from alias_tui.scoring.calibration import Fit, fit_probes
from alias_tui.scoring.column import LOWEST_USUAL_BAR, Column, Pool, Tally
from alias_tui.scoring.curve import Curve, Curves
from alias_tui.scoring.encoder import Floats
from alias_tui.scoring.roles import PromptIndex
from alias_tui.scoring.vectors import Vectors

_REMEMBERED_COLUMNS = 512


@dataclass(frozen=True)
class Breadth:
    counts: tuple[int, ...]  # One for each prompt of a bucket.

    @property
    def mean(self) -> float:
        return sum(self.counts) / max(1, len(self.counts))

    @property
    def max(self) -> int:
        return max(self.counts, default=0)


@dataclass(frozen=True, eq=False)
class Scores:
    workspace: Workspace
    vectors: Vectors
    curves: Curves
    index: PromptIndex
    prompt_vectors: Floats
    column_for: Callable[[str, Alias], Column]  # Blocks if the alias is not embedded yet.
    aliases: Mapping[str, Alias]
    columns: Mapping[str, Column]
    panel: Floats  # Ways × panel prompts.
    fitted_cosines: Floats  # One for each of index.fitted.
    fit: Fit
    pool: Pool  # Of the columns as they were before any was replaced.
    replaced: Mapping[str, Column]  # Those of them that have been since.

    @functools.cached_property
    def curve(self) -> Curve:
        return self.curves.choose(self.fit)

    @property
    def bar(self) -> float:
        return self.curve.bar

    def with_aliases(self, aliases: Mapping[str, Alias]) -> Self:
        """Replace those ways' columns, and refit if any of them has calibration probes."""
        changed = {way: alias for way, alias in aliases.items() if alias != self.aliases[way]}
        if not changed:
            return self
        columns = {way: self.column_for(way, alias) for way, alias in changed.items()}
        panel, fitted, fit = self.panel.copy(), self.fitted_cosines.copy(), self.fit
        for way, column in columns.items():
            panel[self.index.position[way]] = column.cosines[: panel.shape[1]]
            for place, row in self.index.fitted_of.get(way, ()):
                fitted[place] = column.cosines[row]
        if not self.index.fitted_of.keys().isdisjoint(changed):
            fit = fit_probes(fitted, self.index.fitted_labels)
        return replace(
            self,
            aliases={**self.aliases, **changed},
            columns={**self.columns, **columns},
            replaced={way: self.columns[way] for way in changed} | dict(self.replaced),
            panel=panel,
            fitted_cosines=fitted,
            fit=fit,
        )

    def tally(self, way: str) -> Tally:
        return self.columns[way].tally(self.bar)

    def total(self, bar: float | None = None) -> Tally:
        bar = self.bar if bar is None else bar
        if bar < LOWEST_USUAL_BAR:
            tallies = (column.tally(bar) for column in self.columns.values())
            return functools.reduce(Tally.plus, tallies, Tally())
        total = self.pool.tally(bar)
        for way, former in self.replaced.items():
            total = total.plus(self.columns[way].tally(bar)).plus(former.tally(bar), -1)
        return total

    def breadths(self, bar: float | None = None) -> dict[str, Breadth]:
        counts = (self.panel >= (self.bar if bar is None else bar)).sum(axis=0).tolist()
        return {
            name: Breadth(tuple(counts[row] for row in rows))
            for name, rows in self.index.buckets.items()
        }

    def cosine(self, prompt: str, way: str, alias: Alias | None = None) -> float:
        """For any prompt, and for the way's own alias or another in its place."""
        texts = _texts(self.workspace, way, alias or self.aliases[way])
        return float((self.vectors.embed(texts) @ self.vectors.embed([prompt])[0]).max())

    def ranking(self, prompt: str) -> list[tuple[str, float]]:
        """Every way with its cosine to any prompt, highest first."""
        cosines = self.cosines_across(self.vectors.embed([prompt]))[:, 0].tolist()
        return sorted(zip(self.aliases, cosines, strict=True), key=lambda pair: -pair[1])

    def fired_by(self, prompt: str) -> list[tuple[str, float]]:
        """The ways that a panel prompt fires, highest first."""
        cosines, ways = self.panel[:, self.index.row[prompt]], list(self.aliases)
        fired = [(ways[at], float(cosines[at])) for at in np.flatnonzero(cosines >= self.bar)]
        return sorted(fired, key=lambda pair: -pair[1])

    def cosines_across(self, prompt_vectors: Floats) -> Floats:
        """Ways × the given prompts."""
        return _cosines(self.workspace, self.vectors, self._alias_vectors, prompt_vectors)

    @functools.cached_property
    def _alias_vectors(self) -> Floats:
        return self.vectors.embed([alias.text for alias in self.aliases.values()])


def texts_of(workspace: Workspace) -> list[str]:
    """All that scoring `workspace` embeds, prompts first."""
    files = (file for way in workspace.ways.values() for file in (way, *way.twins))
    return [*workspace.prompts, *(file.alias.text for file in files)]


def score_workspace(workspace: Workspace, vectors: Vectors, curves: Curves) -> Scores:
    """Blocks while anything is embedded."""
    index = PromptIndex(workspace)
    aliases = {way.id: way.alias for way in workspace.ways.values()}
    # One call for everything, so that a cold start shows one count.
    prompts = vectors.embed(texts_of(workspace))[: len(index.prompts)]
    matrix = _cosines(
        workspace, vectors, vectors.embed([a.text for a in aliases.values()]), prompts
    )

    @functools.lru_cache(maxsize=_REMEMBERED_COLUMNS)
    def column_for(way: str, alias: Alias) -> Column:
        if alias == aliases[way]:
            return columns[way]
        own = vectors.embed(_texts(workspace, way, alias))
        cosines = functools.reduce(np.maximum, (prompts @ vector for vector in own))
        return Column(cosines, index.roles[index.position[way]])

    columns = {way: Column(matrix[at], index.roles[at]) for way, at in index.position.items()}
    fitted = np.array(
        [matrix[index.position[probe.way], index.row[probe.prompt]] for probe in index.fitted],
        np.float32,
    )
    return Scores(
        workspace=workspace,
        vectors=vectors,
        curves=curves,
        index=index,
        prompt_vectors=prompts,
        column_for=column_for,
        aliases=aliases,
        columns=columns,
        pool=Pool(columns.values()),
        replaced={},
        panel=matrix[:, : len(index.bucket_of)].copy(),
        fitted_cosines=fitted,
        fit=fit_probes(fitted, index.fitted_labels),
    )


def _texts(workspace: Workspace, way: str, alias: Alias) -> list[str]:
    return [alias.text, *(twin.alias.text for twin in workspace.ways[way].twins)]


def _cosines(workspace: Workspace, vectors: Vectors, aliases: Floats, prompts: Floats) -> Floats:
    matrix = aliases @ prompts.T
    for position, way in enumerate(workspace.ways.values()):
        for twin in way.twins:  # Of files that share an id, the engine scores the higher.
            matrix[position] = np.maximum(
                matrix[position], prompts @ vectors.embed([twin.alias.text])[0]
            )
    return matrix
