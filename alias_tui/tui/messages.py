"""What tabs, flows and workers ask of the app."""

from collections.abc import Sequence
from dataclasses import dataclass

from textual.message import Message

from alias_tui.evaluation.mining import LabelCandidate
from alias_tui.model.turn import Turn


@dataclass
class Tell(Message):
    """Show a sentence over the footer until the next key."""

    text: str
    style: str = ""


@dataclass
class WorkRefused(Message):
    """Report an error that the user can mend, which has ended a worker."""

    error: Exception


@dataclass
class OpenWay(Message):
    """Show a way in Ways, with any turn pinned.

    The cursor lands on `word`, or else on the word that is most to blame for the turn.
    """

    way: str
    turn: Turn | None = None
    word: str | None = None


@dataclass
class TryTurn(Message):
    """Show in Try what a turn fires."""

    turn: Turn


@dataclass
class AskForLabels(Message):
    """Open Label with these candidates at the head of the queue."""

    candidates: Sequence[LabelCandidate]


@dataclass
class RunAction(Message):
    """Run an action of the app, or open a tab and run one of that tab's actions."""

    tab: str | None
    action: str
