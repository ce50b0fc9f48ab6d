"""Tuning, taking what it finds, and fixing one turn."""

from dataclasses import replace

import pytest

from alias_tui.authoring.tuning.suggestion import Move, WayTuning
from alias_tui.authoring.tuning.trial import Trial
from alias_tui.errors import UserError
from alias_tui.evaluation.roles import Role
from alias_tui.model.turn import Turn
from alias_tui.model.way import Alias
from alias_tui.project.saved import SavedFiles
from tests.authoring.tuning.bakery import REVIEWS, make_bakery
from tests.files import (
    ADR,
    DEBUG_LOGGING,
    ERRORS,
    IMPLEMENT,
    rows_of,
    write,
    write_panel,
    write_rows,
    write_way,
)
from tests.projects import applied, fake_project, real_project
from tests.tui.kitchen import add_fit, add_reviews, make_kitchen


@pytest.fixture
def bakery(tmp_path):
    return make_bakery(tmp_path)


def opened(root):
    return fake_project(root, bar=0.25)


def tuning_of(project, way):
    (tuning,) = project.tune([way])
    return tuning


def moves_of(tuning):
    return [str(suggestion.move) for suggestion in tuning.suggestions]


def forced(project, way, alias):
    """Make a tuning that no search would offer."""
    start = Trial.of(project.scores)
    edited = start.with_aliases({way: alias})
    return WayTuning(way, (start.suggestion(edited, way, Move("add", "anything")),))


@pytest.mark.parametrize("with_probes", [True, False])
def test_reviews_teach_it_with_or_without_probes(tmp_path, with_probes):
    project = opened(make_bakery(tmp_path, with_probes=with_probes))
    taken = project.take_tunings(list(project.tune()))
    assert [(tuning.way, moves_of(tuning)[:1]) for tuning in taken.tunings] == [
        ("bread", ['remove "oven"']),
        ("tea", ['remove "water"']),
        ("pizza", []),
    ]
    fixes = taken.tunings[1].suggestions[0].fixes
    assert [flip.role for flip in fixes] == [Role.MISFIRE] * 6
    assert all("water" in flip.turn.text for flip in fixes)
    assert applied(project, taken.change).scores.totals.misfires <= 10 < 28


def test_with_nothing_to_learn_from_it_says_what_to_do(tmp_path):
    project = opened(make_bakery(tmp_path, with_probes=False, with_reviews=False))
    taken = project.take_tunings(list(project.tune()))
    assert not taken.change.plan
    assert all("alias-tui review" in tuning.message for tuning in taken.tunings)


def test_a_wanted_fire_is_never_given_up_for_misfires(bakery):
    rows = [{"text": f"oven oven number{number}", "wanted": []} for number in range(40)]
    write_rows(bakery / REVIEWS, [*rows, {"text": "preheat oven oven", "wanted": ["bread"]}])
    project = opened(bakery)
    before, after = project.take_tunings(list(project.tune())).change.outcome.totals
    assert before.wanted_firing == after.wanted_firing == 1


def test_no_edit_makes_an_off_topic_prompt_fire(bakery):
    assert 'remove "water"' in moves_of(tuning_of(opened(bakery), "tea"))
    # Without "water" the alias is shorter, so each of its other words weighs more.
    write_panel(bakery, {"off_topic": ["leaves drop"]})
    project = fake_project(bakery, bar=0.245)
    assert not project.scores.fired_by(Turn("leaves drop"))
    tuned = applied(project, project.take_tunings(list(project.tune())).change)
    assert not tuned.scores.fired_by(Turn("leaves drop"))


def test_a_word_that_no_cut_can_take_is_left_to_the_author(bakery):
    tuning = tuning_of(opened(bakery), "tea")
    assert tuning.alias.description == "Tea in a kettle"
    assert [(r.word, r.shift.misfires_stop) for r in tuning.rewordings] == [("kettle", 6)]


def test_the_refit_leaves_the_bar_where_it_was(tmp_path):
    project = fake_project(add_fit(add_reviews(make_kitchen(tmp_path))), bar=None)
    without_oven = project.outcome_with({"bread": Alias("Bake bread, slowly", "bread flour")})
    assert abs(without_oven.after.bar - project.scores.bar) > 0.01
    outcome = project.take_tunings(list(project.tune())).change.outcome
    assert outcome.after.bar == pytest.approx(project.scores.bar, abs=0.005)


def test_a_way_that_never_fires_or_is_read_only_gets_nothing(bakery):
    write_way(bakery, "lead", "leading a team", "oven", extra="scope: teammate\n")
    project = opened(bakery)
    assert tuning_of(project, "lead").message.startswith("This way never fires")
    layout = replace(project.layout, installed=(bakery / "ways",))
    saved = SavedFiles(replace(project.workspace, layout=layout), project.scorer)
    installed = replace(project, saved=saved)
    for tuning in (tuning_of(installed, "bread"), installed.fix_turn("bread", Turn("oven"))):
        assert not tuning.suggestions and "read-only" in tuning.message


def test_a_refused_or_drafted_edit_is_not_offered_again(bakery):
    project = opened(bakery)
    first = tuning_of(project, "bread").suggestions[0]
    drafted = project.with_draft(project.take_suggestion(first).draft)
    assert drafted.edit_of("bread").alias == first.after
    refused = applied(project, project.refuse_suggestion(first))
    for later in (drafted, refused):
        assert str(first.move) not in moves_of(tuning_of(later, "bread"))
        assert later.basis_of_tuning("bread") != project.basis_of_tuning("bread")


def test_edits_that_would_make_the_whole_worse_are_left_out(bakery):
    project = opened(bakery)
    good = tuning_of(project, "tea")
    bad = forced(project, "pizza", Alias("Pizza", "oven oven oven water water kettle kettle"))
    assert project.outcome_with({"tea": good.alias, "pizza": bad.alias}).verdict == "worse"
    taken = project.take_tunings([bad, good])
    kept, left_out = taken.tunings
    assert kept is good and not left_out.suggestions and "worse" in left_out.message
    assert list(taken.change.draft.alias_edits) == ["tea"]


def test_edits_that_gain_but_fail_the_gate_are_left_out(bakery):
    project = opened(bakery)
    gutted = forced(project, "bread", Alias("Bread", ""))
    outcome = project.outcome_with({"bread": gutted.alias})
    assert outcome.net > 0 and outcome.new_failures
    assert not project.take_tunings([gutted]).change.plan


def test_edits_of_an_alias_that_has_changed_since_are_not_taken(bakery):
    project = opened(bakery)
    tuning = tuning_of(project, "tea")
    mine = project.with_draft(project.take_candidate("tea", Alias("Tea", "tea assam")).draft)
    assert mine.take_tunings([tuning]).change.draft.aliases(mine.workspace) == {
        "tea": Alias("Tea", "tea assam")
    }


def test_a_search_can_be_stopped(bakery):
    def stop():
        raise InterruptedError

    with pytest.raises(InterruptedError):
        next(opened(bakery).tune(checkpoint=stop))


def test_a_private_turn_lends_only_words_that_the_ways_use(bakery):
    turn = Turn("zanzibar zanzibar")
    project = opened(bakery)
    assert moves_of(project.fix_turn("pizza", turn)) == ['add "zanzibar"']
    assert not project.fix_turn("pizza", turn, is_private=True).suggestions
    write_rows(bakery / REVIEWS, [*rows_of(bakery / REVIEWS), {"text": turn.text, "wanted": []}])
    assert not opened(bakery).fix_turn("pizza", turn).suggestions


def test_a_fix_that_does_harm_is_named_but_not_offered(bakery):
    fix = opened(bakery).fix_turn("pizza", Turn("kettle kettle kettle"))
    assert not fix.suggestions and 'The least harmful is to add "kettle"' in fix.message


def test_a_fire_by_a_regex_is_said_to_outlast_any_edit(bakery):
    write_way(bakery, "pizza", "Pizza", "pizza cheese", extra="commands: ^deliver\n")
    fix = opened(bakery).fix_turn("pizza", Turn("deliver it", lane="command"), should_fire=False)
    assert not fix.suggestions and "A regex of the way fires it" in fix.message


def test_typed_candidates_may_be_plain_lines_json_or_a_file(bakery):
    project, description = opened(bakery), "Tea in a kettle"
    typed = 'Brewing | tea\n\n| assam\n{"description": "a | b"}'
    assert project.typed_candidates("tea", typed) == {
        1: Alias("Brewing", "tea"),
        3: Alias(description, "assam"),
        4: Alias("a | b", "tea leaves water"),
    }
    path = write(bakery / "candidates.jsonl", '{"vocabulary": "chai"}\n')
    assert project.typed_candidates("tea", f"{path}\n") == {1: Alias(description, "chai")}
    for text, cause in (("| tea\nno bar", "candidates:2"), (" ", "at least one"), ("x", "x")):
        with pytest.raises(UserError, match=cause):
            project.typed_candidates("tea", text)


def test_a_prompt_on_which_ways_compete_can_be_stopped(sample):
    project = real_project(sample)
    turn = Turn("Add logging to the failing worker. Then say when it is done.")
    assert project.scores.reading(ERRORS, turn).stage == "fired"
    change = project.take_fix(project.fix_turn(ERRORS, turn)).change
    assert not change.outcome.after.reading(ERRORS, turn).fires


def test_tuning_does_not_bring_back_a_fire_that_was_just_fixed(sample):
    project, turn = real_project(sample), Turn(DEBUG_LOGGING)
    project = applied(project, project.label(ERRORS, [turn], 0))
    fixed = project.with_draft(project.take_fix(project.fix_turn(ERRORS, turn)).change.draft)
    tuned = fixed.take_tunings(list(fixed.tune([ERRORS]))).change.outcome.after
    assert project.scores.reading(ERRORS, turn).fires and not tuned.reading(ERRORS, turn).fires


def test_when_no_edit_stops_a_prompt_it_names_the_word_to_blame(real):
    fix = real_project(real).fix_turn(IMPLEMENT, Turn(ADR))
    assert not fix.suggestions and '"Post-ADR" is most to blame' in fix.message


def test_real_reviews_teach_edits_that_hold_in_other_conversations(real, conversations):
    rows = [r for r in rows_of(conversations / "reviews.jsonl") if r["lane"] == "command"]
    ways = ["softwaredev/code/supplychain/repoaudit", "softwaredev/code/supplychain/historysever"]
    write_rows(real / REVIEWS, [row for row in rows if row["conversation"] == "day-04"])
    project = real_project(real)
    taken = project.take_tunings(list(project.tune(ways)))
    write_rows(real / REVIEWS, [row for row in rows if row["conversation"] == "day-09"])
    unseen = real_project(real).outcome_with({t.way: t.alias for t in taken.tunings})
    before, after = (sum(s.tally(w).misfires for w in ways) for s in (unseen.before, unseen.after))
    assert before >= 15 and after <= 0.4 * before
