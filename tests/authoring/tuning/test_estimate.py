"""The estimate counts only on turns that its search was not given."""

from dataclasses import replace

import pytest

from alias_tui.authoring.tuning.folds import folds_of
from tests.authoring.tuning.bakery import CHORES, REVIEWS, make_bakery
from tests.files import PROBES, rows_of, write_probes, write_rows
from tests.projects import fake_project


@pytest.fixture
def bakery(tmp_path):
    return make_bakery(tmp_path)


def estimate_of(root, way=None):
    return fake_project(root, bar=0.25).cross_validate().estimate(way)


def test_a_fold_holds_whole_conversations_and_no_fitted_row(bakery):
    write_probes(bakery / PROBES, [("rye bread", "bread", 1)])
    workspace = fake_project(bakery).workspace
    folds = folds_of(workspace, 3)
    assert sum(len(fold.reviewed) for fold in folds) == len(workspace.reviews)
    for fold in folds:
        given = fold.taken_from(workspace)
        held = {workspace.review_of[turn].conversation for turn in fold.reviewed}
        assert len(held) == 2 and held.isdisjoint(review.conversation for review in given.reviews)
        assert len(fold.intents) == 3 and fold.intents.isdisjoint(given.turns)
        assert "rye bread" in {turn.text for turn in given.turns}


def test_a_fault_that_recurs_across_conversations_is_estimated_to_go(tmp_path):
    estimate = estimate_of(make_bakery(tmp_path, with_probes=False), "tea")
    misfires = estimate.counts["misfires"]
    assert (misfires.n, misfires.before, misfires.after) == (25, 12, 6)
    assert misfires.low <= 6 <= misfires.high < 12
    assert (estimate.conversations, estimate.counts["wanted"]) == (6, None)
    assert "misfires 12→6 (" in estimate.figures and "n 25" in estimate.figures


def test_a_fault_of_one_conversation_earns_nothing_and_asks_for_reviews(bakery):
    rows = [{"text": f"{chore} water water", "conversation": "one"} for chore in CHORES]
    rows += [{"text": f"{chore} nothing", "conversation": chore} for chore in CHORES]
    write_rows(bakery / REVIEWS, [{**row, "wanted": []} for row in rows])
    project = fake_project(bakery, bar=0.25)
    assert project.take_tunings(list(project.tune(["tea"]))).change.outcome.totals[1].misfires == 0
    estimate = estimate_of(bakery)
    assert estimate.counts["misfires"].after == estimate.counts["misfires"].before == 6
    assert estimate.needs_reviews == ("tea",) and "help most for tea" in estimate.advice


def test_reviews_of_one_conversation_are_said_to_flatter(bakery):
    write_rows(bakery / REVIEWS, [row | {"conversation": ""} for row in rows_of(bakery / REVIEWS)])
    estimate = estimate_of(bakery)
    assert estimate.counts["misfires"].after < estimate.counts["misfires"].before
    assert "one conversation" in estimate.advice


def test_the_advice_goes_by_how_many_reviews_there_are(tmp_path):
    estimate = estimate_of(make_bakery(tmp_path, with_reviews=False))
    assert estimate.counts["misfires"] is None and "review some real turns" in estimate.advice
    assert "more would help" in replace(estimate, reviews=50, conversations=3).advice
    assert "add little" in replace(estimate, reviews=900, conversations=9).advice
