"""What tuning gives: the edits of each way, and an estimate of their gain on unseen turns."""

from dataclasses import dataclass
from typing import Literal

from alias_tui.evaluation.flips import Flip
from alias_tui.model.decision import RefusedSuggestion
from alias_tui.model.way import Alias, Field

Action = Literal["remove", "add"]


@dataclass(frozen=True)
class Suggestion:
    """One edit of one alias."""

    way: str
    action: Action
    text: str  # This is the word or the phrase that is removed or added.
    fields: tuple[Field, ...]
    alias: Alias  # This is the alias after this edit and the way's edits before it.
    net: float
    fixes: tuple[Flip, ...]
    costs: tuple[Flip, ...]
    source: str = ""  # This says where an added phrase comes from.

    @property
    def refusal(self) -> RefusedSuggestion:
        return RefusedSuggestion(self.way, self.action, self.text)

    def __str__(self) -> str:
        return f'{self.action} "{self.text}"'


@dataclass(frozen=True)
class Rewording:
    """A word that should go, but that the description cannot lose and still read well."""

    word: str
    net: float


@dataclass(frozen=True)
class WayTuning:
    way: str
    suggestions: tuple[Suggestion, ...] = ()
    rewordings: tuple[Rewording, ...] = ()
    message: str = ""  # This says why there is no suggestion, if there is none.

    @property
    def net(self) -> float:
        return sum(suggestion.net for suggestion in self.suggestions)


@dataclass(frozen=True)
class TuningEstimate:
    """What the same search gained on turns that it had not seen."""

    text: str  # This is the whole estimate in sentences, with its range and its n.
    needs_reviews: tuple[str, ...] = ()  # More reviews would help these ways most.
