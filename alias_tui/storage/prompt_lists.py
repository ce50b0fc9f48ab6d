"""Reading prompts from outside the workspace: the engine's log, or a list in a usual format."""

import csv
import gzip
import re
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from alias_tui.errors import FileError, LimitError
from alias_tui.storage import limits
from alias_tui.storage.probes import prompt_of
from alias_tui.storage.problems import Problem
from alias_tui.storage.prompts import Prompt, prompt_fault
from alias_tui.storage.reading import (
    BOM,
    check_values,
    data_lines,
    decoded,
    parse_json,
    parse_row,
    read_text,
    split_lines,
    value_spans,
)

_LOG_NAME = "events.jsonl"
_FIRES = ("way_fired", "way_redisclosed")
_LINES_TO_HEADER, _COLUMNS = 20, 1000
_FENCE = re.compile(r"```\w*")
_ARRAY_OPENING = re.compile(r'\s*\[\s*["{]')

_Items = Iterator[tuple[int, object]]  # Each with its line. An item is a text, a row or a fault.


@dataclass(frozen=True)
class ListedPrompt:
    """A prompt, with the way that it fired if the log says so."""

    prompt: Prompt
    way: str | None
    source: str


def read_prompt_list(path: Path) -> tuple[list[ListedPrompt], list[Problem]]:
    """In the format that the extension names. The engine's log comes with its older parts."""
    older = sorted(path.parent.glob("events-*.jsonl.gz")) if path.name == _LOG_NAME else []
    parts = [*older, path] if path.exists() or not older else older
    return _collected(((part, _text_of(part)) for part in parts), path)


def parse_prompt_list(text: str, path: Path) -> tuple[list[ListedPrompt], list[Problem]]:
    return _collected(iter([(path, text)]), path)


def _collected(
    parts: Iterator[tuple[Path, str]], whole: Path
) -> tuple[list[ListedPrompt], list[Problem]]:
    found: dict[tuple[object, str | None], ListedPrompt] = {}
    problems: list[Problem] = []
    for path, text in parts:
        for line, item in _items(text.removeprefix(BOM), path):
            try:
                if listed := _listed(item, path, line):
                    found.setdefault((listed.prompt.folded, listed.way), listed)
            except FileError as error:
                problems.append(Problem(path, line, f"{error.cause}; the line is not used"))
            if len(found) + len(problems) > limits.PROMPTS:
                raise LimitError(f"{path} holds more prompts than the limit of {limits.PROMPTS:,}.")
    if not found:
        is_log = whole.name == _LOG_NAME
        problems.append(
            Problem(whole, 1, "holds no semantic fires" if is_log else "holds no prompts")
        )
    return list(found.values()), problems


def _text_of(path: Path) -> str:
    if path.suffix.lower() != ".gz":
        return read_text(path)
    try:
        with gzip.open(path) as file:
            return decoded(file.read(limits.DATA_FILE_BYTES + 1), path)
    except (OSError, EOFError, zlib.error) as error:
        raise FileError(path, f"cannot be unpacked: {error}") from error


def _items(text: str, path: Path) -> _Items:
    suffix = Path(path.name.lower().removesuffix(".gz")).suffix
    first = text.lstrip().partition("\n")[0]
    # The log is known by its rows whatever it is called, and stdin has no extension to go by.
    keys = ('"event"',) if suffix else ('"event"', '"prompt"')
    if suffix in (".jsonl", ".ndjson") or (first.startswith("{") and any(k in first for k in keys)):
        return _json_lines(text, path)
    if suffix == ".json" or (not suffix and _ARRAY_OPENING.match(text)):
        return _json_array(text, path)
    if suffix in (".csv", ".tsv"):
        return _table(text, path)
    if suffix in (".yaml", ".yml", ".xml", ".html"):
        raise FileError(path, f"{suffix} is not read; use .txt, .csv, .tsv, .json or .jsonl")
    lines = enumerate(split_lines(text), 1)
    return ((number, line.lstrip(BOM).strip()) for number, line in lines if line.strip())


def _json_lines(text: str, path: Path) -> _Items:
    for line, content in data_lines(text):
        try:
            yield line, parse_row(content, path, line)
        except FileError as error:
            yield line, error


def _json_array(text: str, path: Path) -> _Items:
    items = parse_json(text, path)
    if not isinstance(items, list):
        raise FileError(path, 'expected a list of prompts, or of objects with a "prompt"', 1)
    line, counted_to = 1, 0
    for item, (start, _) in zip(items, value_spans(text, text.index("[")), strict=True):
        line, counted_to = line + text.count("\n", counted_to, start), start
        yield line, item


def _table(text: str, path: Path) -> _Items:
    lines = split_lines(text)
    start, delimiter, header = _header(lines, path)
    check_values(text, delimiter, path, 1)
    # Spreadsheets quote their cells, but the engine's own tables do not.
    quoting: Literal[0, 3] = csv.QUOTE_NONE if "expected_way" in header else csv.QUOTE_MINIMAL
    reader = csv.reader(
        lines[start:], delimiter=delimiter, quoting=quoting, skipinitialspace=True, strict=True
    )
    try:
        for cells in (cells for cells in reader if "".join(cells).strip()):
            row = dict(zip(header, map(str.strip, cells), strict=False))
            if "".join(cells[len(header) :]).strip():
                cause = "more cells than the header has; quote the prompt"
                yield start + reader.line_num, FileError(path, cause)
            elif not row.get("kind", "").endswith("-tool"):
                yield start + reader.line_num, {k: row[k] for k in ("prompt", "reply") if k in row}
    except csv.Error as error:
        raise FileError(path, f"not a table: {error}", start + reader.line_num) from error


def _header(lines: list[str], path: Path) -> tuple[int, str, list[str]]:
    """Its line, which a title may precede, the delimiter that it shows, and its names."""
    for number, line in enumerate(lines[:_LINES_TO_HEADER], 1):
        for delimiter in "\t,;" if ".tsv" in path.name.lower() else ",;\t":
            names = [name.strip().strip('"').lower() for name in line.split(delimiter, _COLUMNS)]
            if "prompt" in names:
                return number, delimiter, names
    raise FileError(path, 'no row at its top names a column "prompt"; add one', 1)


def _listed(item: object, path: Path, line: int) -> ListedPrompt | None:
    if isinstance(item, FileError):
        raise item
    row, way = item if isinstance(item, dict) else {"prompt": item}, None
    if "event" in row:
        trigger = str(row.get("trigger"))
        is_prompt = trigger.startswith("semantic:") and not trigger.startswith("semantic:bash")
        # A subagent's row has no surface.
        if (
            row["event"] not in _FIRES
            or not is_prompt
            or "discarded" in row
            or not row.get("surface")
        ):
            return None
        row, way = {"prompt": row["surface"]}, str(row.get("way"))
    elif row.get("surface") == "tool":
        return None
    elif "prompt" not in row:
        raise FileError(path, 'there is no "prompt"', line)
    if fault := prompt_fault(row["prompt"], row.get("reply")):
        raise FileError(path, fault, line)
    prompt = prompt_of(row)
    if _FENCE.fullmatch(prompt.text):  # Around a list that was pasted from a chat.
        return None
    return ListedPrompt(prompt, way, f"{path.name}:{line}")
