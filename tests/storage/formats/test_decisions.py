"""Decisions: version 1 opens whole, and any decision reads back as it was written."""

import json
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from alias_tui.errors import FileError
from alias_tui.model.decision import (
    AcceptedPair,
    AcceptedRemoval,
    RefusedSuggestion,
    SkippedCandidate,
)
from alias_tui.model.edits import SetDecisions
from alias_tui.model.turn import Turn
from alias_tui.storage.edits import revert
from alias_tui.storage.formats.decisions import decisions_text, in_order, parse_decisions
from tests.files import INTENTS, write, write_rows, write_way
from tests.storage.support import DECISIONS, load, released, save, texts, turns

VERSION_1 = released("decisions-1.json")
REFUSED = RefusedSuggestion("b", "add", "y")


@pytest.fixture
def root(tmp_path):
    write_way(tmp_path, "a", "d", "x")
    write(tmp_path / DECISIONS, VERSION_1)
    return tmp_path


@pytest.mark.parametrize(
    ("replies", "meant"),
    [([], ""), (["Done."], "Done."), (["Done.", ""], ""), (["Done.", "Shall I?"], "")],
    ids=str,
)
def test_version_1_opens_whole_and_a_text_means_its_only_intent(root, replies, meant):
    rows = ({"prompt": "yes", "reply": reply, "way": "a", "label": 1} for reply in replies)
    write_rows(root / INTENTS, rows)
    yes = Turn("yes", meant)
    assert load(root).decisions == (
        AcceptedPair("a", "b", "é", {Turn("p"): 0.4, yes: 0.5}, (yes,)),
        RefusedSuggestion("a", "add", "x"),
        SkippedCandidate.of(Turn("p"), "a"),
    )


def test_the_next_decision_rewrites_version_1_as_2_and_an_undo_restores_its_bytes(root):
    old = load(root).decisions
    saved = save(root, SetDecisions((REFUSED,)))
    assert json.loads((root / DECISIONS).read_text())["version"] == 2
    assert load(root).decisions == in_order((*old, REFUSED))
    revert(saved)
    assert (root / DECISIONS).read_text() == VERSION_1


def test_an_undo_keeps_the_decisions_that_were_made_since(root):
    old = load(root).decisions
    saved = save(root, SetDecisions((REFUSED,), withdrawn=old[:1]))
    later = AcceptedRemoval("gone", "", "merged")
    save(root, SetDecisions((later,)))
    revert(saved)
    assert load(root).decisions == in_order((*old, later))


cosines = st.dictionaries(turns, st.floats(-1, 1), max_size=2)
decisions = st.one_of(
    st.builds(AcceptedPair, texts, texts, texts, cosines, st.tuples(turns) | st.just(())),
    st.builds(RefusedSuggestion, texts, texts, texts),
    st.builds(SkippedCandidate.of, turns, texts),
    st.builds(AcceptedRemoval, texts, texts, texts),
)


@settings(max_examples=50)
@given(st.lists(decisions, max_size=4))
def test_any_decisions_read_back_sorted_and_one_a_line(written):
    text = decisions_text(written)
    assert parse_decisions(text, Path("decisions.json")) == in_order(written)
    assert text.count("\n") == len(written) + 2


@pytest.mark.parametrize(
    ("old", "new", "line"),
    [("1,", "3,", 1), ("word", "w", 3), ("0.4", "NaN", 2), ('"x"}', '"x", "note": 1}', 3)],
)
def test_decisions_that_cannot_be_read_are_named_and_never_overwritten(root, old, new, line):
    text = VERSION_1.replace(old, new, 1)
    path = write(root / DECISIONS, text)
    assert [(problem.kind, problem.line) for problem in load(root).problems] == [
        ("unreadable", line)
    ]
    with pytest.raises(FileError):
        save(root, SetDecisions((REFUSED,)))
    assert path.read_bytes() == text.encode()


def test_a_bad_decision_is_named_by_its_line_however_the_file_is_laid_out():
    text = json.dumps(json.loads(VERSION_1.replace("word", "w")), indent=1)
    with pytest.raises(FileError, match=r"decisions\[1\]") as raised:
        parse_decisions(text, Path("decisions.json"))
    assert '"refused"' in text.split("\n")[raised.value.line]
