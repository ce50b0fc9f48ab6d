"""These checks fail if reviews show that misfires rose, or that wanted fires fell.

They name ways and counts, and never a reviewed turn, since a gate's report is made to be shared.
"""

from collections.abc import Iterator

import numpy as np

from alias_tui.evaluation.changes import Changes
from alias_tui.evaluation.gate.check import NO_BASELINE, Check, Finding, rise_limit, status_of
from alias_tui.evaluation.gate.earlier import Alignment
from alias_tui.evaluation.roles import Role
from alias_tui.evaluation.scores import Scores
from alias_tui.model.panel import Expectations
from alias_tui.text import counted, listed, moved

_OLD_BASELINE = "The baseline is too old to be compared on reviews. Record it again."
_WAYS_NAMED = 4


def check_reviews(
    scores: Scores, earlier: Alignment | None, limits: Expectations
) -> Iterator[Check]:
    misfire_limit = rise_limit(limits.misfire_rise, limits.misfire_rise_count)
    wanted_limit = f"−{limits.wanted_drop * 100:g} points"
    review_count = len(scores.workspace.reviews)
    reviews = earlier.reviews if earlier and review_count else None
    if earlier is None or reviews is None:
        message = _OLD_BASELINE if earlier else NO_BASELINE
        message = message if review_count else "There are no reviews."
        yield Check("misfires", "skip", "n/a", misfire_limit, message)
        yield Check("wanted", "skip", "n/a", wanted_limit, message)
        return

    renamed = earlier.ids_of_reviewed_ways
    changes = Changes([(reviews, scores.reviews)], limits.weights, renamed)
    shifts = {way: s for way, s in changes.by_way.items() if way not in earlier.retired_ways}
    earlier_ways = [renamed.get(way, way) for way in reviews.matches.corpus.ways]
    is_compared = np.array([way not in earlier.retired_ways for way in earlier_ways], bool)
    fires = reviews.counted_fires(reviews.matches)
    misfires = (fires & reviews.table.grid(Role.MISFIRE)).counts() * is_compared
    wanted = reviews.table.grid(Role.WANTED)
    wanted_firing = (fires & wanted).counts() * is_compared

    rises = {way: shift.misfires_start - shift.misfires_stop for way, shift in shifts.items()}
    before, rise = int(misfires.sum()), sum(rises.values())
    misfires_of = dict(zip(earlier_ways, misfires.tolist(), strict=True))
    over = [
        way
        for way, way_rise in rises.items()
        if way_rise
        > max(limits.way_bleed_rise * misfires_of.get(way, 0), limits.way_bleed_rise_count)
    ]
    has_risen = over or rise > max(limits.misfire_rise * before, limits.misfire_rise_count)
    risen = _ranked(rises, "misfires +")
    figure = f"{moved(before, before + rise)}, n {review_count}"
    message = "Misfires have not risen materially."
    if has_risen:
        message = (
            f"Misfires went {before}→{before + rise} on {counted(review_count, 'review')}: "
            f"{listed(risen, _WAYS_NAMED)}."
        )
    yield Check("misfires", status_of(has_risen), figure, misfire_limit, message, lambda: risen)

    falls = {way: shift.wanted_stop - shift.wanted_start for way, shift in shifts.items()}
    total = int((wanted.counts() * is_compared).sum())
    before, fall = int(wanted_firing.sum()), sum(falls.values())
    firing_of = dict(zip(earlier_ways, wanted_firing.tolist(), strict=True))
    # As with intents, a single lost fire is never material, unless the limit is 0.
    least = 1 if limits.wanted_drop else 0
    has_way_fallen = any(
        way_fall > max(1, limits.way_recall_drop * firing_of.get(way, 0))
        and not _was_handed_over(changes, way, fall)
        for way, way_fall in falls.items()
    )
    has_fallen = has_way_fallen or fall > max(least, limits.wanted_drop * total)
    fallen = _ranked(falls, "wanted fires −")
    figure = f"{moved(before, before - fall)} of {total} fire"
    message = "Wanted fires have not fallen materially."
    if has_fallen:
        message = f"Wanted fires fell, and {figure}: {listed(fallen, _WAYS_NAMED)}."
    yield Check("wanted", status_of(has_fallen), figure, wanted_limit, message, lambda: fallen)


def _was_handed_over(changes: Changes, way: str, total_fall: int) -> bool:
    """Say whether other wanted ways start on the very turns where this one stops, as in a split."""
    if total_fall > 0:
        return False
    wanted = [(turn, other) for turn, other, role in changes.pairs() if role is Role.WANTED]
    taken = {turn for turn, other in wanted if other != way}
    return all(turn in taken for turn, other in wanted if other == way)


def _ranked(counts: dict[str, int], wording: str) -> list[Finding]:
    ways = sorted((way for way in counts if counts[way] > 0), key=lambda way: -counts[way])
    return [Finding(f"{way}: {wording}{counts[way]}", way) for way in ways]
