"""Reading probes, which are labelled (prompt, way) pairs, in each of the engine's forms."""

import csv
import json
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from alias_tui.errors import FileError, LimitError
from alias_tui.storage import limits
from alias_tui.storage.problems import Problem
from alias_tui.storage.prompts import Prompt, prompt_fault
from alias_tui.storage.reading import (
    BOM,
    check_values,
    data_lines,
    parse_object,
    read_text,
    split_lines,
)

GOLDEN_KINDS = ("direct", "situational")
_WORDED_LABELS = {"0": 0, "1": 1, "false": 0, "true": 1}
_TABLE_COLUMNS = ("prompt", "expected_way", "kind")

Row = dict[str, Any]


@dataclass(frozen=True, slots=True)
class Probe:
    prompt: Prompt
    way: str
    label: int
    path: Path
    line: int
    fitted: bool = False  # A calibration probe, as against evidence.
    may_fire: tuple[str, ...] = ()  # Other ways that this intent may fire, if they rank lower.


@dataclass
class ProbeRows:
    probes: list[Probe] = field(default_factory=list)
    silent: list[Prompt] = field(default_factory=list)  # Prompts that must fire nothing.
    problems: list[Problem] = field(default_factory=list)


def prompt_of(row: Row) -> Prompt:
    """Of a row that has no `prompt_fault`."""
    reply = row.get("reply") or ""
    return Prompt(row["prompt"], reply if reply.strip() else "")


def meant_label(written: object) -> int | None:
    if type(written) is int:
        return int(written == 1)  # As in the engine, any other integer is a negative.
    if isinstance(written, str):
        return _WORDED_LABELS.get(written)
    return int(written) if isinstance(written, bool | float) and written in (0, 1) else None


def read_probes(path: Path, *, fitted: bool = False) -> ProbeRows:
    found = ProbeRows()
    text = read_text(path)
    for line, row in _rows(text, path, found.problems, _probe_fault):
        prompt, label = prompt_of(row), meant_label(row["label"]) or 0
        is_fitted = fitted and not prompt.reply
        found.probes.append(Probe(prompt, row["way"], label, path, line, is_fitted))
        written = json.dumps(row["label"])
        for applies, warning in (
            (
                type(row["label"]) is not int,
                f"label {written} is read as {label}, but the engine drops the row",
            ),
            (
                type(row["label"]) is int and row["label"] != label,
                f"label {written} is read as 0, as in the engine",
            ),
            (
                fitted and line == 1 and text.startswith(BOM),
                "a byte-order mark: the engine loses this row",
            ),
            (
                fitted and prompt.reply,
                "we never fit a row with a reply, but the engine would: move it to evidence",
            ),
        ):
            if applies:
                found.problems.append(Problem(path, line, warning))
    return found


def read_golden(path: Path, way: str | None) -> ProbeRows:
    """The intents of `way`; or, for None, the prompts of golden-none.jsonl."""
    found = ProbeRows()
    text = read_text(path)
    for line, row in _rows(text, path, found.problems, lambda row: None):
        if warning := _golden_warning(row, way):
            found.problems.append(Problem(path, line, warning))
        if row.get("surface") == "tool":
            continue
        if way is None:
            found.silent.append(Prompt(row["prompt"]))
        else:
            found.probes.append(Probe(Prompt(row["prompt"]), way, 1, path, line))
    for line, content in enumerate(split_lines(text), 1):
        if content.lstrip().startswith("#"):
            found.problems.append(Problem(path, line, "the engine refuses a comment here"))
    return found


def golden_kinds(text: str, path: Path) -> list[str]:
    rows = (row for _, row in _rows(text, path, [], lambda row: None))
    kinds = [row.get("kind") for row in rows if row.get("surface") != "tool"]
    return [kind for kind in GOLDEN_KINDS if kind in kinds]


def read_probe_table(path: Path) -> ProbeRows:
    """One of the tab-separated files that a checkout generates from its golden files."""
    found = ProbeRows()
    check_values(content := read_text(path), "\t", path, 1)
    lines = list(data_lines(content, strip="\r\n"))
    _check_count(len(lines), path)
    try:
        cells = csv.reader((text for _, text in lines), delimiter="\t", quoting=csv.QUOTE_NONE)
        header, *rows = list(cells) or [list(_TABLE_COLUMNS)]
    except csv.Error as error:
        raise FileError(path, f"not a table: {error}", 1) from error
    if not set(header).issuperset(_TABLE_COLUMNS):
        cause = f"the header needs {', '.join(_TABLE_COLUMNS)}, with tabs between them"
        raise FileError(path, cause, lines[0][0])
    for (line, _), values in zip(lines[1:], rows, strict=True):
        row = dict(zip(header, values, strict=False))
        fault = prompt_fault(row.get("prompt"))
        if not row.get("expected_way") or "kind" not in row or len(values) > len(header):
            fault = f"expected {len(header)} columns, with tabs between them"
        if fault:
            found.problems.append(Problem(path, line, f"{fault}; the row is not used", "lost"))
        elif row["kind"].endswith("-tool"):
            continue
        elif row["expected_way"] == "none":
            found.silent.append(Prompt(row["prompt"]))
        else:
            others = tuple(filter(None, map(str.strip, row.get("must_not", "").split(","))))
            prompt, way = Prompt(row["prompt"]), row["expected_way"]
            found.probes.append(Probe(prompt, way, 1, path, line, may_fire=others))
    return found


def conflicts(probes: Iterable[Probe]) -> Iterator[Problem]:
    """Contradictions across all probe files, and rows that the fit counts twice."""
    earlier: dict[tuple[Prompt, str], Probe] = {}
    for probe in probes:
        other, message = earlier.get((probe.prompt, probe.way)), None
        if other and other.label != probe.label:
            message = f"contradicts {other.path.name}:{other.line}; this row decides miss or bleed"
        elif other and other.fitted and probe.fitted:
            message = f"repeats line {other.line}, so it counts twice in the fit, as in the engine"
        if message:
            yield Problem(probe.path, probe.line, message, way=probe.way)
        earlier[probe.prompt, probe.way] = probe


def _rows(
    text: str, path: Path, problems: list[Problem], fault_of: Callable[[Row], str | None]
) -> Iterator[tuple[int, Row]]:
    lines = list(data_lines(text))
    _check_count(len(lines), path)
    for line, content in lines:
        try:
            row = parse_object(content, path, line)
            if fault := prompt_fault(row.get("prompt"), row.get("reply")) or fault_of(row):
                raise FileError(path, fault, line)
        except FileError as error:
            problems.append(Problem(path, line, f"{error.cause}; the row is not used", "lost"))
        else:
            yield line, row


def _check_count(rows: int, path: Path) -> None:
    if rows > limits.PROMPTS:
        raise LimitError(f"{path} holds more rows than the limit of {limits.PROMPTS:,}.")


def _probe_fault(row: Row) -> str | None:
    if not isinstance(row.get("way"), str):
        return '"way" is missing or not text'
    return '"label" is not 0 or 1' if meant_label(row.get("label")) is None else None


def _golden_warning(row: Row, way: str | None) -> str | None:
    if extra := sorted(row.keys() - {"kind", "prompt", "surface"}):
        return f'the engine refuses the key "{extra[0]}" in a golden file'
    if way and row.get("kind") not in GOLDEN_KINDS:
        return 'the engine needs "kind" to be "direct" or "situational"'
    if row.get("surface", "prompt") not in ("prompt", "tool"):
        return 'the engine knows no such "surface"; the row is read as a prompt'
    if {"\t", "\n"} & set(row["prompt"]):
        return "the engine refuses a tab or a newline in a golden prompt"
    return None
