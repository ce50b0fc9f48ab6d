"""Choosing the real turns that are most worth an author's review."""

import itertools
import zlib
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from typing import Literal

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from alias_tui.evaluation.mining import NEAR_DUPLICATE
from alias_tui.evaluation.roles import Role
from alias_tui.evaluation.scores import Scores
from alias_tui.evaluation.traffic.replay import Progress, Replay, match_in_blocks
from alias_tui.matching.grid import Bools, Grid
from alias_tui.matching.reading import Reading, Ruling
from alias_tui.matching.rules import injected_rulings
from alias_tui.model.review import LoggedTurn, Review
from alias_tui.model.turn import Turn
from alias_tui.storage.formats.reviews import reviewed_turn_fault

CardReason = Literal["teaches", "random", "unjudged", "chosen"]
RANDOM_EVERY = 3  # One turn in this many is drawn at random, and estimates are made from those.
_CANDIDATES = 5
_FIRES_AT_A_GLANCE = 5
_COMPARED_CHARACTERS = 300
_COMPARED_REVIEWS = 2000
# Each near-repeat that is passed over costs an encode, so a queue gives up after this many.
_MOST_NEAR_REPEATS = 5000


class ReviewCard(Struct, frozen=True):
    """A turn to judge, with what fires on it and what nearly does."""

    review: Review  # This holds what is judged so far. Each fire that is not is `undecided`.
    reason: CardReason
    fires: tuple[Ruling, ...]
    candidates: tuple[Reading, ...]  # These are the highest ways that do not fire.


def next_cards(
    scores: Scores, replay: Replay | None, count: int, passed_over: Collection[Turn] = ()
) -> list[ReviewCard]:
    """Give the next turns to review. The same reviews and traffic always give the same queue.

    Reviews on which a way has started to fire come first, but take at most half of the queue while
    there are fresh turns. Turns in `passed_over` were skipped or are in hand, and are left out.
    """
    unjudged = list(itertools.islice(_unfinished_reviews(scores, passed_over), count))
    fresh: list[tuple[CardReason, Review]] = []
    if replay:
        room = count - len(unjudged[: -(-count // 2)])
        for reason, row in itertools.islice(_fresh_turns(scores, replay, passed_over), room):
            fresh.append((reason, blank_review(row, is_random=reason == "random")))
    unjudged = unjudged[: count - len(fresh)]
    reasons: list[CardReason] = ["unjudged"] * len(unjudged)
    reasons += [reason for reason, _ in fresh]
    return cards_for(scores, [*unjudged, *(review for _, review in fresh)], reasons)


def blank_review(row: LoggedTurn, *, is_random: bool = False) -> Review:
    return Review(
        row.turn, wrong=(), conversation=row.conversation, uuid=row.uuid, is_random=is_random
    )


def cards_for(
    scores: Scores, reviews: Sequence[Review], reasons: Sequence[CardReason]
) -> list[ReviewCard]:
    """Put what fires today beside each review, be it stored or still blank."""
    if not reviews:
        return []
    matches = scores.match([review.turn for review in reviews], with_every_score=False)
    competitors = scores.competitors
    figures = np.array([matches.figures(way) for way in competitors]).reshape(-1, len(reviews))
    cards = []
    for turn_index, (review, reason) in enumerate(zip(reviews, reasons, strict=True)):
        fires = injected_rulings(matches, turn_index)
        fired = [ruling.way for ruling in fires]
        ranked = (competitors[way_index] for way_index in np.argsort(-figures[:, turn_index]))
        nearest = itertools.islice((way for way in ranked if way not in fired), _CANDIDATES)
        candidates = tuple(matches.reading(way, turn_index) for way in nearest)
        cards.append(ReviewCard(review.with_fires(fired), reason, tuple(fires), candidates))
    return cards


def with_wrong_fires_noted(
    scores: Scores, reviews: Sequence[Review], progress: Progress | None = None
) -> list[Review]:
    """Give each review a true list of wrong ways. One with no list rejects today's other fires."""
    unlisted = list(dict.fromkeys(review.turn for review in reviews if review.wrong is None))
    fired: dict[Turn, list[str]] = {}
    for matches in match_in_blocks(scores, unlisted, progress):
        fired |= matches.ways_by_turn(matches.injected)
    noted = []
    for review in reviews:
        seen = fired[review.turn] if review.wrong is None else review.wrong
        wrong = tuple(way for way in seen if review.judgement_of(way) == "wrong")
        undecided = tuple(way for way in review.undecided if way not in review.named_ways)
        noted.append(replace(review, wrong=wrong, undecided=undecided))
    return noted


def _unfinished_reviews(scores: Scores, passed_over: Collection[Turn]) -> Iterator[Review]:
    """Give the reviews on whose turn a way fires that the author has not judged there.

    A fire that has started since the review counts as a misfire, so it is always offered. One that
    was left undecided counts neither way, so it is not offered on a near-repeat.
    """
    matches, reviews = scores.reviews.matches, scores.workspace.reviews
    way_indices, turn_indices = (matches.fires | matches.keyword_fires).cells()
    started, undecided = set[int](), set[int]()
    for way_index, turn_index in zip(way_indices.tolist(), turn_indices.tolist(), strict=True):
        way, review = scores.corpus.ways[way_index], reviews[turn_index]
        if review.turn not in passed_over and review.judgement_of(way) is None:
            (undecided if way in review.undecided else started).add(turn_index)
    yield from (reviews[turn_index] for turn_index in sorted(started))
    if undecided - started:
        settled = (review.turn for index, review in enumerate(reviews) if index not in undecided)
        seen = _SeenTurns(scores, [*settled, *passed_over][-_COMPARED_REVIEWS:])
        unfinished = (reviews[turn_index] for turn_index in sorted(undecided - started))
        yield from (review for review in unfinished if seen.add(review.turn))


def _fresh_turns(
    scores: Scores, replay: Replay, passed_over: Collection[Turn]
) -> Iterator[tuple[CardReason, LoggedTurn]]:
    """Give unreviewed turns, never one that nearly repeats an earlier one."""
    logged = replay.index.logged
    earlier = dict.fromkeys((*scores.workspace.review_of, *passed_over))
    is_open = np.array([row.turn not in earlier for row in logged], bool)
    seen = _SeenTurns(scores, list(earlier)[-_COMPARED_REVIEWS:])
    teacher = _Teacher(scores, replay, is_open)
    shuffled = iter(sorted(np.flatnonzero(is_open).tolist(), key=lambda i: _lot(logged[i], i)))

    # The count goes on from earlier queues, so that even queues of one turn have a random share.
    offered = len(earlier)
    while seen.near_repeats < _MOST_NEAR_REPEATS:
        reason: CardReason = "teaches"
        logged_index = None if offered % RANDOM_EVERY == RANDOM_EVERY - 1 else teacher.best()
        if logged_index is None:
            reason, logged_index = "random", next(shuffled, None)
        if logged_index is None:
            return
        row = logged[logged_index]
        teacher.close(logged_index)
        if not reviewed_turn_fault(row.turn) and seen.add(row.turn):
            teacher.note_offered(logged_index)
            offered += 1
            yield reason, row


def _lot(row: LoggedTurn, logged_index: int) -> int:
    """Give a turn its place in a shuffle that stays the same from one run to the next."""
    return zlib.crc32(f"{row.uuid or logged_index} {row.turn.digest}".encode(errors="replace"))


class _Teacher:
    """Ranks turns by what judging them would teach.

    A judgement of a way teaches more the busier the way is, and the fewer of its fires have been
    judged so far. A turn's worth is the sum over the ways that it fires, for the effort of
    judging it, which grows quickly once its fires no longer fit in one glance.
    """

    def __init__(self, scores: Scores, replay: Replay, is_open: Bools) -> None:
        self._fires: Grid = replay.grids.semantic | replay.grids.keyword
        self._way_indices, self._logged_indices = self._fires.cells()
        self._traffic = self._fires.counts()
        fire_counts = np.bincount(self._logged_indices, minlength=len(is_open))
        self._efforts = _FIRES_AT_A_GLANCE + fire_counts**2 / _FIRES_AT_A_GLANCE
        reviews = scores.reviews
        is_judged = reviews.table.grid(Role.WANTED, Role.MISFIRE)
        judged = reviews.counted_fires(reviews.matches) & is_judged
        self._judged = judged.counts().astype(np.float64)
        self._is_open = is_open.copy()
        self._texts = [_compared_text(row.turn) for row in replay.index.logged]
        self._indices_by_text: dict[str, list[int]] = {}
        for logged_index, text in enumerate(self._texts):
            self._indices_by_text.setdefault(text, []).append(logged_index)
        self._worths = self._turn_worths()

    def best(self) -> int | None:
        worths = self._worths * self._is_open
        return int(worths.argmax()) if worths.any() else None

    def close(self, logged_index: int) -> None:
        self._is_open[self._indices_by_text[self._texts[logged_index]]] = False

    def note_offered(self, logged_index: int) -> None:
        self._judged += self._fires.of_turn(logged_index)
        self._worths = self._turn_worths()

    def _turn_worths(self) -> NDArray[np.float64]:
        way_worths = np.sqrt(self._traffic) / (1 + self._judged)
        worths = np.bincount(
            self._logged_indices, way_worths[self._way_indices], len(self._is_open)
        )
        return np.asarray(worths / self._efforts, np.float64)


class _SeenTurns:
    def __init__(self, scores: Scores, turns: Sequence[Turn]) -> None:
        self._embedder = scores.embedder
        self._texts = set(map(_compared_text, turns))
        self._vectors = self._embedder.embed(sorted(self._texts))
        self.near_repeats = 0

    def add(self, turn: Turn) -> bool:
        """Add a turn unless it nearly repeats one that was seen, and say whether it was added."""
        text = _compared_text(turn)
        if text in self._texts:
            return False
        self._texts.add(text)
        vector = self._embedder.embed([text])
        if not len(self._vectors):
            self._vectors = vector
        elif (self._vectors @ vector[0] > NEAR_DUPLICATE).any():
            self.near_repeats += 1
            return False
        else:
            self._vectors = np.vstack((self._vectors, vector))
        return True


def _compared_text(turn: Turn) -> str:
    return " ".join(turn.headline[:_COMPARED_CHARACTERS].lower().split())
