"""Reading what an installed engine leaves behind: its manifest and its corpus."""

import math
from dataclasses import dataclass
from pathlib import Path

from alias_tui.errors import FileError, LimitError
from alias_tui.storage import limits
from alias_tui.storage.alias import Alias
from alias_tui.storage.prompts import prompt_fault
from alias_tui.storage.reading import data_lines, is_rising_curve, parse_object, read_text
from alias_tui.storage.ways import Way, WaySet


@dataclass(frozen=True)
class Deployed:
    a: float
    b: float
    auc: float | None
    path: Path


def read_manifest(path: Path, lane: str) -> Deployed:
    manifest = parse_object(read_text(path), path)
    try:
        curve = manifest["calibration"][lane]
        a, b = float(curve["a"]), float(curve["b"])
        auc = None if curve.get("auc") is None else float(curve["auc"])
    except (KeyError, TypeError, ValueError, OverflowError) as error:
        raise FileError(path, f"has no numbers a and b in calibration.{lane}", 1) from error
    if not (is_rising_curve(a, b) and math.isfinite(auc or 0)):
        raise FileError(path, f"calibration.{lane} needs a above 0, and a finite b and bar", 1)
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
