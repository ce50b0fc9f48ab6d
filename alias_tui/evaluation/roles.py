"""What each turn means to each way. A role depends on labels and ids, and never on a score."""

import functools
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from enum import IntEnum

import numpy as np
from numpy.typing import NDArray

from alias_tui.caching import cached_property
from alias_tui.matching.grid import Grid, Indices
from alias_tui.model import limits
from alias_tui.model.decision import NEGATIVES_SOURCE
from alias_tui.model.panel import Weights
from alias_tui.model.review import Review
from alias_tui.model.turn import Turn
from alias_tui.model.way import ancestors
from alias_tui.model.workspace import Workspace

GOLDEN_NONE_SOURCE = "golden:none"
NEUTRAL_REPLY = "That is done, and everything looks fine. Let me know what you would like next."


class Role(IntEnum):
    OTHER = 0  # Nothing is expected, as of a kin's intent or of a way that a review accepts.
    INTENT = 1
    NEGATIVE = 2
    QUIET = 3  # The turn is in a bucket or a golden file that expects no fires.
    STRAY = 4  # The turn is an intent of a way that is not kin.
    PANEL = 5  # The turn is in any other bucket.
    WANTED = 6  # A review wants the way.
    MISFIRE = 7  # A review neither wants nor accepts the way.
    INTENT_AFTER_REPLY = 8  # The turn is an intent, put after the neutral reply.

    @property
    def should_fire(self) -> bool:
        return self in (Role.INTENT, Role.WANTED, Role.INTENT_AFTER_REPLY)

    @property
    def is_confirmed_bleed(self) -> bool:
        return self in (Role.NEGATIVE, Role.QUIET)

    @property
    def is_bleed(self) -> bool:
        return self.is_confirmed_bleed or self is Role.STRAY

    @property
    def is_reviewed(self) -> bool:
        """Whether the turn comes from a review, so that its text is private."""
        return self in (Role.WANTED, Role.MISFIRE)

    def worth(self, weights: Weights) -> float:
        """Give what one fire in this role adds to `net`."""
        if self.should_fire:
            return weights.wanted
        if self.is_confirmed_bleed or self is Role.MISFIRE:
            return -weights.wrong
        return -weights.stray if self is Role.STRAY else 0


class RoleTable:
    """Some turns, with the role of each for every way of a corpus."""

    def __init__(
        self, turns: Sequence[Turn], way_index: Mapping[str, int], roles: NDArray[np.int8]
    ) -> None:
        self.turns = turns
        self.way_index = way_index
        self.roles = roles  # This matrix has a row for each way and a column for each turn.
        self._grids: dict[tuple[Role, ...], Grid] = {}

    @cached_property
    def turn_index(self) -> dict[Turn, int]:
        return {turn: turn_index for turn_index, turn in enumerate(self.turns)}

    def role(self, way: str, turn: Turn) -> Role:
        if turn not in self.turn_index or way not in self.way_index:
            return Role.OTHER
        return Role(self.roles[self.way_index[way], self.turn_index[turn]])

    def grid(self, *roles: Role) -> Grid:
        """Mark the pairs that have one of these roles."""
        if roles not in self._grids:
            grids = (Grid.of(self.roles == role.value) for role in roles)
            self._grids[roles] = functools.reduce(Grid.__or__, grids)
        return self._grids[roles]

    def grid_of(self, cells: Iterable[tuple[str, int]]) -> Grid:
        """Mark some pairs of a way and a turn's index, except those of an unknown way."""
        known = [(self.way_index[way], column) for way, column in cells if way in self.way_index]
        way_indices, turn_indices = np.array(known, np.intp).reshape(-1, 2).T
        return Grid.empty(*self.roles.shape).with_cells(way_indices, turn_indices)

    def indices(self, way: str, *roles: Role) -> Indices:
        """List the indices of the turns that have one of these roles for a way."""
        return np.flatnonzero(self.grid(*roles).of_way(self.way_index[way]))

    def turns_of(self, way: str, *roles: Role) -> list[Turn]:
        return self.turns_in(self.grid(*roles), way)

    def turns_in(self, grid: Grid, way: str) -> list[Turn]:
        """List the turns that a grid marks for a way."""
        turn_indices = np.flatnonzero(grid.of_way(self.way_index[way]))
        return [self.turns[turn_index] for turn_index in turn_indices.tolist()]


class ProbeTable(RoleTable):
    """The turns of a workspace's probes and panel."""

    def __init__(self, workspace: Workspace, way_index: Mapping[str, int]) -> None:
        turns = workspace.turns
        super().__init__(turns, way_index, np.zeros((len(way_index), len(turns)), np.int8))
        self.buckets = {
            name: np.array([self.turn_index[turn] for turn in bucket], np.intp)
            for name, bucket in workspace.panel.buckets.items()
        }
        self.bucket_of = {
            turn_index: name
            for name, bucket in self.buckets.items()
            for turn_index in bucket.tolist()
        }
        self._silent = {self.turn_index[turn] for turn in workspace.silent}
        # Each turn is an intent of these ways. One that the turn was written for comes first, and
        # one that a later label added comes last, so that adding a label moves no bleed pair.
        self.owners: dict[int, list[str]] = {}
        intents = [probe for probe in workspace.labels.values() if probe.label]
        labelled_later = workspace.layout.evidence_target
        for probe in sorted(intents, key=lambda probe: probe.path == labelled_later):
            self.owners.setdefault(self.turn_index[probe.turn], []).append(probe.way)
        self.fitted = [probe for probe in workspace.probes if probe.is_fitted]
        self.fitted_labels = np.array([probe.label for probe in self.fitted], bool)
        self.fitted_rows_of: dict[str, list[int]] = {}  # These point into `fitted`.
        for row, probe in enumerate(self.fitted):
            self.fitted_rows_of.setdefault(probe.way, []).append(row)
        self._assign_roles(workspace)
        self.intent_cells = self.grid(Role.INTENT).cells()

    def source(self, turn_index: int) -> str:
        """Name where a turn comes from: the way that it is an intent of, or else its listing."""
        return self.owners[turn_index][0] if turn_index in self.owners else self.listing(turn_index)

    def listing(self, turn_index: int) -> str:
        """Name where a turn stands, other than among some way's intents."""
        if turn_index in self.bucket_of:
            return bucket_source(self.bucket_of[turn_index])
        return GOLDEN_NONE_SOURCE if turn_index in self._silent else NEGATIVES_SOURCE

    def _assign_roles(self, workspace: Workspace) -> None:
        """Fill in the roles. A label outranks expected silence, which outranks being a stray."""
        roles = self.roles
        unowned = np.zeros(len(self.turns), np.int8)
        unowned[list(self.bucket_of)] = Role.PANEL
        roles[:] = unowned
        roles[:, list(self.owners)] = Role.STRAY
        family = self._families()
        for turn_index, owners in self.owners.items():
            kin = set.union(*(family[way] for way in owners))
            roles[list(kin), turn_index] = unowned[turn_index]
        for probe in workspace.probes:
            for way in self.way_index.keys() & probe.must_not_outrank:
                roles[self.way_index[way], self.turn_index[probe.turn]] = Role.OTHER
        roles[:, list(self._silent)] = Role.QUIET
        for name, bucket in self.buckets.items():
            if workspace.panel.expectations.rule(name).expects_silence:
                roles[:, bucket] = Role.QUIET
        for (turn, way), probe in workspace.labels.items():
            # A git revision is given today's probes, which may name a way that it lacks.
            if way in self.way_index:
                role = Role.INTENT if probe.label else Role.NEGATIVE
                roles[self.way_index[way], self.turn_index[turn]] = role

    def _families(self) -> dict[str, set[int]]:
        """Give, for any id, the indices of that way and of its kin."""
        family = defaultdict(set)
        for way in {*self.way_index, *(way for ways in self.owners.values() for way in ways)}:
            for relative in (way, *ancestors(way)):
                if relative in self.way_index:
                    family[way].add(self.way_index[relative])
                if way in self.way_index:
                    family[relative].add(self.way_index[way])
        return family


def bucket_source(bucket: str) -> str:
    return f"panel:{bucket}"


def after_neutral_reply(turn: Turn) -> Turn:
    return _after_neutral_reply(turn.text)


@functools.lru_cache(maxsize=limits.PROMPTS)  # Each comparison asks for every intent's again.
def _after_neutral_reply(text: str) -> Turn:
    return Turn(text, NEUTRAL_REPLY)


def review_table(reviews: Sequence[Review], way_index: Mapping[str, int]) -> RoleTable:
    """Give each review a column. A way that a review does not name should not fire there."""
    roles = np.full((len(way_index), len(reviews)), Role.MISFIRE, np.int8)
    for turn_index, review in enumerate(reviews):
        for way in way_index.keys() & (*review.acceptable, *review.undecided):
            roles[way_index[way], turn_index] = Role.OTHER
        for way in way_index.keys() & review.wanted:
            roles[way_index[way], turn_index] = Role.WANTED
    return RoleTable([review.turn for review in reviews], way_index, roles)


def after_reply_table(probes: ProbeTable) -> RoleTable:
    """Put each intent of the prompt lane after the neutral reply, as most live prompts are."""
    owners: dict[Turn, list[str]] = {}
    for turn_index, ways in probes.owners.items():
        turn = probes.turns[turn_index]
        if not turn.is_command:
            owners.setdefault(after_neutral_reply(turn), []).extend(ways)
    roles = np.zeros((len(probes.way_index), len(owners)), np.int8)
    for turn_index, ways in enumerate(owners.values()):
        for way in probes.way_index.keys() & ways:
            roles[probes.way_index[way], turn_index] = Role.INTENT_AFTER_REPLY
    return RoleTable(list(owners), probes.way_index, roles)


def no_roles(turns: Sequence[Turn], way_index: Mapping[str, int]) -> RoleTable:
    return RoleTable(turns, way_index, np.zeros((len(way_index), len(turns)), np.int8))
