"""An alias is a row of words that can be switched, typed over and merged."""

from hypothesis import given
from hypothesis import strategies as st

from alias_tui.authoring.alias_edit import AliasEdit
from alias_tui.model.way import Alias

fields = st.lists(st.sampled_from(["a", "b", "c,", "A"]), max_size=5).map(" ".join)
aliases = st.builds(Alias, fields, fields)


@given(aliases, aliases)
def test_typed_text_is_kept_and_its_dropped_words_can_come_back(base, typed):
    edit = AliasEdit.of(base, typed)
    assert edit.alias == typed
    restored = edit.switched(edit.indices_where(lambda word: not word.is_added), is_on=True)
    added = edit.indices_where(lambda word: word.is_added)
    assert restored.switched(added, is_on=False).alias == base


def test_a_word_that_is_switched_off_and_on_again_is_no_edit_whatever_the_spacing():
    edit = AliasEdit.of(Alias("bake  bread", "flour   oven"))
    assert edit.toggled(2).alias == Alias("bake  bread", "oven")
    assert not edit.toggled(2).toggled(2).is_edited


def test_a_word_is_switched_everywhere_whatever_its_case_and_punctuation():
    edit = AliasEdit.of(Alias("Use Git, with care.", "git gitignore .git"))
    assert edit.toggled_everywhere(4).alias == Alias("Use with care.", "gitignore .git")


@given(aliases, aliases)
def test_merging_no_edit_takes_the_other_alias(base, theirs):
    assert AliasEdit.of(base).merged_onto(theirs).alias == theirs


def test_merging_keeps_the_edits_of_both_sides_in_order():
    base, edited = Alias("bake bread", "flour oven"), Alias("now bake rye bread", "oven yeast")
    merged = AliasEdit.of(base, edited).merged_onto(Alias("bake bread slowly", "flour salt oven"))
    assert merged.alias == Alias("now bake rye bread slowly", "salt oven yeast")
