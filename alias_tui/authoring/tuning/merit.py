"""An alias's merit is its `net` with every fire softened, so that near misses count too."""

from collections.abc import Collection

import numpy as np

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
# The way's own text counts like this many intents, so that an alias with none keeps its subject.
SUBJECT_WEIGHT = 10.0
NEEDED_WEIGHT = 1.0
WANTED_WEIGHT = 1.0
STRAY_WEIGHT = 1.0
REPLY_WEIGHT = 1.0
ACCEPT = 0.0


class Merit:
    """The merit of any alias of one way, while all other ways keep theirs."""

    def __init__(self, scores: Scores, way: str) -> None:
        way_index = scores.corpus.index_of[way]
        worth_of_role = np.array([role.worth(scores.weights) for role in Role])
        worth_of_role[Role.WANTED] *= WANTED_WEIGHT
        worth_of_role[Role.STRAY] *= STRAY_WEIGHT
        worth_of_role[Role.INTENT_AFTER_REPLY] *= REPLY_WEIGHT
        self._margins, worths, turns = [], [], []
        for evidence in scores.evidence:
            evidence_worths = worth_of_role[evidence.table.roles[way_index]]
            if evidence.is_reviewed and scores.workspace.reviews:
                evidence_worths[[way in r.acceptable for r in scores.workspace.reviews]] = ACCEPT
            margins = WayMargins(evidence.matches, way, np.flatnonzero(evidence_worths))
            self._margins.append(margins)
            worths.append(evidence_worths[margins.turn_indices])
            turns += [evidence.table.turns[index] for index in margins.turn_indices.tolist()]
        self._worths = np.concatenate(worths)
        self._worths[self._worths > 0] *= NEEDED_WEIGHT
        self._widths = np.where(self._worths > 0, NEEDED_WIDTH, WRONG_WIDTH)
        # An intent is known by its words, so that it goes together with its copy after a reply.
        self._needed_columns: dict[tuple[str, ...], list[int]] = {}
        for column in np.flatnonzero(self._worths > 0).tolist():
            self._needed_columns.setdefault(words_of(turns[column].text), []).append(column)
        self.subject = _subject(scores, way)
        self._subject_worth = SUBJECT_WEIGHT * scores.weights.wanted

    def gains(self, before: Floats, afters: Floats, unfair: list[Collection[Turn]]) -> Floats:
        """Give the rise in merit from one alias's vector to each of some others.

        For each of those, `unfair` has the intents that it copied from, which earn it nothing.
        """
        vectors = np.vstack([before, afters])
        margins = np.hstack([part.of(vectors) for part in self._margins])
        fires = sigmoid(margins / self._widths)
        rises = fires[1:] - fires[0]
        for row, turns in enumerate(unfair):
            for turn in turns:
                rises[row, self._needed_columns.get(words_of(turn.text), [])] = 0
        drift = (afters - before) @ self.subject
        return np.asarray(rises @ self._worths + self._subject_worth * drift)


def _subject(scores: Scores, way: str) -> Floats:
    """Give the direction of what a way is about, half by its alias and half by its body."""
    saved = scores.workspace.ways[way]
    subject = scores.embedder.embed([saved.alias.text], shareable=True)[0]
    sections = way_sections(saved)
    if sections:
        body = scores.embedder.embed(sections, shareable=True).sum(axis=0)
        subject = subject + body / np.linalg.norm(body)
    return np.asarray(subject / np.linalg.norm(subject))
