"""The recorded state that the gate compares with."""

import json
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, Self

from alias_tui.errors import FileError
from alias_tui.storage.reading import is_rising_curve, read_versioned, saved_like
from alias_tui.storage.writing import locked, made_folder_of, replace_files

VERSION = 2


@dataclass(frozen=True)
class WayRecord:
    words: int  # How many words its alias had.
    firing: list[str]  # The intents that fired it.
    missed: list[str]


@dataclass(frozen=True)
class Fires:
    """The ways that one prompt fired."""

    bleed: list[str]
    other: list[str]


@dataclass(frozen=True)
class Baseline:
    model: str
    a: float
    b: float
    buckets: dict[str, dict[str, list[str]]]  # The ways that each prompt of a bucket fired.
    ways: dict[str, WayRecord]
    # What follows is as version 1 meant it.
    version: int = 1
    matcher: str = "single"
    settings: dict[str, object] = field(default_factory=dict)
    prompts: dict[str, Fires] = field(default_factory=dict)

    def with_ids(self, renamed: Callable[[str], str]) -> Self:
        def each(ways: list[str]) -> list[str]:
            return sorted(map(renamed, ways))

        return replace(
            self,
            buckets={
                name: {prompt: each(ways) for prompt, ways in prompts.items()}
                for name, prompts in self.buckets.items()
            },
            ways={renamed(way): self.ways[way] for way in sorted(self.ways, key=renamed)},
            prompts={p: Fires(each(its.bleed), each(its.other)) for p, its in self.prompts.items()},
        )


def baseline_text(baseline: Baseline, former: str = "") -> str:
    # No cosines and no date: a diff then shows only what fires differently.
    document: dict[str, object] = {"version": baseline.version, "model": baseline.model}
    if baseline.version > 1:
        document |= {"matcher": baseline.matcher, "settings": baseline.settings}
    document |= {
        "calibration": {"a": round(baseline.a, 3) or baseline.a, "b": round(baseline.b, 3)},
        "buckets": baseline.buckets,
        "ways": {way: vars(record) for way, record in baseline.ways.items()},
    }
    text = json.dumps(document, indent=2, ensure_ascii=False)
    if baseline.version > 1:  # A line to a prompt, or they would dwarf the rest.
        members = ({prompt: vars(fires)} for prompt, fires in sorted(baseline.prompts.items()))
        rows = ",".join(f"\n    {json.dumps(row, ensure_ascii=False)[1:-1]}" for row in members)
        text = f'{text[:-2]},\n  "prompts": {{{rows}\n  }}\n}}'
    return saved_like(former, text + "\n")


def write_baseline(path: Path, baseline: Baseline) -> None:
    with locked([made_folder_of(path)]):
        replace_files({path: baseline_text(baseline)})


def read_baseline(path: Path) -> Baseline:
    stored = read_versioned(path, VERSION)
    try:
        baseline = _baseline(stored)
    except KeyError as error:
        raise FileError(
            path, f'is not a baseline: the key "{error.args[0]}" is missing', 1
        ) from error
    except (AttributeError, TypeError, ValueError, OverflowError) as error:
        raise FileError(path, "is not a baseline: a value is mistyped", 1) from error
    if not is_rising_curve(baseline.a, baseline.b):
        raise FileError(path, "is not a baseline: its curve has no finite bar", 1)
    return baseline


def _baseline(stored: dict[str, Any]) -> Baseline:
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
    if stored["version"] == 1:
        return baseline
    prompts = {
        prompt: Fires(_texts(row["bleed"]), _texts(row["other"]))
        for prompt, row in stored["prompts"].items()
    }
    matcher, settings = str(stored["matcher"]), dict(stored["settings"].items())
    return replace(baseline, version=VERSION, matcher=matcher, settings=settings, prompts=prompts)


def _texts(value: object) -> list[str]:
    if not isinstance(value, list) or not all(isinstance(item, str) for item in value):
        raise TypeError
    return value
