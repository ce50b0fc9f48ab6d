"""What each prompt means to each way. It depends on labels and ids, never on a score."""

from collections import defaultdict
from collections.abc import Sequence
from enum import IntEnum

import numpy as np
from numpy.typing import NDArray

from alias_tui.storage.prompts import Prompt
from alias_tui.storage.ways import ancestors
from alias_tui.storage.workspace import Workspace
from alias_tui.matching.grid import Grid, Indices

GOLDEN_NONE_SOURCE = "golden:none"


class Role(IntEnum):
    OTHER = 0  # A kin's intent or another way's negative: nothing is expected of it.
    INTENT = 1
    NEGATIVE = 2
    QUIET = 3  # In a bucket or a golden file that expects no fires.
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
    """Gives each of a workspace's prompts its place, and its role for every way."""

    def __init__(self, workspace: Workspace, prompts: Sequence[Prompt]) -> None:
        self.prompts = prompts
        self.place = {prompt: place for place, prompt in enumerate(prompts)}
        self.position = {way: position for position, way in enumerate(workspace.ways)}
        self.buckets = {
            name: [self.place[Prompt(text)] for text in texts]
            for name, texts in workspace.panel.buckets.items()
        }
        self.bucket_of = {at: name for name, places in self.buckets.items() for at in places}
        self._silent = {self.place[prompt] for prompt in workspace.silent}
        self.owners: dict[int, list[str]] = {}  # The ways that a prompt is an intent of.
        for (prompt, way), probe in workspace.labels.items():
            if probe.label:
                self.owners.setdefault(self.place[prompt], []).append(way)
        self.fitted = [probe for probe in workspace.probes if probe.fitted]
        self.fitted_labels = np.array([probe.label for probe in self.fitted], bool)
        self.fitted_of: dict[str, list[int]] = {}  # Each way's numbers in `fitted`.
        for number, probe in enumerate(self.fitted):
            self.fitted_of.setdefault(probe.way, []).append(number)
        self.roles = self._roles(workspace)
        self.intents = Grid.of(self.roles == Role.INTENT.value)
        self.strays = Grid.of(self.roles == Role.STRAY.value)
        is_negative = self.roles == Role.NEGATIVE.value
        self.confirmed = Grid.of(is_negative | (self.roles == Role.QUIET.value))
        self.intent_cells = self.intents.cells()

    def role(self, way: str, prompt: Prompt) -> Role:
        place = self.place.get(prompt)
        return Role.OTHER if place is None else Role(self.roles[self.position[way], place])

    def places(self, way: str, *roles: Role) -> Indices:
        is_wanted = np.array([role in roles for role in Role])
        return np.flatnonzero(is_wanted[self.roles[self.position[way]]])

    def source(self, place: int) -> str:
        """Where a prompt comes from, in a word."""
        return self.owners[place][0] if place in self.owners else self.listing(place)

    def listing(self, place: int) -> str:
        """Where a prompt stands other than among some way's intents."""
        if place in self.bucket_of:
            return f"panel:{self.bucket_of[place]}"
        return GOLDEN_NONE_SOURCE if place in self._silent else "negatives"

    def _roles(self, workspace: Workspace) -> NDArray[np.int8]:
        """Ways × prompts. A label outranks expected silence, which outranks being a stray."""
        shared = np.zeros(len(self.prompts), np.int8)
        shared[list(self.bucket_of)] = Role.PANEL
        unowned = shared.copy()
        shared[list(self.owners)] = Role.STRAY
        roles = np.tile(shared, (len(self.position), 1))
        family = self._families()
        for place, owners in self.owners.items():
            roles[list(set.intersection(*(family[way] for way in owners))), place] = unowned[place]
        for probe in workspace.probes:
            for way in filter(self.position.__contains__, probe.may_fire):
                roles[self.position[way], self.place[probe.prompt]] = Role.OTHER
        roles[:, list(self._silent)] = Role.QUIET
        for name, places in self.buckets.items():
            if workspace.panel.expectations.rule(name).expects_silence:
                roles[:, places] = Role.QUIET
        for (prompt, way), probe in workspace.labels.items():
            if way in self.position:  # A revision is given today's probes, of today's ways.
                role = Role.INTENT if probe.label else Role.NEGATIVE
                roles[self.position[way], self.place[prompt]] = role
        return roles

    def _families(self) -> dict[str, set[int]]:
        """For any id, the positions of that way and its kin."""
        family = defaultdict(set)
        for way in {*self.position, *(way for owners in self.owners.values() for way in owners)}:
            for other in (way, *ancestors(way)):
                if other in self.position:
                    family[way].add(self.position[other])
                if way in self.position:
                    family[other].add(self.position[way])
        return family
