"""Use cases that propose edits of aliases, estimate their gain, and take them."""

import json
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from alias_tui.authoring.alias_edit import AliasEdit
from alias_tui.authoring.tuning.suggestion import Suggestion, WayTuning
from alias_tui.caching import cached_property
from alias_tui.errors import UserError
from alias_tui.evaluation.outcome import Outcome, StartingPoint
from alias_tui.model.turn import Turn
from alias_tui.model.way import FIELDS, Alias
from alias_tui.project.calibrating import BarProposal, CalibratingUseCases
from alias_tui.project.change import Change
from alias_tui.project.inputs import read_input
from alias_tui.project.labelling import LabellingUseCases
from alias_tui.storage.formats.candidates import parse_candidates
from alias_tui.text import counted, listed

# The methods import the tuner, so that the commands that do not tune start sooner.
if TYPE_CHECKING:
    from alias_tui.authoring.tuning.estimate import CrossValidation
    from alias_tui.authoring.tuning.tuner import Checkpoint

NOTHING_TO_LEARN_FROM = (
    "There are no reviews or probes to learn from. Review some real turns with `alias-tui replay` "
    "and `alias-tui review`, or add prompts that should fire a way with `alias-tui label WAY 1 "
    "PROMPT`."
)
_WITHDRAWN = "Its edits are left out, since with the other ways' they would make the whole worse."


@dataclass(frozen=True, eq=False)
class TakenTunings:
    """The ways' edits that are safe together, as one change."""

    change: Change
    tunings: list[WayTuning]  # The greatest gain is first. A way that was left out says why.
    held: BarProposal | None = None


class TuningUseCases(LabellingUseCases, CalibratingUseCases):
    @property
    def can_tune(self) -> bool:
        workspace = self.workspace
        return bool(workspace.reviews or workspace.probes)

    def tune(
        self, ways: Sequence[str] | None = None, checkpoint: "Checkpoint" = lambda: None
    ) -> Iterator[WayTuning]:
        """Give each way's edits as they are found, the ways with the most wrong fires first."""
        from alias_tui.authoring.tuning.tuner import Tuner, in_order_of_need

        ways = list(self.workspace.ways) if ways is None else ways
        if not self.can_tune:
            yield from (WayTuning(way, message=NOTHING_TO_LEARN_FROM) for way in ways)
            return
        tuner = Tuner(self.scores, checkpoint)
        for way in in_order_of_need(self.scores, ways):
            reason = self._reason_not_to_tune(way)
            yield WayTuning(way, message=reason) if reason else tuner.tune(way, self.outcome_with)

    def cross_validate(
        self,
        ways: Sequence[str] | None = None,
        progress: Callable[[int, int], None] = lambda done, total: None,
        checkpoint: "Checkpoint" = lambda: None,
    ) -> "CrossValidation":
        """Tune the ways again without some of the evidence, to estimate the gain on new turns."""
        from alias_tui.authoring.tuning.estimate import cross_validate

        ways = list(self.workspace.ways) if ways is None else ways
        tunable = [way for way in ways if not self._reason_not_to_tune(way)]
        return cross_validate(self.scores, tunable, progress, checkpoint)

    def fix_turn(
        self,
        way: str,
        turn: Turn,
        *,
        should_fire: bool | None = None,
        is_private: bool = False,
        checkpoint: "Checkpoint" = lambda: None,
    ) -> WayTuning:
        """Find the fewest edits that make a turn fire a way, or stop. None asks for the opposite.

        A reviewed turn is always private, and no word enters an alias from it alone.
        """
        from alias_tui.authoring.tuning.remedy import Remedy

        reason = self._reason_not_to_tune(way)
        if reason:
            return WayTuning(way, message=reason)
        ruling = self.scores.ruling(way, turn)
        assert ruling.reading is not None
        if ruling.reading.excluded_because:
            reason = f"No alias bears on this {turn.lane}: {ruling.reading.excluded_because}."
            return WayTuning(way, message=reason)
        by_regex = " A regex of the way fires it, whatever the alias." * (ruling.keyword == "fires")
        if should_fire == ruling.reading.fires:
            state = "already fires" if should_fire else "does not fire"
            return WayTuning(way, message=f"The alias {state} on this {turn.lane}.{by_regex}")
        remedy = Remedy(self.scores, way, turn, self.outcome_with, checkpoint)
        tuning = remedy.find(is_private=is_private or turn in self.workspace.review_of)
        return WayTuning(way, tuning.suggestions, tuning.rewordings, tuning.message + by_regex)

    def outcome_with(self, aliases: Mapping[str, Alias]) -> Outcome:
        """Give what some aliases would do on top of the draft, with the refit."""
        return self._start_of_tuning.outcome(self.scores.with_aliases(aliases))

    def take_tunings(self, tunings: Sequence[WayTuning], *, hold_bar: bool = False) -> TakenTunings:
        """Take the edits of as many ways as are safe together, the greatest gain first."""
        ranked = sorted(tunings, key=lambda tuning: (-tuning.net, not tuning.suggestions))
        aliases: dict[str, Alias] = {}

        def take_safe(chosen: list[WayTuning]) -> None:
            together = aliases | {tuning.way: tuning.alias for tuning in chosen}
            if self._is_safe(together, hold_bar):
                aliases.update(together)
            elif len(chosen) > 1:
                take_safe(chosen[: len(chosen) // 2])
                take_safe(chosen[len(chosen) // 2 :])

        offered = [t for t in ranked if t.suggestions and self._is_current(t.suggestions[0])]
        if offered:
            take_safe(offered)
        settled = [
            WayTuning(t.way, message=_WITHDRAWN) if t.suggestions and t.way not in aliases else t
            for t in ranked
        ]
        settled.sort(key=lambda tuning: not tuning.suggestions)
        return self._taken(aliases, settled, hold_bar)

    def take_fix(self, tuning: WayTuning, *, hold_bar: bool = False) -> TakenTunings:
        """Take the edits that `fix_turn` found, which need not gain anything else."""
        aliases = {tuning.way: tuning.alias} if tuning.suggestions else {}
        return self._taken(aliases, [tuning], hold_bar)

    def take_suggestion(self, suggestion: Suggestion) -> Change:
        """Make one edit to a way's alias as it is now, without the edits that came before it."""
        from alias_tui.authoring.tuning.moves import WayMoves
        from alias_tui.authoring.tuning.wording import Wording

        way, move = suggestion.way, suggestion.move
        moves = WayMoves(self.scores, Wording(self.workspace), way)
        alias = moves.applied(move, moves.start)
        if alias is None:
            raise UserError("That edit needs the edits above it. Take those first.")
        return self._change_of_aliases(f"{move} in {way}", {way: alias})

    def refuse_suggestion(self, suggestion: Suggestion) -> Change:
        """Record that an edit is unwanted, so that it is not offered again."""
        return self.decide(f"refuse to {suggestion.move} in {suggestion.way}", [suggestion.refusal])

    def basis_of_tuning(self, way: str) -> Hashable:
        """Give what a way's suggestions are made for: its drafted alias, and the refused edits."""
        from alias_tui.authoring.tuning.moves import refusals_of

        return way, self.edit_of(way).alias, tuple(refusals_of(self.workspace, way))

    def typed_candidates(self, way: str, text: str) -> dict[int, Alias]:
        """Read candidate aliases from lines of `description | vocabulary` or of JSON.

        A text that is one line and neither of those is the path of a file of JSON lines.
        """
        rows, name = [_as_json_line(row) for row in text.split("\n")], Path("candidates")
        if "\n" not in text.strip() and text.strip() and not _is_candidate(text):
            content, name = read_input(Path(text.strip()).expanduser().absolute())
            rows = [content]
        candidates, problems = parse_candidates("\n".join(rows), name, self.edit_of(way).alias)
        if problems:
            raise UserError(f"{listed(problems, 2, '; ')}.")
        if not candidates:
            raise UserError("Write at least one candidate.")
        return candidates

    @cached_property
    def _start_of_tuning(self) -> StartingPoint:
        if not self.draft:
            return self.saved.start
        return StartingPoint(self.scores, self.saved.comparable_baseline)

    def _reason_not_to_tune(self, way: str) -> str:
        if way in self.scores.ineligible:
            return f"This way never fires here: {self.scores.ineligible[way]}."
        reason = self.layout.read_only_because(self.workspace.way(way).path)
        return f"This way's file {reason}." if reason else ""

    def _is_current(self, suggestion: Suggestion) -> bool:
        return self.scores.aliases.get(suggestion.way) == suggestion.before

    def _is_safe(self, aliases: Mapping[str, Alias], hold_bar: bool) -> bool:
        from alias_tui.authoring.tuning.tuner import is_safe

        if hold_bar:
            return is_safe(self._taken(aliases, [], hold_bar).change.outcome)
        return is_safe(self.outcome_with(aliases))

    def _taken(
        self, aliases: Mapping[str, Alias], tunings: list[WayTuning], hold_bar: bool
    ) -> TakenTunings:
        name = f"tune {next(iter(aliases)) if len(aliases) == 1 else counted(len(aliases), 'way')}"
        change = self._change_of_aliases(name, aliases)
        held = self.hold_bar_with(change) if hold_bar else None
        return TakenTunings(held.change if held else change, tunings, held)

    def _change_of_aliases(self, name: str, aliases: Mapping[str, Alias]) -> Change:
        edits = {way: AliasEdit.of(self.edit_of(way).base, alias) for way, alias in aliases.items()}
        return self.change_to(name, self.draft.with_edits(edits))


def _is_candidate(row: str) -> bool:
    return "|" in row or row.lstrip().startswith("{")


def _as_json_line(row: str) -> str:
    if "|" not in row or row.lstrip().startswith("{"):
        return row
    description, _, vocabulary = row.rpartition("|")
    fields = zip(FIELDS, (description, vocabulary), strict=True)
    return json.dumps({field: text for field, text in fields if text.strip()})
