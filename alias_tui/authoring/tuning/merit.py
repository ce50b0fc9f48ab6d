"""An alias's merit is its `net` with every fire softened, so that near misses count too."""

from collections.abc import Collection, Sequence

import numpy as np

from alias_tui.authoring.tuning.refit import Refit
from alias_tui.authoring.tuning.trial import Trial
from alias_tui.embedding.encoder import Floats
from alias_tui.evaluation.calibration import sigmoid
from alias_tui.evaluation.pasting import words_of
from alias_tui.evaluation.roles import Role
from alias_tui.evaluation.scores import Scores
from alias_tui.matching.margins import WayMargins
from alias_tui.model.review import Review
from alias_tui.model.turn import Turn

# A way has hundreds of turns that should not fire it, but only a few that should. Each of those few
# stands for many unseen turns, whose scores spread widely around its own.
WRONG_WIDTH = 0.03
NEEDED_WIDTH = 0.08
# Nearness to the way's subject counts like this many intents, so that an alias keeps its subject.
SUBJECT_WEIGHT = 25.0
# These scale the worth of a role. Real turns outrank probes, and no wanted way should be lost.
EMPHASIS = {Role.WANTED: 8.0, Role.MISFIRE: 3.5, Role.STRAY: 4.0, Role.INTENT_AFTER_REPLY: 0.15}
# Wanted turns are few, and one on which the way is acceptable hints at where others will fall.
ACCEPTABLE_SHARE = 0.15
# Moving the bar this far costs as much as one wrong fire, and twice as far four times as much.
BAR_SLACK = 0.001
# Edits seldom raise a score by this much, so wrong turns further under the bar are left out.
_REACH = 0.2


class Merit:
    """The merit of any alias of one way, while all other ways keep theirs."""

    def __init__(
        self, scores: Scores, trial: Trial, refit: Refit, way: str, subject: Floats
    ) -> None:
        way_index = scores.corpus.index_of[way]
        worth_of_role = [role.worth(scores.weights) * EMPHASIS.get(role, 1) for role in Role]
        self._margins, worths, turns = [], [], []
        for evidence in trial.evidence:
            evidence_worths = np.array(worth_of_role, np.float32)[evidence.table.roles[way_index]]
            if evidence.is_reviewed:
                _credit_acceptable_turns(evidence_worths, scores.workspace.reviews, way)
            is_in_reach = (evidence_worths < 0) & evidence.matches.nearly_fires(way, _REACH)
            in_play = np.flatnonzero((evidence_worths > 0) | is_in_reach)
            margins = WayMargins(evidence.matches, way, in_play)
            self._margins.append(margins)
            worths.append(evidence_worths[margins.turn_indices])
            turns += [evidence.table.turns[index] for index in margins.turn_indices.tolist()]
        self._worths = np.concatenate(worths)
        self._widths = np.where(self._worths > 0, NEEDED_WIDTH, WRONG_WIDTH)
        # An intent is known by its words, so that it goes together with its copy after a reply.
        self._needed_columns: dict[tuple[str, ...], list[int]] = {}
        for column in np.flatnonzero(self._worths > 0).tolist():
            self._needed_columns.setdefault(words_of(turns[column].text), []).append(column)
        self._subject = subject
        self._subject_worth = SUBJECT_WEIGHT * scores.weights.wanted
        self._drift_slope, self._drift_offset = refit.linear_drift(way)

    def cost_of_wrong_fires(self, vector: Floats) -> float:
        fires = self._margins_of(vector[None])[0] >= 0
        return -float(np.minimum(self._worths, 0) @ fires)

    def gains(self, before: Floats, afters: Floats, quoted: Sequence[Collection[Turn]]) -> Floats:
        """Give the rise in merit from one alias's vector to each of some others.

        For each of those, `quoted` has the intents that stand in it, which earn it nothing.
        """
        vectors = np.vstack([before, afters])
        fires = sigmoid(self._margins_of(vectors) / self._widths)
        rises = fires[1:] - fires[0]
        for row, turns in enumerate(quoted):
            for turn in turns:
                rises[row, self._needed_columns.get(words_of(turn.text), [])] = 0
        drifts = (vectors @ self._drift_slope + self._drift_offset) / BAR_SLACK
        rest = self._subject_worth * (vectors @ self._subject) - drifts**2
        return np.asarray(rises @ self._worths + rest[1:] - rest[0])

    def _margins_of(self, vectors: Floats) -> Floats:
        return np.hstack([part.of(vectors) for part in self._margins])


def _credit_acceptable_turns(worths: Floats, reviews: Sequence[Review], way: str) -> None:
    """Give each turn that accepts a way a worth, by how often such a turn wants it outright."""
    is_acceptable = np.array([way in review.acceptable for review in reviews], bool)
    wanted_worths = worths[worths > 0]
    relevant_count = len(wanted_worths) + is_acceptable.sum()
    worths[is_acceptable] = ACCEPTABLE_SHARE * wanted_worths.sum() / max(1, relevant_count)
