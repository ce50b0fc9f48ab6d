"""Scores that are updated one column at a time equal those worked out from nothing."""

from dataclasses import replace

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx

from alias_tui.curation.wording import Wording
from alias_tui.files.alias import Alias
from alias_tui.files.ways import are_kin
from alias_tui.scoring.column import Tally
from alias_tui.scoring.scores import score_workspace
from tests.support import real_scores

words = st.lists(st.sampled_from(["a", "b", "c,", "A"]), max_size=5).map(" ".join)
aliases = st.builds(Alias, words, words)


def counted_one_by_one(scores, bar):
    workspace, total = scores.workspace, Tally()
    quiet = workspace.panel.buckets["off_topic"] + workspace.panel.buckets["session_meta"]
    for way, column in scores.columns.items():
        for row, prompt in enumerate(workspace.prompts):
            fires, probe = bool(column.cosines[row] >= bar), workspace.labels.get((prompt, way))
            if probe and probe.label:
                total = total.plus(Tally(intents=1, firing=fires))
            elif fires and (probe or prompt in quiet):
                total = total.plus(Tally(confirmed=1))
            elif fires and not all(are_kin(way, o) for o in scores.index.owners.get(row, ())):
                total = total.plus(Tally(strays=1))
    return total


def test_edits_give_the_scores_of_the_edited_files(sample):
    saved = real_scores(sample)
    ways = [*list(saved.index.fitted_of)[:2], "web/translation"]

    @settings(max_examples=20)
    @given(st.lists(st.tuples(st.sampled_from(ways), st.integers(0, 9))), st.floats(0.05, 0.6))
    def check(toggles, bar):
        scores = saved
        for way, index in toggles:
            words = Wording.of(scores.aliases[way])
            scores = scores.with_aliases({way: words.toggled(index % len(words.words)).alias})
        edited = {
            id: replace(w, alias=scores.aliases[id]) for id, w in saved.workspace.ways.items()
        }
        fresh = score_workspace(replace(saved.workspace, ways=edited), saved.vectors, saved.curves)
        assert scores.bar == approx(fresh.bar, abs=1e-5)
        assert np.allclose(scores.panel, fresh.panel, atol=1e-5)
        assert scores.total(bar) == counted_one_by_one(scores, bar)

    check()


@given(aliases, aliases)
def test_typed_text_is_kept_and_its_dropped_words_can_come_back(base, typed):
    wording = Wording.of(base, typed)
    assert wording.alias == typed
    restored = wording.switched(lambda at, word: not word.added, True)
    assert restored.switched(lambda at, word: word.added, False).alias == base


@given(aliases, aliases)
def test_merging_no_edit_takes_theirs(base, theirs):
    assert Wording.of(base).merged_onto(theirs).alias == theirs


def test_merging_keeps_both_sides_edits_in_order():
    mine = Wording.of(Alias("bake bread", "flour oven"), Alias("now bake rye bread", "oven yeast"))
    merged = mine.merged_onto(Alias("bake bread slowly", "flour salt oven"))
    assert merged.alias == Alias("now bake rye bread slowly", "salt oven yeast")
