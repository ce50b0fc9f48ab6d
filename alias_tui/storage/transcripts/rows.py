"""Streaming the rows of one transcript, decoding only the few keys that a replay needs."""

import codecs
import re
from collections import Counter
from collections.abc import Iterator
from enum import Enum
from pathlib import Path
from typing import BinaryIO

import msgspec

from alias_tui.model import limits
from alias_tui.model.review import SkippedRows

ROW_BYTES = 64 * limits.MIB  # A longer row is skipped, and is never held in memory.
TURN_CHARACTERS = limits.REVIEW_CHARACTERS  # A longer text is cut, so that it can be reviewed.

_TYPES_WITH_TURNS = ("user", "assistant", "attachment")
_OTHER_TYPES = ("summary", "system", "progress", "file-history-snapshot", "queue-operation")
# Only the group matches half of a surrogate pair. The rest keeps the search in step.
_SURROGATE_ESCAPE = re.compile(rb"\\\\|\\ud[89ab]..\\ud[c-f]..|(\\ud[89a-f]..)", re.IGNORECASE)


class Unscored(Enum):
    """The reasons to leave out a sound row or file."""

    META = "added by Claude Code (isMeta)"
    SIDECHAIN = "written by a subagent (isSidechain)"
    COMPACT_SUMMARY = "summary of earlier turns (isCompactSummary)"
    NOT_A_PROMPT = "slash command, shell input, interruption or notice"
    NO_TEXT = "prompt or command with no text"
    OTHER = "tool result, other tool, thinking or bookkeeping"
    UNKNOWN_TYPE = "unknown type of row"
    REPEATED = "repeat of an earlier row"
    IN_OLDER_FILE = "repeat of a turn in an older transcript"
    SUBAGENT = "transcript of a subagent"


class Damage(Enum):
    """The reasons why a row, or a part of one, is lost."""

    HALF_WRITTEN = "half-written last line"
    NOT_JSON = "not a JSON object"
    ODD_SHAPE = "message of an unknown shape"
    NOT_UTF8 = "read with its invalid UTF-8 replaced"
    ROW_TOO_LONG = f"longer than the limit of {ROW_BYTES // limits.MIB} MiB"
    TEXT_CUT = f"read with its text cut at {TURN_CHARACTERS:,} characters"


class ToolInput(msgspec.Struct, gc=False):
    # Tools other than Bash may use these keys for values of any type.
    command: object = None
    description: object = None


class ContentBlock(msgspec.Struct, gc=False):
    type: str = ""
    text: str | None = None
    name: str | None = None
    input: ToolInput | str | None = None


class RowMessage(msgspec.Struct, gc=False):
    content: str | list[ContentBlock]


class RowAttachment(msgspec.Struct, gc=False):
    type: str = ""
    prompt: str | list[ContentBlock] | None = None


class RowHeader(msgspec.Struct, gc=False):
    type: object = None


class TranscriptRow(RowHeader, rename="camel", gc=False):
    uuid: object = None
    cwd: object = None
    is_meta: object = False
    is_sidechain: object = False
    is_compact_summary: object = False
    message: RowMessage | None = None
    attachment: RowAttachment | None = None


_decode_row = msgspec.json.Decoder(TranscriptRow).decode
_decode_header = msgspec.json.Decoder(RowHeader).decode
_DECODING_ERRORS = (msgspec.DecodeError, UnicodeDecodeError, RecursionError)


class RowReader:
    """Reads a transcript's rows in order, and counts those that are left out."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.line_number = 0
        # These bound the current row, in bytes, as if the file had been saved with plain newlines.
        self.row_start = 0
        self.row_end = 0
        self.is_transcript = False  # A row of a known type has been read.
        self._counts: Counter[Unscored | Damage] = Counter()
        self._first_lines: dict[Unscored | Damage, int] = {}

    def rows(self) -> Iterator[TranscriptRow]:
        """Yield each row of a type that can hold a turn. This raises OSError as `open` does."""
        with self.path.open("rb", buffering=64 * limits.KIB) as file:
            while line := file.readline(limits.MIB):
                self.line_number += 1
                if line.isspace():
                    continue
                self.row_start = self.row_end
                if len(line) == limits.MIB:
                    row = self._long_row(file, line)
                else:
                    self.row_end += len(line) - line.endswith(b"\r\n")
                    row = self._decoded(line)
                if row is None:
                    continue
                if row.type in _TYPES_WITH_TURNS:
                    self.is_transcript = True
                    yield row
                elif row.type in _OTHER_TYPES:
                    self.is_transcript = True
                    self.skip(Unscored.OTHER)
                else:
                    self.skip(Unscored.UNKNOWN_TYPE)

    def skip(self, reason: Unscored | Damage) -> None:
        """Count the current row as left out."""
        self._counts[reason] += 1
        self._first_lines.setdefault(reason, self.line_number)

    def skipped(self) -> list[SkippedRows]:
        """Give the counts so far, or one count for the whole of a file that is no transcript."""
        if not self.is_transcript:
            reason = f"not a transcript, as {self._cause_of_no_transcript()}"
            return [SkippedRows(self.path, reason, self._counts.total() or 1, is_fault=True)]
        return [
            SkippedRows(
                self.path, reason.value, self._counts[reason], line, isinstance(reason, Damage)
            )
            for reason, line in self._first_lines.items()
        ]

    def _cause_of_no_transcript(self) -> str:
        if not self._counts:
            return "the file is empty"
        if Unscored.UNKNOWN_TYPE in self._counts:
            return "no row is of a type that Claude Code writes"
        if Damage.ROW_TOO_LONG in self._counts:
            return f"a line is {Damage.ROW_TOO_LONG.value}"
        return "no line is a JSON object in UTF-8"

    def _long_row(self, file: BinaryIO, chunk: bytes) -> TranscriptRow | None:
        """Read the rest of a row into one growing buffer, where `readline` would hold it twice."""
        line = bytearray()
        while chunk:
            self.row_end += len(chunk)
            if self.row_end - self.row_start <= ROW_BYTES:
                line += chunk
            chunk = b"" if chunk.endswith(b"\n") else file.readline(limits.MIB)
        if self.row_end - self.row_start > ROW_BYTES:
            self.skip(Damage.ROW_TOO_LONG)
            return None
        return self._decoded(line)

    def _decoded(self, line: bytes | bytearray) -> TranscriptRow | None:
        try:
            return _decode_row(line)
        except _DECODING_ERRORS:
            line = _mended(line)
        try:
            return self._decoded_in_any_shape(line)
        except _DECODING_ERRORS as error:
            is_invalid_utf8 = "utf-8" in str(error).lower()
        if not is_invalid_utf8:
            self.skip(Damage.NOT_JSON if line.endswith(b"\n") else Damage.HALF_WRITTEN)
            return None
        row = self._decoded(line.decode(errors="replace").encode())
        if row is not None:
            self.skip(Damage.NOT_UTF8)
        return row

    def _decoded_in_any_shape(self, line: bytearray) -> TranscriptRow | None:
        try:
            return _decode_row(line)
        except msgspec.ValidationError:
            row_type = _decode_header(line).type
        if row_type not in _TYPES_WITH_TURNS:
            return TranscriptRow(row_type)
        self.is_transcript = True
        self.skip(Damage.ODD_SHAPE)
        return None


def _mended(line: bytes | bytearray) -> bytearray:
    """Remove a byte-order mark and replace lone surrogates, without copying a long row."""
    mended = line if isinstance(line, bytearray) else bytearray(line)
    if mended.startswith(codecs.BOM_UTF8):
        del mended[: len(codecs.BOM_UTF8)]
    for escape in _SURROGATE_ESCAPE.finditer(mended):
        if escape[1]:
            mended[escape.start() : escape.end()] = rb"\ufffd"
    return mended
