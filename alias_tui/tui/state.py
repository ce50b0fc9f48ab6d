"""The state is what the session publishes, and all that a tab needs in order to draw itself."""

from dataclasses import dataclass
from typing import NamedTuple

from alias_tui.evaluation.outcome import Outcome
from alias_tui.evaluation.roles import Role
from alias_tui.evaluation.scores import Scores
from alias_tui.evaluation.tally import Tally
from alias_tui.matching.reading import Ruling
from alias_tui.model.turn import Turn
from alias_tui.model.workspace import Workspace
from alias_tui.project import Project


class Pairing(NamedTuple):
    """A turn, together with one way that it does or does not fire."""

    turn: Turn
    way: str


@dataclass(frozen=True, eq=False)
class State:
    """Nothing here waits for a file or for the encoder."""

    project: Project
    is_scored: bool = False
    failure: str | None = None  # This says why the encoder cannot be used.

    @property
    def workspace(self) -> Workspace:
        return self.project.workspace

    @property
    def scores(self) -> Scores | None:
        """The scores with the draft, or None while they are being worked out."""
        return self.project.scores if self.is_scored else None

    @property
    def saved_scores(self) -> Scores | None:
        return self.project.saved.scores_if_known

    @property
    def latest_scores(self) -> Scores | None:
        """The scores with the draft, or the saved ones while those are being worked out."""
        return self.scores or self.saved_scores

    @property
    def outcome(self) -> Outcome | None:
        """What the draft does, or None if there is no draft or it is not scored yet."""
        return self.project.outcome if self.is_scored and self.project.draft else None

    @property
    def waiting_text(self) -> str:
        """What an empty pane says while there are no scores."""
        return "There are no scores without the model." if self.failure else "Scoring…"

    def tally(self, way: str) -> Tally | None:
        """Give a way's counts with the draft, or None while they are being worked out."""
        return _tally(self.scores, way)

    def saved_tally(self, way: str) -> Tally | None:
        return _tally(self.saved_scores, self.project.saved_id(way))

    def role(self, pair: Pairing) -> Role:
        scores = self.latest_scores
        return scores.counted_role(pair.way, pair.turn) if scores else Role.OTHER

    def rulings(self, pair: Pairing) -> tuple[Ruling | None, Ruling | None]:
        """Rule on a pair with the saved files and with the draft. A side not yet known is None."""
        saved = _ruling(self.saved_scores, self.project.saved_id(pair.way), pair.turn)
        is_as_saved = self.scores is self.saved_scores
        return saved, saved if is_as_saved else _ruling(self.scores, pair.way, pair.turn)


def _tally(scores: Scores | None, way: str | None) -> Tally | None:
    return scores.tally(way) if scores and way and way in scores.corpus.index_of else None


def _ruling(scores: Scores | None, way: str | None, turn: Turn) -> Ruling | None:
    if scores is None or way is None or way not in scores.corpus.index_of:
        return None
    return scores.counted_ruling(way, turn)
