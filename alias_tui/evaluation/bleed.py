"""The queue of bleed pairs to review, without those that the author has accepted."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np
from msgspec import Struct

from alias_tui.evaluation.roles import ProbeTable, Role
from alias_tui.evaluation.scores import Scores
from alias_tui.model.decision import NEGATIVES_SOURCE, AcceptedPair
from alias_tui.model.panel import Weights
from alias_tui.model.turn import Turn
from alias_tui.model.way import are_kin
from alias_tui.model.workspace import Workspace

PairKind = Literal["confirmed", "suspected", "panel"]
PAIR_KINDS: tuple[PairKind, ...] = ("confirmed", "suspected", "panel")
# An accepted pair comes back if the cosine of one of its turns rises by more than this.
_MATERIAL_RISE = 0.02
_ROLES = tuple(Role)


class Crossing(Struct, frozen=True):
    """One turn that fires a way which it is not an intent of."""

    turn: Turn
    figure: float
    cosine: float  # This is the alias's alone, so that an acceptance holds under either matcher.
    role: Role


@dataclass(frozen=True)
class BleedPair:
    """The turns of `source` that fire `target`, the highest first.

    The source is a way, `negatives` (the target's own), `golden:none`, or `panel:` and a bucket.
    """

    source: str
    target: str
    crossings: tuple[Crossing, ...]
    is_between_ways: bool
    outgrown: AcceptedPair | None = None  # The pair was accepted, but has since got worse.

    @property
    def key(self) -> tuple[str, str]:
        return self.source, self.target

    @property
    def confirmed(self) -> list[Turn]:
        return [crossing.turn for crossing in self.crossings if crossing.role.is_confirmed_bleed]

    @property
    def kind(self) -> PairKind:
        return "confirmed" if self.confirmed else "suspected" if self.is_between_ways else "panel"

    def cost(self, weights: Weights) -> float:
        """Give the `net` that stopping all of this pair's fires would gain."""
        return -sum(crossing.role.worth(weights) for crossing in self.crossings)

    def passes(self, query: str) -> bool:
        """Say whether each term stands in an id or a turn. `from:` and `to:` name one side."""
        sides = {"from": self.source, "to": self.target}
        for term in query.casefold().split():
            side, _, wanted = term.partition(":")
            if wanted and side in sides:
                searched = sides[side]
            else:
                texts = (crossing.turn.text for crossing in self.crossings)
                wanted, searched = term, " ".join((*self.key, *texts))
            if wanted not in searched.casefold():
                return False
        return True

    def acceptance(self, reason: str) -> AcceptedPair:
        cosines = {crossing.turn: round(crossing.cosine, 3) for crossing in self.crossings}
        return AcceptedPair(self.source, self.target, reason, cosines, tuple(self.confirmed))


class BleedGroup(Struct, frozen=True):
    name: str
    pairs: tuple[BleedPair, ...]

    @property
    def bleed(self) -> int:
        crossings = ((crossing, pair.target) for pair in self.pairs for crossing in pair.crossings)
        return len({(crossing.turn, way) for crossing, way in crossings if crossing.role.is_bleed})


GROUPINGS: dict[str, Callable[[BleedPair], str]] = {
    "target": lambda pair: pair.target,
    "domain": lambda pair: f"{pair.source.partition('/')[0]} → {pair.target.partition('/')[0]}",
}


def grouped(pairs: Iterable[BleedPair], grouping: str) -> list[BleedGroup]:
    """Group pairs by one of GROUPINGS, with the most bleed first."""
    members: dict[str, list[BleedPair]] = {}
    for pair in pairs:
        members.setdefault(GROUPINGS[grouping](pair), []).append(pair)
    groups = (BleedGroup(name, tuple(group)) for name, group in members.items())
    return sorted(groups, key=lambda group: -group.bleed)


def unlabelled_crossings(pairs: Iterable[BleedPair]) -> list[tuple[Turn, str]]:
    """List the turns and targets that are not yet confirmed, and so are what a label is for."""
    crossings = ((crossing, pair.target) for pair in pairs for crossing in pair.crossings)
    unlabelled = ((c.turn, way) for c, way in crossings if not c.role.is_confirmed_bleed)
    return list(dict.fromkeys(unlabelled))


def pairs_into(scores: Scores, target: str) -> list[BleedPair]:
    table, figures = scores.probes.table, scores.probes.matches.figures(target)
    roles = table.roles[table.way_index[target]]
    indices = np.flatnonzero(scores.fires(target) & (roles > Role.INTENT.value))
    indices = indices[np.argsort(-figures[indices], kind="stable")]
    turns = [table.turns[turn_index] for turn_index in indices.tolist()]
    columns = (indices, figures[indices], scores.cosines(turns, target), roles[indices])
    crossings: dict[tuple[str, bool], list[Crossing]] = {}
    for turn, turn_index, figure, cosine, role in zip(
        turns, *(column.tolist() for column in columns), strict=True
    ):
        crossing = Crossing(turn, figure, cosine, _ROLES[role])
        source = _source(table, turn_index, target, crossing.role)
        is_way = source in table.owners.get(turn_index, ())
        crossings.setdefault((source, is_way), []).append(crossing)
    return [
        BleedPair(source, target, tuple(members), is_way)
        for (source, is_way), members in crossings.items()
    ]


def find_pair(scores: Scores, source: str, target: str) -> BleedPair | None:
    if target not in scores.aliases:
        return None
    return next((pair for pair in pairs_into(scores, target) if pair.source == source), None)


def acceptances(workspace: Workspace) -> dict[tuple[str, str], AcceptedPair]:
    accepted = (decision for decision in workspace.decisions if isinstance(decision, AcceptedPair))
    return {(decision.source, decision.target): decision for decision in accepted}


def bleed_queue(scores: Scores, targets: Iterable[str] | None = None) -> list[BleedPair]:
    """List the pairs, the worst first, without those that were accepted and have got no worse."""
    accepted, weights, queue = acceptances(scores.workspace), scores.weights, []
    for target in scores.aliases if targets is None else targets:
        for pair in pairs_into(scores, target):
            acceptance = accepted.get(pair.key)
            if acceptance is None:
                queue.append(pair)
            elif any(_has_outgrown(crossing, acceptance) for crossing in pair.crossings):
                queue.append(replace(pair, outgrown=acceptance))

    def badness(pair: BleedPair) -> tuple[float, ...]:
        first = pair.crossings[0]
        return PAIR_KINDS.index(pair.kind), -pair.cost(weights), -len(pair.crossings), -first.figure

    return sorted(queue, key=badness)


def _source(table: ProbeTable, turn_index: int, target: str, role: Role) -> str:
    """Name the one source of a fire, although its turn may be an intent of several ways."""
    for owner in table.owners.get(turn_index, ()):
        if role.is_confirmed_bleed or not are_kin(owner, target):
            return owner
    return NEGATIVES_SOURCE if role is Role.NEGATIVE else table.listing(turn_index)


def _has_outgrown(crossing: Crossing, acceptance: AcceptedPair) -> bool:
    turn = crossing.turn
    return (
        turn not in acceptance.cosines
        or crossing.cosine > acceptance.cosines[turn] + _MATERIAL_RISE
        or (crossing.role.is_confirmed_bleed and turn not in acceptance.confirmed)
    )
