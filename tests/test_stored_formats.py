"""Each version of each format of our own, exactly as released. These texts must always open."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from alias_tui.errors import FileError
from alias_tui.storage.alias import Alias
from alias_tui.storage.baseline import Baseline, Fires, WayRecord, read_baseline, write_baseline
from alias_tui.storage.decisions import (
    Accepted,
    Refused,
    Skipped,
    decide,
    prompt_digest,
    read_decisions,
)
from alias_tui.storage.drafts import DraftStore, StoredDraft, StoredEdit, read_draft
from alias_tui.storage.engine import read_manifest
from alias_tui.storage.layout import find_layout
from alias_tui.storage.panel import read_panel
from tests.support import write, write_way

DECISIONS = """{"version": 1, "decisions": [
  {"kind": "accepted", "source": "a", "target": "b", "reason": "é", "cosines": {"p": 0.4}, "confirmed": []},
  {"kind": "refused", "way": "a", "action": "add", "word": "x"},
  {"kind": "skipped", "way": "a", "digest": "148de9c5a7a44d19"}
]}
"""  # noqa: E501
BASELINE = """{"version": 1, "model": "m", "calibration": {"a": 10.0, "b": -3.0},
"buckets": {"narrow": {"p": ["a"]}}, "ways": {"a": {"words": 9, "firing": ["p"], "missed": []}}}"""
BASELINE_2 = """{"version": 2, "model": "m", "matcher": "chunked",
"settings": {"admission": "share"}, "calibration": {"a": 10.0, "b": -3.0}, "buckets": {},
"ways": {}, "prompts": {"p": {"bleed": ["b"], "other": ["a"]}}}"""
DRAFT = """{"version": 1, "edits": {"a": {"base": {"description": "d", "vocabulary": "x y"},
"edited": {"description": "d", "vocabulary": "x"}}}}"""
EXPECTATIONS = """{"buckets": {}, "alias_tui": {"version": 1, "mean_rise": 1, "max_rise": 4,
"recall_drop": 0.1, "way_recall_drop": 0.5, "buckets": {"off_topic": {"max": 1, "usual": null}}}}"""


def test_decisions(tmp_path):
    decisions = read_decisions(write(tmp_path / "old.json", DECISIONS))
    assert decisions == (
        Accepted("a", "b", "é", {"p": 0.4}),
        Refused("a", "add", "x"),
        Skipped("a", prompt_digest("p")),
    )
    for decision in reversed(decisions):
        decide(tmp_path / "new.json", decision)
    assert (tmp_path / "new.json").read_bytes() == DECISIONS.encode()


def test_baseline(tmp_path):
    baseline = read_baseline(write(tmp_path / "baseline.json", BASELINE))
    assert (baseline.buckets, baseline.ways) == (
        {"narrow": {"p": ["a"]}},
        {"a": WayRecord(9, ["p"], [])},
    )


def test_a_baseline_with_no_finite_curve_is_refused(tmp_path):
    with pytest.raises(FileError, match="is not a baseline"):
        read_baseline(write(tmp_path / "baseline.json", BASELINE.replace("10.0", "Infinity")))


def test_a_move_leaves_a_baseline_at_its_version(tmp_path, cli):
    write_way(tmp_path, "a", "d", "x y")
    path = write(tmp_path / "panel/fire-panel.baseline.json", BASELINE)
    assert cli(tmp_path, "move", "a", "z", "--write").code == 0
    assert json.loads(path.read_text()) == json.loads(BASELINE.replace('"a"', '"z"')) | {
        "calibration": {"a": 10.0, "b": -3.0}
    }


def test_version_2_of_the_baseline(tmp_path):
    baseline = read_baseline(write(tmp_path / "baseline.json", BASELINE_2))
    assert (baseline.matcher, baseline.settings) == ("chunked", {"admission": "share"})
    assert baseline.prompts == {"p": Fires(["b"], ["a"])}


texts = st.text(st.characters(codec="utf-8"), max_size=5)
lists = st.lists(texts, max_size=2)


@given(
    st.dictionaries(texts, st.dictionaries(texts, lists, max_size=2), max_size=2),
    st.dictionaries(texts, st.builds(WayRecord, st.integers(0, 99), lists, lists), max_size=2),
    st.dictionaries(texts, st.builds(Fires, lists, lists), max_size=3),
)
def test_any_baseline_reads_back_as_written(tmp_path, buckets, ways, prompts):
    baseline = Baseline("m", 10.0, -3.0, buckets, ways, 2, "chunked", {"key": 0.5}, prompts)
    write_baseline(tmp_path / "baseline.json", baseline)
    assert read_baseline(tmp_path / "baseline.json") == baseline


@pytest.mark.parametrize("a", ["1e-320", "1e-39", "0", "-1", "NaN", "1e999"])
def test_a_slope_that_gives_no_bar_is_refused_wherever_it_is_stored(tmp_path, a):
    manifest = f'{{"calibration": {{"en": {{"a": {a}, "b": -3}}}}}}'
    with pytest.raises(FileError, match="finite"):
        read_manifest(write(tmp_path / "manifest.json", manifest), "en")
    with pytest.raises(FileError, match="finite"):
        read_baseline(write(tmp_path / "baseline.json", BASELINE.replace("10.0", a)))


def test_draft(tmp_path):
    draft = read_draft(write(tmp_path / "draft.json", DRAFT))
    assert draft == StoredDraft({"a": StoredEdit(Alias("d", "x y"), Alias("d", "x"))})


def test_expectations(tmp_path):
    expected = read_panel(write(tmp_path / "panel.json", EXPECTATIONS)).expectations
    assert vars(expected.rule("off_topic")) == {
        "max": 1,
        "usual": None,
        "mean_rise": 1,
        "max_rise": 4,
    }
    assert (expected.recall_drop, expected.way_recall_drop) == (0.1, 0.5)


@pytest.mark.parametrize("fault", [("1,", "2,"), ("word", "w"), ("0.4", "NaN")])
def test_decisions_that_cannot_be_read_are_never_overwritten(tmp_path, fault):
    text = DECISIONS.replace(*fault, 1)
    path = write(tmp_path / "decisions.json", text)
    with pytest.raises(FileError):
        decide(path, Refused("b", "add", "y"))
    assert path.read_bytes() == text.encode()


def test_a_bad_decision_is_named_by_its_line_however_the_file_is_laid_out(tmp_path):
    text = json.dumps(json.loads(DECISIONS.replace("word", "w")), indent=1)
    with pytest.raises(FileError, match="decision 2") as raised:
        read_decisions(write(tmp_path / "decisions.json", text))
    assert '"refused"' in text.split("\n")[raised.value.line]


def test_an_open_apps_draft_is_not_offered_to_another(tmp_path):
    first, second = DraftStore(find_layout(tmp_path)), DraftStore(find_layout(tmp_path))
    draft = StoredDraft({"a": StoredEdit(Alias("d", "x y"), Alias("d", "x"))})
    first.keep(draft)
    assert second.left_behind() == []
    first.close()
    assert list(map(read_draft, second.left_behind())) == [draft]
