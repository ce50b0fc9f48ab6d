"""A probe or golden file, changed a row at a time with its other lines left untouched."""

import json
from collections.abc import Iterator, Mapping
from pathlib import Path

from alias_tui.errors import FileError, LimitError
from alias_tui.storage import limits
from alias_tui.storage.probes import Row, prompt_of
from alias_tui.storage.prompts import Prompt, prompt_fault
from alias_tui.storage.reading import (
    BOM,
    data_lines,
    line_end,
    member_spans,
    parse_object,
    read_text,
    split_lines,
)
from alias_tui.storage.walk import GOLDEN_SUFFIX

Lines = dict[int, str]  # Whole lines by their index in the file as it was read.


class ProbeFile:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.is_golden = path.name.endswith(GOLDEN_SUFFIX)
        self.read = read_text(path) if path.exists() else None
        text = self.read or ""
        self._mark, self._end = BOM if text.startswith(BOM) else "", line_end(text)
        self._lines = split_lines(text.removeprefix(BOM))  # A line taken out becomes "".
        self._restored: Lines = {}
        self._rows: dict[int, Row] = {}
        self._by_prompt: dict[object, set[int]] = {}
        self._count = 0  # Of the lines that count towards the limit, readable or not.
        for number, content in data_lines(text):
            self._note(number - 1, content)

    @property
    def text(self) -> str:
        lines = list(filter(None, self._lines))
        for index, line in sorted(self._restored.items()):
            lines.insert(index, line)
        ended = (line if line.endswith(("\n", "\r")) else line + self._end for line in lines[:-1])
        return self._mark + "".join((*ended, *lines[-1:]))

    @property
    def changed(self) -> bool:
        return self.text != (self.read or "")

    def rows(self) -> Iterator[tuple[int, Row]]:
        return iter(list(self._rows.items()))

    def find(self, prompt: Prompt, way: str) -> dict[int, Row]:
        """The pair's rows. Those of a golden file are all of its own way."""
        rows = (
            (index, self._rows[index]) for index in sorted(self._by_prompt.get(prompt.folded, ()))
        )
        return {index: row for index, row in rows if self.is_golden or row.get("way") == way}

    def is_last_of_its_kind(self, index: int) -> bool:
        """The engine's linter wants a golden row of each kind."""
        kind = self._rows[index].get("kind")
        return self.is_golden and [row.get("kind") for row in self._rows.values()].count(kind) == 1

    def line(self, index: int) -> str:
        return self._lines[index].lstrip(BOM)

    def take(self, index: int) -> str:
        line, self._lines[index] = self.line(index), ""
        self._by_prompt[prompt_of(self._rows.pop(index)).folded].discard(index)
        self._count -= 1
        return line

    def put(self, row: Mapping[str, object], index: int | None = None) -> None:
        """At the end, or in the place of a line that was taken."""
        if self._count >= limits.PROMPTS:
            raise LimitError(f"{self.path} is full: the limit is {limits.PROMPTS:,} rows.")
        # backslashreplace keeps a lone surrogate in someone's extra key as the escape that it was.
        line = json.dumps(row, ensure_ascii=False).encode(errors="backslashreplace").decode()
        if index is None:
            index = len(self._lines)
            self._lines.append("")
        self._lines[index] = line + self._end
        self._note(index, line)

    def restore(self, lines: Lines) -> None:
        self._restored |= lines

    def set_way(self, index: int, way: str) -> None:
        line = self._lines[index]
        start, end = member_spans(line, line.index("{"))["way"]
        self._lines[index] = line[:start] + json.dumps(way, ensure_ascii=False) + line[end:]
        self._rows[index]["way"] = way

    def _note(self, index: int, content: str) -> None:
        self._count += 1
        try:
            row = parse_object(content, self.path)
        except FileError:
            return  # The reader reports such a line; here it is only kept.
        is_prompt = not (self.is_golden and row.get("surface") == "tool")
        if is_prompt and not prompt_fault(row.get("prompt"), row.get("reply")):
            self._rows[index] = row
            self._by_prompt.setdefault(prompt_of(row).folded, set()).add(index)
