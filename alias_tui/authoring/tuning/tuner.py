"""Tuning ways one after another, with each edit checked by the real matcher."""

from collections.abc import Callable, Iterable, Iterator, Sequence

from alias_tui.authoring.alias_edit import AliasEdit
from alias_tui.authoring.tuning.merit import Merit
from alias_tui.authoring.tuning.moves import WayMoves
from alias_tui.authoring.tuning.refit import Refit
from alias_tui.authoring.tuning.search import WaySearch
from alias_tui.authoring.tuning.subject import Subject
from alias_tui.authoring.tuning.suggestion import Move, Rewording, WayTuning
from alias_tui.authoring.tuning.trial import Trial
from alias_tui.authoring.tuning.wording import Wording
from alias_tui.embedding.encoder import Floats
from alias_tui.evaluation.outcome import Outcome
from alias_tui.evaluation.scores import Scores
from alias_tui.model.way import Alias

MOST_EDITS = 20
_GUESSED_MOVES_AN_ENCODE = 4
_MOST_VETOES = 8
_WORDS_TRIED_FOR_REWORDING = 2
_LEAST_NET_OF_A_REWORDING = 3
_NOTHING_HELPS = "No edit helps, by the reviews and probes that there are."

# This is called often during a search, and may raise to stop it.
Checkpoint = Callable[[], None]
Judge = Callable[[dict[str, Alias]], Outcome]


def is_safe(outcome: Outcome) -> bool:
    """Say whether edits pass the gate and gain more than any refit costs.

    A gain by the refit is no credit to the edits, since the author can have it by choosing a bar.
    """
    net = outcome.at_old_bar.net + min(0, outcome.by_refit.net)
    return net > 0 and outcome.verdict != "worse"


def in_order_of_need(scores: Scores, ways: Iterable[str]) -> list[str]:
    """Put first the ways with the most wrong fires, which an edit can most surely stop."""

    def wrong_fires(way: str) -> float:
        tally, weights = scores.tally(way), scores.weights
        return weights.wrong * (tally.misfires + tally.confirmed) + weights.stray * tally.strays

    return sorted(ways, key=lambda way: -wrong_fires(way))


class Tuner:
    """Ways compete, so each is tuned against the tuned aliases of the ways before it."""

    def __init__(self, scores: Scores, checkpoint: Checkpoint = lambda: None) -> None:
        self._scores, self._checkpoint = scores, checkpoint
        self._wording = Wording(scores.workspace)
        self._refit = Refit(scores)
        self.trial = Trial.of(scores)

    def tune(self, way: str, judge: Judge) -> WayTuning:
        """Find edits of a way that `judge` finds safe even without any other way's."""
        moves, search = self._search(way)
        steps = list(self._steps(way, search))
        outcome = judge({way: search.alias})
        if outcome.new_failures:
            # Asking the gate at every step is slow, so it is done only where it has to be.
            moves, search = self._search(way)
            steps = list(self._steps(way, search, judge))
            outcome = judge({way: search.alias})
        while steps and not is_safe(outcome):
            steps.pop()
            outcome = judge({way: steps[-1][1].aliases[way]} if steps else {})
        trials = [self.trial, *(trial for _, trial in steps)]
        suggestions = tuple(
            before.suggestion(after, way, move)
            for before, (move, after) in zip(trials, steps, strict=False)
        )
        self._adopt(way, trials[-1])
        rewordings = self._rewordings(moves, search)
        return WayTuning(way, suggestions, rewordings, "" if steps else _NOTHING_HELPS)

    def tune_quickly(self, way: str) -> None:
        """Make a shorter search for an estimate, where the matcher checks only the last alias."""
        _, search = self._search(way)
        for _ in range(MOST_EDITS // _GUESSED_MOVES_AN_ENCODE):
            if not search.take_guessed_moves(_GUESSED_MOVES_AN_ENCODE):
                break
        edited = self.trial.with_aliases({way: search.alias})
        if self.trial.changes_to(edited, way).total.net > 0:
            self._adopt(way, edited)

    def _search(self, way: str) -> tuple[WayMoves, WaySearch]:
        moves = WayMoves(self._scores, self._wording, way)
        subject = Subject(self._scores, way, self._embed)
        merit = Merit(self._scores, self.trial, self._refit, way, subject.direction)
        return moves, WaySearch(moves, subject, merit, self._embed)

    def _steps(
        self, way: str, search: WaySearch, judge: Judge | None = None
    ) -> Iterator[tuple[Move, Trial]]:
        """Take the best edit that the matcher confirms, for as long as there is one."""
        trial, spare_wanted, taken_count = self.trial, 0, 0
        for _ in range(MOST_EDITS + _MOST_VETOES):
            self._checkpoint()
            proposal = search.best_move()
            if proposal is None or taken_count == MOST_EDITS:
                return
            move, alias = proposal
            edited = trial.with_aliases({way: alias})
            shift = trial.changes_to(edited, way).total
            wanted = spare_wanted + shift.wanted_start - shift.wanted_stop
            breaks_silence = (edited.quiet_fires() - trial.quiet_fires()).total()
            only_costs = shift.costs and not shift.fixes
            is_harmful = only_costs or wanted < 0 or breaks_silence
            if is_harmful or (judge and judge({way: alias}).new_failures):
                search.drop(move)
                continue
            search.take(move, alias)
            trial, spare_wanted, taken_count = edited, wanted, taken_count + 1
            yield move, trial

    def _adopt(self, way: str, trial: Trial) -> None:
        self.trial = trial
        self._refit.record_alias(way, trial.aliases[way])

    def _rewordings(self, moves: WayMoves, search: WaySearch) -> tuple[Rewording, ...]:
        """Find the word of the description that costs most, and that no cut can take out."""
        way = moves.way
        edit, rewordings = AliasEdit.of(self.trial.aliases[way]), []
        has_faults = self.trial.wrong_fires(way) >= _LEAST_NET_OF_A_REWORDING
        stuck = moves.stuck_words(edit.alias) if has_faults else []
        for move in search.most_promising(stuck)[:_WORDS_TRIED_FOR_REWORDING]:
            without = edit.switched(edit.indices_of(move.text), is_on=False).alias
            shift = self.trial.changes_to(self.trial.with_aliases({way: without}), way).total
            if shift.net >= _LEAST_NET_OF_A_REWORDING and shift.needed_fires >= 0:
                rewordings.append(Rewording(way, move.text, shift))
        return tuple(sorted(rewordings, key=lambda rewording: -rewording.shift.net)[:1])

    def _embed(self, texts: Sequence[str]) -> Floats:
        self._checkpoint()
        return self._scores.embedder.embed(texts, shareable=True)
