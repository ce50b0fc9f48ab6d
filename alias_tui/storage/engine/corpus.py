"""Reading the corpus that an installed engine builds, which has each way's alias and no more."""

from pathlib import Path

from alias_tui.errors import FileError, LimitError
from alias_tui.model import limits
from alias_tui.model.turn import turn_fault
from alias_tui.model.way import Alias, Way
from alias_tui.storage.engine.ways import WayFiles
from alias_tui.storage.files.json_text import parse_row
from alias_tui.storage.files.reading import data_lines, read_text


def read_corpus(path: Path) -> WayFiles:
    ways: list[Way] = []
    for line, content in data_lines(read_text(path)):
        if len(ways) == limits.WAYS:
            raise LimitError(f"{path} holds more ways than the limit of {limits.WAYS:,}.")
        row = parse_row(content, path, line)
        row["vocabulary"] = row.get("vocabulary") or ""
        if not all(isinstance(row.get(key), str) for key in ("id", "description", "vocabulary")):
            raise FileError(path, '"id", "description" and "vocabulary" must be text', line)
        alias = Alias(row["description"], row["vocabulary"])
        if fault := turn_fault(row["id"] + alias.text):
            raise FileError(path, fault.replace("prompt", "alias"), line)
        ways.append(Way(row["id"], path, alias))
    if not ways:
        raise FileError(path, "holds no ways", 1)
    return WayFiles(ways)
