"""Reading what an installed engine leaves behind: its manifest, corpus and log."""

import math
from dataclasses import dataclass
from pathlib import Path

from alias_tui.errors import FileError, LimitError
from alias_tui.files import limits
from alias_tui.files.alias import Alias
from alias_tui.files.problems import Problem
from alias_tui.files.reading import (
    BOM,
    data_lines,
    is_rising_curve,
    parse_object,
    prompt_fault,
    read_text,
    split_lines,
)
from alias_tui.files.ways import Way, WaySet


@dataclass(frozen=True)
class Deployed:
    a: float
    b: float
    auc: float | None
    path: Path


@dataclass(frozen=True)
class SeenPrompt:
    """A prompt from real use, with the way that it fired if the log says so."""

    prompt: str
    way: str | None
    source: str


def read_manifest(path: Path, lane: str) -> Deployed:
    manifest = parse_object(read_text(path), path)
    try:
        curve = manifest["calibration"][lane]
        a, b = float(curve["a"]), float(curve["b"])
        auc = None if curve.get("auc") is None else float(curve["auc"])
    except (KeyError, TypeError, ValueError, OverflowError) as error:
        raise FileError(path, f"has no numbers a and b in calibration.{lane}", 1) from error
    if not (is_rising_curve(a, b) and math.isfinite(auc or 0)):
        raise FileError(path, f"calibration.{lane} needs finite numbers, with a above 0", 1)
    return Deployed(a, b, auc, path)


def read_corpus(path: Path) -> WaySet:
    rows: dict[str, list[Way]] = {}
    for count, (line, content) in enumerate(data_lines(read_text(path)), 1):
        if count > limits.WAYS:
            raise LimitError(f"{path} holds more ways than the limit of {limits.WAYS:,}.")
        row = parse_object(content, path, line)
        way, *fields = row.get("id"), row.get("description"), row.get("vocabulary") or ""
        if not isinstance(way, str) or not all(isinstance(field, str) for field in fields):
            raise FileError(path, '"id", "description" and "vocabulary" must be text', line)
        alias = Alias(*map(str, fields))
        if fault := prompt_fault(way + alias.text):
            raise FileError(path, fault.replace("prompt", "alias"), line)
        rows.setdefault(way, []).append(Way(way, path, alias))
    if not rows:
        raise FileError(path, "holds no ways", 1)
    ways = {
        way: Way(way, path, first.alias, twins=tuple(twins))
        for way, (first, *twins) in sorted(rows.items())
    }
    return WaySet(ways)


def read_seen_prompts(path: Path) -> tuple[list[SeenPrompt], list[Problem]]:
    """Prompts from the engine's log (a `.jsonl` file), or from a text file with one a line."""
    seen: dict[tuple[str, str | None], SeenPrompt] = {}
    problems: list[Problem] = []
    lines = [line.lstrip(BOM).strip() for line in split_lines(read_text(path))]
    first = next(filter(None, lines), "")
    is_log = path.suffix == ".jsonl" or (first.startswith("{") and '"event"' in first)
    for number, line in enumerate(lines, 1):
        if not line:
            continue
        try:
            found = _logged_fire(line, path, number) if is_log else (line, None)
            if found and (fault := prompt_fault(found[0])):
                raise FileError(path, fault, number)
        except FileError as error:
            problems.append(Problem(path, number, f"{error.cause}; the line is not used"))
            continue
        if found:
            seen.setdefault(found, SeenPrompt(found[0], found[1], f"{path.name}:{number}"))
        if len(seen) > limits.PROMPTS:
            raise LimitError(f"{path} holds more prompts than the limit of {limits.PROMPTS:,}.")
    if not seen:
        problems.append(Problem(path, 1, "holds no semantic fires" if is_log else "is empty"))
    return list(seen.values()), problems


def _logged_fire(line: str, path: Path, number: int) -> tuple[str, str] | None:
    row = parse_object(line, path, number)
    is_semantic = str(row.get("trigger")).startswith("semantic:")
    if row.get("event") != "way_fired" or not is_semantic or "discarded" in row:
        return None
    if not isinstance(row.get("surface"), str):
        raise FileError(path, 'a fire without its prompt in "surface"', number)
    return row["surface"], str(row.get("way"))
