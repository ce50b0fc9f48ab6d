"""Finding the checks of the gate that a change newly fails."""

from collections.abc import Mapping
from dataclasses import replace

from alias_tui.caching import Recent, cached_property
from alias_tui.evaluation.gate.check import Check
from alias_tui.evaluation.gate.earlier import EarlierState
from alias_tui.evaluation.gate.judging import GateResult, judge
from alias_tui.evaluation.roles import RoleTable
from alias_tui.evaluation.scores import Scores
from alias_tui.matching.matcher import MATCHERS


class Comparisons:
    """The earlier states that the gate could hold a change against, with what fails already."""

    def __init__(
        self,
        scores: Scores,
        baseline: EarlierState | None = None,
        on_own_turns: Scores | None = None,
    ) -> None:
        """`baseline` is the recorded one, if there is one that the gate would use.

        A git revision has `scores` on today's turns, and `on_own_turns` on those that it had.
        """
        self.scores = scores
        self.on_own_turns = on_own_turns or scores
        self._baseline = baseline
        self._under_baselines_matcher: Recent[RoleTable, Scores] = Recent(1)

    @cached_property
    def state(self) -> EarlierState:
        """The earlier side with its own turns, as a baseline that was recorded then would be."""
        return EarlierState.of(self.on_own_turns)

    def gate(self, after: Scores, renamed: Mapping[str, str]) -> GateResult:
        """Run the gate with the earlier side in place of a baseline.

        Where the change added turns, a check must pass both with them and without. So a new probe
        can count against the change, but cannot make up for harm on the old ones.
        """
        result = judge(after, self.state, renamed)
        if self.scores is self.on_own_turns:
            return result
        with_added_turns = judge(after, self._state_on_later_turns, renamed)
        checks = (
            own if own.status == "fail" or later.status == "skip" else later
            for own, later in zip(result.checks, with_added_turns.checks, strict=True)
        )
        return replace(result, checks=tuple(checks))

    def new_failures(self, gate: GateResult, renamed: Mapping[str, str]) -> list[Check]:
        """List the checks that fail after a change and did not before it, by any comparison."""
        after = gate.scores
        failures = _newly_failing(self._own_result, gate)
        if self._baseline:
            against_baseline = self._judge_by_baseline(after, self._baseline, renamed)
            failures += _newly_failing(self._baseline_result, against_baseline)
        elif after.workspace.panel.expectations != self.scores.workspace.panel.expectations:
            # From now on the gate runs with the new limits, which may be tighter.
            failures += _newly_failing(judge(self.on_own_turns, None), judge(after, None))
        first_by_title: dict[str, Check] = {}
        for check in failures:
            first_by_title.setdefault(check.title, check)
        return list(first_by_title.values())

    @cached_property
    def _state_on_later_turns(self) -> EarlierState:
        return EarlierState.of(self.scores)

    @cached_property
    def _own_result(self) -> GateResult:
        return judge(self.on_own_turns, self.state)

    @cached_property
    def _baseline_result(self) -> GateResult:
        assert self._baseline is not None
        return self._judge_by_baseline(self.on_own_turns, self._baseline, {})

    def _judge_by_baseline(
        self, scores: Scores, state: EarlierState, renamed: Mapping[str, str]
    ) -> GateResult:
        """Judge as `gate` would, which for a baseline of version 1 is under another matcher."""
        matcher = MATCHERS[state.baseline.matcher]
        if matcher is not scores.scorer.matcher:
            scorer, workspace = replace(scores.scorer, matcher=matcher), scores.workspace
            rescored = self._under_baselines_matcher.get(
                scores.probes.table, lambda: scorer.score(workspace)
            )
            scores = rescored.with_aliases(scores.aliases)
        return judge(scores, state, renamed)


def _newly_failing(before: GateResult, after: GateResult) -> list[Check]:
    fault_counts = {check.title: check.fault_count for check in before.failures}
    return [
        check for check in after.failures if check.fault_count > fault_counts.get(check.title, -1)
    ]
