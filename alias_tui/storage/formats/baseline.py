"""Reading and writing the baseline that the gate compares with.

It holds no cosines and no date, so that a diff shows only what fires differently.
"""

from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import msgspec

from alias_tui.errors import FileError
from alias_tui.model.baseline import Baseline, RecordedTurn, RecordedWay
from alias_tui.model.curve import is_rising_curve
from alias_tui.model.turn import StoredTurn, Turn
from alias_tui.storage.files.json_text import Row, json_line, parse_versioned, validated
from alias_tui.storage.files.reading import read_text

VERSION = 3
_REPLY_MARK = " [reply: "  # Version 2 keyed a turn by one text, in the form `text [reply: …]`.


class _Calibration(msgspec.Struct):
    a: float
    b: float


class _Turn(StoredTurn, kw_only=True):
    labels: dict[str, int] = msgspec.field(default_factory=dict)
    fires: tuple[str, ...] = ()
    has_every_fire: bool = True
    fires_after_reply: tuple[str, ...] | None = None
    must_fire_nothing: bool = False


class _Version3(msgspec.Struct):
    model: str
    matcher: str
    settings: dict[str, Any]
    calibration: _Calibration
    buckets: dict[str, list[str]]
    ways: dict[str, RecordedWay]
    turns: list[_Turn]
    installed: bool | None = None
    matcher_is_implied: bool = False
    shared_reviews: tuple[str, ...] = ()


class _OldWay(msgspec.Struct):
    words: int
    firing: list[str]
    missed: list[str]


class _OldFires(msgspec.Struct):
    bleed: list[str]
    other: list[str]


class _Version1(msgspec.Struct):
    model: str
    calibration: _Calibration
    buckets: dict[str, dict[str, list[str]]]
    ways: dict[str, _OldWay]


class _Version2(_Version1):
    matcher: str
    settings: dict[str, Any]
    prompts: dict[str, _OldFires]


def read_baseline(path: Path) -> Baseline:
    return parse_baseline(read_text(path), path)


def parse_baseline(text: str, path: Path) -> Baseline:
    document = parse_versioned(text, path, VERSION)
    lead = "is not a baseline"
    if document["version"] == VERSION:
        baseline = _from_version_3(validated(document, _Version3, text, path, lead))
    else:
        schema = _Version1 if document["version"] == 1 else _Version2
        baseline = _migrated(validated(document, schema, text, path, lead))
    if not is_rising_curve(baseline.a, baseline.b):
        raise FileError(path, f"{lead}: its curve has no finite bar", 1)
    return baseline


def baseline_text(baseline: Baseline) -> str:
    """Write a line for each way and each turn, in sorted order."""
    head: Row = {"version": VERSION, "model": baseline.model, "matcher": baseline.matcher}
    if baseline.is_matcher_implied:
        head["matcher_is_implied"] = True
    if baseline.with_installed is not None:
        head["installed"] = baseline.with_installed
    head["settings"] = baseline.settings
    # The last digits differ from machine to machine. A tiny slope must not be rounded to 0.
    head["calibration"] = {"a": round(baseline.a, 3) or baseline.a, "b": round(baseline.b, 3)}
    buckets = (
        f"{json_line(name)}: {_block('[]', (json_line(turn.text) for turn in turns), depth=2)}"
        for name, turns in baseline.buckets.items()
    )
    stored_ways = msgspec.to_builtins(baseline.ways)
    ways = (f"{json_line(way)}: {json_line(stored_ways[way])}" for way in sorted(stored_ways))
    turns = sorted(map(_turn_line, baseline.turns))
    members = [
        *(f"{json_line(key)}: {json_line(value)}" for key, value in head.items()),
        f'"buckets": {_block("{}", buckets, depth=1)}',
        f'"ways": {_block("{}", ways, depth=1)}',
        f'"turns": {_block("[]", turns, depth=1)}',
    ]
    if baseline.shared_reviews:
        digests = map(json_line, sorted(baseline.shared_reviews))
        members.append(f'"shared_reviews": {_block("[]", digests, depth=1)}')
    return _block("{}", members, depth=0) + "\n"


def _block(brackets: str, items: Iterable[str], depth: int) -> str:
    indent = "\n" + "  " * depth
    inside = ",".join(f"{indent}  {item}" for item in items)
    return f"{brackets[0]}{inside}{indent}{brackets[1]}" if inside else brackets


def _turn_line(row: RecordedTurn) -> str:
    turn_keys: Row = row.turn.as_probe_row()
    stored = _Turn(
        **turn_keys,
        labels=dict(sorted(row.labels.items())),
        fires=tuple(sorted(row.fires)),
        has_every_fire=row.has_every_fire,
        fires_after_reply=row.fires_after_reply and tuple(sorted(row.fires_after_reply)),
        must_fire_nothing=row.must_fire_nothing,
    )
    return json_line(msgspec.to_builtins(stored))


def _from_version_3(stored: _Version3) -> Baseline:
    turns = (
        RecordedTurn(
            row.turn,
            row.labels,
            row.fires,
            row.has_every_fire,
            row.fires_after_reply,
            row.must_fire_nothing,
        )
        for row in stored.turns
    )
    return Baseline(
        model=stored.model,
        matcher=stored.matcher,
        settings=stored.settings,
        a=stored.calibration.a,
        b=stored.calibration.b,
        ways=stored.ways,
        turns=tuple(turns),
        buckets={name: tuple(map(Turn, prompts)) for name, prompts in stored.buckets.items()},
        with_installed=stored.installed,
        is_matcher_implied=stored.matcher_is_implied,
        shared_reviews=stored.shared_reviews,
    )


def _migrated(stored: _Version1) -> Baseline:
    """Gather by turn what versions 1 and 2 kept by bucket and by way."""
    version_2 = stored if isinstance(stored, _Version2) else None
    panel_prompts = {prompt for prompts in stored.buckets.values() for prompt in prompts}

    def turn_of(key: str) -> Turn:
        text, mark, rest = key.partition(_REPLY_MARK)
        has_reply = version_2 and mark and rest.endswith("]") and key not in panel_prompts
        return Turn(text, rest[:-1]) if has_reply else Turn(key)

    fires: defaultdict[Turn, set[str]] = defaultdict(set)
    for prompts in stored.buckets.values():
        for prompt, fired in prompts.items():
            fires[Turn(prompt)].update(fired)
    if version_2:
        for key, old_fires in version_2.prompts.items():
            fires[turn_of(key)].update(old_fires.bleed, old_fires.other)
    fully_recorded = set(fires)
    labels: defaultdict[Turn, dict[str, int]] = defaultdict(dict)
    for way, record in stored.ways.items():
        for key in (*record.firing, *record.missed):
            labels[turn_of(key)][way] = 1
        for key in record.firing:
            fires[turn_of(key)].add(way)
    turns = [
        RecordedTurn(turn, labels[turn], tuple(sorted(fires[turn])), turn in fully_recorded)
        for turn in dict.fromkeys((*fires, *labels))
    ]
    return Baseline(
        model=stored.model,
        matcher=version_2.matcher if version_2 else "single",
        settings=version_2.settings if version_2 else {},
        a=stored.calibration.a,
        b=stored.calibration.b,
        ways={way: RecordedWay(record.words) for way, record in stored.ways.items()},
        turns=tuple(sorted(turns, key=_turn_line)),
        buckets={name: tuple(map(Turn, prompts)) for name, prompts in stored.buckets.items()},
        is_matcher_implied=version_2 is None,
    )
