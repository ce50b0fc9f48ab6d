"""These checks fail if a bucket fires more ways than it may, or materially more than it did."""

from collections.abc import Iterator

import numpy as np

from alias_tui.evaluation.gate.check import Check, Finding, status_of
from alias_tui.evaluation.gate.earlier import Alignment
from alias_tui.evaluation.gate.patterns import ways_with_edited_regexes
from alias_tui.evaluation.scores import Scores
from alias_tui.evaluation.tally import Breadth
from alias_tui.matching.grid import Grid
from alias_tui.matching.rules import ruling_on
from alias_tui.model.panel import BucketRule, Expectations
from alias_tui.text import counted, moved

_ROUNDING = 1e-9


def check_ceilings(
    scores: Scores, earlier: Alignment | None, expectations: Expectations
) -> Iterator[Check]:
    """Check each bucket that has a `max`, which needs no baseline. By default that is off_topic."""
    buckets = scores.workspace.panel.buckets
    if not buckets.get("off_topic"):
        yield Check("off_topic", "skip", "n/a", "max 0", "The panel has no off_topic prompts.")
    for name, turns in buckets.items():
        most = expectations.rule(name).max
        if turns and most is not None:
            yield _check_ceiling(scores, earlier, name, most)


def check_rises(
    scores: Scores, earlier: Alignment | None, expectations: Expectations
) -> Iterator[Check]:
    for name, breadth in scores.breadths().items():
        rule = expectations.rule(name)
        if breadth.counts and rule.max != 0:
            yield _check_rise(scores, earlier, name, breadth, rule)


def _check_ceiling(scores: Scores, earlier: Alignment | None, name: str, most: float) -> Check:
    matches = scores.panel.matches
    fires = matches.fires if most else _fires_that_break_silence(scores, earlier)
    columns = [scores.panel.table.turn_index[turn] for turn in scores.workspace.panel.buckets[name]]
    counts = fires.at(slice(None), np.array(columns)).sum(axis=0).tolist()
    over = [column for column, count in zip(columns, counts, strict=True) if count > most]

    def findings() -> Iterator[Finding]:
        for column in over:
            for way in scores.corpus.ways_on(fires, column):
                ruling = ruling_on(matches, way, column)
                how = f"by {ruling.rule}"
                if ruling.reading and ruling.fires:
                    how = f"at {ruling.reading.figure:.3f}"
                yield Finding(f"fires, {how},", ruling.way, matches.turns[column])

    too_many = f"more than {most:g} ways" if most else "a way"
    message = f"No {name} prompt fires {too_many}."
    if over:
        example = next(findings())
        message = f"{len(over)} of {len(counts)} {name} prompts fire {too_many}: {example}."
    return Check(
        name="off_topic" if name == "off_topic" else "ceiling",
        status=status_of(over),
        figure=f"max {max(counts)}, n {len(counts)}",
        limit=f"max {most:g}",
        message=message,
        list_findings=findings,
        bucket=None if name == "off_topic" else name,
        fault_count=sum(count for count in counts if count > most),
    )


def _fires_that_break_silence(scores: Scores, earlier: Alignment | None) -> Grid:
    """Give the semantic fires on the panel, and those by a strict or an edited regex.

    An old keyword that hovers at its floor is left out. It comes and goes with every refit, and
    would fail edits that have nothing to do with it.
    """
    matches = scores.panel.matches
    is_edited = np.zeros(len(scores.corpus.ways), bool)
    edited = ways_with_edited_regexes(scores, earlier) if earlier else ()
    is_edited[[scores.corpus.index_of[way] for way in edited]] = True
    by_regex = matches.prepared.outright_hits | matches.keyword_fires.only_ways(is_edited)
    return matches.fires | by_regex


def _check_rise(
    scores: Scores, earlier: Alignment | None, name: str, breadth: Breadth, rule: BucketRule
) -> Check:
    limit = f"mean +{rule.mean_rise:g}, max +{rule.max_rise:g}"
    table = scores.probes.table
    recorded = set(earlier.baseline.buckets.get(name, ())) if earlier else set()
    count_of = {
        column: count
        for column, count in zip(table.buckets[name].tolist(), breadth.counts, strict=True)
        if table.turns[column] in recorded
    }
    if not earlier or not count_of:
        figure = f"mean {breadth.mean:.1f}, max {breadth.max}, n {len(breadth.counts)}"
        message = f"No baseline holds these {name} prompts."
        return Check("breadth", "skip", figure, limit, message, bucket=name)

    def findings() -> Iterator[Finding]:
        for column in count_of:
            turn, was = table.turns[column], earlier.rows[column].fires
            now = [reading.way for reading in scores.fired_by(turn)]
            yield from (Finding("starts firing", way, turn) for way in now if way not in was)
            yield from (Finding("stops firing", way, turn) for way in was if way not in now)

    old = Breadth(tuple(len(earlier.rows[column].fires) for column in count_of))
    new = Breadth(tuple(count_of.values()))
    has_mean_risen = new.mean - old.mean > rule.mean_rise + _ROUNDING
    has_risen = has_mean_risen or new.max - old.max > rule.max_rise
    figures = f"mean {moved(old.mean, new.mean, '.1f')}, max {moved(old.max, new.max)}"
    message = f"The breadth of {name} has not risen materially."
    if has_risen:
        message = f"The breadth of {name} rose: {figures}, over {counted(len(count_of), 'prompt')}."
    figure = f"{figures}, n {len(count_of)}"
    return Check("breadth", status_of(has_risen), figure, limit, message, findings, name)
