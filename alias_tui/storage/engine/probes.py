"""Reading the JSON Lines files of probes: calibration probes, evidence and golden files."""

import json
from collections.abc import Iterable, Iterator
from pathlib import Path

import msgspec

from alias_tui.errors import FileError, LimitError
from alias_tui.model import limits
from alias_tui.model.probe import Probe
from alias_tui.model.problem import ROW_NOT_USED, Problem, fault_as_problem
from alias_tui.model.turn import LANES, Lane, Turn, turn_fault
from alias_tui.storage.files.json_text import Row, parse_row, row_lines
from alias_tui.storage.files.reading import BOM, keeping_last_parse, split_lines

GOLDEN_KINDS = ("direct", "situational")
GOLDEN_NONE_NAME = "golden-none.jsonl"
_NO_CONTEXT = dict.fromkeys(("reply", "context", "description"))  # A golden row has none of these.


class ProbeRows(msgspec.Struct):
    probes: list[Probe] = []
    silent: list[Turn] = []  # These turns must fire nothing.
    problems: list[Problem] = []

    def add(self, other: "ProbeRows") -> None:
        self.probes += other.probes
        self.silent += other.silent
        self.problems += other.problems


@keeping_last_parse
def parse_probes(text: str, path: Path, *, is_calibration: bool = False) -> ProbeRows:
    rows = ProbeRows()
    for line, content in _counted_lines(text, path):
        with fault_as_problem(rows.problems, "lost", ROW_NOT_USED):
            row = parse_row(content, path, line)
            turn, label = turn_of_row(row, path, line), _engine_label(row.get("label"))
            if not isinstance(row.get("way"), str):
                raise FileError(path, '"way" is missing or not text', line)
            if label is None:
                raise FileError(path, '"label" is not 0 or 1', line)
            is_fitted = is_calibration and turn.is_bare_prompt
            rows.probes.append(
                Probe(turn, row["way"], label, path, line, is_fitted, written=content)
            )
            warnings = list(_label_warnings(row["label"], label, is_calibration=is_calibration))
            if is_calibration and line == 1 and text.startswith(BOM):
                warnings.append("a byte-order mark: the engine loses this row")
            if is_calibration and not is_fitted:
                what = "a command" if turn.is_command else "a row with a reply"
                warnings.append(f"we never fit {what}, but the engine would: move it to evidence")
            rows.problems += [Problem(path, line, warning) for warning in warnings]
    return rows


def parse_golden(text: str, path: Path, way: str | None) -> ProbeRows:
    """Read the intents of a way, or with no way, the turns that must fire nothing."""
    rows = ProbeRows()
    for line, content in _counted_lines(text, path):
        with fault_as_problem(rows.problems, "lost", ROW_NOT_USED):
            row = parse_row(content, path, line)
            lane = "command" if row.get("surface") == "tool" else "prompt"
            turn = turn_of_row(row | {"lane": lane, **_NO_CONTEXT}, path, line)
            if way is None:
                rows.silent.append(turn)
            else:
                rows.probes.append(Probe(turn, way, 1, path, line, written=content))
            if warning := _golden_warning(row, way):
                rows.problems.append(Problem(path, line, warning))
    for line, content in enumerate(split_lines(text), 1):
        if content.lstrip().startswith("#"):
            rows.problems.append(Problem(path, line, "the engine refuses a comment here"))
    return rows


def turn_of_row(row: Row, path: Path, line: int) -> Turn:
    """Read the keys that `Turn.as_probe_row` writes, or raise FileError."""
    if "prompt" not in row:
        raise FileError(path, 'there is no "prompt"', line)
    lane: Lane = row.get("lane") or "prompt"
    if lane not in LANES:
        raise FileError(path, '"lane" is not "prompt" or "command"', line)
    # On a prompt's row, "context" and "description" are extra keys that belong to its author.
    context = row.get("context" if lane == "command" else "reply")
    description = row.get("description") if lane == "command" else None
    if fault := turn_fault(row.get("prompt"), context, description, lane):
        raise FileError(path, fault, line)
    return Turn(row["prompt"], context or "", lane, description or "")


def meant_label(written: object) -> int | None:
    """Read 0 or 1 however it is spelt, and give None for anything else."""
    spelling = str(written).strip().lower()
    try:
        label = float({"true": "1", "false": "0"}.get(spelling, spelling))
    except ValueError:
        return None
    return int(label) if label in (0, 1) else None


def check_row_count(count: int, path: Path) -> None:
    if count > limits.PROMPTS:
        raise LimitError(f"{path} holds more rows than the limit of {limits.PROMPTS:,}.")


def conflicts(probes: Iterable[Probe]) -> Iterator[Problem]:
    """Report contradictions across all probe files, and rows that the fit counts twice."""
    latest: dict[tuple[Turn, str], Probe] = {}
    for probe in probes:
        earlier = latest.get((probe.turn, probe.way))
        latest[probe.turn, probe.way] = probe
        if earlier and earlier.label != probe.label:
            message = f"contradicts {earlier.path.name}:{earlier.line}; this row is the one counted"
        elif earlier and earlier.is_fitted and probe.is_fitted:
            message = (
                f"repeats line {earlier.line}, so it counts twice in the fit, as in the engine"
            )
        else:
            continue
        yield Problem(probe.path, probe.line, message, way=probe.way)


def _counted_lines(text: str, path: Path) -> list[tuple[int, str]]:
    lines = row_lines(text, path)
    check_row_count(len(lines), path)
    return lines


def _engine_label(written: object) -> int | None:
    # The engine reads any integer but 1 as a negative.
    return int(written == 1) if type(written) is int else meant_label(written)


def _label_warnings(written: object, label: int, *, is_calibration: bool) -> Iterator[str]:
    if type(written) is not int and is_calibration:
        yield f"label {json.dumps(written)} is read as {label}, but the engine drops the row"
    elif type(written) is int and written != label:
        yield f"label {written} is read as 0, as in the engine"


def _golden_warning(row: Row, way: str | None) -> str | None:
    if extra_keys := sorted(row.keys() - {"kind", "prompt", "surface"}):
        return f'the engine refuses the key "{extra_keys[0]}" in a golden file'
    if way and row.get("kind") not in GOLDEN_KINDS:
        return 'the engine needs "kind" to be "direct" or "situational"'
    if row.get("surface", "prompt") not in ("prompt", "tool"):
        return 'the engine knows no such "surface"; the row is read as a prompt'
    if "\t" in row["prompt"] or "\n" in row["prompt"]:
        return "the engine refuses a tab or a newline in a golden prompt"
    return None
