"""Making prompts and commands of a transcript's rows, each with the context that the engine adds.

Whatever the user does ends both the reply and the context: a prompt, a queued prompt, a slash
command, shell input or an interruption. So of two prompts in a row, only the first has a reply.
What Claude Code adds by itself, such as a reminder or a meta row, ends neither.
"""

import re
from collections import deque
from collections.abc import Iterator
from typing import NamedTuple

from alias_tui.model import limits
from alias_tui.model.turn import REPLY_BYTES, Lane, cut_reply
from alias_tui.storage.transcripts.rows import (
    TURN_CHARACTERS,
    ContentBlock,
    Damage,
    RowReader,
    ToolInput,
    TranscriptRow,
    Unscored,
)

# The engine looks for a command's context in this much of the end of the transcript.
CONTEXT_WINDOW_BYTES = 64 * limits.KIB

_USER_ACTIONS = (
    "<command-name>",
    "<command-message>",
    "<local-command-",
    "<bash-",
    "<user-memory-input>",
    "[Request interrupted by user",
)
_ASSISTANT_BLOCK_TYPES = ("text", "tool_use", "thinking", "redacted_thinking")
_NOTICES = ("<task-notification", "<system-reminder")
_EDITOR_BLOCK = re.compile(r"<(ide_\w+)>(?:[^<]++|(?!</?\1>)<)*+</\1>")


class RowTurn(NamedTuple):
    """A turn as read from a row. It is cheaper to make than a Turn, which may never be needed."""

    line_number: int
    uuid: str  # This is empty if the row has none.
    text: str
    context: str
    lane: Lane
    description: str = ""


class TurnReader:
    """Follows one conversation, and remembers what the assistant has said."""

    def __init__(self, reader: RowReader) -> None:
        self._reader = reader
        self._seen_uuids: set[str] = set()
        self._reply = ""
        # Each piece of prose since the last prompt is held with the offset of its row.
        self._prose: deque[tuple[int, str]] = deque()

    def turns(self) -> Iterator[RowTurn]:
        for row in self._reader.rows():
            uuid = row.uuid if isinstance(row.uuid, str) else ""
            content = self._content(row, uuid)
            if not isinstance(content, list):
                self._reader.skip(content)
                continue
            if uuid:
                self._seen_uuids.add(uuid)
            if row.type == "assistant":
                yield from self._commands(content, uuid)
            elif prompt := self._prompt(content, uuid, is_queued=row.type == "attachment"):
                yield prompt

    def _content(self, row: TranscriptRow, uuid: str) -> list[ContentBlock] | Unscored | Damage:
        """Give the blocks of a row of the main conversation, or the reason to leave it out."""
        if row.is_sidechain is True:
            return Unscored.SIDECHAIN
        if row.is_compact_summary is True:
            return Unscored.COMPACT_SUMMARY
        if row.is_meta is True:
            return Unscored.META
        if uuid in self._seen_uuids:
            return Unscored.REPEATED
        if row.type != "attachment":
            content = row.message.content if row.message else None
        elif row.attachment and row.attachment.type == "queued_command":
            content = row.attachment.prompt
        else:
            return Unscored.OTHER
        if content is None:
            return Damage.ODD_SHAPE
        if isinstance(content, str):
            return [ContentBlock("text", content)]
        for block in content:
            if block.type == "tool_result":
                return Unscored.OTHER
        return content

    def _prompt(self, blocks: list[ContentBlock], uuid: str, is_queued: bool) -> RowTurn | None:
        text = _EDITOR_BLOCK.sub("", _text_of(blocks)).lstrip()
        if text.startswith(_NOTICES):
            self._reader.skip(Unscored.NOT_A_PROMPT)
            return None
        reply = "" if is_queued else self._reply
        self._reply = ""
        self._prose.clear()
        if not text or text.startswith(_USER_ACTIONS):
            self._reader.skip(Unscored.NOT_A_PROMPT if text else Unscored.NO_TEXT)
            return None
        text = self._cut(text).rstrip()
        return RowTurn(self._reader.line_number, uuid, text, cut_reply(reply), "prompt")

    def _commands(self, blocks: list[ContentBlock], uuid: str) -> Iterator[RowTurn]:
        self._reply = _text_of(blocks)[:REPLY_BYTES]
        is_used = False
        for block in blocks:
            if block.type == "text" and block.text:
                is_used = True
                self._forget_distant_prose()
                if words := block.text[:CONTEXT_WINDOW_BYTES].split():
                    self._prose.append((self._reader.row_start, " ".join(words)))
            elif block.type == "tool_use" and block.name == "Bash":
                is_used = True
                if command := self._command(block, uuid):
                    yield command
        if not is_used:
            is_known = all(block.type in _ASSISTANT_BLOCK_TYPES for block in blocks)
            self._reader.skip(Unscored.OTHER if is_known else Unscored.UNKNOWN_TYPE)

    def _command(self, block: ContentBlock, uuid: str) -> RowTurn | None:
        call = block.input
        if not isinstance(call, ToolInput) or not isinstance(call.command, str):
            self._reader.skip(Damage.ODD_SHAPE)
            return None
        text = self._cut(call.command)
        if not text.strip():
            self._reader.skip(Unscored.NO_TEXT)
            return None
        description = self._cut(call.description) if isinstance(call.description, str) else ""
        self._forget_distant_prose()
        context = " ".join([prose for _, prose in self._prose])
        return RowTurn(self._reader.line_number, uuid, text, context, "command", description)

    def _forget_distant_prose(self) -> None:
        """Drop the prose of each row that is not wholly in the window, which ends with this row."""
        window_start = self._reader.row_end - CONTEXT_WINDOW_BYTES
        while self._prose and self._prose[0][0] < window_start:
            self._prose.popleft()

    def _cut(self, text: str) -> str:
        if len(text) > TURN_CHARACTERS:
            self._reader.skip(Damage.TEXT_CUT)
        return text[:TURN_CHARACTERS]


def _text_of(blocks: list[ContentBlock]) -> str:
    return "\n".join([block.text for block in blocks if block.type == "text" and block.text])
