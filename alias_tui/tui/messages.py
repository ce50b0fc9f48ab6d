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
    """Show a way in the Ways tab, and keep any given turn at the top of its list of turns.

    The cursor lands on `word` in the way's alias, or else on the word that does most to make that
    turn fire the way.
    """

    way: str
    turn: Turn | None = None
    word: str | None = None


@dataclass
class TryTurn(Message):
    """Show in the Try tab what a turn fires."""

    turn: Turn


@dataclass
class AskForLabels(Message):
    """Open the Label tab with these candidates at the head of the queue."""

    candidates: Sequence[LabelCandidate]


@dataclass
class RunAction(Message):
    """Run an action of the app, or open a tab and run one of that tab's actions."""

    tab: str | None
    action: str
