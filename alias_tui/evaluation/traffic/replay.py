"""A replay says what the engine would fire in an author's real conversations."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import takewhile
from typing import NamedTuple

import numpy as np
from msgspec import Struct, structs
from numpy.typing import NDArray

from alias_tui.caching import cached_property
from alias_tui.evaluation.scores import Scores
from alias_tui.matching.grid import ABSENT, Bools, Grid
from alias_tui.matching.matches import Matches, changed_aliases
from alias_tui.matching.prepared import PreparedTurns
from alias_tui.model.review import LoggedTurn, Traffic
from alias_tui.model.turn import Turn

# Turns are matched a block at a time, which bounds the memory. The first blocks are small, so that
# a cold replay soon has something to show. Each is a multiple of 64 turns, as `Grid.joined` needs.
_FIRST_BLOCK_TURNS = 128
_BLOCK_TURNS = 2048
# A turn's matches take about 8 kB. Past this many turns only the prepared turns are kept, which
# take most of the time and little of the memory, and each edit reads the vectors again.
_MOST_KEPT_TURNS = 30_000
# This is given the number of distinct turns that are done, and of all. It may raise to stop.
Progress = Callable[[int, int], None]


class TrafficIndex:
    """Numbers the turns of some traffic, both as they were logged and without repeats."""

    def __init__(self, traffic: Traffic) -> None:
        self.traffic = traffic
        conversations = traffic.conversations
        self.logged = [turn for conversation in conversations for turn in conversation.turns]
        self._newest_first = sorted(conversations, key=lambda conversation: -conversation.modified)
        turns = (
            row.turn for conversation in self._newest_first for row in reversed(conversation.turns)
        )
        self.distinct = list(dict.fromkeys(turns))
        column_of = {turn: column for column, turn in enumerate(self.distinct)}
        # These three arrays have an entry for each logged turn.
        self.columns = np.array([column_of[row.turn] for row in self.logged], np.intp)
        self.is_command = np.array([row.turn.is_command for row in self.logged], bool)
        lengths = [len(conversation.turns) for conversation in conversations]
        self.conversation_of = np.repeat(np.arange(len(conversations)), lengths)

    @cached_property
    def logged_of(self) -> dict[Turn, LoggedTurn]:
        """The first occurrence of each distinct turn."""
        return {row.turn: row for row in reversed(self.logged)}

    def newest(self, distinct_count: int) -> "TrafficIndex":
        """Give the newest traffic, back to where it would take more distinct turns than this."""
        if distinct_count >= len(self.distinct):
            return self
        is_covered = set(self.distinct[:distinct_count]).__contains__
        kept = {}
        for conversation in self._newest_first:
            rows = list(takewhile(lambda row: is_covered(row.turn), reversed(conversation.turns)))
            if rows:
                kept[conversation.id] = replace(conversation, turns=tuple(reversed(rows)))
            if len(rows) < len(conversation.turns):
                break
        in_order = tuple(kept[whole.id] for whole in self.traffic.conversations if whole.id in kept)
        return TrafficIndex(structs.replace(self.traffic, conversations=in_order))


class FireGrids(NamedTuple):
    semantic: Grid
    keyword: Grid
    injected: Grid


class WayTraffic(Struct, frozen=True):
    id: str
    prompt_fires: int
    command_fires: int
    pattern_fires: int  # A regex fires the way this often, whether or not its alias does too.
    conversations: int  # The way fires semantically in this many.

    @property
    def fires(self) -> int:
        return self.prompt_fires + self.command_fires


class ConversationTraffic(Struct, frozen=True):
    id: str
    prompts: int
    commands: int
    reach: int  # This many distinct ways fire semantically in the conversation.


class TrafficFlip(Struct, frozen=True):
    logged: LoggedTurn
    way: str
    starts: bool
    is_semantic: bool  # Otherwise it is the fire by a regex that starts or stops.


@dataclass(frozen=True, eq=False)
class Replay:
    """The grids have a row for each of `ways`, and a column for each logged turn."""

    index: TrafficIndex
    scores: Scores  # The turns were matched with the ways and the curve of these scores.
    grids: FireGrids
    # The blocks of turns, and their matches, are kept only if edits are to be followed.
    prepared: tuple[PreparedTurns, ...] = ()
    blocks: tuple[Matches, ...] = ()

    @classmethod
    def of(
        cls,
        scores: Scores,
        index: TrafficIndex,
        progress: Progress | None = None,
        *,
        will_follow: bool = False,
        known: Sequence[PreparedTurns] = (),
        show_partial: Callable[["Replay"], None] | None = None,
    ) -> "Replay":
        """Match all the turns, the newest first. Vectors are cached as they are made.

        While the encoder is at work, `show_partial` is given replays of ever more turns.
        `will_follow` spends memory on making `following` quick.
        """
        prepared: list[PreparedTurns] = []
        blocks: list[Matches] = []
        grids: list[FireGrids] = []

        def replay_of(covered: TrafficIndex) -> "Replay":
            as_logged = _as_logged(grids, len(scores.corpus.ways), covered)
            return cls(covered, scores, as_logged, tuple(prepared), tuple(blocks))

        done, encoded_count = 0, scores.embedder.encoded_count
        for matches in match_in_blocks(scores, index.distinct, progress, known):
            grids.append(_grids_of(matches))
            if will_follow:
                prepared.append(matches.prepared)
            if will_follow and len(index.distinct) <= _MOST_KEPT_TURNS:
                blocks.append(matches)
            done += len(matches.turns)
            is_cold = scores.embedder.encoded_count > encoded_count
            if show_partial and is_cold and done < len(index.distinct):
                show_partial(replay_of(index.newest(done)))
                encoded_count = scores.embedder.encoded_count
        return replay_of(index)

    @property
    def ways(self) -> tuple[str, ...]:
        return self.scores.corpus.ways

    def is_true_of(self, scores: Scores) -> bool:
        """Say whether other scores have the same ways and curve, and so fire just the same."""
        own = self.scores
        is_same_engine = own.corpus is scores.corpus and own.curve == scores.curve
        return is_same_engine and not changed_aliases(own.aliases, scores.aliases)

    def following(self, scores: Scores, progress: Progress | None = None) -> "Replay":
        """Replay the same turns under other scores. This is quick if only aliases were edited."""
        if self.is_true_of(scores):
            return self
        if self.scores.corpus is not scores.corpus:
            return self.of(scores, self.index, progress, will_follow=bool(self.prepared))
        if not self.blocks:
            known = self.prepared
            return self.of(scores, self.index, progress, will_follow=bool(known), known=known)
        blocks = tuple(
            block.with_aliases(scores.aliases).with_curve(scores.curve) for block in self.blocks
        )
        grids = _as_logged(list(map(_grids_of, blocks)), len(self.ways), self.index)
        return replace(self, scores=scores, grids=grids, blocks=blocks)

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
        ways_on, grids = self.scores.corpus.ways_on, self.grids
        return ways_on(grids.semantic, logged_index), ways_on(grids.injected, logged_index)

    def turns_firing(self, way: str) -> tuple[list[Turn], list[Turn]]:
        """List the logged turns that fire a way semantically, and those that only a regex fires."""
        if way not in self.ways:
            return [], []
        semantic, keyword = (grid.of_way(self.ways.index(way)) for grid in self.grids[:2])
        return self._turns(semantic), self._turns(keyword & ~semantic)

    def flips_since(
        self, before: "Replay", renamed: Mapping[str, str] | None = None
    ) -> list[TrafficFlip]:
        """List the fires that differ from an earlier replay of the same turns, in file order.

        A regex's fire is listed only where the way's alias does not flip as well.
        """
        earlier_row = {(renamed or {}).get(way, way): row for row, way in enumerate(before.ways)}
        later_row = {way: row for row, way in enumerate(self.ways)}
        ways = list(later_row | earlier_row)
        was, now = (
            [grid.take_ways([rows.get(way, ABSENT) for way in ways]) for grid in replay.grids[:2]]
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

    def _turns(self, is_chosen: Bools) -> list[Turn]:
        return [self.index.logged[index].turn for index in np.flatnonzero(is_chosen).tolist()]


def match_in_blocks(
    scores: Scores,
    turns: Sequence[Turn],
    progress: Progress | None = None,
    known: Sequence[PreparedTurns] = (),
) -> Iterator[Matches]:
    """Match very many private turns, without keeping their vectors in the embedder's memory.

    `known` holds the blocks that an earlier call prepared of the same turns, for the same corpus.
    """
    progress = progress or (lambda done, total: None)
    start, known_blocks = 0, iter(known)
    while start < len(turns):
        block = turns[start : start + min(max(start, _FIRST_BLOCK_TURNS), _BLOCK_TURNS)]
        progress(start, len(turns))
        prepared = next(known_blocks, None)
        prepared = prepared or PreparedTurns(scores.corpus, block, with_every_score=False)

        def embedded(done: int, total: int, start: int = start, size: int = len(block)) -> None:
            progress(start + size * done // max(1, total), len(turns))

        vectors = scores.embedder.embed_to_disk_only(prepared.texts, embedded)
        yield Matches.of(prepared, scores.curve, vectors).with_aliases(scores.aliases)
        start += len(block)


def _grids_of(matches: Matches) -> FireGrids:
    return FireGrids(matches.fires, matches.keyword_fires, matches.injected)


def _as_logged(blocks: Sequence[FireGrids], way_count: int, index: TrafficIndex) -> FireGrids:
    """Join the blocks' grids, and repeat each distinct turn's column wherever it was logged."""
    joined = (
        Grid.joined(way_count, [block[rule] for block in blocks])
        for rule in range(len(FireGrids._fields))
    )
    return FireGrids(*(grid.take_turns(index.columns) for grid in joined))
