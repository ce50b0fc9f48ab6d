"""The ways that are matched, and their aliases' cosines."""

import functools
from collections.abc import Mapping

import numpy as np

from alias_tui.storage.alias import Alias
from alias_tui.storage.workspace import Workspace
from alias_tui.embedding.embedder import Embedder
from alias_tui.embedding.encoder import Floats


class Corpus:
    def __init__(
        self, workspace: Workspace, embedder: Embedder, ineligible: Mapping[str, str]
    ) -> None:
        self.workspace = workspace
        self.embedder = embedder
        self.ineligible = ineligible  # Why each of these never fires.
        self.ways = tuple(workspace.ways)
        self.position = {way: position for position, way in enumerate(self.ways)}
        self.aliases = {way.id: way.alias for way in workspace.ways.values()}
        self.eligible = np.array([way not in ineligible for way in self.ways], bool)

    def cosines(self, targets: Floats) -> Floats:
        """Ways × targets, with the workspace's own aliases."""
        if not self.ways or not len(targets):
            return np.zeros((len(self.ways), len(targets)), np.float32)
        found = self._vectors @ targets.T
        for position, way in enumerate(self.workspace.ways.values()):
            if way.twins:
                found[position] = self.way_cosines(way.id, way.alias, targets)
        return found

    def way_cosines(self, way: str, alias: Alias, targets: Floats) -> Floats:
        """Of files that share an id, the engine scores the higher."""
        if not len(targets):
            return np.zeros(0, np.float32)
        twins = self.workspace.ways[way].twins
        vectors = self.embedder.embed([alias.text, *(twin.alias.text for twin in twins)])
        return np.asarray(functools.reduce(np.maximum, (targets @ vector for vector in vectors)))

    @functools.cached_property
    def _vectors(self) -> Floats:
        return self.embedder.embed([alias.text for alias in self.aliases.values()])
