"""These checks fail if bleed has risen materially, overall or for one way."""

from collections.abc import Iterator

import numpy as np

from alias_tui.evaluation.gate.check import NO_BASELINE, Check, Finding, rise_limit, status_of
from alias_tui.evaluation.gate.earlier import Alignment
from alias_tui.evaluation.scores import Scores
from alias_tui.model.panel import Expectations
from alias_tui.text import counted, listed, moved

# A recorded curve is rounded, which alone must not put any of the blame on the bar.
_SAME_BAR = 2e-4
_WAYS_NAMED = 8


def check_bleed(scores: Scores, earlier: Alignment | None, limits: Expectations) -> Iterator[Check]:
    total_limit = rise_limit(limits.bleed_rise, limits.bleed_rise_count)
    way_limit = rise_limit(limits.way_bleed_rise, limits.way_bleed_rise_count)
    if earlier is None or not earlier.has_every_fire.any():
        message = "The baseline holds the fires of none of the prompts." if earlier else NO_BASELINE
        yield Check("bleed", "skip", str(scores.totals.bleed), total_limit, message)
        yield Check("way_bleed", "skip", "n/a", way_limit, message)
        return

    ways, turns = scores.corpus.ways, scores.probes.table.turns
    was = earlier.fires & earlier.bleed_pairs
    now = scores.probes.matches.fires & earlier.bleed_pairs
    before, after = was.counts(), now.counts()
    rises = after - before

    def findings(way_indices: list[int]) -> Iterator[Finding]:
        way_indices = sorted(way_indices, key=lambda way_index: -rises[way_index])
        yield from (Finding(f"{ways[i]}: bleed {rises[i]:+}", ways[i]) for i in way_indices)
        started = now - was
        for way_index in way_indices:
            for turn_index in np.flatnonzero(started.of_way(way_index)).tolist():
                yield Finding("starts firing", ways[way_index], turns[turn_index])

    old_total, new_total = int(before.sum()), int(after.sum())
    compared = int(earlier.has_every_fire.sum())
    has_risen = new_total - old_total > max(limits.bleed_rise * old_total, limits.bleed_rise_count)
    message = "Bleed has not risen materially."
    if has_risen:
        causes = _causes(scores, earlier, old_total, new_total)
        message = f"Bleed rose {old_total}→{new_total} on {counted(compared, 'prompt')}: {causes}."
    risen = np.flatnonzero(rises > 0).tolist() if has_risen else []
    figure = f"{moved(old_total, new_total)}, n {compared}"
    yield Check(
        "bleed", status_of(has_risen), figure, total_limit, message, lambda: findings(risen)
    )

    allowed = np.maximum(limits.way_bleed_rise * before, limits.way_bleed_rise_count)
    over = np.flatnonzero(rises > allowed).tolist()
    message = "No way's bleed has risen materially."
    if over:
        named = [f"{ways[i]}, {before[i]}→{after[i]}" for i in over]
        message = (
            f"Bleed rose for {listed(named, _WAYS_NAMED, '; ')}. Tighten the alias, or accept the "
            "pairs that are meant with `alias-tui bleed --accept`."
        )
    figure = f"{len(over)} of {counted(len(scores.competitors), 'way')} rose"
    yield Check("way_bleed", status_of(over), figure, way_limit, message, lambda: findings(over))


def _causes(scores: Scores, earlier: Alignment, old_total: int, new_total: int) -> str:
    """Say how much of a rise is the aliases' doing, and how much the bar's."""
    at_old_bar = new_total
    if abs(earlier.curve.bar - scores.bar) > _SAME_BAR:
        fires = scores.probes.matches.with_curve(earlier.curve).fires
        at_old_bar = int((fires & earlier.bleed_pairs).counts().sum())
    rise_by = {
        "the aliases": at_old_bar - old_total,
        f"the bar ({moved(earlier.curve.bar, scores.bar, '.3f')})": new_total - at_old_bar,
    }
    causes = sorted(rise_by, key=lambda cause: -rise_by[cause])
    return ", ".join(f"{rise_by[cause]:+} by {cause}" for cause in causes if rise_by[cause])
