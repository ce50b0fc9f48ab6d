"""A replay says what the engine would fire in an author's real conversations."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from alias_tui.caching import cached_property
from alias_tui.evaluation.scores import Scores
from alias_tui.matching.grid import Grid, Indices
from alias_tui.matching.matches import Matches
from alias_tui.matching.prepared import PreparedTurns
from alias_tui.model.review import LoggedTurn, Traffic
from alias_tui.model.turn import Turn

# Turns are matched a block at a time, which bounds the memory. A block is a multiple of 64 turns,
# so that the blocks' grids can be joined as they are.
_BLOCK_TURNS = 2048
# This is given the number of distinct turns that are done, and of all. It may raise to stop.
Progress = Callable[[int, int], None]


class TrafficIndex:
    """Numbers the turns of some traffic, both as they were logged and without repeats."""

    def __init__(self, traffic: Traffic) -> None:
        self.traffic = traffic
        conversations = traffic.conversations
        self.logged = [turn for conversation in conversations for turn in conversation.turns]
        newest_first = sorted(conversations, key=lambda conversation: -conversation.modified)
        turns = (row.turn for conversation in newest_first for row in reversed(conversation.turns))
        self.distinct = list(dict.fromkeys(turns))
        column_of = {turn: column for column, turn in enumerate(self.distinct)}
        # These three arrays have an entry for each logged turn.
        self.columns = np.array([column_of[row.turn] for row in self.logged], np.intp)
        self.is_command = np.array([row.turn.is_command for row in self.logged], bool)
        lengths = [len(conversation.turns) for conversation in conversations]
        self.conversation_of = np.repeat(np.arange(len(conversations)), lengths)


class FireGrids(NamedTuple):
    semantic: Grid
    keyword: Grid
    injected: Grid


@dataclass(frozen=True)
class WayTraffic:
    id: str
    prompt_fires: int
    command_fires: int
    pattern_fires: int  # A regex fires the way this often, whether or not its alias does too.
    conversations: int  # The way fires semantically in this many.

    @property
    def fires(self) -> int:
        return self.prompt_fires + self.command_fires


@dataclass(frozen=True)
class ConversationTraffic:
    id: str
    prompts: int
    commands: int
    reach: int  # This many distinct ways fire semantically in the conversation.


@dataclass(frozen=True)
class TrafficFlip:
    logged: LoggedTurn
    way: str
    starts: bool
    is_semantic: bool  # Otherwise it is the fire by a regex that starts or stops.


@dataclass(frozen=True, eq=False)
class Replay:
    """The grids have a row for each of `ways`, and a column for each logged turn."""

    index: TrafficIndex
    ways: tuple[str, ...]
    grids: FireGrids
    blocks: tuple[Matches, ...] = ()  # These are kept only if edits are to be followed.

    @classmethod
    def of(
        cls,
        scores: Scores,
        index: TrafficIndex,
        progress: Progress | None = None,
        *,
        keep_matches: bool = False,
    ) -> Self:
        """Match all the turns, the newest first. Vectors are cached as they are made."""
        blocks, grids = [], []
        for matches in _match_blocks(
            scores, index.distinct, progress or (lambda done, total: None)
        ):
            grids.append(_grids_of(matches))
            if keep_matches:
                blocks.append(matches)
        ways = scores.corpus.ways
        return cls(index, ways, _as_logged(grids, len(ways), index), tuple(blocks))

    def following(self, scores: Scores, progress: Progress | None = None) -> Self:
        """Replay the same turns under other scores. This is quick if only aliases were edited."""
        if not self.blocks or self.blocks[0].corpus is not scores.corpus:
            return self.of(scores, self.index, progress, keep_matches=bool(self.blocks))
        blocks = tuple(
            block.with_aliases(scores.aliases).with_curve(scores.curve) for block in self.blocks
        )
        if blocks == self.blocks:
            return self
        grids = _as_logged(list(map(_grids_of, blocks)), len(self.ways), self.index)
        return replace(self, grids=grids, blocks=blocks)

    @cached_property
    def by_way(self) -> dict[str, WayTraffic]:
        """Each way's fires, with the busiest way first."""
        semantic = self.grids.semantic
        columns = (
            semantic.only_turns(~self.index.is_command).counts(),
            semantic.only_turns(self.index.is_command).counts(),
            self.grids.keyword.counts(),
            self._fires_in_conversation.sum(axis=1),
        )
        rows = zip(self.ways, np.column_stack(columns).tolist(), strict=True)
        ways = [WayTraffic(way, *counts) for way, counts in rows]
        ways.sort(key=lambda way: (-way.fires, -way.pattern_fires, way.id))
        return {way.id: way for way in ways}

    @cached_property
    def conversations(self) -> list[ConversationTraffic]:
        index = self.index
        conversations = index.traffic.conversations
        commands = np.bincount(
            index.conversation_of[index.is_command], minlength=len(conversations)
        )
        reaches = self._fires_in_conversation.sum(axis=0)
        return [
            ConversationTraffic(conversation.id, len(conversation.turns) - count, count, reach)
            for conversation, count, reach in zip(
                conversations, commands.tolist(), reaches.tolist(), strict=True
            )
        ]

    @property
    def mean_reach(self) -> float:
        """The mean reach of the conversations that have any turn."""
        reaches = [row.reach for row in self.conversations if row.prompts or row.commands]
        return sum(reaches) / max(1, len(reaches))

    def fired_on(self, logged_index: int) -> tuple[list[str], list[str]]:
        """List the ways that one logged turn fires semantically, and those it fires by any rule."""
        semantic, injected = (
            [self.ways[way_index] for way_index in np.flatnonzero(grid.of_turn(logged_index))]
            for grid in (self.grids.semantic, self.grids.injected)
        )
        return semantic, injected

    def turns_firing(self, way: str) -> tuple[list[Turn], list[Turn]]:
        """List the logged turns that fire a way semantically, and those that only a regex fires."""
        if way not in self.ways:
            return [], []
        semantic, keyword = (grid.of_way(self.ways.index(way)) for grid in self.grids[:2])
        return self._turns(np.flatnonzero(semantic)), self._turns(
            np.flatnonzero(keyword & ~semantic)
        )

    def flips_since(
        self, before: "Replay", renamed: dict[str, str] | None = None
    ) -> list[TrafficFlip]:
        """List the fires that differ from an earlier replay of the same turns, in file order.

        A regex's fire is listed only where the way's alias does not flip as well.
        """
        earlier_row = {(renamed or {}).get(way, way): row for row, way in enumerate(before.ways)}
        later_row = {way: row for row, way in enumerate(self.ways)}
        ways = list(later_row | earlier_row)
        was, now = (
            [grid.take_ways([rows.get(way, -1) for way in ways]) for grid in replay.grids[:2]]
            for replay, rows in ((before, earlier_row), (self, later_row))
        )
        semantic = was[0] ^ now[0]
        keyword = (was[1] ^ now[1]) - was[0] - now[0]
        flips = []
        for flipped, fires in zip((semantic, keyword), now, strict=True):
            way_indices, logged_indices = flipped.cells()
            columns = (logged_indices, way_indices, fires.at(way_indices, logged_indices))
            for logged_index, way_index, starts in zip(*(c.tolist() for c in columns), strict=True):
                logged = self.index.logged[logged_index]
                flip = TrafficFlip(logged, ways[way_index], starts, flipped is semantic)
                flips.append((logged_index, flip))
        return [flip for _, flip in sorted(flips, key=lambda numbered: numbered[0])]

    @cached_property
    def _fires_in_conversation(self) -> NDArray[np.bool_]:
        fires = np.zeros((len(self.ways), len(self.index.traffic.conversations)), bool)
        way_indices, logged_indices = self.grids.semantic.cells()
        fires[way_indices, self.index.conversation_of[logged_indices]] = True
        return fires

    def _turns(self, logged_indices: Indices) -> list[Turn]:
        return [self.index.logged[logged_index].turn for logged_index in logged_indices.tolist()]


def _match_blocks(scores: Scores, turns: Sequence[Turn], progress: Progress) -> Iterator[Matches]:
    for start in range(0, len(turns), _BLOCK_TURNS):
        block = turns[start : start + _BLOCK_TURNS]
        progress(start, len(turns))
        prepared = PreparedTurns(scores.corpus, block, with_every_score=False)

        def embedded(done: int, total: int, start: int = start, size: int = len(block)) -> None:
            progress(start + size * done // max(1, total), len(turns))

        vectors = scores.embedder.embed_without_keeping(prepared.texts, embedded)
        yield Matches.of(prepared, scores.curve, vectors).with_aliases(scores.aliases)


def _grids_of(matches: Matches) -> FireGrids:
    return FireGrids(matches.fires, matches.keyword_fires, matches.injected)


def _as_logged(blocks: Sequence[FireGrids], way_count: int, index: TrafficIndex) -> FireGrids:
    """Join the blocks' grids, and repeat each distinct turn's column wherever it was logged."""
    joined = (
        Grid.joined(way_count, [block[rule] for block in blocks])
        for rule in range(len(FireGrids._fields))
    )
    return FireGrids(*(grid.take_turns(index.columns) for grid in joined))
