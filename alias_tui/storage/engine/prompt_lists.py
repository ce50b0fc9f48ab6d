"""Reading prompts from outside the workspace: the engine's log, or a list in a usual format."""

import gzip
import re
import zlib
from collections.abc import Iterable, Iterator
from pathlib import Path

from alias_tui.errors import FileError, LimitError
from alias_tui.model import limits
from alias_tui.model.probe import ListedTurn
from alias_tui.model.problem import Problem, fault_as_problem
from alias_tui.storage.engine.tables import assumed_header, find_header, listed_turn, table_rows
from alias_tui.storage.files.json_text import Row, parse_json, parse_row, row_lines, value_spans
from alias_tui.storage.files.reading import (
    BOM,
    check_value_count,
    decoded,
    line_content,
    read_text,
    split_lines,
)

_LOG_NAME = "events.jsonl"
_FENCE = re.compile(r"```\w*")
_ARRAY_OPENING = re.compile(r'\s*\[\s*["{]')

# An item is a prompt, a row, or the FileError that says why its line cannot be read.
_NumberedItems = Iterator[tuple[int, object]]


def read_prompt_list(path: Path) -> tuple[list[ListedTurn], list[Problem]]:
    """Read the format that the extension names. The engine's log comes with its older parts."""
    older = sorted(path.parent.glob("events-*.jsonl.gz")) if path.name == _LOG_NAME else []
    parts = [*older, path] if path.exists() or not older else older
    return _distinct_turns(((part, _text_of(part)) for part in parts), path)


def parse_prompt_list(text: str, path: Path) -> tuple[list[ListedTurn], list[Problem]]:
    return _distinct_turns([(path, text)], path)


def _distinct_turns(
    parts: Iterable[tuple[Path, str]], whole: Path
) -> tuple[list[ListedTurn], list[Problem]]:
    turns: dict[object, ListedTurn] = {}
    problems: list[Problem] = []
    for path, text in parts:
        for line, item in _items(text.removeprefix(BOM), path):
            with fault_as_problem(problems, "lost", "the line is not used"):
                if listed := _turn_of_item(item, path, line):
                    turns.setdefault((listed.turn, listed.way, listed.label), listed)
            if len(turns) + len(problems) > limits.PROMPTS:
                raise LimitError(f"{path} holds more prompts than the limit of {limits.PROMPTS:,}.")
    if not turns:
        wanted = "semantic fires" if whole.name == _LOG_NAME else "prompts"
        problems.append(Problem(whole, 1, f"holds no {wanted}"))
    return list(turns.values()), problems


def _text_of(path: Path) -> str:
    if path.suffix.lower() != ".gz":
        return read_text(path)
    try:
        with gzip.open(path) as file:
            return decoded(file.read(limits.DATA_FILE_BYTES + 1), path)
    except (OSError, EOFError, zlib.error) as error:
        raise FileError(path, f"cannot be unpacked: {error}") from error


def _items(text: str, path: Path) -> _NumberedItems:
    suffix = Path(path.name.lower().removesuffix(".gz")).suffix
    if suffix in (".yaml", ".yml", ".xml", ".html"):
        raise FileError(path, f"{suffix} is not read; use .txt, .csv, .tsv, .json or .jsonl")
    first_line = text.lstrip().partition("\n")[0]
    # The log is known by its rows, whatever it is called.
    if first_line.startswith("{") and '"event"' in first_line:
        return _json_lines(text, path)
    suffix = suffix or _suffix_for_stdin(text, first_line)
    if suffix in (".jsonl", ".ndjson"):
        return _json_lines(text, path)
    if suffix == ".json":
        return _json_array(text, path)
    if suffix in (".csv", ".tsv"):
        return _table(text, path, is_tab_separated=suffix == ".tsv")
    contents = enumerate(map(line_content, split_lines(text)), 1)
    return ((line, content) for line, content in contents if content)


def _suffix_for_stdin(text: str, first_line: str) -> str:
    if first_line.startswith("{") and '"prompt"' in first_line:
        return ".jsonl"
    if _ARRAY_OPENING.match(text):
        return ".json"
    header = find_header([first_line], ",;\t")
    return ".csv" if header and len(header.columns) > 1 else ".txt"


def _json_lines(text: str, path: Path) -> _NumberedItems:
    for line, content in row_lines(text, path):
        parse = parse_json if content.startswith('"') else parse_row
        try:
            yield line, parse(content, path, line)
        except FileError as error:
            yield line, error


def _json_array(text: str, path: Path) -> _NumberedItems:
    items = parse_json(text, path)
    if not isinstance(items, list):
        raise FileError(path, 'expected a list of prompts, or of objects with a "prompt"', 1)
    line, counted_up_to = 1, 0
    for item, (start, _) in zip(items, value_spans(text, text.index("[")), strict=True):
        line += text.count("\n", counted_up_to, start)
        counted_up_to = start
        yield line, item


def _table(text: str, path: Path, *, is_tab_separated: bool) -> _NumberedItems:
    lines = split_lines(text)
    header = find_header(lines, "\t,;" if is_tab_separated else ",;\t")
    if header is None and is_tab_separated:
        header = assumed_header(lines)
    if header is None:
        raise FileError(path, 'no row at its top names a column "prompt"; add one', 1)
    check_value_count(text, header.delimiter, path, 1)
    for line in header.doubtful_lines:
        yield line, FileError(path, "there is no way beside it, and no header above it", line)
    yield from table_rows(lines, header, path)


def _turn_of_item(item: object, path: Path, line: int) -> ListedTurn | None:
    if isinstance(item, FileError):
        raise item
    row = item if isinstance(item, dict) else {"prompt": item}
    if "event" in row and "prompt" not in row:
        if not _is_semantic_fire_on_prompt(row):
            return None
        row = {"prompt": row["surface"], "way": row.get("way")}
    listed = listed_turn(row, path, line)
    # A list that was pasted from a chat may still have its fence around it.
    return None if _FENCE.fullmatch(listed.turn.text) else listed


def _is_semantic_fire_on_prompt(event: Row) -> bool:
    trigger = str(event.get("trigger"))
    return (
        event["event"] in ("way_fired", "way_redisclosed")
        and trigger.startswith("semantic:")
        and not trigger.startswith("semantic:bash")
        and "discarded" not in event
        and bool(event.get("surface"))  # A subagent's row has no surface.
    )
