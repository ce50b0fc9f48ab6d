"""The keys that name a turn in our own formats, which are those of a probe's row."""

import msgspec

from alias_tui.model.turn import Lane, Turn


class StoredTurn(msgspec.Struct, kw_only=True, omit_defaults=True, forbid_unknown_fields=True):
    prompt: str
    reply: str = ""
    lane: Lane = "prompt"
    context: str = ""
    description: str = ""

    @property
    def turn(self) -> Turn:
        return Turn(self.prompt, self.reply or self.context, self.lane, self.description)
