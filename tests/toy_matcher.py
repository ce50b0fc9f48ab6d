"""A matcher in which ways compete as plainly as can be: only the best way over the bar fires.

Register it with `monkeypatch.setitem(MATCHERS, "best", BestOnly())`.
"""

import numpy as np

from alias_tui.matching.single import Single, SingleMatches
from alias_tui.matching.grid import Grid


class BestOnlyMatches(SingleMatches):
    def _decide(self) -> Grid:
        scores = self.scores.of_texts(np.arange(len(self.prompts)))
        return super()._decide() & Grid.of(scores >= self.scores.highest)


class BestOnly(Single):
    id = "best"
    result = BestOnlyMatches
