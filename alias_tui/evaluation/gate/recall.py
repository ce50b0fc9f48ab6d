"""Intents that fired still do, overall and for each way."""

from collections.abc import Iterator
from dataclasses import dataclass

from alias_tui.evaluation.gate.check import Check, Finding, status_of
from alias_tui.evaluation.scores import Scores
from alias_tui.storage.baseline import Baseline, WayRecord
from alias_tui.matching.reading import Reading
from alias_tui.evaluation.roles import Role
from alias_tui.text import counted, moved, share


@dataclass(frozen=True)
class _Recall:
    """A way's intents that the baseline also has."""

    way: str
    n: int
    before: int
    after: int
    lost: list[Reading]
    close_calls: int  # Among the lost: the engine may well still fire them.


def check_recall(scores: Scores, baseline: Baseline | None) -> Iterator[Check]:
    limits = scores.workspace.panel.expectations
    overall_limit = f"−{limits.recall_drop * 100:g} points"
    way_limit = f"−{limits.way_recall_drop:.0%} of its fires"
    if baseline is None:
        total = scores.total()
        figure, message = share(total.firing, total.intents), "There is no baseline."
        yield Check("recall", None, "skip", figure, overall_limit, message)
        yield Check("way_recall", None, "skip", "n/a", way_limit, message)
        return
    recorded = (way for way in scores.competitors if way in baseline.ways)
    recalls = [_recall(scores, way, baseline.ways[way]) for way in recorded]
    yield _overall(recalls, limits.recall_drop, overall_limit)
    fallen = {
        recall.way: reason
        for recall in recalls
        if (reason := _fall(recall, limits.way_recall_drop) or _gutting(scores, recall, baseline))
    }
    findings = tuple(
        finding
        for recall in recalls
        if recall.way in fallen
        for finding in (Finding(f"{recall.way}: {fallen[recall.way]}", recall.way), *_lost(recall))
    )
    message = "; ".join(f"{way}: {reason}" for way, reason in fallen.items())
    message = f"Recall fell for {message}." if fallen else "No way's recall has fallen materially."
    figure = f"{len(fallen)} of {counted(len(recalls), 'way')} fell"
    yield Check("way_recall", None, status_of(fallen), figure, way_limit, message, findings)


def _recall(scores: Scores, way: str, record: WayRecord) -> _Recall:
    fires = scores.fires(way)
    now = {str(scores.index.prompts[at]): at for at in scores.rows(way, Role.INTENT).tolist()}
    fired = [now[prompt] for prompt in record.firing if prompt in now]
    common = [*fired, *(now[prompt] for prompt in record.missed if prompt in now)]
    lost = [scores.matches.reading(way, place) for place in fired if not fires[place]]
    close_calls = sum(reading.is_close for reading in lost)
    return _Recall(way, len(common), len(fired), int(fires[common].sum()), lost, close_calls)


def _overall(recalls: list[_Recall], drop: float, limit: str) -> Check:
    n, before, after = (sum(getattr(r, key) for r in recalls) for key in ("n", "before", "after"))
    if not n:
        return Check(
            "recall", None, "skip", "n/a", limit, "The baseline holds none of the intents."
        )
    # In a small workspace one intent is more than the limit, and one is never material.
    has_fallen = before - after > max(1 if drop else 0, drop * n)
    figure = f"{moved(before, after)} of {n} fire"
    message = f"Recall fell: {figure}." if has_fallen else "Recall has not fallen materially."
    findings = tuple(finding for recall in recalls for finding in _lost(recall))
    return Check("recall", None, status_of(has_fallen), figure, limit, message, findings)


def _fall(recall: _Recall, drop: float) -> str | None:
    net_loss = recall.before - recall.after
    is_silenced = recall.after == 0 and recall.before > 1 and drop < 1
    if is_silenced or net_loss - recall.close_calls > drop * recall.before:
        return f"{recall.before}→{recall.after} of {recall.n} intents fire"
    return None


def _gutting(scores: Scores, recall: _Recall, baseline: Baseline) -> str | None:
    """A much shorter alias is fine only if its intents show that nothing was lost."""
    before, after = baseline.ways[recall.way].words, len(scores.aliases[recall.way].text.split())
    if after * 2 >= before or (recall.after and recall.after >= recall.before):
        return None
    if scores.workspace.panel.expectations.way_recall_drop >= 1:
        return None
    proof = (
        f"{recall.before}→{recall.after} intents fire" if recall.before else "no intent fires it"
    )
    return f"its alias shrank from {before} to {counted(after, 'word')}, and {proof}"


def _lost(recall: _Recall) -> Iterator[Finding]:
    for reading in recall.lost:
        yield Finding(f"stops firing, at {reading.figure:.3f},", recall.way, reading.prompt)
