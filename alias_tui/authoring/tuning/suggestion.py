"""What tuning gives: some edits of each way's alias, with what each fixes and costs."""

from dataclasses import dataclass, field
from typing import Literal

from alias_tui.evaluation.flips import Flip, Shift
from alias_tui.model.decision import RefusedSuggestion
from alias_tui.model.turn import Turn
from alias_tui.model.way import FIELDS, Alias, Field


@dataclass(frozen=True)
class Move:
    """An edit that can be made to any version of a way's alias."""

    action: Literal["remove", "add"]
    text: str
    source: str = field(default="", compare=False)  # This says where an added text comes from.
    example: Turn | None = None  # The text is this intent's, so a fire on it proves nothing.
    is_repeat: bool = False  # The vocabulary has the word once already.

    def __str__(self) -> str:
        return f'{self.action} "{self.text}"{" again" if self.is_repeat else ""}'


@dataclass(frozen=True, eq=False)
class Suggestion:
    """One edit of one alias. Its flips are at a held bar, on top of the edits before it."""

    way: str
    move: Move
    before: Alias
    after: Alias
    shift: Shift
    flips: tuple[Flip, ...]  # Real turns come first.

    @property
    def fixes(self) -> list[Flip]:
        return [flip for flip in self.flips if flip.is_fix]

    @property
    def costs(self) -> list[Flip]:
        return [flip for flip in self.flips if flip.is_cost]

    @property
    def fields(self) -> list[Field]:
        return [part for part in FIELDS if self.before[part] != self.after[part]]

    @property
    def refusal(self) -> RefusedSuggestion:
        return RefusedSuggestion(self.way, self.move.action, self.move.text)


@dataclass(frozen=True)
class Rewording:
    """A word that should go, but that the description cannot lose and still read well."""

    way: str
    word: str
    shift: Shift  # This is what losing the word would do, on top of the way's suggestions.

    def __str__(self) -> str:
        return f'reword the description without "{self.word}"'


@dataclass(frozen=True, eq=False)
class WayTuning:
    way: str
    suggestions: tuple[Suggestion, ...] = ()
    rewordings: tuple[Rewording, ...] = ()
    message: str = ""  # This says why there is no suggestion, or what the fix of one turn does.

    @property
    def net(self) -> float:
        return round(sum(suggestion.shift.net for suggestion in self.suggestions), 9)

    @property
    def alias(self) -> Alias:
        """The alias with all of the suggestions, of which there must be one."""
        return self.suggestions[-1].after

    @property
    def flips(self) -> list[Flip]:
        """The flips of all the suggestions, without those that a later one takes back."""
        lasting: dict[tuple[object, ...], Flip] = {}
        for suggestion in self.suggestions:
            for flip in suggestion.flips:
                key = flip.turn, flip.way, flip.role
                if lasting.pop(key, None) is None:
                    lasting[key] = flip
        return sorted(lasting.values(), key=lambda flip: not flip.role.is_reviewed)
