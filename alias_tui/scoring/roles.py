"""What each prompt means to each way. It depends on labels and ids, never on a cosine."""

from collections import defaultdict
from enum import IntEnum

import numpy as np
from numpy.typing import NDArray

from alias_tui.files.ways import ancestors
from alias_tui.files.workspace import Workspace


class Role(IntEnum):
    OTHER = 0  # A kin's intent or another way's negative: nothing is expected of it.
    INTENT = 1
    NEGATIVE = 2
    QUIET = 3  # In a bucket that expects no fires.
    STRAY = 4  # An intent of a way that is not kin.
    PANEL = 5  # In any other bucket.

    @property
    def is_confirmed(self) -> bool:
        """Whether a fire is confirmed bleed."""
        return self in (Role.NEGATIVE, Role.QUIET)

    @property
    def is_bleed(self) -> bool:
        return self.is_confirmed or self is Role.STRAY


class PromptIndex:
    """Numbers a workspace's prompts, panel prompts first, and gives each its roles."""

    def __init__(self, workspace: Workspace) -> None:
        self.prompts = workspace.prompts
        self.row = {prompt: row for row, prompt in enumerate(self.prompts)}
        self.position = {way: position for position, way in enumerate(workspace.ways)}
        self.buckets = {
            name: [self.row[prompt] for prompt in prompts]
            for name, prompts in workspace.panel.buckets.items()
        }
        self.bucket_of = {row: name for name, rows in self.buckets.items() for row in rows}
        self.owners: dict[int, list[str]] = {}  # The ways that a prompt is an intent of.
        for (prompt, way), probe in workspace.labels.items():
            if probe.label:
                self.owners.setdefault(self.row[prompt], []).append(way)
        self.fitted = [probe for probe in workspace.probes if probe.fitted]
        self.fitted_labels = np.array([probe.label for probe in self.fitted], bool)
        self.fitted_of: dict[str, list[tuple[int, int]]] = {}  # (place in the fit, row)
        for place, probe in enumerate(self.fitted):
            self.fitted_of.setdefault(probe.way, []).append((place, self.row[probe.prompt]))
        self.roles = self._roles(workspace)

    def source(self, row: int) -> str:
        """Where a prompt comes from, in a word."""
        if owners := self.owners.get(row):
            return owners[0]
        return f"panel:{self.bucket_of[row]}" if row in self.bucket_of else "negatives"

    def _roles(self, workspace: Workspace) -> NDArray[np.int8]:
        """Ways × prompts. A label outranks a quiet bucket, which outranks being a stray."""
        shared = np.zeros(len(self.prompts), np.int8)
        shared[list(self.bucket_of)] = Role.PANEL
        unowned = shared.copy()
        shared[list(self.owners)] = Role.STRAY
        roles = np.tile(shared, (len(self.position), 1))
        family = self._families()
        for row, owners in self.owners.items():
            roles[list(set.intersection(*(family[way] for way in owners))), row] = unowned[row]
        for name, rows in self.buckets.items():
            if workspace.panel.expectations.rule(name).expects_silence:
                roles[:, rows] = Role.QUIET
        for (prompt, way), probe in workspace.labels.items():
            role = Role.INTENT if probe.label else Role.NEGATIVE
            roles[self.position[way], self.row[prompt]] = role
        return roles

    def _families(self) -> dict[str, set[int]]:
        family = defaultdict(set)
        for way, position in self.position.items():
            family[way].add(position)
            for ancestor in ancestors(way):
                if ancestor in self.position:
                    family[way].add(self.position[ancestor])
                    family[ancestor].add(position)
        return family
