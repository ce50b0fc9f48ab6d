"""The baseline: each released version opens whole, and version 3 reads back as it was written."""

import json
from dataclasses import replace
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from alias_tui.errors import FileError
from alias_tui.model.baseline import Baseline, RecordedSource, RecordedTurn, RecordedWay
from alias_tui.model.edits import MoveWay, RecordBaseline
from alias_tui.model.turn import Turn
from alias_tui.storage.formats.baseline import baseline_text, parse_baseline, read_baseline
from tests.files import BASELINE, write, write_way
from tests.storage.support import released, save, texts, turns

PATH = Path("baseline.json")


def released_baseline(version):
    return parse_baseline(released(f"baseline-{version}.json"), PATH)


def by_turn(baseline):
    return {row.turn: (row.labels, row.fires, row.has_every_fire) for row in baseline.turns}


def test_version_1_opens_whole():
    baseline = released_baseline(1)
    assert (baseline.model, baseline.a, baseline.b) == ("m", 10, -3)
    assert (baseline.matcher, baseline.is_matcher_implied) == ("single", True)
    assert baseline.ways == {"a": RecordedWay(9), "b": RecordedWay(4)}
    assert baseline.buckets == {"narrow": (Turn("p"), Turn("quiet"))}
    assert by_turn(baseline) == {
        Turn("p"): ({"a": 1}, ("a", "b"), True),
        Turn("quiet"): ({}, (), True),
        Turn("fires"): ({"a": 1, "b": 1}, ("a",), False),
        Turn("missed"): ({"a": 1}, (), False),
    }


def test_version_2_opens_whole():
    baseline = released_baseline(2)
    assert (baseline.matcher, baseline.is_matcher_implied) == ("chunked", False)
    assert (baseline.settings, baseline.with_installed) == ({"admission": "share"}, None)
    assert by_turn(baseline) == {
        Turn("p"): ({"a": 1}, ("a", "b"), True),
        Turn("negative"): ({}, (), True),
        Turn("yes", "Shall I [x]?"): ({"a": 1}, ("b",), True),
    }


@pytest.mark.parametrize("version", [1, 2])
def test_a_move_rewrites_an_old_baseline_as_version_3_and_loses_nothing(tmp_path, version):
    write_way(tmp_path, "a", "d", "x y")
    path = write(tmp_path / BASELINE, released(f"baseline-{version}.json"))
    save(tmp_path, MoveWay("a", "z"))
    assert json.loads(path.read_text())["version"] == 3
    assert list(read_baseline(path).ways) == ["b", "z"]
    save(tmp_path, MoveWay("z", "a"))
    assert read_baseline(path) == released_baseline(version)


ids = st.lists(texts, max_size=2, unique=True).map(sorted).map(tuple)
sources = st.builds(
    RecordedSource,
    texts,
    texts,
    st.none() | texts,
    st.booleans(),
    st.none() | texts,
    st.booleans(),
    ids,
)
recorded_ways = st.builds(
    RecordedWay, st.integers(0, 99), st.none() | st.booleans(), st.none() | sources
)
labels = st.dictionaries(texts, st.sampled_from([0, 1]), max_size=2)
recorded_turns = st.builds(
    RecordedTurn, turns, labels, ids, st.booleans(), st.none() | ids, st.booleans()
)


@settings(max_examples=40)
@given(
    st.dictionaries(texts, recorded_ways, max_size=2),
    st.lists(recorded_turns, max_size=3, unique_by=lambda row: row.turn),
    st.dictionaries(texts, st.tuples(texts.map(Turn)) | st.just(()), max_size=2),
    st.none() | st.booleans(),
    ids,
)
def test_any_baseline_reads_back_and_its_text_is_the_same_in_any_order(
    ways, rows, buckets, installed, digests
):
    baseline = Baseline("m", "chunked", {"key": 0.5}, 10, -3, ways, tuple(rows), buckets, installed)
    baseline = replace(baseline, shared_reviews=digests)
    text = baseline_text(baseline)
    read = parse_baseline(text, PATH)
    assert replace(read, turns=()) == replace(baseline, turns=())
    assert {row.turn: row for row in read.turns} == {row.turn: row for row in rows}
    assert baseline_text(replace(baseline, turns=tuple(reversed(rows)))) == text


@pytest.mark.parametrize(
    ("old", "new", "line", "cause"),
    [
        ('"version": 2', '"version": 4', 1, "version 4, but this alias-tui reads up to version 3"),
        ('"version": 2', '"version": "2"', 1, "a whole number, such as 3"),
        ("10.0", "Infinity", 1, "no finite bar"),
        ("10.0", "1e-320", 1, "no finite bar"),
        ('"matcher": "chunked"', '"matcher": 3', 4, 'is not a baseline: expected "str"'),
        ('  "model"', '<<<<<<< HEAD\n  "model"', 3, "a merge-conflict marker"),
    ],
)
def test_a_bad_baseline_names_its_line_and_cause(old, new, line, cause):
    with pytest.raises(FileError, match=cause) as raised:
        parse_baseline(released("baseline-2.json").replace(old, new), PATH)
    assert raised.value.line == line


def test_recording_replaces_a_damaged_baseline_and_keeps_its_line_ends(tmp_path):
    write_way(tmp_path, "a", "d", "x y")
    path = write(tmp_path / BASELINE, b"\xff damaged\r\n")
    save(tmp_path, RecordBaseline(released_baseline(2), "en"))
    assert read_baseline(path) == released_baseline(2)
    assert path.read_bytes().count(b"\r\n") == path.read_bytes().count(b"\n")
