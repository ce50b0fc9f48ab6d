"""An alias as words that are switched, typed over and merged."""

from hypothesis import given
from hypothesis import strategies as st

from alias_tui.authoring.alias_edit import AliasEdit
from alias_tui.storage.alias import Alias

words = st.lists(st.sampled_from(["a", "b", "c,", "A"]), max_size=5).map(" ".join)
aliases = st.builds(Alias, words, words)


@given(aliases, aliases)
def test_typed_text_is_kept_and_its_dropped_words_can_come_back(base, typed):
    edit = AliasEdit.of(base, typed)
    assert edit.alias == typed
    restored = edit.switched(lambda at, word: not word.added, True)
    assert restored.switched(lambda at, word: word.added, False).alias == base


@given(aliases, aliases)
def test_merging_no_edit_takes_theirs(base, theirs):
    assert AliasEdit.of(base).merged_onto(theirs).alias == theirs


def test_merging_keeps_both_sides_edits_in_order():
    mine = AliasEdit.of(
        Alias("bake bread", "flour oven"), Alias("now bake rye bread", "oven yeast")
    )
    merged = mine.merged_onto(Alias("bake bread slowly", "flour salt oven"))
    assert merged.alias == Alias("now bake rye bread slowly", "salt oven yeast")
