"""An outcome says whether a change made the whole workspace better."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import Literal

from alias_tui.caching import cached_property
from alias_tui.evaluation.changes import Changes
from alias_tui.evaluation.fairness import Fairness
from alias_tui.evaluation.flips import Shift, signed
from alias_tui.evaluation.gate.check import Check
from alias_tui.evaluation.gate.coverage import describe_removals
from alias_tui.evaluation.gate.earlier import Alignment, EarlierState, Removal
from alias_tui.evaluation.gate.judging import GateResult, judge
from alias_tui.evaluation.roles import Role
from alias_tui.evaluation.scores import Scores
from alias_tui.evaluation.tally import Tally, compared_tallies
from alias_tui.matching.diff import CAUSES, Cause
from alias_tui.model.turn import Turn
from alias_tui.text import counted, moved

Verdict = Literal["better", "worse", "same", "trade-off"]
_SAME_BAR = 1e-6


class StartingPoint:
    """The scores that changes are judged from, with all that their outcomes can share."""

    def __init__(
        self,
        scores: Scores,
        baseline: EarlierState | None = None,
        removals: Iterable[Removal] = (),
    ) -> None:
        """`baseline` is the recorded one, if there is one that the gate would use."""
        self.scores = scores
        self.baseline = baseline
        self._removals = tuple(removals)

    @cached_property
    def state(self) -> EarlierState:
        return EarlierState.of(self.scores, self._removals)

    @cached_property
    def failing(self) -> list[set[str]]:
        """The checks that fail already: first by themselves, and then against the baseline."""
        results = [judge(self.scores, None)]
        if self.baseline:
            results.append(judge(self.scores, self.baseline))
        return [{check.title for check in result.failures} for result in results]

    def outcome(self, after: Scores, renamed: Mapping[str, str] | None = None) -> "Outcome":
        return Outcome(self, after, renamed or {})


@dataclass(frozen=True)
class BarMove:
    """What a moved bar does by itself, with the aliases held as they are after the change."""

    before: float
    after: float
    misses: int
    bleed: int
    panel_fires: int
    net: float

    def __str__(self) -> str:
        counts = f"misses {self.misses:+}, bleed {self.bleed:+}, panel {self.panel_fires:+}"
        return f"bar {moved(self.before, self.after, '.3f')}: {counts}"


@dataclass(frozen=True, eq=False)
class Outcome:
    """Each part is worked out when it is first asked for, and may wait for the encoder then."""

    start: StartingPoint
    after: Scores
    renamed: Mapping[str, str] = field(default_factory=dict)  # This maps old ids to new ones.

    @property
    def before(self) -> Scores:
        return self.start.scores

    @cached_property
    def verdict(self) -> Verdict:
        if self.before is self.after:
            return "same"
        if self.new_failures:
            return "worse"
        if not self.changes.total:
            return "same"
        if self.changes.is_within_chance:
            return "trade-off"
        if self.net < 0:
            return "worse"
        # Even an accepted removal takes away evidence that might have told against the change.
        has_removed_turns = any(removal.turn for removal in self._earlier.removals)
        return "trade-off" if has_removed_turns else "better"

    @property
    def net(self) -> float:
        return 0.0 if self.before is self.after else self.changes.total.net

    @cached_property
    def changes(self) -> Changes:
        sides = list(zip(self.before.evidence, self.after.evidence, strict=True))
        return Changes(sides, self.before.weights, self.renamed, self._fairness.is_void)

    @cached_property
    def gate(self) -> GateResult:
        """The gate's result with the earlier side in place of a baseline."""
        return judge(self.after, self.start.state, self.renamed)

    @cached_property
    def new_failures(self) -> list[Check]:
        """The checks that passed before the change and fail after it, against either state."""
        results = [self.gate]
        if self.start.baseline:
            results.append(judge(self.after, self.start.baseline, self.renamed))
        failures: dict[str, Check] = {}
        for result, failing_before in zip(results, self.start.failing, strict=True):
            for check in result.failures:
                if check.title not in failing_before:
                    failures.setdefault(check.title, check)
        return list(failures.values())

    @cached_property
    def totals(self) -> tuple[Tally, Tally]:
        """The totals before and after, both without the intents that stand in an edited alias."""
        before, after = self.before.totals, self.after.totals
        if self.before is not self.after:
            for turn, way, former_id in self._fairness.pasted:
                before = _without_intent(before, self.before, turn, former_id)
                after = _without_intent(after, self.after, turn, way)
        return before, after

    @cached_property
    def bleed_at_same_recall(self) -> int:
        after, firing = self.after, self.before.totals.firing
        if after.totals.firing == firing:
            return after.totals.bleed
        way_indices, turn_indices = after.probes.table.intent_cells
        competes = after.corpus.competes[way_indices]
        bar = after.probes.matches.bar_for_recall(
            way_indices[competes], turn_indices[competes], firing, self.before.bar
        )
        return after.with_curve(after.curve.with_bar(bar)).totals.bleed

    @property
    def has_bar_moved(self) -> bool:
        return abs(self.before.bar - self.after.bar) > _SAME_BAR

    @property
    def at_old_bar(self) -> Shift:
        """What the change to the ways did, had the curve stayed as it was."""
        return self.changes.shift(None, "edit", "rival")

    @property
    def by_refit(self) -> Shift:
        return self.changes.shift(None, "refit")

    @property
    def should_hold_bar(self) -> bool:
        """Whether the refit costs more than the edits gain, so that holding the bar would help."""
        if not self.has_bar_moved or self.before.aliases == self.after.aliases:
            return False
        return self.by_refit.net < 0 and -self.by_refit.net > self.at_old_bar.net

    @cached_property
    def bar_move(self) -> BarMove | None:
        if not self.has_bar_moved:
            return None
        unmoved = self.after.with_curve(self.before.curve)
        was, now = (
            sum(sum(breadth.counts) for breadth in side.breadths().values())
            for side in (unmoved, self.after)
        )
        return BarMove(
            before=self.before.bar,
            after=self.after.bar,
            misses=self.after.totals.misses - unmoved.totals.misses,
            bleed=self.after.totals.bleed - unmoved.totals.bleed,
            panel_fires=now - was,
            net=self.by_refit.net,
        )

    @property
    def rank(self) -> tuple[bool, float]:
        """A key that sorts changes from one starting point: by `net`, with gate failures last."""
        return bool(self.new_failures), -self.net

    @property
    def totals_text(self) -> str:
        return compared_tallies(*self.totals)

    @property
    def headline(self) -> str:
        return f"{self.verdict.upper()}: {self.totals_text}; net {signed(self.net)}"

    def lines(self) -> list[str]:
        """Give the sentences that follow the headline. They never quote a reviewed turn."""
        lines = [f"It fails the gate's {c.title} check. {c.message}" for c in self.new_failures]
        lines += self.cause_lines()
        before, after = self.totals
        if before.firing != after.firing:
            bleed = moved(before.bleed, self.bleed_at_same_recall)
            lines.append(f"At the same recall, bleed {bleed}.")
        return [*lines, self.confidence, *self.evidence_notes()]

    def cause_lines(self) -> list[str]:
        """Say what the ways did, and apart from that what the refit did if the bar moved."""
        shift = self.at_old_bar
        if not self.has_bar_moved and not self.by_refit:
            return [f"{str(shift)[0].upper()}{str(shift)[1:]}."] if shift else []
        return [
            f"The aliases, at the old bar: net {signed(shift.net)}; {shift}.",
            f"The refit, {self.bar_text}: net {signed(self.by_refit.net)}; {self.by_refit}.",
        ]

    @property
    def bar_text(self) -> str:
        bars = self.before.bar, self.after.bar
        is_hidden_by_rounding = self.has_bar_moved and f"{bars[0]:.3f}" == f"{bars[1]:.3f}"
        return f"bar {moved(*bars, '.4f' if is_hidden_by_rounding else '.3f')}"

    @property
    def confidence(self) -> str:
        shift = self.changes.total
        if not shift:
            return "Nothing that is measured starts or stops firing."
        flips = f"{counted(shift.fixes, 'flip')} for the better and {shift.costs:,} for the worse"
        sentence = f"{flips}; {counted(self.changes.close_calls, 'close call')} among them."
        if self.changes.is_within_chance:
            return f"{sentence} That is too small a difference to trust."
        return sentence

    def evidence_notes(self) -> list[str]:
        """Say what was deleted, rewritten or pasted, none of which earns anything."""
        notes = []
        is_told = any(check.name == "coverage" for check in self.new_failures)
        if self._earlier.removals and not is_told:
            notes.append(describe_removals(self._earlier.removals))
        if self._fairness.rewritten_count:
            labels = counted(self._fairness.rewritten_count, "label")
            notes.append(f"Rewritten or reassigned, which earns nothing: {labels}.")
        if self._fairness.pasted:
            intents = counted(len(self._fairness.pasted), "intent")
            notes.append(f"Left out on both sides, for standing in the way's alias: {intents}.")
        return notes

    def causes(self) -> list[tuple[Cause, str, Shift]]:
        """Give what the edits, the rivals and the refit each did, with a name for each."""
        names = ("the edits", "on rivals", f"the refit, {self.bar_text}")
        return [
            (cause, name, self.changes.shift(None, cause))
            for cause, name in zip(CAUSES, names, strict=True)
        ]

    def most_changed(self, count: int) -> tuple[list[str], list[str]]:
        """Give the ways that gained most, and those that lost most."""
        nets = {way: shift.net for way, shift in self.changes.by_way.items()}
        ranked = sorted(nets, key=lambda way: -abs(nets[way]))
        gained = [way for way in ranked if nets[way] > 0]
        lost = [way for way in ranked if nets[way] < 0]
        return gained[:count], lost[:count]

    def as_json(self, *, brief: bool = False) -> dict[str, object]:
        before, after = self.totals
        essentials: dict[str, object] = {
            "verdict": self.verdict,
            "net": self.net,
            "before": before.as_json(),
            "totals": after.as_json(),
            "bleed_at_same_recall": self.bleed_at_same_recall,
            "net_at_old_bar": self.at_old_bar.net,
            "net_by_refit": self.by_refit.net,
            "new_failures": [check.title for check in self.new_failures],
        }
        if brief:
            return essentials
        shift = self.changes.total
        return essentials | {
            "bars": [self.before.bar, self.after.bar],
            "after_reply": [firing_after_reply(self.before), firing_after_reply(self.after)],
            "flips": {
                "fixes": shift.fixes,
                "costs": shift.costs,
                "close_calls": self.changes.close_calls,
                "too_small": self.changes.is_within_chance,
                **{str(cause): by_cause.as_json() for cause, _, by_cause in self.causes()},
            },
            "evidence": {
                "removed": len(self._earlier.removals),
                "rewritten": self._fairness.rewritten_count,
                "pasted": len(self._fairness.pasted),
            },
        }

    @cached_property
    def _earlier(self) -> Alignment:
        return self.start.state.aligned(self.after, self.renamed)

    @cached_property
    def _fairness(self) -> Fairness:
        return Fairness(self.before, self.after, self._earlier)


def firing_after_reply(scores: Scores, way: str | None = None) -> int:
    """Count the intents, of one way or of all, that fire after a neutral reply."""
    if not scores.corpus.matcher.takes_replies:
        return scores.tally(way).firing if way else scores.totals.firing
    evidence = scores.after_reply
    counts = (evidence.matches.fires & evidence.table.grid(Role.INTENT_AFTER_REPLY)).counts()
    return int(counts[scores.corpus.index_of[way]] if way else counts.sum())


def _without_intent(totals: Tally, scores: Scores, turn: Turn, way: str | None) -> Tally:
    table = scores.probes.table
    if way is None or way in scores.ineligible or table.role(way, turn) is not Role.INTENT:
        return totals
    way_indices, turn_indices = table.intent_cells
    is_pair = (way_indices == table.way_index[way]) & (turn_indices == table.turn_index[turn])
    cell = way_indices[is_pair], turn_indices[is_pair]
    return replace(
        totals,
        intents=totals.intents - 1,
        firing=totals.firing - int(scores.probes.matches.fires.at(*cell).sum()),
        first=totals.first - int(scores.probes.matches.comes_first(*cell).sum()),
    )
