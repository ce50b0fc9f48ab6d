"""The corpus is a workspace's ways as a matcher sees them, with one row for each way."""

import functools
from collections.abc import Sequence

import numpy as np

from alias_tui.caching import cached_property
from alias_tui.embedding.embedder import Embedder
from alias_tui.embedding.encoder import Floats
from alias_tui.matching.grid import ABSENT, Grid, Indices
from alias_tui.matching.matcher import Matcher
from alias_tui.model.way import Alias, Triggers, ancestors
from alias_tui.model.workspace import Workspace

_COSINES_AT_ONCE = 4_000_000  # This keeps each matrix product near 16 MB.


class Bodies:
    """The embedded sections of many ways."""

    def __init__(self, sections: Sequence[tuple[str, ...]], embedder: Embedder) -> None:
        self.sections = sections
        self.counts = np.array([len(way_sections) for way_sections in sections], np.intp)
        self._starts = np.cumsum(self.counts) - self.counts
        texts = [text for way_sections in sections for text in way_sections]
        self._vectors = embedder.embed(texts, shareable=True)

    def cosines(self, way_index: int, targets: Floats) -> Floats:
        """Give the cosine of each of one way's sections to each target."""
        start = self._starts[way_index]
        return self._vectors[start : start + self.counts[way_index]] @ targets.T

    def best_cosines(self, targets: Floats) -> Floats:
        """Give the cosine of each way's best section to each target, or 0 for a way with none."""
        best = np.zeros((len(self.counts), len(targets)), np.float32)
        if not len(self._vectors):
            return best
        step = max(1, _COSINES_AT_ONCE // len(self._vectors))
        for start in range(0, len(targets), step):
            cosines = self._vectors @ targets[start : start + step].T
            # All the ways' first sections are taken together, then their second, and so on.
            for nth in range(self.counts.max()):
                way_indices = np.flatnonzero(self.counts > nth)
                nth_cosines = cosines[self._starts[way_indices] + nth]
                block = (way_indices, slice(start, start + step))
                best[block] = np.maximum(best[block], nth_cosines) if nth else nth_cosines
        return best


class Corpus:
    """The scored ways come first, in the order of their ids, and then the unscored ones."""

    def __init__(self, workspace: Workspace, matcher: Matcher, embedder: Embedder) -> None:
        self.workspace = workspace
        self.matcher = matcher
        self.embedder = embedder
        self.settings = matcher.settings(workspace)
        self.ways = tuple(workspace.every_way)
        self.index_of = {way: way_index for way_index, way in enumerate(self.ways)}
        self.aliases = {way.id: way.alias for way in workspace.ways.values()}
        self.switched_off = matcher.switched_off(workspace)
        reasons = matcher.without_alias(workspace) | self.switched_off
        # These scored ways never fire by their score, each for the given reason.
        self.ineligible = {way: reason for way, reason in reasons.items() if way in self.aliases}
        self.competes = np.array(
            [way in self.aliases and way not in self.ineligible for way in self.ways], bool
        )
        self.has_trigger = np.array(
            [way.last_file.triggers.has_trigger for way in workspace.every_way.values()], bool
        )

    @property
    def body_rank(self) -> str:
        """How bodies are blended in. The engine never blends them on the multilingual lane."""
        return self.settings.body_rank if self.embedder.model.lane == "en" else "off"

    @cached_property
    def texts(self) -> list[str]:
        """Every alias and section that has to be embedded."""
        aliases = [file.alias.text for way in self.workspace.ways.values() for file in way.files]
        return aliases + [text for sections in self.sections for text in sections]

    @cached_property
    def sections(self) -> list[tuple[str, ...]]:
        scored = [self.matcher.sections(way) for way in self.workspace.ways.values()]
        return scored + [()] * len(self.workspace.unscored)

    @cached_property
    def bodies(self) -> Bodies:
        return Bodies(self.sections, self.embedder)

    @cached_property
    def generations(self) -> list[tuple[Indices, Indices]]:
        """The ways that have an ancestor, each with its nearest one, grouped outermost first."""
        by_depth: dict[int, list[tuple[int, int]]] = {}
        for way_index, way in enumerate(self.ways):
            above = [self.index_of.get(ancestor, ABSENT) for ancestor in ancestors(way)]
            above = [ancestor_index for ancestor_index in above if ancestor_index != ABSENT]
            if above:
                by_depth.setdefault(len(above), []).append((way_index, above[-1]))
        pairs = (np.array(by_depth[depth], np.intp) for depth in sorted(by_depth))
        return [(generation[:, 0], generation[:, 1]) for generation in pairs]

    def ways_on(self, grid: Grid, turn_index: int) -> list[str]:
        """List the ways that a grid marks on one turn."""
        return [self.ways[way_index] for way_index in np.flatnonzero(grid.of_turn(turn_index))]

    def sections_of(self, way: str) -> tuple[str, ...]:
        return self.sections[self.index_of[way]]

    def triggers(self, way: str) -> list[Triggers]:
        """Give the triggers of each of a way's files, or none if the way is switched off."""
        if way in self.switched_off:
            return []
        return [file.triggers for file in self.workspace.every_way[way].files]

    def cosines(self, targets: Floats) -> Floats:
        """Give each way's cosine to each target. An unscored way has 0."""
        cosines = np.zeros((len(self.ways), len(targets)), np.float32)
        if self.aliases and len(targets):
            np.matmul(self._alias_vectors, targets.T, out=cosines[: len(self.aliases)])
            for way_index, way in enumerate(self.workspace.ways.values()):
                if way.twins:
                    cosines[way_index] = self.way_cosines(way.id, way.alias, targets)
        return cosines

    def way_cosines(self, way: str, alias: Alias, targets: Floats) -> Floats:
        """Give one alias's cosines. Of files that share an id, the engine scores the higher."""
        if not len(targets):
            return np.zeros(0, np.float32)
        texts = [alias.text, *(twin.alias.text for twin in self.workspace.ways[way].twins)]
        vectors = self.embedder.embed(texts, shareable=True)
        return np.asarray(functools.reduce(np.maximum, (targets @ vector for vector in vectors)))

    @cached_property
    def _alias_vectors(self) -> Floats:
        return self.embedder.embed([alias.text for alias in self.aliases.values()], shareable=True)
