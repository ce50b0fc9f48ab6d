"""Parsing and checking JSON, and finding where in its text a value stands."""

import json
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, TypeVar

import msgspec

from alias_tui.errors import FileError
from alias_tui.storage.files.reading import BOM, check_value_count, data_lines, line_at

T = TypeVar("T")
Row = dict[str, Any]
Span = tuple[int, int]

_PUNCTUATION = re.compile(r"[\s:,]*")
_PATH_STEP = re.compile(r"\.(\w+)|\[(\d+)\]")  # msgspec names a value as in `$.turns[3].fires`.


class _RepeatedKey(Exception):
    pass


def _object_without_repeats(members: list[tuple[str, Any]]) -> Row:
    parsed = dict(members)
    if len(parsed) < len(members):
        raise _RepeatedKey(Counter(key for key, _ in members).most_common(1)[0][0])
    return parsed


# The standard parser is used because msgspec's lets a repeated key pass, and names no line.
_DECODER = json.JSONDecoder(object_pairs_hook=_object_without_repeats)


def parse_json(text: str, path: Path, first_line: int = 1) -> Any:
    """Parse a JSON value that starts on the given line of a file."""
    check_value_count(text, ",[{", path, first_line)
    try:
        return _DECODER.decode(text.removeprefix(BOM))
    except _RepeatedKey as error:
        line = first_line + line_at(text, max(0, text.rfind(f'"{error}"'))) - 1
        raise FileError(path, f'the key "{error}" is repeated', line) from error
    except json.JSONDecodeError as error:
        line = first_line + error.lineno - 1
        raise FileError(path, f"not JSON: {_syntax_fault(error)}", line) from error
    except (RecursionError, ValueError) as error:
        cause = "JSON too deeply nested, or with too long a number"
        raise FileError(path, cause, first_line) from error


def parse_object(text: str, path: Path, first_line: int = 1) -> Row:
    parsed = parse_json(text, path, first_line)
    if not isinstance(parsed, dict):
        raise FileError(path, "expected a JSON object, {…}", first_line)
    return parsed


def row_lines(text: str, path: Path) -> list[tuple[int, str]]:
    """List the numbered rows of JSON Lines, refusing a document that is spread over many lines."""
    lines = list(data_lines(text))
    if lines and lines[0][1] in ("[", "{"):
        cause = "one JSON document on many lines, where each line must be one whole object"
        raise FileError(path, cause, lines[0][0])
    return lines


def parse_row(content: str, path: Path, line: int) -> Row:
    """Parse one line of JSON Lines."""
    if content.startswith("["):
        raise FileError(path, "a JSON array, where each line must be one object", line)
    return parse_object(content, path, line)


def parse_versioned(text: str, path: Path, newest: int) -> Row:
    """Parse a file in one of our own formats, refusing it if a later release wrote it."""
    document = parse_object(text, path)
    check_version(document.get("version"), newest, path)
    return document


def check_version(version: object, newest: int, path: Path, line: int = 1) -> None:
    if version in range(1, newest + 1):
        return
    if isinstance(version, int) and version > newest:
        cause = f"has format version {version}, but this alias-tui reads up to version {newest}"
        raise FileError(path, f"{cause}; upgrade alias-tui", line)
    raise FileError(path, f"needs a format version that is a whole number, such as {newest}", line)


def validated(document: Row, schema: type[T], text: str, path: Path, lead: str) -> T:
    """Convert a parsed file to its schema. An error starts with `lead`, and names the line."""
    try:
        return msgspec.convert(document, schema)
    except msgspec.ValidationError as error:
        location = str(error).partition(" - at ")[2].partition("[...]")[0]
        steps = [key or int(index) for key, index in _PATH_STEP.findall(location)]
        raise FileError(path, f"{lead}: {schema_fault(error)}", line_of(text, steps)) from error


def validated_row(row: Row, schema: type[T], path: Path, line: int) -> T:
    """Convert one parsed line of JSON Lines to its schema."""
    try:
        return msgspec.convert(row, schema)
    except msgspec.ValidationError as error:
        raise FileError(path, schema_fault(error), line) from error


def schema_fault(error: msgspec.ValidationError) -> str:
    """Word msgspec's complaint as a clause like our other causes."""
    complaint = str(error).replace(" - at `$.", " at `").replace("`", '"')
    return complaint[0].lower() + complaint[1:]


def json_line(value: object) -> str:
    """Write a value on one line, with its text readable and not escaped."""
    # A lone surrogate in someone's extra key cannot be encoded, so it stays the escape that it was.
    return json.dumps(value, ensure_ascii=False).encode(errors="backslashreplace").decode()


def value_spans(text: str, opening: int) -> Iterator[Span]:
    """Give the span of each item, or of each key and value, in valid JSON that opens there."""
    end = opening + 1
    while True:
        punctuation = _PUNCTUATION.match(text, end)
        assert punctuation is not None
        start = punctuation.end()
        if text[start] in "]}":
            return
        end = _DECODER.raw_decode(text, start)[1]
        yield start, end


def span_of(text: str, steps: Sequence[str | int]) -> Span:
    """Give the span of the value that these keys and indexes lead to, in a valid JSON object."""
    span = text.index("{"), text.rindex("}") + 1
    for step in steps:
        spans = list(value_spans(text, span[0]))
        if isinstance(step, int):
            span = spans[step]
        else:
            keys = [json.loads(text[start:end]) for start, end in spans[::2]]
            span = spans[2 * keys.index(step) + 1]
    return span


def line_of(text: str, steps: Sequence[str | int]) -> int:
    return line_at(text, span_of(text, steps)[0])


def _syntax_fault(error: json.JSONDecodeError) -> str:
    """Name the usual slips, because the parser only says what it expected."""
    ahead = error.doc[error.pos : error.pos + 7]
    if not error.doc.strip():
        return "it is empty"
    if ahead in ("<<<<<<<", "=======", ">>>>>>>", "|||||||"):
        return "a merge-conflict marker"
    if ahead.startswith("```"):
        return "a Markdown fence"
    if ahead.startswith(("//", "/*")):
        return "a comment"
    is_after_comma = ahead.startswith(("]", "}")) and error.doc[: error.pos].rstrip().endswith(",")
    if is_after_comma or "trailing comma" in error.msg:
        return "a comma after the last item"
    return error.msg
