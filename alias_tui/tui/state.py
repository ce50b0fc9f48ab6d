"""The state is what the session publishes, and all that a tab needs in order to draw itself."""

from dataclasses import dataclass

from alias_tui.evaluation.outcome import Outcome
from alias_tui.evaluation.scores import Scores
from alias_tui.model.workspace import Workspace
from alias_tui.project import Project


@dataclass(frozen=True, eq=False)
class State:
    """No property here waits for a file or for the encoder."""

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
    def outcome(self) -> Outcome | None:
        """What the draft does, or None if there is no draft or it is not scored yet."""
        return self.project.outcome if self.is_scored and self.project.draft else None

    @property
    def waiting_text(self) -> str:
        """What an empty pane says while there are no scores."""
        return "There are no scores without the model." if self.failure else "Scoring…"
