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
from alias_tui.matching.sections import way_sections
from alias_tui.model.turn import Turn

# A way has hundreds of turns that should not fire it, but only a few that should. Each of those few
# stands for many unseen turns, whose scores spread widely around its own.
WRONG_WIDTH = 0.03
NEEDED_WIDTH = 0.06
# Nearness to the way's subject counts like this many intents, so that an alias keeps its subject.
SUBJECT_WEIGHT = 15.0
# These scale the worth of a role. Real turns outrank probes, and no wanted way should be lost.
EMPHASIS = {Role.WANTED: 4.0, Role.MISFIRE: 2.0, Role.STRAY: 2.0, Role.INTENT_AFTER_REPLY: 0.3}
# Wanted turns are few, and one on which the way is acceptable hints at where others will fall.
ACCEPTABLE_WEIGHT = 1 / 3
# Moving the bar this far costs as much as one wrong fire, and twice as far four times as much.
BAR_SLACK = 0.002


class Merit:
    """The merit of any alias of one way, while all other ways keep theirs."""

    def __init__(self, scores: Scores, trial: Trial, refit: Refit, way: str) -> None:
        way_index = scores.corpus.index_of[way]
        worth_of_role = [role.worth(scores.weights) * EMPHASIS.get(role, 1) for role in Role]
        self._margins, worths, turns = [], [], []
        for evidence in trial.evidence:
            evidence_worths = np.array(worth_of_role, np.float32)[evidence.table.roles[way_index]]
            if evidence.is_reviewed:
                is_acceptable = [way in review.acceptable for review in scores.workspace.reviews]
                evidence_worths[np.array(is_acceptable, bool)] = (
                    ACCEPTABLE_WEIGHT * scores.weights.wanted
                )
            margins = WayMargins(evidence.matches, way, np.flatnonzero(evidence_worths))
            self._margins.append(margins)
            worths.append(evidence_worths[margins.turn_indices])
            turns += [evidence.table.turns[index] for index in margins.turn_indices.tolist()]
        self._worths = np.concatenate(worths)
        self._widths = np.where(self._worths > 0, NEEDED_WIDTH, WRONG_WIDTH)
        # An intent is known by its words, so that it goes together with its copy after a reply.
        self._needed_columns: dict[tuple[str, ...], list[int]] = {}
        for column in np.flatnonzero(self._worths > 0).tolist():
            self._needed_columns.setdefault(words_of(turns[column].text), []).append(column)
        self.subject = _subject(scores, way)
        self._subject_worth = SUBJECT_WEIGHT * scores.weights.wanted
        self._drift_slope, self._drift_offset = refit.line(way)

    def gains(self, before: Floats, afters: Floats, quoted: Sequence[Collection[Turn]]) -> Floats:
        """Give the rise in merit from one alias's vector to each of some others.

        For each of those, `quoted` has the intents that stand in it, which earn it nothing.
        """
        vectors = np.vstack([before, afters])
        margins = np.hstack([part.of(vectors) for part in self._margins])
        fires = sigmoid(margins / self._widths)
        rises = fires[1:] - fires[0]
        for row, turns in enumerate(quoted):
            for turn in turns:
                rises[row, self._needed_columns.get(words_of(turn.text), [])] = 0
        drifts = (vectors @ self._drift_slope + self._drift_offset) / BAR_SLACK
        rest = self._subject_worth * (vectors @ self.subject) - drifts**2
        return np.asarray(rises @ self._worths + rest[1:] - rest[0])


def _subject(scores: Scores, way: str) -> Floats:
    """Give the direction of what a way is about, by its alias, body and intents in equal parts."""
    saved, labels = scores.workspace.ways[way], scores.workspace.labels
    intents = scores.probes.table.turns_of(way, Role.INTENT)
    # An alias that is drawn towards the calibration probes raises the bar for every way.
    intent_texts = [
        turn.text for turn in intents if not (turn.is_command or labels[turn, way].is_fitted)
    ]
    parts = [
        _unit(scores.embedder.embed(texts, shareable=True).sum(axis=0))
        for texts in ([saved.alias.text], way_sections(saved), intent_texts)
        if texts
    ]
    return _unit(np.sum(parts, axis=0))


def _unit(vector: Floats) -> Floats:
    return np.asarray(vector / np.linalg.norm(vector))
