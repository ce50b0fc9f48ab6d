"""What the session knows at one moment, as the values that tabs and widgets are given."""

from dataclasses import dataclass, field
from typing import NamedTuple

from alias_tui.authoring.alias_edit import AliasEdit
from alias_tui.authoring.draft import Draft, Staged
from alias_tui.authoring.effects import Blame, Effect
from alias_tui.evaluation.outcome import Outcome
from alias_tui.evaluation.scores import Scorer, Scores, Tally
from alias_tui.storage.prompts import Prompt
from alias_tui.storage.workspace import Workspace
from alias_tui.matching.reading import Reading


class Pairing(NamedTuple):
    prompt: Prompt
    way: str


@dataclass(frozen=True, eq=False)
class Snapshot:
    on_disk: Workspace
    staged: Staged
    draft: Draft  # With any text that is being typed.
    scorer: Scorer
    is_matcher_chosen: bool = False  # By a flag or a key, and not by default.
    first: Scores | None = None  # As the app found the workspace.
    saved: Scores | None = None  # Of `on_disk`.
    base: Scores | None = None  # Of `workspace`: with the draft's operations, but not its edits.
    outcome: Outcome | None = None  # From saved to the whole draft. None while it is not known.
    is_current: bool = False  # Whether the outcome has caught up with the draft.
    status: str = ""
    failure: str | None = None  # Why the encoder cannot be used.
    former_ids: dict[str, str] = field(default_factory=dict)

    @property
    def workspace(self) -> Workspace:
        return self.staged.workspace

    @property
    def scores(self) -> Scores | None:
        return self.outcome.after if self.outcome else None

    @property
    def waiting(self) -> str:
        """What an empty pane says while there are no scores."""
        return "No scores without the model." if self.failure else "Scoring…"

    def edit_of(self, way: str | None) -> AliasEdit | None:
        found = self.workspace.ways.get(way or "")
        return self.draft.edit_of(found) if found else None

    def saved_id(self, way: str) -> str | None:
        """None for a way that is only in the draft."""
        if self.draft.operations:
            return self.former_ids.get(way)
        return way if way in self.on_disk.ways else None

    def saved_tally(self, way: str) -> Tally | None:
        former = self.saved_id(way)
        return (self.saved.tally(former) if former else Tally()) if self.saved else None

    def tally(self, way: str) -> Tally | None:
        return self.scores.tally(way) if self.scores else None

    def readings(self, pair: Pairing) -> tuple[Reading | None, Reading | None]:
        """Saved, and with the draft. Each is None if it cannot be had without waiting."""
        former = self.saved_id(pair.way)
        return _reading(self.saved, former, pair.prompt), _reading(
            self.scores, pair.way, pair.prompt
        )


@dataclass(frozen=True, eq=False)
class WordAnalysis:
    """What each word of one alias does. Every one-word variant of it is embedded."""

    scores: Scores
    way: str
    edit: AliasEdit
    effects: list[Effect]
    blames: dict[Prompt, list[Blame]] = field(default_factory=dict)


def _reading(scores: Scores | None, way: str | None, prompt: Prompt) -> Reading | None:
    if scores is None or way is None or way not in scores.aliases:
        return None
    is_known = prompt in scores.index.place or scores.is_ready(prompt)
    return scores.reading(way, prompt) if is_known else None
