"""The queue of bleed to review, and the decisions that take a pair out of it."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from alias_tui.evaluation.scores import Scores
from alias_tui.storage.decisions import Accepted
from alias_tui.storage.prompts import Prompt
from alias_tui.storage.ways import are_kin
from alias_tui.storage.workspace import Workspace
from alias_tui.evaluation.roles import PromptIndex, Role

Standing = Literal["confirmed", "suspected", "panel"]
STANDINGS: tuple[Standing, ...] = ("confirmed", "suspected", "panel")
GROUPINGS: dict[str, Callable[["Pair"], str]] = {
    "target": lambda pair: pair.target,
    "domain": lambda pair: f"{pair.source.partition('/')[0]} → {pair.target.partition('/')[0]}",
}

_MATERIAL_RISE = 0.02  # Of an accepted prompt's cosine.
_ROLES = tuple(Role)


@dataclass(frozen=True, slots=True)
class Crossing:
    prompt: Prompt
    figure: float
    cosine: float  # Of the alias alone, so that an acceptance holds under either matcher.
    role: Role


@dataclass(frozen=True)
class Pair:
    """Prompts of `source` that fire `target`, highest first.

    The source is a way, `negatives` (the target's own), `golden:none`, or `panel:` and a bucket.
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
        return standing, -self.confirmed, -len(self.crossings), -self.crossings[0].figure

    def matches(self, text: str) -> bool:
        """Each term must stand in an id or a prompt; `from:` and `to:` name one side."""
        sides = {"from": self.source, "to": self.target}
        for term in text.casefold().split():
            side, _, wanted = term.partition(":")
            prompts = (crossing.prompt.text for crossing in self.crossings)
            searched = sides[side] if wanted and side in sides else " ".join((*self.key, *prompts))
            if (wanted if wanted and side in sides else term) not in searched.casefold():
                return False
        return True

    def accepted(self, reason: str) -> Accepted:
        cosines = {its.prompt.text: round(its.cosine, 3) for its in self.crossings}
        confirmed = [its.prompt.text for its in self.crossings if its.role.is_confirmed]
        return Accepted(self.source, self.target, reason, cosines, confirmed)


@dataclass(frozen=True)
class Group:
    name: str
    pairs: tuple[Pair, ...]

    @property
    def bleed(self) -> int:
        return len(
            {(its.prompt, p.target) for p in self.pairs for its in p.crossings if its.role.is_bleed}
        )


def grouped(pairs: Iterable[Pair], by: str) -> list[Group]:
    """Most bleed first."""
    found: dict[str, list[Pair]] = {}
    for pair in pairs:
        found.setdefault(GROUPINGS[by](pair), []).append(pair)
    return sorted((Group(name, tuple(its)) for name, its in found.items()), key=lambda g: -g.bleed)


def strays_of(pairs: Iterable[Pair]) -> list[tuple[Prompt, str]]:
    """The (prompt, way) pairs that have no verdict yet, and so are what a label is for."""
    crossings = ((its, pair.target) for pair in pairs for its in pair.crossings)
    return list(
        dict.fromkeys((its.prompt, way) for its, way in crossings if not its.role.is_confirmed)
    )


def sources_of(index: PromptIndex, place: int, target: str, role: Role) -> list[str]:
    owners = index.owners.get(place, ())
    sources = [way for way in owners if role.is_confirmed or not are_kin(way, target)]
    return sources or ["negatives" if role is Role.NEGATIVE else index.listing(place)]


def pairs_into(scores: Scores, target: str) -> list[Pair]:
    index, figures = scores.index, scores.matches.figures(target)
    roles = index.roles[index.position[target]]
    places = np.flatnonzero(scores.fires(target) & (roles > Role.INTENT.value))
    places = places[np.argsort(-figures[places], kind="stable")]
    prompts = [index.prompts[place] for place in places.tolist()]
    each = (places, figures[places], scores.cosines(prompts, target), roles[places])
    found: dict[tuple[str, bool], list[Crossing]] = {}
    for prompt, place, figure, cosine, role in zip(
        prompts, *(its.tolist() for its in each), strict=True
    ):
        crossing = Crossing(prompt, figure, cosine, _ROLES[role])
        for source in sources_of(index, place, target, crossing.role):
            found.setdefault((source, source in index.owners.get(place, ())), []).append(crossing)
    return [Pair(source, target, tuple(its), is_way) for (source, is_way), its in found.items()]


def find_pair(scores: Scores, source: str, target: str) -> Pair | None:
    if target not in scores.aliases:
        return None
    return next((pair for pair in pairs_into(scores, target) if pair.source == source), None)


def acceptances(workspace: Workspace) -> dict[tuple[str, str], Accepted]:
    accepted = (decision for decision in workspace.decisions if isinstance(decision, Accepted))
    return {(decision.source, decision.target): decision for decision in accepted}


def bleed_queue(scores: Scores, targets: Iterable[str] | None = None) -> list[Pair]:
    """Worst first, without the pairs that were accepted and have got no worse."""
    accepted, queue = acceptances(scores.workspace), []
    for target in scores.aliases if targets is None else targets:
        for pair in pairs_into(scores, target):
            if (decision := accepted.get(pair.key)) is None:
                queue.append(pair)
            elif any(_is_worse(crossing, decision) for crossing in pair.crossings):
                queue.append(replace(pair, worse_than=decision))
    return sorted(queue, key=lambda pair: pair.rank)


def _is_worse(crossing: Crossing, decision: Accepted) -> bool:
    text = crossing.prompt.text
    return (
        text not in decision.cosines
        or crossing.cosine > decision.cosines[text] + _MATERIAL_RISE
        or (crossing.role.is_confirmed and text not in decision.confirmed)
    )
