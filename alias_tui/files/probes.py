"""Reading probes: labelled (prompt, way) pairs."""

import json
from collections.abc import Container, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from alias_tui.errors import FileError, LimitError
from alias_tui.files import limits
from alias_tui.files.problems import Problem
from alias_tui.files.reading import data_lines, parse_object, prompt_fault, read_text

_MEANT_LABELS: dict[object, int] = {0: 0, 1: 1, "0": 0, "1": 1, "false": 0, "true": 1}
_GOLDEN_KINDS = ("direct", "situational")


@dataclass(frozen=True, slots=True)
class Probe:
    prompt: str
    way: str
    label: int
    path: Path
    line: int
    fitted: bool  # A calibration probe, as against evidence.


def read_probes(
    path: Path, *, fitted: bool = False, golden_of: str | None = None
) -> tuple[list[Probe], list[Problem]]:
    """The rows of a probe file, or of the golden file of the way `golden_of`."""
    probes: list[Probe] = []
    problems: list[Problem] = []
    for count, (line, content) in enumerate(data_lines(read_text(path)), 1):
        if count > limits.PROMPTS:
            raise LimitError(f"{path} holds more rows than the limit of {limits.PROMPTS:,}.")
        try:
            row = parse_object(content, path, line)
            if fault := prompt_fault(row.get("prompt")) or (not golden_of and _probe_fault(row)):
                raise FileError(path, fault, line)
        except FileError as error:
            problems.append(Problem(path, line, f"{error.cause}; the row is not used"))
            continue
        way, label = (golden_of, 1) if golden_of else (row["way"], _MEANT_LABELS[row["label"]])
        probes.append(Probe(row["prompt"], way, label, path, line, fitted))
        if warning := _golden_warning(row) if golden_of else _label_warning(row["label"], label):
            problems.append(Problem(path, line, warning))
    return probes, problems


def probe_problems(probes: Iterable[Probe], ways: Container[str]) -> Iterator[Problem]:
    """Unknown ways and contradictions, across all probe files."""
    unknown: dict[tuple[Path, str], list[Probe]] = {}
    earlier: dict[tuple[str, str], Probe] = {}
    for probe in probes:
        if probe.way not in ways:
            unknown.setdefault((probe.path, probe.way), []).append(probe)
        other = earlier.get((probe.prompt, probe.way))
        if other and other.label != probe.label:
            message = f"contradicts {other.path.name}:{other.line}; this row decides miss or bleed"
            yield Problem(probe.path, probe.line, message, way=probe.way)
        earlier[probe.prompt, probe.way] = probe
    for (path, way), rows in unknown.items():
        unused = "the row is" if len(rows) == 1 else f"its {len(rows)} rows are"
        yield Problem(path, rows[0].line, f'unknown way "{way}"; {unused} not used')


def _probe_fault(row: dict[str, Any]) -> str | None:
    if not isinstance(row.get("way"), str):
        return '"way" is missing or not text'
    label = row.get("label")
    if not isinstance(label, int | float | str) or label not in _MEANT_LABELS:
        return '"label" is not 0 or 1'
    return None


def _label_warning(written: object, meant: int) -> str | None:
    if type(written) is int:
        return None
    return f"label {json.dumps(written)} is read as {meant}, but the engine drops the row"


def _golden_warning(row: dict[str, Any]) -> str | None:
    if extra := sorted(row.keys() - {"kind", "prompt"}):
        return f'the engine refuses the key "{extra[0]}" in a golden file'
    if row.get("kind") not in _GOLDEN_KINDS:
        return 'the engine needs "kind" to be "direct" or "situational"'
    return None
