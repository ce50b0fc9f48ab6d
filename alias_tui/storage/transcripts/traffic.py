"""Reading several transcripts as one body of traffic, in which no turn appears twice."""

from collections import deque
from collections.abc import Iterable, Sequence
from pathlib import Path

import msgspec

from alias_tui.model import limits
from alias_tui.model.review import Conversation, LoggedTurn, SkippedRows, Traffic
from alias_tui.model.turn import Lane, Turn
from alias_tui.storage.transcripts.finding import SUBAGENTS, transcripts_in
from alias_tui.storage.transcripts.rows import RowReader, Unscored
from alias_tui.storage.transcripts.turns import RowTurn, TurnReader


class _TranscriptFile(msgspec.Struct):
    path: Path
    conversation: str
    modified: float = 0.0
    is_transcript: bool = False
    turns: list[LoggedTurn] = []
    skipped: list[SkippedRows] = []

    def note_failure(self, error: OSError) -> None:
        reason = f"cannot be read: {error.strerror}"
        self.skipped.append(SkippedRows(self.path, reason, 1, is_fault=True))


def read_traffic(files: Sequence[Path], limit: int = limits.REPLAYED_TURNS) -> Traffic:
    """Read the newest `limit` turns of these transcripts. No fault in a file raises an error.

    A transcript that is older than all of those turns is neither a conversation nor skipped.
    """
    transcripts = [_TranscriptFile(path, name) for path, name in _conversation_ids(files).items()]
    readable = []
    for transcript in transcripts:
        try:
            transcript.modified = transcript.path.stat().st_mtime
            readable.append(transcript)
        except OSError as error:
            transcript.note_failure(error)

    readable.sort(key=lambda transcript: transcript.modified)
    collector = _TurnCollector(limit)
    for transcript in reversed(readable):
        collector.read(transcript)
        if collector.is_past_limit:
            break

    conversations = []
    skipped = []
    for transcript in transcripts:
        skipped += transcript.skipped
        if not transcript.is_transcript:
            continue
        path = transcript.path
        turns = tuple(logged for logged in transcript.turns if collector.keeps(logged))
        conversations.append(
            Conversation(transcript.conversation, path, transcript.modified, turns)
        )
        if repeats := len(transcript.turns) - len(turns):
            skipped.append(SkippedRows(path, Unscored.IN_OLDER_FILE.value, repeats))
        subagents = path.parent / path.stem / SUBAGENTS
        if subagent_files := transcripts_in(subagents):
            skipped.append(SkippedRows(subagents, Unscored.SUBAGENT.value, len(subagent_files)))
    return Traffic(tuple(conversations), tuple(skipped), collector.is_past_limit)


class _TurnCollector:
    """Takes turns from transcripts, which must come newest first, until it has no more room."""

    def __init__(self, limit: int) -> None:
        self.is_past_limit = False
        self._room = limit
        self._oldest_conversation_of: dict[str, str] = {}  # The keys are uuids.
        self._shared_turns: dict[tuple[str, str, Lane, str], Turn] = {}
        self._shared_contexts: dict[str, str] = {}

    def read(self, transcript: _TranscriptFile) -> None:
        reader = RowReader(transcript.path)
        newest: deque[RowTurn] = deque(maxlen=self._room)
        # A turn that a newer file repeats only moves to this one, so it takes no more room.
        moved: list[RowTurn] = []
        try:
            for row_turn in TurnReader(reader).turns():
                if row_turn.uuid in self._oldest_conversation_of:
                    moved.append(row_turn)
                    continue
                if len(newest) == self._room:
                    self.is_past_limit = True
                    if self._room == 0:
                        return
                newest.append(row_turn)
        except OSError as error:
            transcript.note_failure(error)
            if not reader.is_transcript:
                return
        self._room -= len(newest)
        transcript.is_transcript = reader.is_transcript
        transcript.skipped += reader.skipped()
        for row_turn in sorted([*moved, *newest], key=lambda row_turn: row_turn.line_number):
            uuid = row_turn.uuid
            transcript.turns.append(LoggedTurn(self._turn(row_turn), transcript.conversation, uuid))
            if uuid:
                self._oldest_conversation_of[uuid] = transcript.conversation

    def keeps(self, logged: LoggedTurn) -> bool:
        """Say whether a turn stays in its conversation, which it does unless an older has it."""
        return not logged.uuid or self._oldest_conversation_of[logged.uuid] == logged.conversation

    def _turn(self, row_turn: RowTurn) -> Turn:
        """Share one Turn among exact repeats. Turns that are merely equal keep their spelling."""
        context = self._shared_contexts.setdefault(row_turn.context, row_turn.context)
        fields = (row_turn.text, context, row_turn.lane, row_turn.description)
        if fields not in self._shared_turns:
            self._shared_turns[fields] = Turn(*fields)
        return self._shared_turns[fields]


def _conversation_ids(files: Iterable[Path]) -> dict[Path, str]:
    """Name each file by its stem, and number the later files that have the same stem."""
    stems = {path: path.stem.encode(errors="replace").decode() for path in files}
    all_stems = set(stems.values())
    last_numbers: dict[str, int] = {}
    ids = {}
    for path, stem in stems.items():
        number = last_numbers.get(stem, 0) + 1
        while number > 1 and f"{stem}~{number}" in all_stems:
            number += 1
        last_numbers[stem] = number
        ids[path] = stem if number == 1 else f"{stem}~{number}"
    return ids
