"""Whether a change made the whole workspace better."""

import functools
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from typing import Literal

from alias_tui.evaluation.changes import Changes, Shift
from alias_tui.evaluation.scores import Scores, Tally
from alias_tui.matching.diff import CAUSES
from alias_tui.matching.sliding import bar_for_recall
from alias_tui.text import counted, moved

Verdict = Literal["better", "worse", "same", "trade-off"]

# Of n flips that fall either way by chance, the lead of one side is under 2·√n 19 times in 20.
_CHANCE = 2


def verdict_of(before: Tally, after: Tally) -> Verdict:
    gains = (after.firing - before.firing, before.bleed - after.bleed)
    if not any(gains):
        return "same"
    return "better" if min(gains) >= 0 else "worse" if max(gains) <= 0 else "trade-off"


def totals_text(before: Tally, after: Tally) -> str:
    firing = f"{moved(before.firing, after.firing)} of {moved(before.intents, after.intents)}"
    if not (before.intents or after.intents):
        return f"firing n/a, bleed {moved(before.bleed, after.bleed)}"
    first = moved(before.first, after.first)
    return f"firing {firing}, first {first}, bleed {moved(before.bleed, after.bleed)}"


@dataclass(frozen=True, eq=False)
class Outcome:
    """The verdict is cheap. The rest is worked out when it is first asked for."""

    before: Scores
    after: Scores
    renamed: Mapping[str, str] = field(default_factory=dict)  # From old ids to new.

    @property
    def verdict(self) -> Verdict:
        return verdict_of(self.before.total(), self.after.total())

    @functools.cached_property
    def changes(self) -> Changes:
        return Changes(self.before, self.after, self.renamed)

    @functools.cached_property
    def bleed_at_same_recall(self) -> int:
        after, firing = self.after, self.before.total().firing
        if after.total().firing == firing:
            return after.total().bleed
        positions, places = after.index.intent_cells
        counts = after.matches.corpus.eligible[positions]
        bar = bar_for_recall(
            after.matches, positions[counts], places[counts], firing, self.before.bar
        )
        return after.with_curve(after.curve.with_bar(bar)).total().bleed

    @property
    def rank(self) -> tuple[int, int, int]:
        """Sorts changes of one workspace, best first."""
        standing = {"better": 0, "worse": 2}.get(self.verdict, 1)
        return standing, self.bleed_at_same_recall, -self.after.total().firing

    @functools.cached_property
    def is_too_small(self) -> bool:
        """Whether the difference may be chance: few flips, or nearly as many each way."""
        shift = self.changes.shift()
        lead, flips = abs(shift.fixes - shift.costs), shift.fixes + shift.costs
        is_all_close = flips <= 2 * _CHANCE**2 and sum(self.changes.close_calls) == flips
        # A trade-off has many flips each way by its nature; there, each kind must be unclear.
        kinds = ((shift.intents_start, shift.intents_stop), (shift.bleeds_start, shift.bleeds_stop))
        leads = ((lead, flips), *((abs(one - other), one + other) for one, other in kinds))
        is_clear = any(n and its_lead >= _CHANCE * n**0.5 for its_lead, n in leads)
        return bool(flips) and (is_all_close or not is_clear)

    @property
    def totals(self) -> str:
        return totals_text(self.before.total(), self.after.total())

    @property
    def headline(self) -> str:
        return f"{self.verdict.upper()}: {self.totals}"

    @property
    def at_same_recall(self) -> str:
        bleed = moved(self.before.total().bleed, self.bleed_at_same_recall)
        return f"At the same recall, bleed {bleed}."

    @property
    def confidence(self) -> str:
        shift = self.changes.shift()
        if not shift:
            return "No intent or bleed starts or stops firing."
        close = sum(self.changes.close_calls)
        doubt = " That is too small a difference to trust." if self.is_too_small else ""
        flips = f"{counted(shift.fixes, 'flip')} for the better and {shift.costs:,} for the worse"
        return f"{flips}; {counted(close, 'close call')} among them.{doubt}"

    def causes(self) -> list[tuple[str, Shift]]:
        """What the edits, the rivals and the refit each did, in the order of CAUSES."""
        bars = self.before.bar, self.after.bar
        places = ".4f" if round(bars[0], 3) == round(bars[1], 3) and bars[0] != bars[1] else ".3f"
        bar = f"the refit, bar {moved(*bars, places)}"
        names = ("the edits", "on rivals", bar)
        return [(n, self.changes.shift(None, c)) for n, c in zip(names, CAUSES, strict=True)]

    def lines(self) -> list[str]:
        """What follows the headline."""
        causes = [f"{name}: {shift}" for name, shift in self.causes() if shift]
        is_moved = self.before.total().firing != self.after.total().firing
        recall = [self.at_same_recall] if is_moved else []
        return [*recall, self.confidence, *(line[0].upper() + line[1:] + "." for line in causes)]

    def most_changed(self, count: int) -> tuple[list[str], list[str]]:
        """The ways that gained most, and those that lost most."""
        net = {way: shift.fixes - shift.costs for way, shift in self.changes.by_way.items()}
        ranked = sorted(net, key=lambda way: -abs(net[way]))
        return [w for w in ranked if net[w] > 0][:count], [w for w in ranked if net[w] <= 0][:count]

    def as_json(self) -> dict[str, object]:
        shift = self.changes.shift()
        return {
            "verdict": self.verdict,
            "before": self.before.total().as_json(),
            "totals": self.after.total().as_json(),
            "bleed_at_same_recall": self.bleed_at_same_recall,
            "flips": {
                "fixes": shift.fixes,
                "costs": shift.costs,
                "close_calls": sum(self.changes.close_calls),
                "too_small": self.is_too_small,
                **{str(cause): asdict(self.changes.shift(None, cause)) for cause in CAUSES},
            },
        }
