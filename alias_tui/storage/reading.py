"""Reading text and JSON, with failures that name the file, the line and the cause."""

import json
import math
import re
import stat
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from alias_tui.errors import FileError
from alias_tui.storage import limits

BOM = "\ufeff"
_LEAST_SLOPE, _FARTHEST_BAR = 1e-12, 1e12  # Well inside what a float32 holds.


def read_bytes(path: Path, limit: int = limits.DATA_FILE_BYTES) -> bytes:
    try:
        status = path.stat()
        if not stat.S_ISREG(status.st_mode):
            raise FileError(path, "not a regular file")
        if status.st_size > limit:
            raise FileError(path, f"larger than the limit of {limit // limits.MIB} MiB")
        return path.read_bytes()
    except OSError as error:
        raise FileError(path, f"cannot be read: {error.strerror}") from error


def read_text(path: Path, limit: int = limits.DATA_FILE_BYTES) -> str:
    """The file's exact text: line ends and a byte-order mark stay, so that a save keeps them."""
    return decoded(read_bytes(path, limit), path)


def decoded(data: bytes, path: Path) -> str:
    check_extent(data, path)
    try:
        return data.decode()
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise FileError(path, "not UTF-8; save it as UTF-8", line) from error


def check_extent(data: bytes, path: Path) -> None:
    if len(data) > limits.DATA_FILE_BYTES:
        raise FileError(
            path, f"larger than the limit of {limits.DATA_FILE_BYTES // limits.MIB} MiB"
        )
    if max(data.count(b"\n"), data.count(b"\r")) > limits.LINES:
        raise FileError(path, f"longer than the limit of {limits.LINES:,} lines")


def split_lines(text: str) -> list[str]:
    """Lines with their ends. `str.splitlines` would also cut inside a prompt, at U+2028."""
    return [line.decode() for line in text.encode().splitlines(keepends=True)]


def line_end(text: str) -> str:
    return "\r\n" if "\r\n" in text else "\n"


def saved_like(former: str, text: str) -> str:
    """`text` with the line ends and the byte-order mark of `former`."""
    return (BOM if former.startswith(BOM) else "") + text.replace("\n", line_end(former))


def line_at(text: str, index: int) -> int:
    return text.count("\n", 0, index) + 1


def data_lines(text: str, strip: str | None = None) -> Iterator[tuple[int, str]]:
    """The numbered lines that are neither blank nor comments."""
    for number, line in enumerate(split_lines(text), 1):
        content = line.lstrip(BOM).strip(strip)
        if content.strip() and not content.startswith("#"):
            yield number, content


class _RepeatedKey(Exception):
    pass


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    found = dict(pairs)
    if len(found) < len(pairs):
        raise _RepeatedKey(Counter(key for key, _ in pairs).most_common(1)[0][0])
    return found


_DECODER = json.JSONDecoder(object_pairs_hook=_without_repeats)
_PUNCTUATION = re.compile(r"[\s:,]*")


def check_values(text: str, marks: str, path: Path, line: int) -> None:
    """Parsed, a value of two or three bytes takes twenty times as many."""
    if len(text) > limits.JSON_VALUES and sum(map(text.count, marks)) > limits.JSON_VALUES:
        raise FileError(path, f"more values than the limit of {limits.JSON_VALUES:,}", line)


def parse_json(text: str, path: Path, line: int = 1) -> Any:
    """The JSON value in `text`, which starts at `line` of `path`."""
    check_values(text, ",[{", path, line)
    try:
        return _DECODER.decode(text.removeprefix(BOM))
    except _RepeatedKey as error:
        at = line + line_at(text, max(0, text.rfind(f'"{error}"'))) - 1
        raise FileError(path, f'the key "{error}" is repeated', at) from error
    except json.JSONDecodeError as error:
        raise FileError(
            path, f"not JSON: {_syntax_fault(error)}", line + error.lineno - 1
        ) from error
    except (RecursionError, ValueError) as error:
        raise FileError(path, "JSON too deeply nested, or with too long a number", line) from error


def _syntax_fault(error: json.JSONDecodeError) -> str:
    """The usual slips by name, as the parser only says what it expected."""
    found = error.doc[error.pos : error.pos + 7]
    if not error.doc.strip():
        return "it is empty"
    if found in ("<<<<<<<", "=======", ">>>>>>>", "|||||||"):
        return "a merge-conflict marker"
    if found.startswith(("```", "//", "/*")):
        return "a Markdown fence" if found[0] == "`" else "a comment"
    if found.startswith(("]", "}")) and error.doc[: error.pos].rstrip().endswith(","):
        return "a comma after the last item"
    return error.msg


def parse_row(content: str, path: Path, line: int) -> Any:
    """One line of JSON Lines."""
    if content.startswith("["):
        raise FileError(path, "a JSON array, where each line must be one object", line)
    return parse_json(content, path, line)


def parse_object(text: str, path: Path, line: int | None = None) -> dict[str, Any]:
    """Of a whole file, or of the row at `line`."""
    parsed = parse_json(text, path) if line is None else parse_row(text, path, line)
    if not isinstance(parsed, dict):
        raise FileError(path, "expected a JSON object, {…}", line or 1)
    return parsed


def value_spans(text: str, opening: int) -> Iterator[tuple[int, int]]:
    """The span of each item, or of each key and value, in the valid JSON that opens there."""
    end = opening + 1
    while (gap := _PUNCTUATION.match(text, end)) and text[gap.end()] not in "]}":
        end = _DECODER.raw_decode(text, gap.end())[1]
        yield gap.end(), end


def member_spans(text: str, brace: int) -> dict[str, tuple[int, int]]:
    """The span of each value in the valid JSON object that opens at `brace`."""
    spans = value_spans(text, brace)
    return {json.loads(text[start:end]): next(spans) for start, end in spans}


def read_versioned(path: Path, newest: int) -> dict[str, Any]:
    """A JSON file in one of our own formats, refused if a later release wrote it."""
    stored = parse_object(read_text(path), path)
    check_version(stored, path, newest)
    return stored


def check_version(stored: dict[str, Any], path: Path, newest: int) -> None:
    if stored.get("version") not in range(1, newest + 1):
        found = json.dumps(stored.get("version"))
        cause = f"has format version {found}, but this alias-tui reads up to version {newest}"
        raise FileError(path, cause, 1)


def is_rising_curve(a: float, b: float) -> bool:
    """Python's JSON reader lets NaN and Infinity through, and a tiny slope overflows the bar."""
    return _LEAST_SLOPE <= a < math.inf and abs(b / a) < _FARTHEST_BAR
