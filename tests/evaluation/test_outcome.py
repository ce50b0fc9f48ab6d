"""`net`, the verdict rule, and the cause of each flip."""

import pytest

from alias_tui.model.turn import Turn
from alias_tui.project.editing import WayRewrite
from tests.evaluation.gate.edits import set_limits
from tests.files import (
    IMPLEMENT,
    INTENTS,
    write_panel,
    write_probes,
    write_rows,
    write_way,
)
from tests.projects import fake_project, real_project

SQUASH = "squash my last three git commits"
LOOSE = {"recall_drop": 1, "way_recall_drop": 1, "bleed_rise": 99, "bleed_rise_count": 99}


@pytest.fixture
def words(tmp_path):
    """Make a workspace in which a prompt fires the ways that hold its first word."""
    write_way(tmp_path, "w", "alpha", "hit1 hit2 wrong0")
    write_way(tmp_path, "other", "beta", "gamma")
    rows = [(f"hit{n} x", "w", 1) for n in range(1, 5)] + [(f"wrong{n}", "w", 0) for n in range(5)]
    write_probes(tmp_path / INTENTS, rows + [(f"stray{n}", "other", 1) for n in range(3)])
    write_panel(tmp_path, {"narrow": ["idle"]}, alias_tui=LOOSE | {"mean_rise": 9})
    return tmp_path


def outcome_of(root, add="", remove=""):
    project = fake_project(root, bar=0.2, matcher="single")
    return project.edit("w", WayRewrite(add=add.split(), remove=remove.split())).outcome


@pytest.mark.parametrize(
    ("add", "remove", "net", "verdict"),
    [
        ("nothing", "", 0, "same"),
        ("idle", "", 0, "same"),
        ("hit3", "", 3, "better"),
        ("", "wrong0", 1, "better"),
        ("", "hit1", -3, "worse"),
        ("wrong1", "", -1, "worse"),
        ("stray1", "", -0.25, "worse"),
        ("hit3", "hit1", 0, "trade-off"),
        ("hit3 wrong1", "", 2, "trade-off"),
        ("", "hit1 wrong0", -2, "trade-off"),
        ("hit3 hit4 wrong1", "", 5, "better"),
        ("", "hit1 wrong0 hit2", -5, "worse"),
    ],
)
def test_net_and_the_verdict(words, add, remove, net, verdict):
    outcome = outcome_of(words, add, remove)
    assert (outcome.net, outcome.verdict) == (net, verdict)
    assert ("too small a difference" in outcome.confidence) == (verdict == "trade-off")


def test_a_workspace_may_set_its_own_weights(words):
    set_limits(words, weights={"wrong": 7, "stray": 2}, **LOOSE)
    assert outcome_of(words, "wrong1 stray1").net == -9


def test_a_change_that_newly_fails_the_gate_is_worse_whatever_its_net(words):
    write_panel(words, {"off_topic": ["idle"]}, alias_tui={"weights": {"wrong": 0}})
    outcome = outcome_of(words, "hit3 idle")
    assert outcome.net > 0 and outcome.headline.startswith("WORSE")
    assert outcome.lines()[0].startswith("It fails the gate's off_topic check")


def test_a_check_that_failed_already_does_not_make_every_change_worse(words):
    write_panel(words, {"off_topic": ["gamma"]})
    assert outcome_of(words, "hit3").verdict == "better"
    assert outcome_of(words, "hit3 gamma").verdict == "worse"


def test_a_rival_that_takes_the_share_is_the_cause_of_the_flip(tmp_path):
    write_way(tmp_path, "commits", "Version control", "squash", body=f"Always {SQUASH}.")
    write_way(tmp_path, "other", "Baking bread", "flour oven")
    write_way(tmp_path, "third", "Look at the git log", "after", body="")
    write_probes(tmp_path / INTENTS, [(f"{SQUASH}. look at the git log after.", "commits", 1)])
    rewrite = WayRewrite(description=SQUASH, vocabulary="")
    changes = real_project(tmp_path).edit("other", rewrite).outcome.changes
    flip = changes.flips(None, "rival")[0]
    assert (flip.way, flip.verb) == ("commits", "stops firing (by a rival), not admitted")
    assert (
        not real_project(tmp_path, matcher="single")
        .edit("other", rewrite)
        .outcome.changes.flips(None, "rival")
    )


def test_an_edit_of_the_body_is_that_ways_own_and_counts_intents_after_a_reply(sample):
    project, way = real_project(sample), "code/testing"
    body = "# Bread\n\nKnead the dough and leave it to rise overnight.\n"
    outcome = project.edit(way, WayRewrite(body=body)).outcome
    lost = project.firing_after_reply(way)
    assert lost and outcome.changes.shift(way, "edit").after_reply_stop == lost
    assert not outcome.has_bar_moved and outcome.net <= -3 * lost


def test_a_wanted_fire_that_a_regex_gave_is_not_said_to_be_lost_at_a_stage(tmp_path):
    write_way(tmp_path, "w", "a", "b", "pattern: commit\npattern_strict: true\n")
    text = "bake some bread today. then git commit it."
    rows = [{"lane": "prompt", "text": text, "wanted": ["w"]}]
    write_rows(tmp_path / "reviews/reviews.jsonl", rows)
    (flip,) = fake_project(tmp_path).edit("w", WayRewrite(pattern="")).outcome.changes.flips()
    assert (flip.turn, flip.verb, flip.worth) == (Turn(text), "stops firing", -3)


def test_a_tighter_alias_that_lowers_the_bar_shows_both_lines_and_offers_to_hold_it(real):
    description = "plan the work and start to build the code change in this project"
    outcome = real_project(real).edit(IMPLEMENT, WayRewrite(description)).outcome
    aliases, refit = outcome.cause_lines()
    assert aliases.startswith("The aliases, at the old bar: net +")
    assert refit.startswith("The refit, bar 0.325→0.3") and outcome.after.bar < 0.32
    assert outcome.at_old_bar.bleeds_stop > outcome.at_old_bar.bleeds_start
    assert outcome.by_refit.bleeds_start > outcome.at_old_bar.bleeds_stop
    assert outcome.should_hold_bar and outcome.verdict == "worse"


def test_holding_the_bar_is_not_offered_for_a_move_too_small_to_undo(real):
    rewrite = WayRewrite(remove=["outdated"], everywhere=True)
    outcome = real_project(real).edit("deps", rewrite).outcome
    assert outcome.changes.cost("refit") > max(0, outcome.at_old_bar.net)
    assert outcome.has_bar_moved and not outcome.should_hold_bar
