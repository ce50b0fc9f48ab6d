"""Reading text and JSON, with failures that name the file, the line and the cause."""

import json
import math
import stat
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from alias_tui.errors import FileError
from alias_tui.files import limits

BOM = "\ufeff"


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
    data = read_bytes(path, limit)
    try:
        return data.decode()
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise FileError(path, "not UTF-8; save it as UTF-8", line) from error


def split_lines(text: str) -> list[str]:
    """Lines with their ends. `str.splitlines` would also cut inside a prompt, at U+2028."""
    return [line.decode() for line in text.encode().splitlines(keepends=True)]


def line_end(text: str) -> str:
    return "\r\n" if "\r\n" in text else "\n"


def line_at(text: str, index: int) -> int:
    return text.count("\n", 0, index) + 1


def data_lines(text: str) -> Iterator[tuple[int, str]]:
    """The numbered lines of a JSON Lines file that are neither blank nor comments."""
    for number, line in enumerate(split_lines(text), 1):
        content = line.lstrip(BOM).strip()
        if content and not content.startswith("#"):
            yield number, content


def parse_object(text: str, path: Path, line: int = 1) -> dict[str, Any]:
    """The JSON object in `text`, which starts at `line` of `path`."""

    def without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        found: dict[str, Any] = {}
        for key, value in pairs:
            if key in found:
                at = line + line_at(text, max(0, text.rfind(f'"{key}"'))) - 1
                raise FileError(path, f'the key "{key}" is repeated', at)
            found[key] = value
        return found

    try:
        parsed = json.loads(text.removeprefix(BOM), object_pairs_hook=without_repeats)
    except json.JSONDecodeError as error:
        raise FileError(path, f"not JSON: {error.msg}", line + error.lineno - 1) from error
    except (RecursionError, ValueError) as error:
        raise FileError(path, "JSON too deeply nested, or with too long a number", line) from error
    if not isinstance(parsed, dict):
        raise FileError(path, "expected a JSON object, {…}", line)
    return parsed


def read_versioned(path: Path, version: int) -> dict[str, Any]:
    """A JSON file in one of our own formats, refused if a later release wrote it."""
    stored = parse_object(read_text(path), path)
    check_version(stored, path, version)
    return stored


def check_version(stored: dict[str, Any], path: Path, version: int) -> None:
    if stored.get("version") != version:
        found = json.dumps(stored.get("version"))
        cause = f"has format version {found}, but this alias-tui reads version {version}"
        raise FileError(path, cause, 1)


def is_rising_curve(a: float, b: float) -> bool:
    """Python's JSON reader lets NaN and Infinity through, so a stored curve may hold them."""
    return 0 < a < math.inf and math.isfinite(b)


def prompt_fault(prompt: object) -> str | None:
    """Why `prompt` cannot be scored, or None if it can."""
    if not isinstance(prompt, str) or not prompt.strip():
        return "the prompt is empty or not text"
    if len(prompt) > limits.PROMPT_CHARACTERS:
        return f"the prompt is longer than the limit of {limits.PROMPT_CHARACTERS:,} characters"
    try:
        prompt.encode()
    except UnicodeEncodeError:
        return "the prompt is not valid Unicode"
    return None
