"""An outcome says whether a change made the whole workspace better."""

from collections.abc import Mapping
from typing import Literal

from msgspec import Struct, field

from alias_tui.caching import cached_property
from alias_tui.evaluation.calibration import BAR_TOLERANCE, HOLDING_AIM
from alias_tui.evaluation.changes import Changes
from alias_tui.evaluation.fairness import Fairness
from alias_tui.evaluation.flips import Shift, signed
from alias_tui.evaluation.gate.check import Check
from alias_tui.evaluation.gate.comparisons import Comparisons
from alias_tui.evaluation.gate.earlier import Alignment
from alias_tui.evaluation.gate.judging import GateResult
from alias_tui.evaluation.gate.removals import describe_removals
from alias_tui.evaluation.intents import firing_after_reply
from alias_tui.evaluation.scores import Scores
from alias_tui.evaluation.tally import Tally, compared_tallies
from alias_tui.matching.diff import CAUSES, Cause
from alias_tui.text import counted, listed, moved

Verdict = Literal["better", "worse", "same", "trade-off"]
_SAME_BAR = 1e-6
_WAYS_NAMED = 4


class StartingPoint(Comparisons):
    """The scores that changes are judged from, with all that their outcomes can share."""

    def outcome(self, after: Scores, renamed: Mapping[str, str] | None = None) -> "Outcome":
        return Outcome(self, after, renamed or {})


class BarMove(Struct, frozen=True):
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


class Outcome(Struct, frozen=True, eq=False, dict=True):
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
        return "trade-off" if self.doubts else "better"

    @cached_property
    def doubts(self) -> list[str]:
        """The reasons why a rise in `net` does not show that the change is better."""
        if self.net <= 0:
            return []
        doubts = []
        if self._earlier.removals:
            doubts.append("What was removed might have told against the change.")
        if self._earlier.deeply_cut_ways:
            ways = listed(self._earlier.deeply_cut_ways, _WAYS_NAMED)
            doubts.append(
                f"No probe can judge cutting most of the guidance, as was done in {ways}."
            )
        unproven = self._earlier.unproven_ways(self.after)
        if unproven and self.net <= sum(self.changes.shift(way).net for way in unproven):
            doubts.append(
                f"No intent or review shows that {listed(unproven, _WAYS_NAMED)} still fires where "
                "it should, so the gain may only be that it fell silent."
            )
        if self._is_gain_the_refits:
            doubts.append("The gain is the refit's: at the old bar, the ways are no better.")
        if self._net_on_earlier_turns < -self.before.weights.wanted:
            doubts.append(
                "The gain is on probes that this change added: on the others, net is "
                f"{signed(self._net_on_earlier_turns)}."
            )
        return doubts

    @property
    def net(self) -> float:
        return 0.0 if self.before is self.after else self.changes.total.net

    @cached_property
    def changes(self) -> Changes:
        sides = list(zip(self.before.evidence, self.after.evidence, strict=True))
        return Changes(sides, self.before.weights, self._earlier.renamed, self._fairness.is_void)

    @cached_property
    def gate(self) -> GateResult:
        """The gate's result with the earlier side in place of a baseline."""
        return self.start.gate(self.after, self.renamed)

    @cached_property
    def new_failures(self) -> list[Check]:
        """The checks that newly fail, against either the earlier side or the baseline."""
        return self.start.new_failures(self.gate, self.renamed)

    @cached_property
    def totals(self) -> tuple[Tally, Tally]:
        """The totals before and after, both without the intents that stand in an edited alias."""
        if self.before is self.after:
            return self.before.totals, self.after.totals
        return self._fairness.totals()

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
        distance = abs(self.before.bar - self.after.bar)
        if distance <= HOLDING_AIM or self.before.aliases == self.after.aliases:
            return False
        if distance <= BAR_TOLERANCE and self.by_refit.net >= 0:
            return False
        # The refit's gains are not set against its costs. The author asked for neither, and can
        # have the gains at any time by choosing a bar.
        return self.changes.cost("refit") > max(0, self.at_old_bar.net)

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
        lines = [
            f"It fails the gate's {check.title} check. {check.message}"
            for check in self.new_failures
        ]
        lines += self.cause_lines()
        before, after = self.totals
        if before.firing != after.firing:
            bleed = moved(before.bleed, self.bleed_at_same_recall)
            lines.append(f"At the same recall, bleed {bleed}.")
        return [*lines, self.confidence, *self.evidence_notes(), *self.doubts]

    def cause_lines(self) -> list[str]:
        """Say what the ways did, and apart from that what the refit did if the bar moved."""
        shift = self.at_old_bar
        if not self.has_bar_moved and not self.by_refit:
            return [f"{shift}."] if shift else []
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
            "doubts": self.doubts,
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

    @property
    def _is_gain_the_refits(self) -> bool:
        """Whether ways or labels were edited, and only the bar that they moved shows a gain."""
        if self.by_refit.net <= 0:
            return False
        are_ways_edited = self.before.aliases != self.after.aliases or self.at_old_bar
        if not (are_ways_edited or self._fairness.rewritten_count or self._fairness.has_fed_fit):
            return False  # The author has chosen a bar, by moving labels that were there before.
        return self.at_old_bar.net <= 0 or self.changes.are_within_chance("edit", "rival")

    @cached_property
    def _net_on_earlier_turns(self) -> float:
        """The `net` on the turns that the earlier side had, without those that were added."""
        if self.start.on_own_turns is self.before:
            return self.net
        tables = [evidence.table for evidence in self.start.on_own_turns.evidence]
        return self.changes.shift_on(
            lambda turn: any(turn in table.turn_index for table in tables)
        ).net

    @cached_property
    def _earlier(self) -> Alignment:
        return self.start.state.aligned(self.after, self.renamed)

    @cached_property
    def _fairness(self) -> Fairness:
        return Fairness(self.before, self.after, self._earlier, self.start.on_own_turns)
