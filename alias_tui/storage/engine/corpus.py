"""Reading the corpus that an installed engine builds, which has each way's alias and no more."""

from pathlib import Path

import msgspec

from alias_tui.errors import FileError, LimitError
from alias_tui.model import limits
from alias_tui.model.turn import turn_fault
from alias_tui.model.way import Alias, Way
from alias_tui.storage.engine.ways import WayFiles
from alias_tui.storage.files.json_text import parse_row, row_lines, validated_row
from alias_tui.storage.files.reading import read_text


class _CorpusRow(msgspec.Struct):
    id: str
    description: str
    vocabulary: str | None = None


def read_corpus(path: Path) -> WayFiles:
    ways: list[Way] = []
    for line, content in row_lines(read_text(path), path):
        if len(ways) == limits.WAYS:
            raise LimitError(f"{path} holds more ways than the limit of {limits.WAYS:,}.")
        row = validated_row(parse_row(content, path, line), _CorpusRow, path, line)
        alias = Alias(row.description, row.vocabulary or "")
        if fault := turn_fault(row.id + alias.text):
            raise FileError(path, fault.replace("prompt", "alias"), line)
        ways.append(Way(row.id, path, alias))
    if not ways:
        raise FileError(path, "holds no ways", 1)
    return WayFiles(ways)
