"""Scores that are updated a way at a time equal those from nothing, and totals a plain count."""

import itertools
from collections import Counter

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx

from alias_tui.authoring.alias_edit import AliasEdit
from alias_tui.evaluation.outcome import Outcome
from alias_tui.evaluation.scores import Tally
from alias_tui.storage.alias import Alias
from alias_tui.storage.prompts import Prompt
from alias_tui.storage.ways import are_kin
from tests.support import (
    EVIDENCE,
    INTENTS,
    real_scores,
    replace_in,
    rows_of,
    way_file,
    write_rows,
    write_settings,
)

INELIGIBLE = "ops/alerts"
REPLY = "I added the log lines and the tests pass. Shall I commit this?"
ENGINES = [
    ("single", ""),
    ("chunked", ""),
    ("chunked", "admission: chunk_top\nbody_rank: scaled"),
    ("chunked", "body_rank: on\nsemantic_fire_probability: 0.7"),
]


@pytest.fixture(params=ENGINES, ids=lambda engine: " ".join(" ".join(engine).split()))
def saved(request, sample):
    """The sample, with prompts of several sentences, replies, a twin and an ineligible way."""
    matcher, engine_settings = request.param
    write_settings(sample, engine_settings)
    replace_in(way_file(sample, INELIGIBLE), "vocabulary:", "when:\n  file_exists: no\nvocabulary:")
    twin = way_file(sample, "web/api").read_bytes()
    way_file(sample, "ops/logging").with_name("twin.md").write_bytes(twin)
    rows = rows_of(sample / INTENTS)[::5]
    longer = [
        row | {"prompt": f"{row['prompt']}. {other['prompt']}! {third['prompt']}"}
        for row, other, third in zip(rows, rows[3:], reversed(rows), strict=False)
    ]
    replied = [row | {"reply": REPLY, "label": n % 2} for n, row in enumerate(rows)]
    write_rows(sample / EVIDENCE, longer + replied)
    return real_scores(sample, matcher=matcher)


def edits_of(saved):
    """A way, and a word of it to switch off or another way whose alias it takes."""
    ways = [*list(saved.index.fitted_of)[:2], "web/translation", "ops/logging", INELIGIBLE]
    changes = st.integers(0, 3) | st.sampled_from([*ways, "code/testing", "delivery/commits"])
    return st.lists(st.tuples(st.sampled_from(ways), changes), max_size=4)


def edited(saved, edits):
    scores = saved
    for way, change in edits:
        if isinstance(change, int):
            alias = AliasEdit.of(saved.aliases[way]).toggled(change).alias
        else:  # Never quite the same, as a tie would leave the order to rounding.
            theirs = saved.aliases[change]
            alias = theirs if change == way else Alias(theirs.description, way)
        scores = scores.with_aliases({way: alias})
    return scores


def fired(scores):
    positions, places = scores.matches.fires.cells()
    ways, prompts = list(scores.aliases), scores.index.prompts
    return {(prompts[at], ways[way]) for way, at in zip(positions, places, strict=True)}


def counted_one_by_one(scores):
    workspace, total, fires = scores.workspace, Counter(), fired(scores)
    quiet = workspace.panel.buckets["off_topic"] + workspace.panel.buckets["session_meta"]
    for place, prompt in enumerate(scores.index.prompts):
        labels = {way: workspace.labels.get((prompt, way)) for way in workspace.ways}
        owners = [way for way, probe in labels.items() if probe and probe.label]
        own = {
            way: scores.matches.scores.of_way(scores.index.position[way])[place] for way in labels
        }
        for way in scores.competitors:
            is_fired = (prompt, way) in fires
            if way in owners:
                is_first = own[way] == max(map(own.get, scores.competitors))
                total.update(intents=1, firing=is_fired, first=bool(is_first))
            elif is_fired and (labels[way] or prompt in map(Prompt, quiet)):
                total.update(confirmed=1)
            elif is_fired and not all(are_kin(way, owner) for owner in owners):
                total.update(strays=1)
    return Tally(**total)


def test_edits_give_the_scores_of_the_edited_files(saved):
    @settings(max_examples=20)
    @given(edits_of(saved))
    def check(edits):
        scores = edited(saved, edits)
        fresh = saved.scorer.score(saved.workspace.with_aliases(scores.aliases))
        assert scores.bar == approx(fresh.bar, abs=1e-5)
        assert fired(scores) == fired(fresh)
        assert np.array_equal(scores.tallies, fresh.tallies)
        for way in scores.aliases:
            assert np.allclose(scores.matches.figures(way), fresh.matches.figures(way), atol=1e-5)
        for (way, _), place in itertools.product(edits, range(0, len(scores.index.prompts), 15)):
            one, other = (side.matches.reading(way, place) for side in (scores, fresh))
            assert (one.stage, one.chunk, one.section) == (other.stage, other.chunk, other.section)

    check()


def test_the_totals_are_a_plain_count(saved):
    @settings(max_examples=8)
    @given(edits_of(saved), st.floats(0.05, 0.6))
    def check(edits, bar):
        scores = edited(saved, edits)
        for side in (scores, scores.with_curve(scores.curve.with_bar(bar))):
            assert side.total() == counted_one_by_one(side)

    check()


def test_the_flips_are_the_fires_that_differ_and_add_up_to_the_totals(saved):
    @settings(max_examples=15)
    @given(edits_of(saved))
    def check(edits):
        after = edited(saved, edits)
        changes, was, now = Outcome(saved, after).changes, saved.total(), after.total()
        differing = {pair for pair in fired(saved) ^ fired(after) if saved.index.role(*pair[::-1])}
        assert {(flip.prompt, flip.way) for flip in changes.flips()} == differing
        shift = changes.shift()
        assert shift.intents_start - shift.intents_stop == now.firing - was.firing
        assert shift.bleeds_start - shift.bleeds_stop == now.bleed - was.bleed
        assert {flip.way for flip in changes.flips(None, "edit")} <= dict(edits).keys()

    check()


def test_bleed_at_the_same_recall_is_that_of_a_bar_that_gives_the_recall(saved):
    @settings(max_examples=10)
    @given(edits_of(saved))
    def check(edits):
        after, firing = edited(saved, edits), saved.total().firing
        own = np.sort(after.matches.scores.at(*after.index.intent_cells))
        bars = [after.bar, saved.bar, *own.tolist(), *np.nextafter(own, 2).tolist()]
        totals = [after.with_curve(after.curve.with_bar(bar)).total() for bar in bars]
        bleeds = {total.bleed for total in totals if total.firing == firing}
        assert Outcome(saved, after).bleed_at_same_recall in bleeds

    check()


def test_a_moved_bar_alone_is_no_better_at_the_same_recall(saved):
    for bar in (0.2, 0.45):
        outcome = Outcome(saved, saved.with_curve(saved.curve.with_bar(bar)))
        assert (outcome.verdict, outcome.bleed_at_same_recall) == ("trade-off", saved.total().bleed)
        assert outcome.changes.shift() == outcome.changes.shift(None, "refit")
