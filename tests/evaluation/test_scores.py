"""Scores that are updated a way at a time equal fresh ones, and their totals a plain count."""

import bisect
import itertools
from collections import Counter

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx

from alias_tui.authoring.alias_edit import AliasEdit
from alias_tui.evaluation.outcome import StartingPoint
from alias_tui.evaluation.roles import Role
from alias_tui.evaluation.tally import Tally
from alias_tui.matching.rules import injected_rulings
from alias_tui.model.turn import Turn
from alias_tui.model.way import Alias, are_kin
from tests.files import (
    EVIDENCE,
    INTENTS,
    replace_in,
    rows_of,
    sample_copy,
    way_file,
    write_rows,
    write_settings,
)
from tests.projects import applied, real_project

INELIGIBLE = "ops/alerts"
REPLY = "I added the log lines and the tests pass. Shall I commit this?"
COMMANDS = ("git commit -m wip", "docker build .", "pytest -x", "terraform plan")
ENGINES = [
    ("single", ""),
    ("chunked", ""),
    ("chunked", "admission: chunk_top\nbody_rank: scaled"),
    ("chunked", "body_rank: on\nsemantic_fire_probability: 0.7"),
]


@pytest.fixture(
    scope="module", params=ENGINES, ids=lambda engine: " ".join(" ".join(engine).split())
)
def saved(request, tmp_path_factory):
    """Score the sample with long prompts, replies, reviews, a twin and an ineligible way."""
    matcher, engine_settings = request.param
    sample = sample_copy(tmp_path_factory.mktemp("sample"))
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
    reviews = [
        {
            "lane": "prompt",
            "text": row["prompt"],
            "context": REPLY * (n % 2),
            "wanted": [row["way"]],
        }
        for n, row in enumerate(rows)
    ]
    reviews += [{"lane": "command", "text": text, "wanted": []} for text in COMMANDS]
    write_rows(sample / "reviews/reviews.jsonl", reviews)
    return real_project(sample, matcher=matcher).scores


def edits_of(saved):
    """Draw ways, each with a word of it to switch off or another way whose alias it takes."""
    ways = ["code/testing", "code/errors", "web/translation", "ops/logging", INELIGIBLE]
    changes = st.integers(0, 3) | st.sampled_from([*ways, "delivery/commits"])
    return st.lists(st.tuples(st.sampled_from(ways), changes), max_size=4)


def edited(saved, edits):
    scores = saved
    for way, change in edits:
        if isinstance(change, int):
            alias = AliasEdit.of(saved.aliases[way]).toggled(change).alias
        else:  # The alias is never quite the same, as a tie would leave the order to rounding.
            taken = saved.aliases[change]
            alias = taken if change == way else Alias(taken.description, way)
        scores = scores.with_aliases({way: alias})
    return scores


def pairs_in(grid, matches):
    cells = zip(*grid.cells(), strict=True)
    return {(matches.turns[column], matches.corpus.ways[row]) for row, column in cells}


def counted_fires(evidence):
    return pairs_in(evidence.counted_fires(evidence.matches), evidence.matches)


def counted_one_by_one(scores):
    workspace, total, fires = scores.workspace, Counter(), counted_fires(scores.probes)
    quiet = workspace.panel.buckets["off_topic"] + workspace.panel.buckets["session_meta"]
    table = scores.probes.matches.scores
    for column, turn in enumerate(workspace.turns):
        labels = {way: workspace.labels.get((turn, way)) for way in workspace.ways}
        owners = [way for way, probe in labels.items() if probe and probe.label]
        score = {way: table.of_way(scores.corpus.index_of[way])[column] for way in labels}
        for way in scores.competitors:
            is_fired = (turn, way) in fires
            if way in owners:
                is_first = score[way] == max(map(score.get, scores.competitors))
                total.update(intents=1, firing=is_fired, first=bool(is_first))
            elif is_fired and (labels[way] or turn in quiet):
                total.update(confirmed=1)
            elif is_fired and owners and not any(are_kin(way, owner) for owner in owners):
                total.update(strays=1)
    for column, review in enumerate(workspace.reviews):
        total.update(wanted=len(review.wanted))
        for ruling in injected_rulings(scores.reviews.matches, column):
            if ruling.way in review.wanted:
                total.update(wanted_firing=1)
            elif ruling.fires:
                total.update(misfires=1)
            elif ruling.keyword == "fires":
                total.update(pattern_misfires=1)
    return Tally(**total)


def test_edits_give_the_scores_of_the_edited_files(saved):
    @settings(max_examples=8)
    @given(edits_of(saved))
    def check(edits):
        scores = edited(saved, edits)
        fresh = saved.scorer.score(saved.workspace.with_aliases(scores.aliases))
        assert scores.bar == approx(fresh.bar, abs=1e-5)
        assert np.array_equal(scores.counts_by_way, fresh.counts_by_way)
        for quick, plain in zip(scores.evidence, fresh.evidence, strict=True):
            assert np.array_equal(quick.matches.injected.bits, plain.matches.injected.bits)
            assert counted_fires(quick) == counted_fires(plain)
        sides = scores.probes.matches, fresh.probes.matches
        for way in scores.aliases:
            assert np.allclose(*(side.figures(way) for side in sides), atol=1e-5)
        for (way, _), column in itertools.product(edits, range(0, len(sides[0].turns), 15)):
            one, other = (side.reading(way, column) for side in sides)
            assert (one.stage, one.chunk, one.section) == (other.stage, other.chunk, other.section)

    check()


def test_the_totals_are_a_plain_count(saved):
    @settings(max_examples=3)
    @given(edits_of(saved), st.floats(0.2, 0.6))
    def check(edits, bar):
        scores = edited(saved, edits)
        for side in (scores, scores.with_curve(scores.curve.with_bar(bar))):
            assert side.totals == counted_one_by_one(side)

    check()


def test_the_flips_are_the_fires_that_differ_and_net_is_the_formula_on_the_totals(saved):
    start = StartingPoint(saved)

    def worth(scores):
        totals, after_reply = scores.totals, scores.after_reply
        replied = after_reply.matches.fires & after_reply.table.grid(Role.INTENT_AFTER_REPLY)
        needed = totals.firing + totals.wanted_firing + replied.total()
        return 3 * needed - totals.confirmed - totals.all_misfires - totals.strays / 4

    @settings(max_examples=10)
    @given(edits_of(saved))
    def check(edits):
        outcome = start.outcome(edited(saved, edits))
        changes, differing = outcome.changes, Counter()
        for old, new in zip(saved.evidence, outcome.after.evidence, strict=True):
            pairs = counted_fires(old) ^ counted_fires(new)
            differing.update(pair for pair in pairs if old.table.role(pair[1], pair[0]))
        assert Counter((flip.turn, flip.way) for flip in changes.flips()) == differing
        assert {flip.way for flip in changes.flips(None, "edit")} <= dict(edits).keys()
        assert outcome.net == worth(outcome.after) - worth(saved)
        assert outcome.net == outcome.at_old_bar.net + outcome.by_refit.net

    check()


def test_bleed_at_the_same_recall_is_that_of_a_bar_which_gives_the_recall(saved):
    @settings(max_examples=5)
    @given(edits_of(saved))
    def check(edits):
        after, firing = edited(saved, edits), saved.totals.firing
        own = after.probes.matches.scores.at(*after.probes.table.intent_cells)
        bars = sorted({saved.bar, *own.tolist(), *np.nextafter(own, 2).tolist()})

        def totals_at(bar):
            return after.with_curve(after.curve.with_bar(bar)).totals

        first, last = (
            search(bars, -firing, key=lambda bar: -totals_at(bar).firing)
            for search in (bisect.bisect_left, bisect.bisect_right)
        )
        bleeds = {totals_at(bar).bleed for bar in bars[first:last]}
        if after.totals.firing == firing:
            bleeds = {after.totals.bleed}
        assert StartingPoint(saved).outcome(after).bleed_at_same_recall in bleeds

    check()


def test_a_moved_bar_alone_is_no_better_at_the_same_recall(saved):
    for bar in (0.2, 0.45):
        outcome = StartingPoint(saved).outcome(saved.with_curve(saved.curve.with_bar(bar)))
        assert outcome.bleed_at_same_recall == saved.totals.bleed != outcome.after.totals.bleed
        assert outcome.changes.total == outcome.by_refit


@pytest.mark.parametrize("label", [0, 1])
def test_a_label_keeps_the_matches_after_a_reply_unless_it_adds_an_intent(sample, label):
    project = real_project(sample).prepare()
    way, turn = "code/errors", Turn("the importer hides its failures")
    relabelled = applied(project, project.label(way, [turn], label, fit=True)).scores
    kept, fresh = relabelled.after_reply, real_project(sample).scores.after_reply
    assert relabelled.bar != project.scores.bar
    assert (kept.matches.prepared is project.scores.after_reply.matches.prepared) == (label == 0)
    assert kept.matches.curve == relabelled.curve
    assert counted_fires(kept) == counted_fires(fresh)
