"""What the gate would say if the draft were saved."""

from dataclasses import dataclass, replace

from alias_tui.evaluation.gate.comparison import Comparison, compare
from alias_tui.evaluation.gate.snapshot import snapshot
from alias_tui.evaluation.gate.verdict import Verdict, judge, recorded_baseline
from alias_tui.evaluation.revision import revision_warnings, score_revision
from alias_tui.evaluation.scores import Scores
from alias_tui.errors import UserError
from alias_tui.tui.snapshot import Snapshot


@dataclass(frozen=True)
class GateResult:
    verdict: Verdict
    comparison: Comparison | None = None
    fault: str | None = None  # Why the baseline or the revision could not be used.


class GateRun:
    """Its methods block, so they are for a job."""

    def __init__(self, revision: str | None) -> None:
        self.revision = revision
        self._then: tuple[object, Scores] | None = None

    def judge(self, state: Snapshot, scores: Scores) -> GateResult:
        try:
            if self.revision is None:
                return self._against_baseline(state, scores)
            if self._then is None or self._then[0] is not scores.index:
                self._then = (scores.index, score_revision(scores, self.revision))
            then = self._then[1]
            verdict = judge(scores, snapshot(then))
            notes = (*verdict.notes, *revision_warnings(then, self.revision))
            return GateResult(replace(verdict, notes=notes), compare(then, scores))
        except UserError as error:
            return GateResult(judge(scores, None), fault=str(error))

    def _against_baseline(self, state: Snapshot, scores: Scores) -> GateResult:
        is_chosen = state.is_matcher_chosen
        baseline, scorer = recorded_baseline(
            scores.workspace, scores.scorer, is_matcher_chosen=is_chosen
        )
        if scorer != scores.scorer:
            scores = scorer.score(scores.workspace).with_aliases(scores.aliases)
        renamed = {old: new for new, old in state.former_ids.items()}
        return GateResult(
            judge(scores, baseline and baseline.with_ids(lambda way: renamed.get(way, way)))
        )
