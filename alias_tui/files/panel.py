"""Reading the panel: buckets of prompts whose breadth is watched."""

import json
import re
from dataclasses import dataclass, field
from pathlib import Path

from alias_tui.errors import FileError
from alias_tui.files.expectations import Expectations, read_expectations
from alias_tui.files.reading import line_at, line_end, parse_object, prompt_fault, read_text
from alias_tui.files.writing import update_file

_PUNCTUATION = re.compile(r"[\s:,]*")


@dataclass(frozen=True)
class Panel:
    buckets: dict[str, tuple[str, ...]] = field(default_factory=dict)
    expectations: Expectations = field(default_factory=Expectations)


def read_panel(path: Path) -> Panel:
    return _parse_panel(read_text(path), path)


def add_to_panel(path: Path, bucket: str, prompt: str) -> None:
    """Append `prompt` to `bucket`, making the bucket or the file if need be."""

    def added(text: str) -> str:
        if not text.strip():
            return json.dumps({"buckets": {bucket: [prompt]}}, indent=2, ensure_ascii=False) + "\n"
        if prompt in _parse_panel(text, path).buckets.get(bucket, ()):
            return text
        buckets = _members(text, text.index("{"))["buckets"]
        quoted = json.dumps(prompt, ensure_ascii=False)
        if span := _members(text, buckets[0]).get(bucket):
            return _appended(text, span, quoted)
        return _appended(text, buckets, f"{json.dumps(bucket, ensure_ascii=False)}: [{quoted}]")

    update_file(path, added)


def _parse_panel(text: str, path: Path) -> Panel:
    document = parse_object(text, path)
    buckets = document.get("buckets")
    if not isinstance(buckets, dict):
        raise FileError(path, 'expected {"buckets": {"name": ["prompt", …]}}', 1)
    for name, prompts in buckets.items():
        faults = map(prompt_fault, prompts) if isinstance(prompts, list) else ["it is not a list"]
        if fault := next(filter(None, faults), None):
            start = _members(text, _members(text, text.index("{"))["buckets"][0])[name][0]
            raise FileError(path, f'in the bucket "{name}", {fault}', line_at(text, start))
    try:
        expectations = read_expectations(document.get("alias_tui", {}))
    except ValueError as error:
        line = line_at(text, _members(text, text.index("{"))["alias_tui"][0])
        raise FileError(path, f'in "alias_tui", {error}', line) from error
    return Panel({name: tuple(prompts) for name, prompts in buckets.items()}, expectations)


def _members(text: str, brace: int) -> dict[str, tuple[int, int]]:
    """The span of each value in the valid JSON object that opens at `brace`."""

    def next_token(index: int) -> int:
        skipped = _PUNCTUATION.match(text, index)
        assert skipped is not None
        return skipped.end()

    decode = json.JSONDecoder().raw_decode
    spans = {}
    end = brace + 1
    while text[start := next_token(end)] != "}":
        key, end = decode(text, start)
        start = next_token(end)
        _, end = decode(text, start)
        spans[key] = (start, end)
    return spans


def _appended(text: str, span: tuple[int, int], item: str) -> str:
    """`text` with `item` last in the list or object at `span`, indented like its first item."""
    inside = text[span[0] + 1 : span[1] - 1]
    if not inside.strip():
        return text[: span[0] + 1] + item + text[span[1] - 1 :]
    lead = inside[: len(inside) - len(inside.lstrip())]
    gap = line_end(text) + lead.rpartition("\n")[2] if "\n" in lead else " "
    at = span[0] + 1 + len(inside.rstrip())
    return f"{text[:at]},{gap}{item}{text[at:]}"
