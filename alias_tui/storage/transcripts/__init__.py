"""Finding Claude Code's transcripts, and reading the turns that the engine would have scored."""

from alias_tui.storage.transcripts.finding import (
    find_transcripts,
    has_transcripts,
    transcripts_folder,
)
from alias_tui.storage.transcripts.traffic import read_traffic

__all__ = ["find_transcripts", "has_transcripts", "read_traffic", "transcripts_folder"]
