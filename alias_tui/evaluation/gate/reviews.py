"""These checks fail if reviews show that misfires rose, or that wanted fires fell.

They count fires by any rule, the parent boost included. They name ways and counts, and never a
reviewed turn, since a gate's report is made to be shared.
"""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from alias_tui.evaluation.gate.bleed import ways_past_their_limit
from alias_tui.evaluation.gate.check import (
    NO_BASELINE,
    Check,
    Finding,
    is_material_rise,
    rise_limit,
    status_of,
)
from alias_tui.evaluation.gate.earlier import Alignment
from alias_tui.evaluation.gate.earlier_reviews import EarlierReviews
from alias_tui.evaluation.gate.recall import drop_limit, is_material_drop
from alias_tui.evaluation.scores import Scores
from alias_tui.matching.grid import Bools
from alias_tui.model.panel import Expectations
from alias_tui.text import counted, listed, moved

_WAYS_NAMED = 4


def check_reviews(
    scores: Scores, earlier: Alignment | None, limits: Expectations
) -> Iterator[Check]:
    if not scores.workspace.reviews:
        reason = "There are no reviews."
    elif earlier is None:
        reason = NO_BASELINE
    elif earlier.reviews is None:
        reason = "The baseline is too old to be compared on reviews. Record it again."
    else:
        yield _check_misfires(scores, earlier.reviews, earlier.is_new_way, limits)
        yield _check_wanted(scores, earlier.reviews, limits)
        return
    yield Check("misfires", "skip", "n/a", _misfire_limit(limits), reason)
    yield Check("wanted", "skip", "n/a", drop_limit(limits.wanted_drop), reason)


def _check_misfires(
    scores: Scores, earlier: EarlierReviews, is_new_way: Bools, limits: Expectations
) -> Check:
    was = earlier.misfires
    now = scores.reviews.matches.injected & earlier.unwanted
    before, after = was.total(), now.total()
    has_risen = is_material_rise(before, after, limits.misfire_rise, limits.misfire_rise_count)
    has_failed = has_risen or ways_past_their_limit(was, now, is_new_way, limits)

    def findings() -> list[Finding]:
        return _largest_first(scores, now.counts() - was.counts(), "misfires +")

    message = "Misfires have not risen materially."
    if has_failed:
        message = (
            f"Misfires, with patterns and parent boosts, went {before}→{after} on "
            f"{counted(earlier.count, 'review')}: {listed(findings(), _WAYS_NAMED)}."
        )
    figure = f"{moved(before, after)} with boosts, n {earlier.count}"
    limit = _misfire_limit(limits)
    return Check("misfires", status_of(has_failed), figure, limit, message, findings)


def _check_wanted(scores: Scores, earlier: EarlierReviews, limits: Expectations) -> Check:
    was = earlier.wanted_fires
    now = scores.reviews.matches.injected & earlier.wanted
    before, after, total = was.total(), now.total(), earlier.wanted.total()
    # A turn that another wanted way takes over, as in a split, is no loss to the way that had it.
    started = now - was
    falls = (was - now).only_turns(~started.filled_turns()).counts() - started.counts()
    has_way_fallen = (falls > np.maximum(1, limits.way_recall_drop * was.counts())).any()
    has_failed = has_way_fallen or is_material_drop(before - after, total, limits.wanted_drop)

    def findings() -> list[Finding]:
        return _largest_first(scores, was.counts() - now.counts(), "wanted fires −")

    figure = f"{moved(before, after)} of {total} fire"
    message = "Wanted fires have not fallen materially."
    if has_failed:
        message = f"Wanted fires fell, and {figure}: {listed(findings(), _WAYS_NAMED)}."
    limit = drop_limit(limits.wanted_drop)
    return Check("wanted", status_of(has_failed), figure, limit, message, findings)


def _misfire_limit(limits: Expectations) -> str:
    return rise_limit(limits.misfire_rise, limits.misfire_rise_count)


def _largest_first(scores: Scores, counts: NDArray[np.int64], wording: str) -> list[Finding]:
    ways = scores.corpus.ways
    way_indices = sorted(np.flatnonzero(counts > 0).tolist(), key=lambda index: -counts[index])
    return [
        Finding(f"{ways[index]}: {wording}{counts[index]}", ways[index]) for index in way_indices
    ]
