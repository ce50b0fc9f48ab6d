"""Version 1 of each format of our own, exactly as released. These texts must always open."""

import pytest

from alias_tui.errors import FileError
from alias_tui.files.alias import Alias
from alias_tui.files.baseline import WayRecord, read_baseline
from alias_tui.files.decisions import (
    Accepted,
    Refused,
    Skipped,
    decide,
    prompt_digest,
    read_decisions,
)
from alias_tui.files.drafts import DraftStore, StoredEdit, read_draft
from alias_tui.files.layout import find_layout
from alias_tui.files.panel import read_panel
from tests.support import write

DECISIONS = """{"version": 1, "decisions": [
  {"kind": "accepted", "source": "a", "target": "b", "reason": "é", "cosines": {"p": 0.4}, "confirmed": []},
  {"kind": "refused", "way": "a", "action": "add", "word": "x"},
  {"kind": "skipped", "way": "a", "digest": "148de9c5a7a44d19"}
]}
"""  # noqa: E501
BASELINE = """{"version": 1, "model": "m", "calibration": {"a": 10.0, "b": -3.0},
"buckets": {"narrow": {"p": ["a"]}}, "ways": {"a": {"words": 9, "firing": ["p"], "missed": []}}}"""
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


def test_draft(tmp_path):
    edits = read_draft(write(tmp_path / "draft.json", DRAFT))
    assert edits == {"a": StoredEdit(Alias("d", "x y"), Alias("d", "x"))}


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


def test_an_open_apps_draft_is_not_offered_to_another(tmp_path):
    first, second = DraftStore(find_layout(tmp_path)), DraftStore(find_layout(tmp_path))
    edits = {"a": StoredEdit(Alias("d", "x y"), Alias("d", "x"))}
    first.keep(edits)
    assert second.left_behind() == []
    first.close()
    assert list(map(read_draft, second.left_behind())) == [edits]
