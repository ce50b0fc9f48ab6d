"""Sliding the bar."""

import numpy as np

from alias_tui.matching.matches import Matches
from alias_tui.matching.grid import Indices


def bar_for_recall(
    matches: Matches, positions: Indices, places: Indices, firing: int, preferred: float
) -> float:
    """A bar at which `firing` of these (way, prompt) pairs fire, or as nearly as can be.

    Of the many such bars it is the nearest to `preferred`.
    """
    by_bar = matches.by_bar[places]
    needed = firing - int(matches.fires.at(positions[~by_bar], places[~by_bar]).sum())
    scores = np.sort(matches.scores.at(positions[by_bar], places[by_bar]))[::-1]
    needed = max(0, min(needed, len(scores)))
    highest = float(scores[needed - 1]) if needed else np.inf
    lowest = float(np.nextafter(scores[needed], np.float32(2))) if needed < len(scores) else -np.inf
    return min(max(preferred, lowest), highest)
