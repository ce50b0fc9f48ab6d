"""A turn is one thing that the engine scores: a user's prompt, or a shell command."""

import hashlib
import re
from dataclasses import dataclass, field
from typing import Literal, Self

import msgspec

from alias_tui.errors import UserError
from alias_tui.model import limits

Lane = Literal["prompt", "command"]
LANES: tuple[Lane, Lane] = ("prompt", "command")
REPLY_BYTES = 2000


@dataclass(frozen=True, slots=True, eq=False)
class Turn:
    """A text in a lane, with the context that the engine adds to it.

    Two turns are equal if they differ only in letter case or spacing, because the model cannot
    tell those apart. Spacing that the engine splits at still counts: a blank line in a prompt,
    and a line break in a command.
    """

    text: str
    # For a prompt this is the assistant's last reply, and for a command the prose before it.
    context: str = ""
    lane: Lane = "prompt"
    description: str = ""  # The assistant's own description of a command.
    # Equal turns have the same digest, which can be stored where their text must not be.
    digest: str = field(init=False, repr=False)

    def __post_init__(self) -> None:
        if not self.context.strip():
            object.__setattr__(self, "context", "")
        if self.lane == "prompt":
            parts = [_folded(self.text, "\n\n"), _folded(cut_reply(self.context), "\n\n")]
        else:
            prose = [" ".join(part.lower().split()) for part in (self.context, self.description)]
            parts = [_folded(self.text, "\n"), *prose]
        identity = "\0".join((self.lane, *parts)).encode(errors="surrogatepass")
        object.__setattr__(self, "digest", hashlib.blake2b(identity, digest_size=12).hexdigest())

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Turn) and self.digest == other.digest

    def __hash__(self) -> int:
        return hash(self.digest)

    @classmethod
    def checked(
        cls,
        text: str,
        context: str | None = None,
        lane: Lane = "prompt",
        description: str | None = None,
    ) -> Self:
        """Make a turn of text that a user gave, or raise UserError if it cannot be scored."""
        fault = turn_fault(text, context, description, lane)
        if fault:
            raise UserError(f"{fault[0].upper()}{fault[1:]}.")
        return cls(text, context or "", lane, description or "")

    @classmethod
    def typed(cls, text: str, context: str = "") -> Self:
        """Read a turn as an author types one, where a leading `$ ` marks a shell command."""
        command = re.fullmatch(r"\s*\$\s*(.*)", text, re.DOTALL)
        return (
            cls.checked(command[1], context, "command") if command else cls.checked(text, context)
        )

    @property
    def is_command(self) -> bool:
        return self.lane == "command"

    @property
    def is_bare_prompt(self) -> bool:
        """Whether this is a prompt with no reply, the only kind of turn that the engine fits."""
        return not self.is_command and not self.context

    @property
    def headline(self) -> str:
        """The turn's own text, with a command marked as an author would type it."""
        return f"$ {self.text}" if self.is_command else self.text

    def as_probe_row(self) -> dict[str, str]:
        """Give the keys that name this turn in a probe file and in the commands' JSON."""
        if self.is_command:
            optional = {"lane": self.lane, "context": self.context, "description": self.description}
        else:
            optional = {"reply": self.context}
        return {"prompt": self.text, **{key: text for key, text in optional.items() if text}}

    def __str__(self) -> str:
        if not self.context:
            return self.headline
        return f"{self.headline} [{'context' if self.is_command else 'reply'}: {self.context}]"


class StoredTurn(msgspec.Struct, kw_only=True, omit_defaults=True, forbid_unknown_fields=True):
    """The keys of `Turn.as_probe_row`, as our own formats read them back."""

    prompt: str
    reply: str = ""
    lane: Lane = "prompt"
    context: str = ""
    description: str = ""

    @property
    def turn(self) -> Turn:
        return Turn(self.prompt, self.reply or self.context, self.lane, self.description)


def cut_reply(reply: str) -> str:
    """Keep the start of a reply, which is all that the engine appends to a prompt."""
    return reply.encode(errors="replace")[:REPLY_BYTES].decode(errors="ignore")


def turn_fault(
    text: object,
    context: object = None,
    description: object = None,
    lane: Lane = "prompt",
    most_characters: int = limits.PROMPT_CHARACTERS,
) -> str | None:
    """Say why these values do not make a turn, or give None if they do."""
    if not isinstance(text, str) or not text.strip():
        return f"the {lane} is empty or not text"
    context_name = "reply" if lane == "prompt" else "context"
    for name, part in ((lane, text), (context_name, context), ("description", description)):
        if part is not None and (fault := text_fault(name, part, most_characters)):
            return fault
    return None


def text_fault(
    name: str, text: object, most_characters: int = limits.PROMPT_CHARACTERS
) -> str | None:
    """Say why a value cannot be embedded or stored, calling it by `name`."""
    if not isinstance(text, str):
        return f"the {name} is not text"
    if len(text) > most_characters:
        return f"the {name} is longer than the limit of {most_characters:,} characters"
    try:
        text.encode()
    except UnicodeEncodeError:
        return f"the {name} is not valid Unicode"
    return None


def _folded(text: str, separator: str) -> str:
    """Give a text without the differences of case and spacing, but for breaks at `separator`."""
    if separator not in text:  # Most texts are of one piece, and a launch folds thousands.
        return " ".join(text.lower().split())
    return "\n".join(filter(None, (_folded(piece, separator) for piece in text.split(separator))))
