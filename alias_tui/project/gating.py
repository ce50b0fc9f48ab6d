"""Use cases for the gate: judging, comparing with a git revision, and recording a baseline."""

from typing import Self

from msgspec import Struct

from alias_tui.authoring.word_changes import WayChange, way_changes
from alias_tui.caching import cached_property
from alias_tui.errors import UserError
from alias_tui.evaluation.flips import Flip
from alias_tui.evaluation.gate.earlier import EarlierState
from alias_tui.evaluation.gate.judging import GateResult, judge
from alias_tui.evaluation.gate.removals import describe_removals, lapsed_acceptances
from alias_tui.evaluation.outcome import Outcome
from alias_tui.evaluation.revision import score_revision
from alias_tui.matching.matcher import chosen_matcher
from alias_tui.model.decision import AcceptedRemoval
from alias_tui.model.edits import Edit, RecordBaseline, SetDecisions
from alias_tui.project.change import Change
from alias_tui.project.saved import check_comparable
from alias_tui.project.state import ProjectState
from alias_tui.text import counted


class GateReport(Struct, frozen=True, eq=False, dict=True):
    """Nothing here quotes a reviewed turn, except the outcome's own flips, so it can be shared."""

    result: GateResult
    compared_with: str | None = None  # This is the baseline's path, or the revision's name.
    outcome: Outcome | None = None  # Only a comparison with a revision has one.
    warnings: tuple[str, ...] = ()

    @property
    def headline(self) -> str:
        failures = counted(len(self.result.failures), "check")
        opening = "The gate passed" if self.result.passed else f"The gate failed {failures}"
        return f"{opening}, against {self.compared_with}." if self.compared_with else f"{opening}."

    @property
    def notes(self) -> list[str]:
        return [*self.result.notes, *self.warnings]

    @cached_property
    def way_changes(self) -> list[WayChange]:
        return way_changes(self.outcome) if self.outcome else []

    @cached_property
    def rival_flips(self) -> list[Flip]:
        """The flips of probes on ways that were not edited, which competition caused."""
        flips = self.outcome.changes.flips(None, "rival") if self.outcome else []
        return [flip for flip in flips if not flip.role.is_reviewed]


class GatingUseCases(ProjectState):
    def gate(self, against: str | None = None) -> GateReport:
        """Judge the draft against the baseline, or against a git revision.

        A baseline that cannot be read or compared with is an error, and never a pass.
        """
        if against is not None:
            outcome, warnings = self.outcome_against(against)
            return GateReport(outcome.gate, against, outcome, tuple(warnings))
        state = self.saved.baseline
        if state is None:
            return self.gate_without_baseline()
        project = self._under_implied_matcher(state)
        check_comparable(state.baseline, project.workspace, project.scorer)
        path = self.layout.baseline(self.scorer.embedder.model.lane)
        return GateReport(
            judge(project.scores, state, self.staged.renamed), self.layout.short(path)
        )

    def gate_without_baseline(self) -> GateReport:
        """Run only the checks that need no earlier state."""
        return GateReport(judge(self.scores, None))

    def outcome_against(self, revision: str) -> tuple[Outcome, list[str]]:
        """Give the outcome of all changes since a git revision, with any warnings about it."""
        revisions = self._stage.revisions
        if revision not in revisions:
            revisions[revision] = score_revision(
                self.scores, revision, self.saved.comparable_baseline
            )
        return revisions[revision].start.outcome(self.scores), revisions[revision].warnings

    def record_baseline(self) -> tuple[GateReport, Change | None]:
        """Propose a baseline of the saved files, unless they fail the gate by themselves."""
        if self.draft:
            raise UserError("A baseline is of the saved files. Save the draft first.")
        state = self.saved.start.state
        report = GateReport(judge(self.scores, state))
        if not report.result.passed:
            return report, None
        edits: list[Edit] = [RecordBaseline(state.baseline, self.scorer.embedder.model.lane)]
        lapsed = lapsed_acceptances(state.baseline, self.workspace)
        if lapsed:
            edits.append(SetDecisions(withdrawn=lapsed))
        return report, self._direct_change("record the baseline", edits)

    def accept_removals(self, reason: str, against: str | None = None) -> Change:
        """Record that whatever the gate finds deleted or switched off was meant to be."""
        if not reason.strip():
            raise UserError(
                "Accepting a removal needs a reason, for whoever reads the decision later."
            )
        earlier = self.gate(against).result.earlier
        removals = earlier.unaccepted_removals if earlier else []
        if not removals:
            raise UserError("Nothing has been removed, so there is nothing to accept.")
        decisions = tuple(AcceptedRemoval(*removal.key, reason) for removal in removals)
        name = f"accept {counted(len(removals), 'removal')}"
        return self._direct_change(name, [SetDecisions(decisions)], [describe_removals(removals)])

    def _under_implied_matcher(self, state: EarlierState) -> Self:
        baseline = state.baseline
        if baseline.is_matcher_implied and not chosen_matcher(self.options.matcher):
            return self.with_matcher(baseline.matcher)
        return self
