"""The fewest edits that stop one turn firing a way, or make it fire, at the least harm."""

from collections.abc import Sequence

from alias_tui.authoring.alias_edit import AliasEdit
from alias_tui.authoring.effects import blame_words, most_to_blame
from alias_tui.authoring.tuning.moves import WayMoves
from alias_tui.authoring.tuning.suggestion import Move, Rewording, Suggestion, WayTuning
from alias_tui.authoring.tuning.trial import Trial
from alias_tui.authoring.tuning.tuner import Checkpoint, Judge
from alias_tui.authoring.tuning.wording import Wording, terms_of
from alias_tui.evaluation.flips import signed
from alias_tui.evaluation.outcome import Outcome
from alias_tui.evaluation.scores import Scores
from alias_tui.matching.reading import Reading
from alias_tui.model.turn import Turn
from alias_tui.model.way import Alias

MOST_EDITS = 3
_MOST_WORDS_OF_THE_TURN = 30
_MOVES_KEPT = 12  # After the first step, only this many of the best moves are tried again.
_MOST_JUDGED = 8

_Steps = list[tuple[Move, Alias]]


class Remedy:
    def __init__(
        self, scores: Scores, way: str, turn: Turn, judge: Judge, checkpoint: Checkpoint
    ) -> None:
        self._scores, self._way, self._turn = scores, way, turn
        self._judge, self._checkpoint = judge, checkpoint
        self._wording = Wording(scores.workspace)
        self._moves = WayMoves(scores, self._wording, way)
        self._matches = scores.match([turn])
        self._should_fire = not self._reading(self._moves.start).fires

    def find(self, *, is_private: bool) -> WayTuning:
        """Flip the turn's fire. A private turn lends only words that the ways already use."""
        moves, steps = self._candidates(is_private), list[tuple[Move, Alias]]()
        harmful: list[tuple[Outcome, _Steps]] = []
        for _ in range(MOST_EDITS):
            ranked = self._ranked(moves, steps[-1][1] if steps else self._moves.start)
            judged = self._judged(steps, ranked)
            harmless = [pair for pair in judged if pair[0].verdict != "worse"]
            if harmless:
                return self._answer(min(harmless, key=lambda pair: pair[0].rank)[1])
            harmful += judged
            onward = [step for step in ranked if not self._has_flipped(self._reading(step[1]))]
            if not onward:
                break
            steps.append(onward[0])
            moves = [move for move, _ in onward[1:_MOVES_KEPT]]
        return self._refusal(harmful)

    def _candidates(self, is_private: bool) -> list[Move]:
        if not self._should_fire:
            return self._moves.removals()
        terms = [
            term
            for term in dict.fromkeys(terms_of(self._turn.text))
            if not is_private or self._wording.is_public(term)
        ]
        of_turn = [Move("add", term, "the turn") for term in terms[:_MOST_WORDS_OF_THE_TURN]]
        return list(dict.fromkeys([*of_turn, *self._moves.terms(), *self._moves.removals()]))

    def _ranked(self, moves: Sequence[Move], alias: Alias) -> _Steps:
        """Make each move, with those first that take the turn's figure furthest the right way."""
        self._checkpoint()
        tried = ((move, self._moves.applied(move, alias)) for move in moves)
        steps = [(move, edited) for move, edited in tried if edited]
        self._scores.embedder.prepare([edited.text for _, edited in steps], shareable=True)
        direction = -1 if self._should_fire else 1
        return sorted(steps, key=lambda step: direction * self._reading(step[1]).figure)

    def _judged(self, steps: _Steps, ranked: _Steps) -> list[tuple[Outcome, _Steps]]:
        """Judge the last steps that flip the turn, and still do so after the refit."""
        flipping = [step for step in ranked if self._has_flipped(self._reading(step[1]))]
        judged = []
        for step in flipping[:_MOST_JUDGED]:
            self._checkpoint()
            outcome = self._judge({self._way: step[1]})
            if self._has_flipped(outcome.after.reading(self._way, self._turn)):
                judged.append((outcome, [*steps, step]))
        return judged

    def _answer(self, steps: _Steps) -> WayTuning:
        trial, suggestions = Trial.of(self._scores), list[Suggestion]()
        for move, alias in steps:
            edited = trial.with_aliases({self._way: alias})
            suggestions.append(trial.suggestion(edited, self._way, move))
            trial = edited
        was, now = self._reading(self._moves.start), self._reading(steps[-1][1])
        result = "fires" if self._should_fire else "stops firing"
        message = f"The {self._turn.lane} {result}, {was.figure:.3f}→{now.figure:.3f}."
        return WayTuning(self._way, tuple(suggestions), message=message)

    def _refusal(self, harmful: list[tuple[Outcome, _Steps]]) -> WayTuning:
        aim = f"makes this {self._turn.lane} fire" if self._should_fire else "stops this fire"
        message = f"No edit of up to {MOST_EDITS} steps {aim}."
        if harmful:
            outcome, steps = min(harmful, key=lambda pair: pair[0].rank)
            edits = " and ".join(str(move) for move, _ in steps)
            failures = [f", and fails {check.title}" for check in outcome.new_failures[:1]]
            message = (
                f"No edit {aim} without harm. The least harmful is to {edits}, with net "
                f"{signed(outcome.net)}{''.join(failures)}."
            )
        if self._should_fire:
            return WayTuning(self._way, message=message)
        edit = AliasEdit.of(self._moves.start)
        blames = most_to_blame(blame_words(self._scores, self._way, edit, self._turn), 1)
        rewordings = []
        for blame in blames:
            message += f' "{blame.word.text}" is most to blame.'
            if blame.word.field == "description" and not blame.reading_without.fires:
                start = Trial.of(self._scores)
                without = start.with_aliases({self._way: blame.alias_without})
                shift = start.changes_to(without, self._way).total
                rewordings.append(Rewording(self._way, blame.word.text, shift))
        return WayTuning(self._way, rewordings=tuple(rewordings), message=message)

    def _reading(self, alias: Alias) -> Reading:
        return self._matches.with_aliases({self._way: alias}).reading(self._way, 0)

    def _has_flipped(self, reading: Reading) -> bool:
        return reading.fires == self._should_fire
