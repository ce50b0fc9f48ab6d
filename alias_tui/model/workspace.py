"""A workspace is everything that was read from an author's files, as one immutable value."""

import difflib
from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self

from alias_tui.caching import cached_property
from alias_tui.errors import LimitError, UserError
from alias_tui.model import limits
from alias_tui.model.decision import Decision
from alias_tui.model.layout import Layout
from alias_tui.model.panel import Panel
from alias_tui.model.probe import Orphans, Probe
from alias_tui.model.problem import Problem
from alias_tui.model.review import Review
from alias_tui.model.settings import Settings
from alias_tui.model.turn import Turn
from alias_tui.model.way import Alias, Way


@dataclass(frozen=True)
class Workspace:
    layout: Layout
    ways: dict[str, Way]  # These are the scored ways, in the order of their ids.
    unscored: dict[str, Way]  # These have frontmatter but no alias, so only patterns fire them.
    ineligible: dict[str, str]  # Today's engine never fires these ways, each for the given reason.
    settings: Settings
    probes: tuple[Probe, ...]  # They all name a scored way. Of two that disagree, the later counts.
    orphans: tuple[Orphans, ...]
    silent: tuple[Turn, ...]  # These golden prompts must fire nothing.
    panel: Panel
    reviews: tuple[Review, ...]
    decisions: tuple[Decision, ...]
    problems: tuple[Problem, ...]
    folders: tuple[Path, ...]  # The app watches these folders of ways for changes.

    @cached_property
    def labels(self) -> dict[tuple[Turn, str], Probe]:
        """The probe that counts for each pair of a turn and a way."""
        return {(probe.turn, probe.way): probe for probe in self.probes}

    @cached_property
    def turns(self) -> tuple[Turn, ...]:
        """Each turn of the panel and the probes, once. Reviewed turns are not among them."""
        labelled = (probe.turn for probe in self.probes)
        return tuple(dict.fromkeys((*self.panel.turns, *self.silent, *labelled)))

    @cached_property
    def every_way(self) -> dict[str, Way]:
        """The scored ways, followed by the unscored ones."""
        return self.ways | self.unscored

    @property
    def every_probe(self) -> list[Probe]:
        """The probes of every file, including those whose way does not exist."""
        return [*self.probes, *(probe for orphans in self.orphans for probe in orphans.probes)]

    @cached_property
    def review_of(self) -> dict[Turn, Review]:
        return {review.turn: review for review in self.reviews}

    def with_aliases(self, aliases: Mapping[str, Alias]) -> Self:
        edited = {way: replace(self.ways[way], alias=alias) for way, alias in aliases.items()}
        return replace(self, ways=self.ways | edited)

    def without_evidence(self) -> Self:
        """Keep only the calibration probes, for a job that needs the curve but counts nothing."""
        probes = tuple(probe for probe in self.probes if probe.is_fitted)
        return replace(self, probes=probes, silent=(), panel=Panel(), reviews=())

    def way(self, name: str) -> Way:
        """Find the scored way that has this id, or the only one whose id ends with it."""
        return self.ways[self._full_id(name, self.ways)]

    def any_way(self, name: str) -> Way:
        """Find a way as `way` does, but among the unscored ways too."""
        name = name.strip("/")
        is_scored = name not in self.unscored and _ids_ending_with(name, self.ways)
        return self.every_way[self._full_id(name, self.ways if is_scored else self.every_way)]

    def _full_id(self, name: str, ids: Collection[str]) -> str:
        name = name.strip("/")
        if name in ids:
            return name
        endings = _ids_ending_with(name, ids)
        if len(endings) == 1:
            return endings[0]
        for problem in self.problems if not endings else ():
            if problem.kind in ("broken", "unscored") and f"/{problem.way}".endswith(f"/{name}"):
                raise UserError(f"{problem.way} is {problem.kind}: {problem}")
        similar = endings or difflib.get_close_matches(name, ids)
        if similar:
            raise UserError(f'No way is called "{name}". Did you mean {" or ".join(similar)}?')
        raise UserError(f'No way is called "{name}". `alias-tui list` shows the ids.')


def check_size(ways: int, prompts: int) -> None:
    """Refuse a workspace that is too large to score."""
    if prompts > limits.PROMPTS:
        raise LimitError(f"{prompts:,} prompts are more than the limit of {limits.PROMPTS:,}.")
    if ways * prompts > limits.WAYS_TIMES_PROMPTS:
        raise LimitError(
            f"{ways:,} ways × {prompts:,} prompts is past the limit of "
            f"{limits.WAYS_TIMES_PROMPTS:,} pairs."
        )


def _ids_ending_with(name: str, ids: Collection[str]) -> list[str]:
    return [way for way in ids if f"/{way}".endswith(f"/{name}")]
