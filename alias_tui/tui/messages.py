"""What tabs and flows ask of the app."""

from collections.abc import Callable
from dataclasses import dataclass

from textual.message import Message

from alias_tui.storage.prompts import Prompt


@dataclass
class Tell(Message):
    """Shown over the footer until the next key."""

    text: str
    style: str = ""


@dataclass
class OpenWay(Message):
    way: str
    prompt: Prompt | None = None


@dataclass
class TryPrompt(Message):
    prompt: Prompt


@dataclass
class RunAction(Message):
    """An action of a tab, which is opened first, or else of the app."""

    tab: str | None
    action: str


@dataclass
class Delivery(Message):
    """A call for the screen's thread to make, from a job."""

    call: Callable[[], object]
