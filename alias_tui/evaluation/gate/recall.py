"""These checks fail if too many intents that fired no longer do, overall or for one way."""

from collections.abc import Iterator

import numpy as np

from alias_tui.evaluation.gate.check import NO_BASELINE, Check, Finding, status_of
from alias_tui.evaluation.gate.earlier import Alignment, RecordedIntents
from alias_tui.evaluation.gate.gutting import (
    count_proving_fires,
    has_alias_changed_subject,
    shrinkage,
)
from alias_tui.evaluation.scores import Scores
from alias_tui.matching.grid import Grid
from alias_tui.matching.matches import Matches
from alias_tui.matching.reading import Reading
from alias_tui.model.panel import Expectations
from alias_tui.text import counted, listed, moved, share

# An alias that has shrunk or changed its subject must be seen to fire this often where it should.
_FEWEST_PROVING_FIRES = 2
_WAYS_NAMED = 8


def check_recall(scores: Scores, earlier: Alignment | None, limits: Expectations) -> Check:
    if earlier is None:
        figure = share(scores.totals.firing, scores.totals.intents)
        return Check("recall", "skip", figure, drop_limit(limits.recall_drop), NO_BASELINE)
    return _check_overall("recall", "Recall", scores.probes.matches, earlier.intents, limits)


def check_recall_after_reply(
    scores: Scores, earlier: Alignment | None, limits: Expectations
) -> Check:
    name, subject = "recall_after_reply", "Recall after a reply"
    if earlier is None:
        return Check(name, "skip", "n/a", drop_limit(limits.recall_drop), NO_BASELINE)
    matches = scores.after_reply.matches
    return _check_overall(name, subject, matches, earlier.intents_after_reply, limits)


def check_way_recall(scores: Scores, earlier: Alignment | None, limits: Expectations) -> Check:
    limit = f"−{limits.way_recall_drop:.0%} of its fires"
    if earlier is None:
        return Check("way_recall", "skip", "n/a", limit, NO_BASELINE)
    reasons = dict(_ways_that_lost_intents(scores, earlier, limits.way_recall_drop))
    if limits.way_recall_drop < 1:
        for way, reason in _gutted_aliases(scores, earlier):
            reasons.setdefault(way, reason)

    def findings() -> Iterator[Finding]:
        matches = scores.probes.matches
        lost = earlier.intents.fired - matches.fires
        for way, reason in reasons.items():
            yield Finding(f"{way}: {reason}", way)
            yield from map(_lost_finding, _readings(matches, lost, way))

    message = "No way's recall has fallen materially."
    if reasons:
        named = [f"{way}: {reason}" for way, reason in reasons.items()]
        message = f"Recall fell for {listed(named, _WAYS_NAMED, '; ')}."
    compared = int((~earlier.is_new_way[: len(scores.aliases)]).sum())
    figure = f"{len(reasons)} of {counted(compared, 'way')} fell"
    return Check("way_recall", status_of(reasons), figure, limit, message, findings)


def drop_limit(drop: float) -> str:
    return f"−{drop * 100:g} points"


def is_material_drop(lost: int, total: int, drop: float) -> bool:
    """Say whether more than `drop` of `total` was lost. One loss passes, unless `drop` is 0."""
    return lost > max(1 if drop else 0, drop * total)


def _check_overall(
    name: str, subject: str, matches: Matches, recorded: RecordedIntents, limits: Expectations
) -> Check:
    limit = drop_limit(limits.recall_drop)
    total = recorded.pairs.total() + recorded.gone_count
    if not total:
        return Check(name, "skip", "n/a", limit, "The baseline holds none of these intents.")
    before = recorded.fired.total() + recorded.gone_fired_count
    after = int(recorded.firing_counts(matches.fires).sum())

    def findings() -> Iterator[Finding]:
        lost = recorded.fired - matches.fires
        for way_index in np.flatnonzero(lost.counts()).tolist():
            yield from map(_lost_finding, _readings(matches, lost, matches.corpus.ways[way_index]))

    has_fallen = is_material_drop(before - after, total, limits.recall_drop)
    figure = f"{moved(before, after)} of {total} fire"
    message = f"{subject} has not fallen materially."
    if has_fallen:
        message = f"{subject} fell: {figure}."
    return Check(name, status_of(has_fallen), figure, limit, message, findings)


def _ways_that_lost_intents(
    scores: Scores, earlier: Alignment, drop: float
) -> Iterator[tuple[str, str]]:
    """List the ways that lost more than `drop` of their firing intents, each with its figures."""
    matches, recorded = scores.probes.matches, earlier.intents
    old_counts, new_counts = recorded.fired.counts(), recorded.firing_counts(matches.fires)
    for way_index in np.flatnonzero(old_counts - new_counts > drop * old_counts).tolist():
        way = scores.corpus.ways[way_index]
        before, after = old_counts[way_index], new_counts[way_index]
        # A way that was split off has few intents, so one loss among them says little.
        if earlier.is_new_way[way_index] and before - after == 1:
            continue
        # The engine may well still fire an intent that was lost by a close call.
        lost = _readings(matches, recorded.fired - matches.fires, way)
        close_calls = sum(reading.is_close for reading in lost)
        is_silenced = after == 0 and before > 1
        if is_silenced or before - after - close_calls > drop * before:
            figures = f"{before}→{after} of {recorded.pairs.of_way(way_index).sum()} intents fire"
            cause = scores.ineligible.get(way)
            yield way, f"{figures}, as {cause}" if cause else figures


def _gutted_aliases(scores: Scores, earlier: Alignment) -> Iterator[tuple[str, str]]:
    """List the aliases that lost most of their words or their subject, and are not seen to work.

    Without this, a way with few intents could be silenced and only its bleed would change.
    """
    for way, recorded in earlier.edited_aliases(scores).items():
        if recorded is None or not recorded.words:
            continue
        has_changed_subject = has_alias_changed_subject(way, recorded, scores)
        harm = shrinkage(way, recorded, scores)
        if not harm and has_changed_subject:
            harm = "its alias is no longer about the same subject"
        if not harm:
            continue
        fired = earlier.intents.fired.of_way(scores.corpus.index_of[way])
        has_kept_every_fire = fired.any() and scores.fires(way)[fired].all()
        needed = 1 if has_kept_every_fire and not has_changed_subject else _FEWEST_PROVING_FIRES
        if count_proving_fires(scores, way) < needed:
            yield way, f"{harm}, and too few intents fire to show that it still works"


def _readings(matches: Matches, pairs: Grid, way: str) -> list[Reading]:
    if way not in matches.aliases:
        return []
    turn_indices = np.flatnonzero(pairs.of_way(matches.corpus.index_of[way])).tolist()
    return [matches.reading(way, turn_index) for turn_index in turn_indices]


def _lost_finding(reading: Reading) -> Finding:
    stage = f" and {reading.state}" if reading.stage else ""
    return Finding(f"stops firing, at {reading.figure:.3f}{stage},", reading.way, reading.turn)
