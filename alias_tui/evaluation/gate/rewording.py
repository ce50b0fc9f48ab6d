"""Recognising a prompt whose spelling was mended, so that it does not count as deleted."""

import difflib
from collections import defaultdict
from dataclasses import replace

from alias_tui.model.baseline import Baseline
from alias_tui.model.turn import Turn
from alias_tui.model.workspace import Workspace

_LEAST_LIKENESS = 0.9  # This share of the two texts' characters must match.
_MOST_CANDIDATES = 30  # This keeps a wholesale replacement of probes from taking square time.


def rewordings(baseline: Baseline, later: Workspace) -> dict[Turn, Turn]:
    """Pair each turn that is gone with a new one that is nearly the same, in the same role."""
    recorded_turns, later_turns = {row.turn for row in baseline.turns}, set(later.turns)
    gone = [row for row in baseline.turns if row.turn not in later_turns]
    new = [turn for turn in later.turns if turn not in recorded_turns]
    if not gone or not new:
        return {}
    later_labels: defaultdict[Turn, dict[str, int]] = defaultdict(dict)
    for (turn, way), probe in later.labels.items():
        later_labels[turn][way] = probe.label
    new_by_labels: defaultdict[frozenset[tuple[str, int]], list[Turn]] = defaultdict(list)
    for turn in new:
        new_by_labels[frozenset(later_labels[turn].items())].append(turn)
    pairs: dict[Turn, Turn] = {}
    for row in gone:
        candidates = new_by_labels[frozenset(row.labels.items())]
        for turn in candidates[:_MOST_CANDIDATES]:
            if _is_nearly_the_same(row.turn, turn, baseline):
                pairs[row.turn] = turn
                candidates.remove(turn)
                break
    return pairs


def with_rewordings(baseline: Baseline, reworded: dict[Turn, Turn]) -> Baseline:
    """Give each reworded turn's record to its new wording."""
    if not reworded:
        return baseline
    return replace(
        baseline,
        turns=tuple(replace(row, turn=reworded.get(row.turn, row.turn)) for row in baseline.turns),
        buckets={
            name: tuple(reworded.get(turn, turn) for turn in turns)
            for name, turns in baseline.buckets.items()
        },
    )


def _is_nearly_the_same(old: Turn, new: Turn, baseline: Baseline) -> bool:
    # The release that wrote version 1 read a golden command as a prompt.
    if baseline.is_matcher_implied and old == Turn(new.text):
        return True
    if replace(old, text=new.text) != new:
        return False
    comparison = difflib.SequenceMatcher(None, old.text.lower(), new.text.lower())
    return comparison.quick_ratio() >= _LEAST_LIKENESS and comparison.ratio() >= _LEAST_LIKENESS
