"""Recognising a prompt whose spelling was mended, so that it does not count as deleted."""

import difflib
from collections import defaultdict
from dataclasses import replace

from alias_tui.model.baseline import Baseline
from alias_tui.model.turn import Turn
from alias_tui.model.workspace import Workspace

_LEAST_LIKENESS = 0.9  # This share of the two texts' characters must match.
# Past this many pairs of a gone and a new prompt, the change is no mending of typos.
_MOST_PAIRS_TRIED = 2_000


def rewordings(baseline: Baseline, later: Workspace) -> dict[Turn, Turn]:
    """Pair each turn that is gone with a new one that is nearly the same, in the same role."""
    recorded_turns, later_turns = {row.turn for row in baseline.turns}, set(later.turns)
    gone = [row for row in baseline.turns if row.turn not in later_turns]
    new = [turn for turn in later.turns if turn not in recorded_turns]
    if not 0 < len(gone) * len(new) <= _MOST_PAIRS_TRIED:
        return {}
    later_labels: defaultdict[Turn, dict[str, int]] = defaultdict(dict)
    for (turn, way), probe in later.labels.items():
        later_labels[turn][way] = probe.label
    pairs: dict[Turn, Turn] = {}
    for row in gone:
        for turn in new:
            if later_labels[turn] == row.labels and _is_nearly_the_same(row.turn, turn):
                pairs[row.turn] = turn
                new.remove(turn)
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


def _is_nearly_the_same(old: Turn, new: Turn) -> bool:
    if replace(old, text=new.text) != new:
        return False
    comparison = difflib.SequenceMatcher(None, old.text.lower(), new.text.lower())
    return comparison.quick_ratio() >= _LEAST_LIKENESS and comparison.ratio() >= _LEAST_LIKENESS
