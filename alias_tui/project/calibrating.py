"""Use cases for the curve: looking at the fit, choosing a bar, and holding the bar still."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from msgspec import Struct

from alias_tui.authoring.bar_choice import choose_rows
from alias_tui.errors import UserError
from alias_tui.evaluation.calibration import BAR_TOLERANCE, HOLDING_AIM
from alias_tui.evaluation.changes import Changes
from alias_tui.evaluation.curve_choice import PROJECT_FIT_NOTE
from alias_tui.evaluation.flips import Flip
from alias_tui.evaluation.health import (
    BarOption,
    ClassOverlap,
    bar_options,
    bar_range,
    class_overlaps,
    floor_advice,
    saturated_count,
)
from alias_tui.evaluation.mining import LabelCandidate, mine
from alias_tui.model.curve import Curve
from alias_tui.model.edits import Label, MoveLabels, SetFireProbability
from alias_tui.project.change import Change
from alias_tui.project.labelling import REBUILD_NOTE
from alias_tui.project.state import ProjectState
from alias_tui.text import counted

_OFFERED_OFFSETS = (-0.06, -0.04, -0.02, -0.01, 0, 0.01, 0.02, 0.04, 0.06, 0.10)
_HELPFUL_CANDIDATES = 12


class FitHealth(Struct, frozen=True):
    overlaps: list[ClassOverlap]
    saturated: int
    advice: list[str]


@dataclass(frozen=True)
class BarProposal:
    """The draft, with what it takes to bring the bar as near to the wanted one as can be."""

    wanted: float
    bar: float
    change: Change
    summary: str
    moves: Sequence[Label] = ()  # Each one's `is_fitted` says where the row is to be.
    fire_probability: float | None = None  # A project sets this, as it cannot change the fit.
    # If a higher bar is out of reach, labelling these pairs is what would bring it within reach.
    helpful: Sequence[LabelCandidate] = ()

    @property
    def is_reached(self) -> bool:
        return abs(self.bar - self.wanted) <= BAR_TOLERANCE


class CalibratingUseCases(ProjectState):
    def fit_health(self) -> FitHealth:
        scores = self.scores
        advice = filter(None, (floor_advice(scores), scores.curves.drift(scores.fit)))
        return FitHealth(class_overlaps(scores), saturated_count(scores), list(advice))

    def bar_range(self) -> tuple[float, float] | None:
        """Give the lowest and highest bar with one way's probes left out. This takes a second."""
        return bar_range(self.scores)

    def bar_options(self, bars: Sequence[float] | None = None) -> list[BarOption]:
        """Give the totals at some bars, by default a few on either side of the one in use."""
        bar = self.scores.bar
        nearby = [round(bar + offset, 2) if offset else bar for offset in _OFFERED_OFFSETS]
        return bar_options(self.scores, nearby if bars is None else bars)

    def would_fail_gate(self, bar: float) -> bool:
        """Say whether the draft, at this bar, would fail a check that the saved files pass."""
        scores = self.scores.with_curve(self.scores.curve.with_bar(bar))
        return bool(self.saved.start.outcome(scores, self.staged.renamed).new_failures)

    def flips_between(self, before: Curve, after: Curve) -> list[Flip]:
        """List the turns that one curve fires and another does not, with the aliases as drafted."""
        old, new = (self.scores.with_curve(curve).evidence for curve in (before, after))
        return Changes(list(zip(old, new, strict=True)), self.scores.weights).flips()

    def choose_bar(self, wanted: float) -> BarProposal:
        """Propose the rows to fit for a bar, or in a project the setting that gives it."""
        if not -1 <= wanted <= 1:
            raise UserError("A bar is a cosine from -1 to 1, such as 0.35.")
        if self.layout.has_project_probes:
            return self._set_fire_probability(wanted)
        if self.scores.curves.fixed:
            raise UserError("--calibration and --manifest fix the curve, so no fit moves the bar.")
        return self._move_rows(wanted, f"set the bar to {wanted:.3f}")

    def hold_bar(self) -> BarProposal:
        """Propose the rows to fit so that, with the draft, the bar stays where it is saved."""
        wanted, bar = self.saved.scores.bar, self.scores.bar
        is_fitted = self.scores.curve.source in ("fitted", "separable")
        if abs(bar - wanted) <= (HOLDING_AIM if is_fitted else BAR_TOLERANCE):
            change = self.change_to("hold the bar", self.draft)
            return BarProposal(wanted, bar, change, "The bar stays where it is by itself.")
        if self.layout.has_project_probes:
            raise UserError("The draft itself sets the bar. Undo that to have the bar back.")
        return self._move_rows(wanted, "hold the bar", HOLDING_AIM)

    def hold_bar_with(self, change: Change) -> BarProposal:
        """Add to a change of ways the moves of labels that keep the bar where it is saved."""
        assert change.draft is not None, "only a change of ways has a draft"
        held = self.with_draft(change.draft).hold_bar()
        return replace(held, change=replace(held.change, notes=(*change.notes, *held.change.notes)))

    def _move_rows(self, wanted: float, name: str, aim: float = BAR_TOLERANCE) -> BarProposal:
        choice = choose_rows(self.scores, wanted, aim)
        draft = self.draft.with_operations(MoveLabels(choice.moves)) if choice.moves else self.draft
        change = self.change_to(name, draft, [REBUILD_NOTE] if choice.moves else [])
        entering = sum(move.is_fitted for move in choice.moves)
        summary = f"No row needs to move: the bar is {choice.bar:.3f}."
        if choice.moves:
            summary = (
                f"Moving {counted(entering, 'row')} into the fit and "
                f"{counted(len(choice.moves) - entering, 'negative')} out gives a bar of "
                f"{choice.bar:.3f}."
            )
        distance = abs(choice.bar - wanted)
        # Even within the tolerance, what is left of the refit can cost more than the edits gain.
        if distance <= aim or (distance <= BAR_TOLERANCE and not change.outcome.should_hold_bar):
            return BarProposal(wanted, choice.bar, change, summary, choice.moves)
        needs_negatives = wanted > choice.bar
        shortfall = (
            f"A bar of {wanted:.3f} cannot be reached with these labels, and {choice.bar:.3f} is "
            "the nearest."
            if distance > BAR_TOLERANCE
            else f"These labels hold the bar no nearer than {choice.bar:.4f} to {wanted:.4f}, and "
            "that still costs more than the edits gain."
        )
        summary = f"{shortfall} Label more {'hard negatives' if needs_negatives else 'intents'}."
        helpful = mine(self.scores, _HELPFUL_CANDIDATES * 2) if needs_negatives else []
        helpful = [candidate for candidate in helpful if candidate.turn.is_bare_prompt]
        return BarProposal(
            wanted, choice.bar, change, summary, choice.moves, helpful=helpful[:_HELPFUL_CANDIDATES]
        )

    def _set_fire_probability(self, wanted: float) -> BarProposal:
        if self.scorer.matcher.id == "single":
            raise UserError(
                f"{PROJECT_FIT_NOTE} The matcher single has no setting for the bar either."
            )
        curve = self.scores.curve
        probability = min(max(round(curve.probability(wanted), 4), 0.0001), 0.9999)
        earlier = [op for op in self.draft.operations if isinstance(op, SetFireProbability)]
        draft = self.draft.without_operations(*earlier)
        draft = draft.with_operations(SetFireProbability(probability))
        bar = curve.score_for(probability)
        summary = (
            f"A project cannot change the engine's fit, but "
            f"semantic_fire_probability: {probability:g} in "
            f"{self.layout.short(self.layout.settings)} gives a bar of {bar:.3f}."
        )
        again = "A baseline holds this setting, so record it again."
        notes = [again] if self.saved.comparable_baseline else []
        change = self.change_to(f"set the bar to {bar:.3f}", draft, notes)
        return BarProposal(wanted, bar, change, summary, fire_probability=probability)
