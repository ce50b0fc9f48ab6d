"""The queue of the Bleed tab: its rows in each view, and the prompts behind each row."""

import bisect
import itertools
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Self

from alias_tui.authoring.draft import Draft
from alias_tui.evaluation.bleed import PAIR_KINDS, BleedGroup, BleedPair, grouped
from alias_tui.evaluation.overlap import AliasPair
from alias_tui.evaluation.scores import Scores
from alias_tui.project import Project
from alias_tui.tui.state import Pairing
from alias_tui.tui.widgets.virtual_list import Heading

VIEWS = {
    "target": "by target",
    "domain": "by domain",
    "pairs": "pairs",
    "nearest": "nearest aliases",
}
_KIND_HEADINGS = {
    "confirmed": "Confirmed",
    "suspected": "Suspected",
    "panel": "Unlabelled panel prompts",
}
_NEAREST_PAIRS = 50
_GROUPS_WORTH_HEADINGS = 5

Direction = tuple[str, str]  # This is a source and a target.
Pairs = Mapping[Direction, BleedPair]


@dataclass(frozen=True)
class BleedRow:
    """A group of pairs, one pair, or two aliases that are near each other."""

    name: str
    directions: tuple[Direction, ...]
    counts: tuple[int, int] = (0, 0)  # These count the prompts as saved, and with the draft.
    is_group: bool = False
    pair: BleedPair | None = None
    aliases: AliasPair | None = None

    @property
    def ways(self) -> tuple[str | None, str | None]:
        """The source and the target, each of which is None unless it is a single way."""
        if self.is_group:
            return None, None
        source, target = self.directions[0]
        return source if self.aliases or (self.pair and self.pair.is_between_ways) else None, target


@dataclass(frozen=True)
class BleedQueue:
    """Rows are ranked as they were first seen, so that no label or edit moves the one in hand.

    The ranking starts afresh when the saved ways change.
    """

    ranked: Pairs = field(default_factory=dict)
    saved: Pairs = field(default_factory=dict)
    drafted: Pairs = field(default_factory=dict)
    nearest: Sequence[AliasPair] = ()
    saved_scores: Scores | None = None

    def following(self, project: Project) -> "BleedQueue":
        """Give the queue of a newer project. Call this in a thread."""
        scores, ranked, saved = project.saved.scores, self.ranked, self.saved
        if scores is not self.saved_scores:
            saved = _by_direction(project.with_draft(Draft()).bleed_pairs())
        if self.saved_scores is None or scores.corpus is not self.saved_scores.corpus:
            ranked = saved
        drafted = _by_direction(project.bleed_pairs()) if project.draft else saved
        unranked = {key: pair for key, pair in {**drafted, **saved}.items() if key not in ranked}
        nearest = project.closest_aliases(_NEAREST_PAIRS)
        return BleedQueue({**ranked, **unranked}, saved, drafted, nearest, scores)

    def ranked_afresh(self) -> Self:
        unsaved = {key: pair for key, pair in self.drafted.items() if key not in self.saved}
        return replace(self, ranked={**self.saved, **unsaved})

    def rows(self, view: str, query: str, opened: set[str]) -> Iterator[BleedRow | Heading]:
        """List a view's rows that pass a filter. The groups named in `opened` show their pairs."""
        if view == "nearest":
            yield from self._nearest_rows(query)
            return
        pairs = [pair for pair in self.ranked.values() if pair.passes(query)]
        if view == "pairs":
            for kind in PAIR_KINDS:
                rows = self._pair_rows([pair for pair in pairs if pair.kind == kind])
                if rows:
                    yield Heading(f"{_KIND_HEADINGS[kind]} ({len(rows)})")
                    yield from rows
            return
        groups = [group for group in grouped(pairs, view) if self._pair_rows(group.pairs)]
        rows = list(map(self._group_row, groups))
        headings = _share_headings([row.counts[0] for row in rows])
        for index, (group, row) in enumerate(zip(groups, rows, strict=True)):
            if index in headings:
                yield headings[index]
            yield row
            if group.name in opened:
                yield from self._pair_rows(group.pairs)

    def prompts(self, row: BleedRow) -> list[Pairing | Heading]:
        """List the prompts behind a row. Those of a pair are followed by those that cross back."""
        if row.is_group:
            return list(self._crossings(row.directions))
        source, target = row.ways
        listed: list[Pairing | Heading] = []
        for direction in [row.directions[0], *([(target, source)] if source and target else [])]:
            crossings = self._crossings([direction])
            if crossings:
                listed += [Heading(f"{' → '.join(direction)} ({len(crossings)})"), *crossings]
        return listed

    def _crossings(self, directions: Sequence[Direction]) -> list[Pairing]:
        """List the highest first. A prompt that the draft stops stays where it was."""
        figures = {
            Pairing(crossing.turn, pair.target): crossing.figure
            for side in (self.drafted, self.saved)
            for pair in _among(side, directions)
            for crossing in pair.crossings
        }
        return sorted(figures, key=lambda pairing: -figures[pairing])

    def _pair_rows(self, pairs: Sequence[BleedPair]) -> list[BleedRow]:
        rows = []
        for key in (pair.key for pair in pairs):
            saved, drafted = self.saved.get(key), self.drafted.get(key)
            if saved or drafted:
                counts = (
                    len(saved.crossings) if saved else 0,
                    len(drafted.crossings) if drafted else 0,
                )
                rows.append(BleedRow(" → ".join(key), (key,), counts, pair=drafted or saved))
        return rows

    def _group_row(self, group: BleedGroup) -> BleedRow:
        directions = tuple(pair.key for pair in group.pairs)
        saved, drafted = (
            BleedGroup(group.name, _among(side, directions)).bleed
            for side in (self.saved, self.drafted)
        )
        return BleedRow(group.name, directions, (saved, drafted), is_group=True)

    def _nearest_rows(self, query: str) -> Iterator[BleedRow]:
        terms = [
            term.removeprefix("from:").removeprefix("to:") for term in query.casefold().split()
        ]
        for pair in self.nearest:
            name = " ↔ ".join(pair.ways)
            if all(term in name.casefold() for term in terms):
                yield BleedRow(name, (pair.ways, pair.ways[::-1]), aliases=pair)


def _by_direction(pairs: Sequence[BleedPair]) -> Pairs:
    return {pair.key: pair for pair in pairs}


def _among(pairs: Pairs, directions: Sequence[Direction]) -> tuple[BleedPair, ...]:
    return tuple(pairs[direction] for direction in directions if direction in pairs)


def _share_headings(bleeds: list[int]) -> dict[int, Heading]:
    """Give the headings, by the index of their first group, that set the worst groups apart."""
    if len(bleeds) < _GROUPS_WORTH_HEADINGS or not any(bleeds):
        return {}
    count = 1 + bisect.bisect_left(list(itertools.accumulate(bleeds)), sum(bleeds) / 2)
    return {
        0: Heading(f"{count} of {len(bleeds)} cause half the bleed"),
        count: Heading("the rest"),
    }
