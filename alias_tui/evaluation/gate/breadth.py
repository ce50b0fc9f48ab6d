"""These checks fail if a bucket fires more ways than it may, or materially more than it did."""

from collections.abc import Iterator

from alias_tui.evaluation.gate.check import Check, Finding, status_of
from alias_tui.evaluation.gate.earlier import Alignment
from alias_tui.evaluation.scores import Breadth, Scores
from alias_tui.matching.rules import injected_rulings
from alias_tui.model.panel import BucketRule, Expectations
from alias_tui.text import counted, moved

_ROUNDING = 1e-9


def check_ceilings(scores: Scores, expectations: Expectations) -> Iterator[Check]:
    """Check each bucket that has a `max`, which needs no baseline. By default that is off_topic."""
    buckets = scores.workspace.panel.buckets
    if not buckets.get("off_topic"):
        yield Check("off_topic", "skip", "n/a", "max 0", "The panel has no off_topic prompts.")
    for name, turns in buckets.items():
        most = expectations.rule(name).max
        if turns and most is not None:
            yield _check_ceiling(scores, name, most)


def check_rises(
    scores: Scores, earlier: Alignment | None, expectations: Expectations
) -> Iterator[Check]:
    for name, breadth in scores.breadths().items():
        rule = expectations.rule(name)
        if breadth.counts and rule.max != 0:
            yield _check_rise(scores, earlier, name, breadth, rule)


def _check_ceiling(scores: Scores, name: str, most: float) -> Check:
    matches = scores.panel_matches
    # Breadth counts semantic fires, but a bucket that must fire nothing must do so by any rule.
    fires = matches.fires if most else matches.injected
    columns = [matches.turns.index(turn) for turn in scores.workspace.panel.buckets[name]]
    counts = [int(fires.of_turn(column).sum()) for column in columns]
    over = [column for column, count in zip(columns, counts, strict=True) if count > most]

    def findings() -> Iterator[Finding]:
        for column in over:
            for ruling in injected_rulings(matches, column):
                if ruling.reading and ruling.fires:
                    text = f"fires, at {ruling.reading.figure:.3f},"
                    yield Finding(text, ruling.way, matches.turns[column])
                elif not most:
                    yield Finding(f"fires, by {ruling.rule},", ruling.way, matches.turns[column])

    too_many = f"more than {most:g} ways" if most else "a way"
    message = f"No {name} prompt fires {too_many}."
    if over:
        example = next(findings())
        message = f"{len(over)} of {len(counts)} {name} prompts fire {too_many}: {example}."
    check, bucket = ("off_topic", None) if name == "off_topic" else ("ceiling", name)
    figure = f"max {max(counts)}, n {len(counts)}"
    return Check(check, status_of(over), figure, f"max {most:g}", message, findings, bucket)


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
