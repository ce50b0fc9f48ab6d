"""Drafts: each released version opens whole, and a killed app's draft is offered once."""

import typing

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from alias_tui.errors import FileError
from alias_tui.model import edits
from alias_tui.model.edits import StoredAliasEdit, StoredDraft
from alias_tui.model.turn import Turn
from alias_tui.model.way import Alias
from alias_tui.storage.formats.drafts import DraftStore, draft_text, read_draft
from alias_tui.storage.locating import find_layout
from tests.files import write
from tests.storage.support import RELEASED, mode_of, released, texts, turns

EDIT = StoredAliasEdit(Alias("d", "x y"), Alias("d", "x"))


def test_version_1_opens_whole():
    assert read_draft(RELEASED / "draft-1.json") == StoredDraft({"a": EDIT})


def test_version_2_opens_whole():
    assert read_draft(RELEASED / "draft-2.json") == StoredDraft(
        {"c": EDIT},
        (
            edits.NewWay("n", Alias("new", "way"), "Body."),
            edits.MoveWay("a", "c"),
            edits.Reassign("c", "n", (Turn("p"), Turn("yes", "Done."))),
        ),
    )


aliases = st.builds(Alias, texts, texts)
labels = st.builds(edits.Label, turns, texts, st.sampled_from([0, 1]), st.booleans())
FIELDS_OF_OPERATIONS = {
    edits.SetAlias: (texts, aliases),
    edits.SetPattern: (texts, st.sampled_from(["pattern", "commands"]), texts),
    edits.SetBody: (texts, texts),
    edits.NewWay: (texts, aliases, texts, st.none() | texts),
    edits.MoveWay: (texts, texts),
    edits.Reassign: (texts, texts, st.tuples(turns)),
    edits.MoveLabels: (st.tuples(labels),),
    edits.SetFireProbability: (st.floats(0, 1),),
    edits.HandOverReviews: (texts, texts, st.tuples(texts)),
}
operations = [
    st.builds(kind, *FIELDS_OF_OPERATIONS[kind]) for kind in typing.get_args(edits.Operation)
]


@settings(max_examples=25)
@given(st.dictionaries(texts, st.builds(StoredAliasEdit, aliases, aliases)), st.tuples(*operations))
def test_a_draft_with_every_kind_of_operation_reads_back(tmp_path, alias_edits, every_operation):
    draft = StoredDraft(alias_edits, every_operation)
    # The texts are compared, because turns that differ in spelling are equal.
    assert repr(read_draft(write(tmp_path / "draft.json", draft_text(draft)))) == repr(draft)


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ('"version": 2', '"version": 4', "reads up to version 3"),
        ('"move"', '"melt"', "invalid value .melt. at"),
        ('"edited"', '"other"', "is not a draft"),
    ],
)
def test_a_draft_that_cannot_be_read_says_why(tmp_path, old, new, cause):
    with pytest.raises(FileError, match=cause):
        read_draft(write(tmp_path / "draft.json", released("draft-2.json").replace(old, new)))


def test_a_draft_is_offered_only_once_its_app_is_gone_and_then_to_one_other(tmp_path):
    first, second, third = (DraftStore(find_layout(tmp_path)) for _ in range(3))
    draft = StoredDraft({"a": EDIT})
    first.keep(draft)
    assert second.left_behind() == []
    first.close()
    (path,) = second.left_behind()
    assert (read_draft(path), mode_of(path), third.left_behind()) == (draft, 0o600, [])
    second.discard(path)
    second.close()
    assert list(second.folder.iterdir()) == []


def test_an_emptied_draft_leaves_no_file(tmp_path):
    store = DraftStore(find_layout(tmp_path))
    store.keep(StoredDraft({"a": EDIT}))
    store.keep(StoredDraft({}))
    store.close()
    assert list(store.folder.iterdir()) == []


def test_a_draft_that_cannot_be_discarded_says_so(tmp_path):
    with pytest.raises(FileError, match="cannot be written"):
        DraftStore(find_layout(tmp_path)).discard(tmp_path)
