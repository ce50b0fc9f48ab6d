"""Reading the panel with the gate's limits, and adding prompts to its buckets."""

import json
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import msgspec

from alias_tui.errors import FileError
from alias_tui.model.panel import Expectations, Panel
from alias_tui.model.turn import Turn, turn_fault
from alias_tui.storage.files.json_text import (
    Span,
    check_version,
    json_line,
    line_of,
    parse_object,
    span_of,
    validated,
)
from alias_tui.storage.files.reading import line_end

VERSION = 1


class _StoredPanel(msgspec.Struct):
    alias_tui: Expectations = Expectations()


def parse_panel(text: str, path: Path) -> Panel:
    document = parse_object(text, path)
    if not isinstance(document.get("buckets"), dict):
        raise FileError(path, 'expected {"buckets": {"name": ["prompt", …]}}', 1)
    buckets = {}
    for name, prompts in document["buckets"].items():
        faults = map(turn_fault, prompts) if isinstance(prompts, list) else ["it is not a list"]
        if fault := next(filter(None, faults), None):
            line = line_of(text, ["buckets", name])
            raise FileError(path, f'in the bucket "{name}", {fault}', line)
        buckets[name] = tuple(map(Turn, prompts))
    return Panel(buckets, _expectations(document, text, path))


def with_prompts(text: str | None, added: Mapping[str, Sequence[str]], path: Path) -> str:
    """Append prompts to buckets, only ever inserting text. A missing bucket or file is made."""
    if text is None:
        return json.dumps({"buckets": added}, indent=2, ensure_ascii=False) + "\n"
    present = parse_panel(text, path).buckets
    for bucket, prompts in added.items():
        if bucket in present:
            text = _appended(
                text, span_of(text, ["buckets", bucket]), list(map(json_line, prompts))
            )
        else:
            member = f"{json_line(bucket)}: {json_line(prompts)}"
            text = _appended(text, span_of(text, ["buckets"]), [member])
    return text


def _expectations(document: dict[str, Any], text: str, path: Path) -> Expectations:
    section = document.get("alias_tui")
    if isinstance(section, dict) and "version" in section:
        check_version(section["version"], VERSION, path, line_of(text, ["alias_tui"]))
    lead = "the gate's limits cannot be read"
    return validated(document, _StoredPanel, text, path, lead).alias_tui


def _appended(text: str, span: Span, items: list[str]) -> str:
    """Put items last in the list or object at `span`, each indented like its first item."""
    start, end = span[0] + 1, span[1] - 1
    inside = text[start:end]
    if not inside.strip():
        return text[:start] + ", ".join(items) + text[start:]
    lead = inside[: len(inside) - len(inside.lstrip())]
    gap = line_end(text) + lead.rpartition("\n")[2] if "\n" in lead else " "
    offset = start + len(inside.rstrip())
    return text[:offset] + "".join(f",{gap}{item}" for item in items) + text[offset:]
