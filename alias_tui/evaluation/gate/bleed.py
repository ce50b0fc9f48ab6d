"""These checks fail if bleed has risen materially: overall, for one way, or after a reply."""

from collections.abc import Iterator

import numpy as np

from alias_tui.evaluation.gate.check import (
    NO_BASELINE,
    Check,
    Finding,
    is_material_rise,
    rise_limit,
    status_of,
)
from alias_tui.evaluation.gate.earlier import Alignment
from alias_tui.evaluation.scores import Scores
from alias_tui.matching.grid import Bools, Grid
from alias_tui.matching.matches import Matches
from alias_tui.model.panel import Expectations
from alias_tui.text import counted, listed, moved

# A recorded curve is rounded, which alone must not put any of the blame on the bar.
_SAME_BAR = 2e-4
_WAYS_NAMED = 8


def check_bleed(scores: Scores, earlier: Alignment | None, limits: Expectations) -> Iterator[Check]:
    total_limit = rise_limit(limits.bleed_rise, limits.bleed_rise_count)
    way_limit = rise_limit(limits.way_bleed_rise, limits.way_bleed_rise_count)
    if earlier is None or not earlier.bleed.has_every_fire.any():
        message = "The baseline holds the fires of none of the prompts." if earlier else NO_BASELINE
        yield Check("bleed", "skip", str(scores.totals.bleed), total_limit, message)
        yield Check("way_bleed", "skip", "n/a", way_limit, message)
        return

    was = earlier.bleed.fired
    now = scores.probes.matches.fires & earlier.bleed.pairs
    before, after, compared = was.total(), now.total(), int(earlier.bleed.has_every_fire.sum())
    has_risen = is_material_rise(before, after, limits.bleed_rise, limits.bleed_rise_count)
    message = "Bleed has not risen materially."
    risen = []
    if has_risen:
        causes = _causes(scores, earlier, before, after)
        message = f"Bleed rose {before}→{after} on {counted(compared, 'prompt')}: {causes}."
        risen = np.flatnonzero(now.counts() > was.counts()).tolist()
    yield Check(
        "bleed",
        status_of(has_risen),
        f"{moved(before, after)}, n {compared}",
        total_limit,
        message,
        lambda: _findings(scores.probes.matches, was, now, risen),
    )

    over = ways_past_their_limit(was, now, earlier.is_new_way, limits)
    message = "No way's bleed has risen materially."
    if over:
        message = (
            f"Bleed rose for {_rises_of(over, scores, was, now)}. Tighten the alias, or accept the "
            "pairs that are meant with `alias-tui bleed --accept`."
        )
    yield Check(
        "way_bleed",
        status_of(over),
        f"{len(over)} of {counted(int(scores.corpus.competes.sum()), 'way')} rose",
        way_limit,
        message,
        lambda: _findings(scores.probes.matches, was, now, over),
    )


def check_bleed_after_reply(
    scores: Scores, earlier: Alignment | None, limits: Expectations
) -> Check:
    """Check the ways that other ways' intents fire after the neutral reply.

    `net` rewards an intent that fires after the reply, so without this check a way could gain by
    firing after any reply at all.
    """
    name = "bleed_after_reply"
    limit = rise_limit(limits.way_bleed_rise, limits.way_bleed_rise_count)
    if earlier is None or not earlier.bleed.after_reply.turn_count:
        message = "The baseline holds no intent after a reply." if earlier else NO_BASELINE
        return Check(name, "skip", "n/a", limit, message)
    pairs, was, compared = earlier.bleed.after_reply
    matches = scores.after_reply.matches
    now = matches.fires & pairs
    over = ways_past_their_limit(was, now, earlier.is_new_way, limits)
    message = "No way's bleed after a reply has risen materially."
    if over:
        message = f"After a neutral reply, bleed rose for {_rises_of(over, scores, was, now)}."
    figure = f"{moved(was.total(), now.total())}, n {compared}"
    return Check(
        name, status_of(over), figure, limit, message, lambda: _findings(matches, was, now, over)
    )


def ways_past_their_limit(
    was: Grid, now: Grid, is_new_way: Bools, limits: Expectations
) -> list[int]:
    """List the ways whose own wrong fires have risen materially."""
    before = was.counts()
    rises = now.counts() - before
    if rises.max(initial=0) <= limits.way_bleed_rise_count:
        return []
    if is_new_way.any():
        # A way that was split off another brings that way's wrong fires with it, and adds none.
        rises -= now.only_ways(is_new_way).only_turns((was - now).filled_turns()).counts()
    allowed = np.maximum(limits.way_bleed_rise * before, limits.way_bleed_rise_count)
    return [int(way_index) for way_index in np.flatnonzero(rises > allowed)]


def _rises_of(way_indices: list[int], scores: Scores, was: Grid, now: Grid) -> str:
    ways, before, after = scores.corpus.ways, was.counts(), now.counts()
    rises = [f"{ways[index]}, {before[index]}→{after[index]}" for index in way_indices]
    return listed(rises, _WAYS_NAMED, "; ")


def _findings(matches: Matches, was: Grid, now: Grid, way_indices: list[int]) -> Iterator[Finding]:
    ways, turns = matches.corpus.ways, matches.turns
    rises, started = now.counts() - was.counts(), now - was
    worst_first = sorted(way_indices, key=lambda way_index: -rises[way_index])
    for way_index in worst_first:
        yield Finding(f"{ways[way_index]}: bleed {rises[way_index]:+}", ways[way_index])
    for way_index in worst_first:
        for turn_index in np.flatnonzero(started.of_way(way_index)).tolist():
            yield Finding("starts firing", ways[way_index], turns[turn_index])


def _causes(scores: Scores, earlier: Alignment, before: int, after: int) -> str:
    """Say how much of a rise is the aliases' doing, and how much the bar's."""
    at_old_bar = after
    if abs(earlier.curve.bar - scores.bar) > _SAME_BAR:
        fires = scores.probes.matches.with_curve(earlier.curve).fires
        at_old_bar = (fires & earlier.bleed.pairs).total()
    rise_by = {
        "the aliases": at_old_bar - before,
        f"the bar ({moved(earlier.curve.bar, scores.bar, '.3f')})": after - at_old_bar,
    }
    causes = sorted(rise_by, key=lambda cause: -rise_by[cause])
    return ", ".join(f"{rise_by[cause]:+} by {cause}" for cause in causes if rise_by[cause])
