"""The queue of bleed to review, and the decisions that take a pair out of it."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from alias_tui.files.decisions import Accepted
from alias_tui.files.ways import are_kin
from alias_tui.scoring.curve import CLOSE_CALL
from alias_tui.scoring.roles import Role
from alias_tui.scoring.scores import Scores

Standing = Literal["confirmed", "suspected", "panel"]
STANDINGS: tuple[Standing, ...] = ("confirmed", "suspected", "panel")


@dataclass(frozen=True, slots=True)
class Crossing:
    prompt: str
    cosine: float
    role: Role


@dataclass(frozen=True)
class Pair:
    """Prompts of `source` that fire `target`, highest first.

    The source is a way, `negatives` (the target's own), or `panel:` and a bucket.
    """

    source: str
    target: str
    crossings: tuple[Crossing, ...]
    between_ways: bool
    worse_than: Accepted | None = None  # The acceptance that it has outgrown.

    @property
    def key(self) -> tuple[str, str]:
        return self.source, self.target

    @property
    def confirmed(self) -> int:
        return sum(crossing.role.is_confirmed for crossing in self.crossings)

    @property
    def standing(self) -> Standing:
        return "confirmed" if self.confirmed else "suspected" if self.between_ways else "panel"

    @property
    def rank(self) -> tuple[int, int, int, float]:
        standing = STANDINGS.index(self.standing)
        return standing, -self.confirmed, -len(self.crossings), -self.crossings[0].cosine

    def accepted(self, reason: str) -> Accepted:
        cosines = {crossing.prompt: round(crossing.cosine, 3) for crossing in self.crossings}
        confirmed = [crossing.prompt for crossing in self.crossings if crossing.role.is_confirmed]
        return Accepted(self.source, self.target, reason, cosines, confirmed)


def pairs_into(scores: Scores, target: str) -> list[Pair]:
    column, index = scores.columns[target], scores.index
    found: dict[tuple[str, bool], list[Crossing]] = {}
    rows = np.flatnonzero(column.cosines >= scores.bar)
    for row in rows[np.argsort(-column.cosines[rows], kind="stable")].tolist():
        role = column.role(row)
        if role in (Role.INTENT, Role.OTHER):
            continue
        owners = index.owners.get(row, ())
        sources = [(way, True) for way in owners if role.is_confirmed or not are_kin(way, target)]
        if not sources:
            name = "negatives" if role is Role.NEGATIVE else f"panel:{index.bucket_of[row]}"
            sources = [(name, False)]
        crossing = Crossing(index.prompts[row], float(column.cosines[row]), role)
        for source in sources:
            found.setdefault(source, []).append(crossing)
    return [Pair(source, target, tuple(its), is_way) for (source, is_way), its in found.items()]


def find_pair(scores: Scores, source: str, target: str) -> Pair | None:
    if target not in scores.columns:
        return None
    return next((pair for pair in pairs_into(scores, target) if pair.source == source), None)


def bleed_queue(scores: Scores, targets: Iterable[str] | None = None) -> list[Pair]:
    """Worst first, without the pairs that were accepted and have got no worse."""
    accepted = {
        (decision.source, decision.target): decision
        for decision in scores.workspace.decisions
        if isinstance(decision, Accepted)
    }
    queue = []
    for target in scores.columns if targets is None else targets:
        for pair in pairs_into(scores, target):
            if (decision := accepted.get(pair.key)) is None:
                queue.append(pair)
            elif any(_is_worse(crossing, decision) for crossing in pair.crossings):
                queue.append(replace(pair, worse_than=decision))
    return sorted(queue, key=lambda pair: pair.rank)


def _is_worse(crossing: Crossing, decision: Accepted) -> bool:
    return (
        crossing.prompt not in decision.cosines
        or crossing.cosine > decision.cosines[crossing.prompt] + CLOSE_CALL
        or (crossing.role.is_confirmed and crossing.prompt not in decision.confirmed)
    )
