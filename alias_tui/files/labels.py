"""Writing one label into the probe files, leaving their other lines untouched."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from alias_tui.errors import FileError
from alias_tui.files.reading import BOM, data_lines, line_end, parse_object, read_text, split_lines
from alias_tui.files.walk import GOLDEN_SUFFIX
from alias_tui.files.writing import locked, replace_files

Lines = dict[int, str]  # Whole lines by their index in the file.


@dataclass(frozen=True)
class Receipt:
    """What a label wrote and what it replaced, which is all that an undo needs."""

    prompt: str
    way: str
    row: dict[str, Any]
    path: Path
    replaced: Mapping[Path, Lines]


def write_label(prompt: str, way: str, label: int, target: Path, others: Sequence[Path]) -> Receipt:
    """Make a row in `target` the pair's only label. Its rows in `others` are taken out."""
    paths = list(dict.fromkeys((target, *others)))
    with locked(paths):
        files = {path: _ProbeFile(path) for path in paths}
        replaced = {path: file.take(prompt, way) for path, file in files.items()}
        former = [line for lines in replaced.values() for line in lines.values()]
        # A golden row's "kind" means nothing elsewhere, but a probe's extra keys are its owner's.
        rows = [row for row in map(json.loads, map(str.strip, former)) if "way" in row]
        row: dict[str, Any] = {key: value for old in rows for key, value in old.items()}
        row |= {"prompt": prompt, "way": way, "label": label}
        files[target].put({min(replaced[target], default=len(files[target].lines)): _line(row)})
        # The new row lands first, so that a kill between two files leaves a label, never none.
        replace_files({path: file.text for path, file in files.items() if file.changed})
    touched = {path: lines for path, lines in replaced.items() if lines or path == target}
    return Receipt(prompt, way, row, target, touched)


def undo_label(receipt: Receipt) -> None:
    """Give the pair its former rows back, whatever else has been written since."""
    with locked(receipt.replaced):
        files = {path: _ProbeFile(path) for path in reversed(list(receipt.replaced))}
        for path, file in files.items():
            file.take(receipt.prompt, receipt.way)
            file.put(receipt.replaced[path])
        replace_files({path: file.text for path, file in files.items() if file.changed})


def _line(row: Mapping[str, Any]) -> str:
    # backslashreplace keeps a lone surrogate in someone's extra key as the escape that it was.
    return json.dumps(row, ensure_ascii=False).encode(errors="backslashreplace").decode()


class _ProbeFile:
    def __init__(self, path: Path) -> None:
        self._path = path
        self._read = read_text(path) if path.exists() else ""
        self._mark = BOM if self._read.startswith(BOM) else ""
        self.lines = split_lines(self._read.removeprefix(BOM))

    @property
    def text(self) -> str:
        return self._mark + "".join(self.lines)

    @property
    def changed(self) -> bool:
        return self.text != self._read

    def take(self, prompt: str, way: str) -> Lines:
        """Remove and return the pair's lines."""
        taken = {
            number - 1: self.lines[number - 1].lstrip(BOM)
            for number, content in data_lines("".join(self.lines))
            if self._is_pair(content, prompt, way)
        }
        self.lines = [line for index, line in enumerate(self.lines) if index not in taken]
        return taken

    def put(self, lines: Lines) -> None:
        for index, line in sorted(lines.items()):
            self.lines.insert(index, line)
        if lines:
            end = line_end(self._read)
            self.lines = [old if old.endswith(("\n", "\r")) else old + end for old in self.lines]

    def _is_pair(self, content: str, prompt: str, way: str) -> bool:
        if "\\" not in content and prompt not in content:
            return False
        try:
            row = parse_object(content, self._path)
        except FileError:
            return False  # The reader reports such a line; here it is only kept.
        is_golden = self._path.name.endswith(GOLDEN_SUFFIX) and "way" not in row
        return row.get("prompt") == prompt and (is_golden or row.get("way") == way)
