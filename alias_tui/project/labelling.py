"""Use cases for labels and decisions. These are written at once, and never wait in a draft."""

from collections.abc import Sequence
from dataclasses import replace

from alias_tui.errors import UserError
from alias_tui.evaluation.bleed import BleedPair, acceptances, find_pair, unlabelled_crossings
from alias_tui.evaluation.curve_choice import PROJECT_FIT_NOTE
from alias_tui.evaluation.mining import LabelCandidate, mine
from alias_tui.model.decision import NEGATIVES_SOURCE, AcceptedPair, Decision
from alias_tui.model.edits import (
    Label,
    MoveLabels,
    RemoveLabelGroup,
    RemoveLabels,
    SetDecisions,
    SetLabels,
)
from alias_tui.model.probe import ListedTurn, Probe
from alias_tui.model.turn import Turn
from alias_tui.model.workspace import check_size
from alias_tui.project.change import Change
from alias_tui.project.state import ProjectState
from alias_tui.storage.formats.decisions import decision_json
from alias_tui.text import counted, listed

__all__ = ["REBUILD_NOTE", "LabellingUseCases", "RelabelsTheFitError", "decision_json"]

REBUILD_NOTE = "The engine compiles the calibration probes in: rebuild it to use new labels."
_ENGINE_LOG_PREFIX = "events"


class RelabelsTheFitError(UserError):
    """A label that was given as evidence contradicts a row of the fit, so the bar would move."""


class LabellingUseCases(ProjectState):
    def mine(self, limit: int, listed_turns: Sequence[ListedTurn] = ()) -> list[LabelCandidate]:
        """List the pairs that are most worth a label, with any prompts from real use first."""
        return mine(self.scores, limit, listed_turns)

    def label(self, way: str, turns: Sequence[Turn], label: int, *, fit: bool = False) -> Change:
        """Label turns for a way, as evidence unless `fit` is set. Evidence never moves the bar.

        A pair that is in the fit already stays there.
        """
        way = self.workspace.way(way).id
        return self._set_labels([Label(turn, way, label, fit) for turn in turns])

    def label_listed(
        self,
        rows: Sequence[ListedTurn],
        way: str | None,
        label: int | None,
        *,
        reply: str | None = None,
        are_commands: bool = False,
        fit: bool = False,
    ) -> Change:
        """Label a list of turns, by `way` and `label` or else by the list's own columns.

        A column that disagrees with what is given here is refused, and never overridden.
        """
        given_way = self.workspace.way(way).id if way else None
        labels = []
        for row in rows:
            row_way, row_label = self._way_and_label(row, given_way, label)
            turn = row.turn
            if are_commands:
                turn = Turn.checked(turn.text, turn.context or reply, "command", turn.description)
            elif reply and turn.is_bare_prompt:
                turn = Turn.checked(turn.text, reply)
            labels.append(Label(turn, row_way, row_label, fit))
        if not labels:
            raise UserError("The list holds no prompt to label.")
        return self._set_labels(labels)

    def label_bleed(self, pairs: Sequence[BleedPair], label: int, reason: str = "") -> Change:
        """Label, as evidence, every turn of some bleed pairs that is not confirmed already."""
        crossings = unlabelled_crossings(pairs)
        return self._set_labels([Label(turn, way, label) for turn, way in crossings], reason)

    def unlabel(self, way: str, turn: Turn) -> Change:
        saved_way = self._required_saved_id(self.workspace.way(way).id)
        edit = RemoveLabels(((turn, saved_way),))
        return self._direct_change(f'unlabel "{turn}" for {saved_way}', [edit])

    def move_across_fit(self, probes: Sequence[Probe]) -> Change:
        """Move saved labels into the fit, or out of it if all of them are in it."""
        if self.layout.has_project_probes:
            raise UserError(PROJECT_FIT_NOTE)
        movable = [probe for probe in probes if probe.turn.is_bare_prompt]
        if not movable:
            raise UserError("There is no label to move. Only a prompt with no reply can be fitted.")
        entering = [probe for probe in movable if not probe.is_fitted]
        edit = MoveLabels(
            tuple(Label(p.turn, p.way, p.label, not p.is_fitted) for p in entering or movable)
        )
        direction = "into" if entering else "out of"
        name = f"move {counted(len(entering or movable), 'label')} {direction} the fit"
        return self._direct_change(name, [edit], [REBUILD_NOTE])

    def bleed_pair(self, source: str, target: str) -> BleedPair:
        """Find the pair that a user names, whether or not it has been accepted."""
        if source != NEGATIVES_SOURCE and not source.startswith(("panel:", "golden:")):
            source = self.workspace.way(source).id
        target = self.workspace.way(target).id
        pair = find_pair(self.scores, source, target)
        if pair is None:
            raise UserError(f"No prompt of {source} bleeds into {target}.")
        return pair

    def accept_bleed(self, pairs: Sequence[BleedPair], reason: str) -> Change:
        """Accept bleed pairs as meant, for as long as they get no worse."""
        if not reason.strip():
            raise UserError("An acceptance needs a reason, for whoever reads the decision later.")
        if not pairs:
            raise UserError("There is no bleed pair to accept.")
        decisions = [pair.acceptance(reason) for pair in pairs]
        return self.decide(f"accept {counted(len(pairs), 'pair')}", decisions)

    def acceptance(self, source: str, target: str) -> AcceptedPair:
        """Find the one accepted pair whose ids end as a user has named them."""
        matching = [
            accepted
            for accepted in acceptances(self.workspace).values()
            if f"/{accepted.source}".endswith(f"/{source}")
            and f"/{accepted.target}".endswith(f"/{target}")
        ]
        if len(matching) != 1:
            raise UserError("Name one accepted pair; `alias-tui bleed --decisions` lists them.")
        return matching[0]

    def skip_candidate(self, candidate: LabelCandidate) -> Change:
        return self.decide(f'skip "{candidate.turn}"', [candidate.skip])

    def decide(self, name: str, decisions: Sequence[Decision]) -> Change:
        as_saved = tuple(decision.with_ids(self._as_saved) for decision in decisions)
        return self._direct_change(name, [SetDecisions(as_saved)])

    def withdraw(self, decision: Decision) -> Change:
        edit = SetDecisions(withdrawn=(decision.with_ids(self._as_saved),))
        return self._direct_change(f"withdraw {decision}", [edit])

    def decisions_with_reason(self, reason: str) -> tuple[Decision, ...]:
        decisions = self.saved.workspace.decisions
        return tuple(d for d in decisions if getattr(d, "reason", None) == reason)

    def withdraw_all(self, reason: str) -> Change:
        """Withdraw every decision and every group of labels that was given this reason."""
        edits = SetDecisions(withdrawn=self.decisions_with_reason(reason)), RemoveLabelGroup(reason)
        change = self._direct_change(f'withdraw all for "{reason}"', edits)
        if not change.plan:
            raise UserError(
                "Nothing has that reason; `alias-tui bleed --decisions` lists decisions."
            )
        return change

    def _set_labels(self, asked: Sequence[Label], reason: str = "") -> Change:
        saved = self.saved.workspace
        labels: dict[tuple[Turn, str], Label] = {}
        for label in asked:
            label = replace(label, way=self._required_saved_id(label.way))
            earlier = labels.setdefault((label.turn, label.way), label)
            if earlier.label != label.label:
                raise UserError(f'"{label.turn}" is labelled both 0 and 1 for {label.way}.')
        check_size(len(saved.ways), len({*saved.turns, *(turn for turn, _ in labels)}))

        in_fit = [pair for pair in labels if pair in saved.labels and saved.labels[pair].is_fitted]
        relabelled = [
            f'"{turn}"'
            for turn, way in in_fit
            if not labels[turn, way].is_fitted
            and labels[turn, way].label != saved.labels[turn, way].label
        ]
        if relabelled and not self.layout.has_project_probes:
            raise RelabelsTheFitError(
                f"The fit holds {listed(relabelled, 3)} with the other label, so changing it moves "
                "the bar for every way. Pass --fit to do that. Nothing was written."
            )
        notes = []
        if any(label.is_fitted for label in labels.values()):
            notes.append(PROJECT_FIT_NOTE if self.layout.has_project_probes else REBUILD_NOTE)
            if not all(turn.is_bare_prompt for turn, _ in labels):
                notes.append(
                    "A command, or a prompt with a reply, is never fitted: it is evidence."
                )
        elif in_fit:
            notes.append(f"In the fit already, and staying there: {counted(len(in_fit), 'label')}.")
        for pair in in_fit:
            labels[pair] = replace(labels[pair], turn=saved.labels[pair].turn, is_fitted=True)

        name = f"label {counted(len(labels), 'prompt')}"
        if len(labels) == 1:
            name = f'label "{asked[0].turn}" {asked[0].label} for {asked[0].way}'
        return self._direct_change(name, [SetLabels(tuple(labels.values()), reason)], notes)

    def _way_and_label(
        self, row: ListedTurn, way: str | None, label: int | None
    ) -> tuple[str, int]:
        # The engine's log says which way a prompt fired, and not which it should have.
        names_way = row.way and not (way and row.source.startswith(_ENGINE_LOG_PREFIX))
        try:
            row_way = self.workspace.way(row.way).id if row.way and names_way else None
        except UserError as error:
            raise UserError(f"{row.source}: {error} Nothing was written.") from error
        for column, in_list, given in (("way", row_way, way), ("label", row.label, label)):
            if in_list is None and given is None:
                raise UserError(
                    f"{row.source} has no {column}. Give WAY and 0 or 1, or add the column."
                )
            if None not in (in_list, given) and in_list != given:
                raise UserError(
                    f"{row.source} has the {column} {in_list}, but {given} was asked for. "
                    "Nothing was written. To use the list's own columns, leave out WAY and 0 or 1."
                )
        # Whichever of each two is given, they agree.
        return row_way or way or "", row.label or label or 0
