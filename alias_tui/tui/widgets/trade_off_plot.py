"""Intents that fire against bleed, as the bar slides."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import plotext
from textual.content import Content

from alias_tui.evaluation.health import sliding_totals
from alias_tui.evaluation.scores import Scores, Tally
from alias_tui.tui.content import DIM, KEY, WARN, bold, line, lines
from alias_tui.tui.widgets.plot import begin_figure, finished_figure

_SAVED, _SAVED_BAR, _BAR = "·", "○", "●"
_BELOW, _ABOVE, _STEPS = 0.06, 0.16, 23  # The bars that are tried, around those in use.


@dataclass(frozen=True)
class TradeOff:
    saved: Scores
    draft: Scores
    saved_totals: list[Tally]
    draft_totals: list[Tally]

    @classmethod
    def of(cls, saved: Scores, draft: Scores) -> Self:
        low, high = sorted((saved.bar, draft.bar))
        bars = sorted({low, high, *np.linspace(low - _BELOW, high + _ABOVE, _STEPS).tolist()})
        totals = sliding_totals(saved, bars)
        return cls(saved, draft, totals, totals if draft is saved else sliding_totals(draft, bars))

    def plot(self, width: int, height: int) -> Content:
        has_draft = self.draft is not self.saved
        begin_figure(width, height - 1)
        both = (*self.saved_totals, *self.draft_totals)
        for set_ticks, values, count in (
            (plotext.xticks, [total.bleed for total in both], max(2, width // 12)),
            (plotext.yticks, [total.firing for total in both], max(2, height // 4)),
        ):
            ticks = sorted(
                set(np.linspace(min(values), max(values), count).round().astype(int).tolist())
            )
            set_ticks(ticks, list(map(str, ticks)))
        curves = [(self.saved_totals, _SAVED)] if has_draft else []
        for totals, marker in (*curves, (self.draft_totals, "braille")):
            plotext.plot(
                [its.bleed for its in totals], [its.firing for its in totals], marker=marker
            )
        for scores, marker in ((self.saved, _SAVED_BAR), (self.draft, _BAR)):
            plotext.scatter([scores.total().bleed], [scores.total().firing], marker=marker)
        legend = line(
            ("⠊ draft  " if has_draft else "", KEY),
            (f"{_SAVED}{_SAVED_BAR} saved  " if has_draft else "", DIM),
            (f"{_BAR} bar {self.draft.bar:.3f}", bold(WARN)),
            ("  better is up and left" if width > 56 or not has_draft else "", DIM),
        )
        return lines([legend, finished_figure({_BAR: bold(WARN), _SAVED_BAR: "bold"})])
