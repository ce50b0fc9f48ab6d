"""The recorded state that the gate compares with."""

import json
from dataclasses import dataclass
from pathlib import Path

from alias_tui.errors import FileError
from alias_tui.files.reading import is_rising_curve, read_versioned
from alias_tui.files.writing import locked, replace_files

VERSION = 1


@dataclass(frozen=True)
class WayRecord:
    words: int  # How many words its alias had.
    firing: list[str]  # The intents that fired it.
    missed: list[str]


@dataclass(frozen=True)
class Baseline:
    model: str
    a: float
    b: float
    buckets: dict[str, dict[str, list[str]]]  # The ways that each prompt of a bucket fired.
    ways: dict[str, WayRecord]


def write_baseline(path: Path, baseline: Baseline) -> None:
    # No cosines and no date: a diff then shows only what fires differently.
    document = {
        "version": VERSION,
        "model": baseline.model,
        "calibration": {"a": round(baseline.a, 3), "b": round(baseline.b, 3)},
        "buckets": baseline.buckets,
        "ways": {way: vars(record) for way, record in baseline.ways.items()},
    }
    with locked([path]):
        replace_files({path: json.dumps(document, indent=2, ensure_ascii=False) + "\n"})


def read_baseline(path: Path) -> Baseline:
    stored = read_versioned(path, VERSION)
    try:
        baseline = Baseline(
            str(stored["model"]),
            float(stored["calibration"]["a"]),
            float(stored["calibration"]["b"]),
            {
                name: {prompt: _texts(ways) for prompt, ways in prompts.items()}
                for name, prompts in stored["buckets"].items()
            },
            {
                way: WayRecord(int(row["words"]), _texts(row["firing"]), _texts(row["missed"]))
                for way, row in stored["ways"].items()
            },
        )
        if not is_rising_curve(baseline.a, baseline.b):
            raise ValueError
    except (AttributeError, KeyError, TypeError, ValueError, OverflowError) as error:
        raise FileError(path, "is not a baseline: keys are missing or mistyped", 1) from error
    return baseline


def _texts(value: object) -> list[str]:
    if not isinstance(value, list) or not all(isinstance(item, str) for item in value):
        raise TypeError
    return value
