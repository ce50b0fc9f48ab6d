"""How edits of aliases move the bar, so that a search can keep it still.

The bar is the score at which a way fires. The engine fits it to the cosines between the calibration
probes and their ways' aliases, so an edit of one alias can move the bar of every way.
"""

import numpy as np

from alias_tui.embedding.encoder import Floats
from alias_tui.evaluation.calibration import fit_probes
from alias_tui.evaluation.scores import Scores
from alias_tui.model.way import Alias

_NUDGE = 1e-3  # A cosine is raised by this much to measure how the bar follows it.


class Refit:
    """Follows the fit as one way after another is tuned."""

    def __init__(self, scores: Scores) -> None:
        self._scores = scores
        self._cosines = scores.fitted_cosines.copy()

    def linear_drift(self, way: str) -> tuple[Floats, float]:
        """Give a slope and an offset for any new alias of a way.

        `slope @ vector + offset` is about how far the bar then moves, with the earlier ways' edits.
        """
        rows, probes = self._probes_of(way)
        start = self._embed([self._scores.aliases[way].text])[0]
        drift, slope = self._drift(self._cosines), np.zeros_like(start)
        for row, probe in zip(rows, probes, strict=True):
            nudged = self._cosines.copy()
            nudged[row] += _NUDGE
            slope += (self._drift(nudged) - drift) / _NUDGE * probe
        return slope, drift - float(slope @ start)

    def record_alias(self, way: str, alias: Alias) -> None:
        rows, probes = self._probes_of(way)
        if rows:
            self._cosines[rows] = probes @ self._embed([alias.text])[0]

    def _probes_of(self, way: str) -> tuple[list[int], Floats]:
        table = self._scores.probes.table
        # Where files share an id, the fit takes the last file, and an edit goes to the first.
        # An edit of such a way therefore cannot move the bar.
        rows = [] if self._scores.workspace.ways[way].twins else table.fitted_rows_of.get(way, [])
        return rows, self._embed([table.fitted[row].turn.text for row in rows])

    def _drift(self, cosines: Floats) -> float:
        scores = self._scores
        fit = fit_probes(cosines, scores.probes.table.fitted_labels)
        return scores.curves.choose(fit).bar - scores.bar

    def _embed(self, texts: list[str]) -> Floats:
        return self._scores.embedder.embed(texts, shareable=True)
