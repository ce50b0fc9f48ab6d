"""These checks fail if too many intents that fired no longer do, overall or for one way."""

from collections.abc import Iterator

import numpy as np

from alias_tui.evaluation.gate.check import NO_BASELINE, Check, Finding, status_of
from alias_tui.evaluation.gate.earlier import Alignment
from alias_tui.evaluation.scores import Scores
from alias_tui.matching.grid import Grid
from alias_tui.matching.matches import Matches
from alias_tui.matching.reading import Reading
from alias_tui.model.panel import Expectations
from alias_tui.text import counted, listed, moved, share

# An alias whose cosine to its former self is under this is about something else.
_SAME_SUBJECT = 0.6
_FEWEST_INTENTS_TO_VOUCH = 2
_WAYS_NAMED = 8


def check_recall(scores: Scores, earlier: Alignment | None, limits: Expectations) -> Check:
    if earlier is None:
        figure = share(scores.totals.firing, scores.totals.intents)
        return Check("recall", "skip", figure, _overall_limit(limits), NO_BASELINE)
    gone = earlier.intents_of_gone_ways
    return _check_overall("recall", "Recall", scores.probes.matches, earlier.intents, gone, limits)


def check_recall_after_reply(
    scores: Scores, earlier: Alignment | None, limits: Expectations
) -> Check:
    name, subject = "recall_after_reply", "Recall after a reply"
    if earlier is None:
        return Check(name, "skip", "n/a", _overall_limit(limits), NO_BASELINE)
    matches = scores.after_reply.matches
    return _check_overall(name, subject, matches, earlier.intents_after_reply, (0, 0), limits)


def check_way_recall(scores: Scores, earlier: Alignment | None, limits: Expectations) -> Check:
    limit = f"−{limits.way_recall_drop:.0%} of its fires"
    if earlier is None:
        return Check("way_recall", "skip", "n/a", limit, NO_BASELINE)
    matches, ways = scores.probes.matches, scores.corpus.ways
    intents, fired = earlier.intents
    lost = fired - matches.fires
    before, after = fired.counts(), (intents & matches.fires).counts()

    reasons: dict[str, str] = {}
    drop = limits.way_recall_drop
    for way_index in np.flatnonzero(before - after > drop * before).tolist():
        way = ways[way_index]
        # The engine may well still fire an intent that was lost by a close call.
        close_calls = sum(reading.is_close for reading in _readings(matches, lost, way))
        is_silenced = after[way_index] == 0 and before[way_index] > 1
        if (
            is_silenced
            or before[way_index] - after[way_index] - close_calls > drop * before[way_index]
        ):
            total = intents.of_way(way_index).sum()
            reasons[way] = f"{before[way_index]}→{after[way_index]} of {total} intents fire"
            if way in scores.ineligible:
                reasons[way] += f", as {scores.ineligible[way]}"
    if drop < 1:
        for way, harm in _gutted_aliases(scores, earlier):
            was, now = (int(counts[scores.corpus.index_of[way]]) for counts in (before, after))
            firing = max(now, scores.tally(way).firing + scores.tally(way).wanted_firing)
            if now < was or firing < _FEWEST_INTENTS_TO_VOUCH:
                proof = f"{moved(was, now)} intents fire" if was else "too few intents vouch for it"
                reasons.setdefault(way, f"{harm}, and {proof}")

    def findings() -> Iterator[Finding]:
        for way, reason in reasons.items():
            yield Finding(f"{way}: {reason}", way)
            yield from map(_lost_finding, _readings(matches, lost, way))

    message = "No way's recall has fallen materially."
    if reasons:
        named = [f"{way}: {reason}" for way, reason in reasons.items()]
        message = f"Recall fell for {listed(named, _WAYS_NAMED, '; ')}."
    compared = len(scores.aliases.keys() & earlier.baseline.ways)
    figure = f"{len(reasons)} of {counted(compared, 'way')} fell"
    return Check("way_recall", status_of(reasons), figure, limit, message, findings)


def _overall_limit(limits: Expectations) -> str:
    return f"−{limits.recall_drop * 100:g} points"


def _check_overall(
    name: str,
    subject: str,
    matches: Matches,
    recorded: tuple[Grid, Grid],
    of_gone_ways: tuple[int, int],
    limits: Expectations,
) -> Check:
    intents, fired = recorded
    total = int(intents.counts().sum()) + of_gone_ways[0]
    if not total:
        message = "The baseline holds none of the intents."
        return Check(name, "skip", "n/a", _overall_limit(limits), message)
    before = int(fired.counts().sum()) + of_gone_ways[1]
    after = int((intents & matches.fires).counts().sum())

    def findings() -> Iterator[Finding]:
        lost = fired - matches.fires
        for way_index in np.flatnonzero(lost.counts()).tolist():
            yield from map(_lost_finding, _readings(matches, lost, matches.corpus.ways[way_index]))

    # In a small workspace one intent is more than the limit, and one is never material.
    drop = limits.recall_drop
    has_fallen = before - after > max(1 if drop else 0, drop * total)
    figure = f"{moved(before, after)} of {total} fire"
    message = (
        f"{subject} fell: {figure}." if has_fallen else f"{subject} has not fallen materially."
    )
    return Check(name, status_of(has_fallen), figure, _overall_limit(limits), message, findings)


def _gutted_aliases(scores: Scores, earlier: Alignment) -> Iterator[tuple[str, str]]:
    """List the aliases that lost most of their words or their subject, each with what happened."""
    for way, recorded in earlier.baseline.ways.items():
        alias = scores.aliases.get(way)
        former = recorded.source.alias if recorded.source else None
        if alias is None or alias is former or alias == former or not recorded.words:
            continue
        words = len(alias.text.split())
        if words * 2 < recorded.words:
            yield way, f"its alias shrank from {recorded.words} to {counted(words, 'word')}"
        elif former:
            old_vector, new_vector = scores.embedder.embed(
                [former.text, alias.text], shareable=True
            )
            if old_vector @ new_vector < _SAME_SUBJECT:
                yield way, "its alias is no longer about the same subject"


def _readings(matches: Matches, pairs: Grid, way: str) -> list[Reading]:
    if way not in matches.aliases:
        return []
    turn_indices = np.flatnonzero(pairs.of_way(matches.corpus.index_of[way])).tolist()
    return [matches.reading(way, turn_index) for turn_index in turn_indices]


def _lost_finding(reading: Reading) -> Finding:
    stage = f" and {reading.state}" if reading.stage else ""
    return Finding(f"stops firing, at {reading.figure:.3f}{stage},", reading.way, reading.turn)
