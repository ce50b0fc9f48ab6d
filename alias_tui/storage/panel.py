"""Reading the panel: buckets of prompts whose breadth is watched."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from alias_tui.errors import FileError
from alias_tui.storage.expectations import Expectations, read_expectations
from alias_tui.storage.prompts import Prompt, prompt_fault
from alias_tui.storage.reading import line_at, line_end, member_spans, parse_object, read_text
from alias_tui.storage.writing import update_file


@dataclass(frozen=True)
class Panel:
    buckets: dict[str, tuple[str, ...]] = field(default_factory=dict)
    expectations: Expectations = field(default_factory=Expectations)

    @property
    def prompts(self) -> list[Prompt]:
        return [Prompt(text) for bucket in self.buckets.values() for text in bucket]


def read_panel(path: Path) -> Panel:
    return _parse_panel(read_text(path), path)


def add_to_panel(path: Path, buckets: Mapping[str, Sequence[str]]) -> None:
    """Append the prompts that the buckets lack, making a bucket or the file if need be."""

    def added(text: str) -> str:
        if not text.strip():
            return json.dumps({"buckets": buckets}, indent=2, ensure_ascii=False) + "\n"
        for bucket, prompts in buckets.items():
            for prompt in prompts:
                text = _with_prompt(text, bucket, prompt, path)
        return text

    update_file(path, added)


def _with_prompt(text: str, bucket: str, prompt: str, path: Path) -> str:
    if prompt in _parse_panel(text, path).buckets.get(bucket, ()):
        return text
    buckets = member_spans(text, text.index("{"))["buckets"]
    quoted = json.dumps(prompt, ensure_ascii=False)
    if span := member_spans(text, buckets[0]).get(bucket):
        return _appended(text, span, quoted)
    return _appended(text, buckets, f"{json.dumps(bucket, ensure_ascii=False)}: [{quoted}]")


def _parse_panel(text: str, path: Path) -> Panel:
    document = parse_object(text, path)
    buckets = document.get("buckets")
    if not isinstance(buckets, dict):
        raise FileError(path, 'expected {"buckets": {"name": ["prompt", …]}}', 1)
    for name, prompts in buckets.items():
        faults = map(prompt_fault, prompts) if isinstance(prompts, list) else ["it is not a list"]
        if fault := next(filter(None, faults), None):
            start = member_spans(text, member_spans(text, text.index("{"))["buckets"][0])[name][0]
            raise FileError(path, f'in the bucket "{name}", {fault}', line_at(text, start))
    try:
        expectations = read_expectations(document.get("alias_tui", {}))
    except ValueError as error:
        line = line_at(text, member_spans(text, text.index("{"))["alias_tui"][0])
        raise FileError(path, f'in "alias_tui", {error}', line) from error
    return Panel({name: tuple(prompts) for name, prompts in buckets.items()}, expectations)


def _appended(text: str, span: tuple[int, int], item: str) -> str:
    """`text` with `item` last in the list or object at `span`, indented like its first item."""
    inside = text[span[0] + 1 : span[1] - 1]
    if not inside.strip():
        return text[: span[0] + 1] + item + text[span[1] - 1 :]
    lead = inside[: len(inside) - len(inside.lstrip())]
    gap = line_end(text) + lead.rpartition("\n")[2] if "\n" in lead else " "
    at = span[0] + 1 + len(inside.rstrip())
    return f"{text[:at]},{gap}{item}{text[at:]}"
