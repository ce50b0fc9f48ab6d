"""Reading tables of prompts: the engine's generated probes, and those that people write."""

import csv
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Literal

import msgspec

from alias_tui.errors import FileError
from alias_tui.model.probe import ListedTurn, Probe
from alias_tui.model.problem import ROW_NOT_USED, Problem, fault_as_problem
from alias_tui.storage.engine.probes import ProbeRows, check_row_count, meant_label, turn_of_row
from alias_tui.storage.files.json_text import Row
from alias_tui.storage.files.reading import BOM, check_value_count, split_lines

_LINES_SEARCHED_FOR_HEADER = 20
_MOST_COLUMNS = 1000
_OTHER_COLUMN_NAMES = {"expected": "expected_way", "way_id": "way"}
_QUOTED_CELL = re.compile(r'"((?:[^"]|"")*+)"')

# The engine's own tables quote nothing. A table of probes is mostly made by a script that quotes
# nothing, but may have been through a spreadsheet, so only quotes around a whole cell count there.
Quoting = Literal["none", "whole cells", "csv"]


class Header(msgspec.Struct, frozen=True):
    line: int  # The table's rows start on the next line.
    delimiter: str
    columns: list[str]
    quoting: Quoting = "csv"
    # Above a table with no header, a title cannot be told from a row that lacks its way.
    doubtful_lines: tuple[int, ...] = ()


def find_header(lines: list[str], delimiters: str) -> Header | None:
    """Find the row that names a column "prompt", which a title may precede."""
    for number, line in enumerate(lines[:_LINES_SEARCHED_FOR_HEADER], 1):
        for delimiter in delimiters:
            columns = [_column_name(cell) for cell in line.split(delimiter, _MOST_COLUMNS)]
            if "prompt" in columns:
                quoting: Quoting = "csv"
                if delimiter == "\t" and "expected_way" in columns:
                    is_generated = "kind" in columns and not any(map(_is_from_spreadsheet, lines))
                    quoting = "none" if is_generated else "whole cells"
                return Header(number, delimiter, columns, quoting)
    return None


def assumed_header(lines: list[str]) -> Header | None:
    """Take a table with no header as prompts and expected ways, from its first row of two cells."""
    for index, line in enumerate(lines):
        if "\t" in line.strip():
            above = tuple(number for number, text in enumerate(lines[:index], 1) if text.strip())
            return Header(index, "\t", ["prompt", "expected_way"], "whole cells", above)
    return None


def table_rows(
    lines: list[str], header: Header, path: Path
) -> Iterator[tuple[int, Row | FileError]]:
    """Give each row below the header with its line, or the reason why it cannot be read."""
    for line, cells in _cells(lines, header, path):
        cells = [cell.strip() for cell in cells]
        if any(cells[len(header.columns) :]):
            cause = "more cells than the table has columns; quote the prompt, or add a header"
            yield line, FileError(path, cause, line)
        elif any(cells):
            yield line, dict(zip(header.columns, cells, strict=False))


def listed_turn(row: Row, path: Path, line: int) -> ListedTurn:
    """Read a row of a table or a list, with any way and label that it names."""
    if row.get("surface") == "tool" or str(row.get("kind")).lower().endswith("-tool"):
        row = row | {"lane": "command"}
    turn = turn_of_row(row, path, line)
    way = row.get("expected_way") or row.get("way") or None
    if not isinstance(way, str | None):
        raise FileError(path, "the way is not text", line)
    label = 1 if row.get("expected_way") else None
    if row.get("label") not in (None, ""):
        label = meant_label(row["label"])
        if label is None:
            raise FileError(path, "the label is not 0 or 1", line)
    if way and way.lower() == "none":
        way, label = None, 0
    return ListedTurn(turn, f"{path.name}:{line}", way, label)


def parse_probe_table(text: str, path: Path) -> ProbeRows:
    """Read a tab-separated table of probes. With no header, it is prompts and expected ways."""
    check_value_count(text, "\t", path, 1)
    lines = ["\n" if _is_comment(line) else line for line in split_lines(text.removeprefix(BOM))]
    filled = [number for number, line in enumerate(lines, 1) if line.strip()]
    check_row_count(len(filled) - 1, path)
    rows = ProbeRows()
    if not filled:
        return rows
    header = find_header(lines, "\t") or assumed_header(lines)
    if header is None or not {"expected_way", "way"} & set(header.columns):
        cause = "expected the columns prompt and expected_way, with tabs between them"
        raise FileError(path, cause, header.line if header else filled[0])
    for line in header.doubtful_lines:
        rows.problems.append(Problem(path, line, "names no way, so it is taken as a title"))
    if header.quoting == "csv":
        header = msgspec.structs.replace(header, quoting="whole cells")
    for line, row in table_rows(lines, header, path):
        with fault_as_problem(rows.problems, "lost", ROW_NOT_USED):
            _add_row(rows, row, path, line)
    return rows


def _add_row(rows: ProbeRows, row: Row | FileError, path: Path, line: int) -> None:
    if isinstance(row, FileError):
        raise row
    if not (row.get("expected_way") or row.get("way")):
        raise FileError(path, "expected a prompt and a way, with tabs between the columns", line)
    listed = listed_turn(row, path, line)
    if listed.way is None:
        rows.silent.append(listed.turn)
        return
    rivals = tuple(filter(None, map(str.strip, row.get("must_not", "").split(","))))
    label = 1 if listed.label is None else listed.label
    rows.probes.append(Probe(listed.turn, listed.way, label, path, line, must_not_outrank=rivals))


def _cells(lines: list[str], header: Header, path: Path) -> Iterator[tuple[int, list[str]]]:
    if header.quoting != "csv":
        for number, line in enumerate(lines[header.line :], header.line + 1):
            cells = line.split("\t")
            yield number, cells if header.quoting == "none" else list(map(_unquoted, cells))
        return
    reader = csv.reader(
        lines[header.line :], delimiter=header.delimiter, skipinitialspace=True, strict=True
    )
    try:
        for cells in reader:
            yield header.line + reader.line_num, cells
    except csv.Error as error:
        raise FileError(path, f"not a table: {error}", header.line + reader.line_num) from error


def _is_from_spreadsheet(line: str) -> bool:
    """Say whether a line of a generated table has quotes that no prompt would have by itself."""
    prompt, *others = line.rstrip().split("\t")
    has_doubled_quotes = '""' in prompt[1:-1] and _unquoted(prompt) != prompt
    return has_doubled_quotes or any(_unquoted(cell) != cell for cell in others)


def _unquoted(cell: str) -> str:
    """Undo the quotes that a spreadsheet puts around a whole cell."""
    quoted = _QUOTED_CELL.fullmatch(cell.strip())
    return quoted[1].replace('""', '"') if quoted else cell


def _column_name(cell: str) -> str:
    name = re.sub(r"[\s-]+", "_", cell.strip().strip('"').strip().lower())
    return _OTHER_COLUMN_NAMES.get(name, name)


def _is_comment(line: str) -> bool:
    """Say whether a line is a comment, as against a row whose prompt starts like "#12 fails"."""
    return line.startswith("# ") or (line.startswith("#") and "\t" not in line)
