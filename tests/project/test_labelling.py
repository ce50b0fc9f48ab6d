"""Labels and decisions are written at once, and only a fitted label may move the bar."""

import pytest

from alias_tui.errors import UserError
from alias_tui.model.probe import ListedTurn
from alias_tui.model.turn import Turn
from alias_tui.project.labelling import REBUILD_NOTE, RelabelsTheFitError
from tests.files import (
    ERRORS,
    EVIDENCE,
    INTENTS,
    PROBES,
    changed_files,
    contents,
    rows_of,
    write_rows,
    write_way,
)
from tests.projects import applied, fake_project, real_project

HONEST_INTENTS = [
    Turn("this crashes with no explanation"),
    Turn("the user only sees something went wrong"),
    Turn("should we try again when the call times out"),
    Turn("nobody notices when this step goes bad"),
    Turn("make the failure easier to understand"),
]


def fitted_negative(project):
    return next(p for p in project.workspace.labels.values() if p.is_fitted and not p.label)


def test_a_label_is_evidence_by_default_and_leaves_the_bar_alone(sample):
    project, before = real_project(sample), contents(sample)
    labelled = applied(project, project.label(ERRORS, HONEST_INTENTS, 1))
    assert changed_files(sample, before) == [EVIDENCE]
    assert labelled.scores.bar == project.scores.bar
    assert labelled.scores.tally(ERRORS).intents == project.scores.tally(ERRORS).intents + 5


def test_fitted_labels_move_the_bar_and_the_outcome_says_what_that_costs(sample):
    project, before = real_project(sample), contents(sample)
    change = project.label(ERRORS, HONEST_INTENTS, 1, fit=True)
    assert REBUILD_NOTE in change.notes and changed_files(sample, before) == []
    assert change.outcome.bar_move.bleed > 0 and not change.outcome.at_old_bar

    labelled = applied(project, change)
    assert changed_files(sample, before) == [PROBES]
    assert labelled.scores.bar == pytest.approx(change.outcome.after.bar)
    assert labelled.scores.bar < project.scores.bar


def test_evidence_for_a_pair_that_is_in_the_fit_leaves_it_there(sample):
    project, before = real_project(sample), contents(sample)
    probe = fitted_negative(project)
    change = project.label(probe.way, [Turn(probe.turn.text.upper())], 0)
    assert "In the fit already" in change.notes[0]
    assert applied(project, change).scores.bar == project.scores.bar
    assert changed_files(sample, before) == []


def test_a_fitted_label_is_only_flipped_on_purpose(sample):
    project = real_project(sample)
    probe = fitted_negative(project)
    with pytest.raises(RelabelsTheFitError, match="--fit"):
        project.label(probe.way, [probe.turn], 1)
    flipped = applied(project, project.label(probe.way, [probe.turn], 1, fit=True))
    row = flipped.workspace.labels[probe.turn, probe.way]
    assert (row.label, row.is_fitted, row.line) == (1, True, probe.line)


@pytest.mark.parametrize("turn", [Turn("and now?", "It threw."), Turn("pytest -x", lane="command")])
def test_a_reply_or_a_command_is_evidence_even_when_the_fit_is_asked_for(sample, turn):
    project = real_project(sample)
    change = project.label(ERRORS, [turn], 1, fit=True)
    assert any("never fitted" in note for note in change.notes)
    labelled = applied(project, change)
    assert not labelled.workspace.labels[turn, ERRORS].is_fitted
    assert labelled.scores.bar == project.scores.bar


def test_unlabelling_and_undoing_both_put_the_bar_back(sample):
    project, before = real_project(sample), contents(sample)
    turn = HONEST_INTENTS[0]
    project.undo(project.apply(project.label(ERRORS, [turn], 1, fit=True)))
    assert changed_files(sample, before) == []

    labelled = applied(project, project.label(ERRORS, [turn], 1, fit=True))
    unlabelled = applied(labelled, labelled.unlabel("errors", turn))
    assert unlabelled.scores.bar == pytest.approx(project.scores.bar)
    assert changed_files(sample, before) == []


def test_a_label_can_be_moved_across_the_fit_and_back(sample):
    project = real_project(sample)
    probe = fitted_negative(project)
    moved_out = applied(project, project.move_across_fit([probe]))
    evidence = moved_out.workspace.labels[probe.turn, probe.way]
    assert not evidence.is_fitted and moved_out.scores.fit.n == project.scores.fit.n - 1
    moved_in = applied(moved_out, moved_out.move_across_fit([evidence]))
    assert moved_in.scores.bar == pytest.approx(project.scores.bar)


@pytest.fixture
def bakery(tmp_path):
    write_way(tmp_path, "bread", "bake bread", "oven flour")
    write_way(tmp_path, "cake", "bake cake", "oven sugar")
    rows = [
        {"prompt": "bake bread oven", "way": "bread", "label": 1},
        {"prompt": "bake bread oven", "reply": "oven bake", "way": "bread", "label": 1},
    ]
    write_rows(tmp_path / INTENTS, rows)
    return tmp_path


def test_a_list_is_labelled_by_its_own_columns(bakery):
    rows = [ListedTurn(Turn("p"), "f:2", "bread", 0), ListedTurn(Turn("q"), "f:3", "cake", 1)]
    project = fake_project(bakery)
    project.apply(project.label_listed(rows, None, None))
    assert rows_of(bakery / EVIDENCE) == [
        {"prompt": "p", "way": "bread", "label": 0},
        {"prompt": "q", "way": "cake", "label": 1},
    ]


@pytest.mark.parametrize(
    ("row", "way", "label", "cause"),
    [
        (ListedTurn(Turn("p"), "f:2", None, 0), "bread", 1, "f:2 has the label 0, but 1"),
        (ListedTurn(Turn("p"), "f:2", "cake"), "bread", 1, "f:2 has the way cake, but bread"),
        (ListedTurn(Turn("p"), "f:2", "cake"), None, None, "f:2 has no label"),
        (ListedTurn(Turn("p"), "f:2", "pie", 1), None, None, "f:2: .*pie"),
    ],
)
def test_a_column_that_disagrees_or_is_missing_is_refused(bakery, row, way, label, cause):
    with pytest.raises(UserError, match=cause):
        fake_project(bakery).label_listed([row], way, label)


def test_a_list_that_contradicts_itself_is_refused(bakery):
    rows = [ListedTurn(Turn("p"), "f:2", "cake", 0), ListedTurn(Turn("P"), "f:3", "cake", 1)]
    with pytest.raises(UserError, match="both 0 and 1"):
        fake_project(bakery).label_listed(rows, None, None)


def test_a_way_that_is_only_drafted_takes_no_label_and_a_moved_one_uses_its_saved_id(bakery):
    project = fake_project(bakery)
    project = project.with_draft(project.new_way("pie", "bake pie", "apple").draft)
    project = project.with_draft(project.move_way("cake", "sweet/cake").draft)
    with pytest.raises(UserError, match="only in the draft"):
        project.label("pie", [Turn("p")], 1)
    project.apply(project.label("sweet/cake", [Turn("p")], 1))
    assert rows_of(bakery / EVIDENCE)[0]["way"] == "cake"
    assert project.reloaded().scores.tally("sweet/cake").intents == 1


def test_an_accepted_pair_leaves_the_queue_until_it_is_withdrawn(bakery):
    project = fake_project(bakery)
    with pytest.raises(UserError, match="needs a reason"):
        project.accept_bleed(project.bleed_pairs(), " ")
    accepted = applied(project, project.accept_bleed(project.bleed_pairs(), "Both bake."))
    assert accepted.bleed_pairs() == []
    withdrawn = applied(accepted, accepted.withdraw(accepted.acceptance("bread", "cake")))
    assert [pair.key for pair in withdrawn.bleed_pairs()] == [("bread", "cake")]


def test_an_accepted_pair_does_not_hide_new_confirmed_bleed_on_a_prompt_with_a_reply(bakery):
    project, replied = fake_project(bakery), Turn("bake bread oven", "oven bake")
    pair = project.bleed_pair("bread", "cake")
    assert replied in [crossing.turn for crossing in pair.crossings]
    project = applied(project, project.accept_bleed([pair], "Both bake."))
    project = applied(project, project.label("cake", [replied], 0))
    (returned,) = project.bleed_pairs()
    assert returned.confirmed == [replied] and returned.outgrown.reason == "Both bake."


def test_the_labels_and_decisions_that_share_a_reason_are_withdrawn_together(bakery):
    project = fake_project(bakery)
    labelled = applied(project, project.label_bleed(project.bleed_pairs(), 0, "Not cake."))
    assert (labelled.scores.totals.confirmed, labelled.scores.totals.strays) == (2, 0)
    with pytest.raises(UserError, match="Nothing has that reason"):
        labelled.withdraw_all("Another reason.")
    withdrawn = applied(labelled, labelled.withdraw_all("Not cake."))
    assert withdrawn.scores.totals == project.scores.totals


def test_a_skipped_or_labelled_candidate_is_not_offered_again(sample):
    project = real_project(sample)
    skipped, labelled = project.mine(2)
    project = applied(project, project.skip_candidate(skipped))
    project = applied(project, project.label(labelled.way, [labelled.turn], 0))
    offered = {(candidate.turn, candidate.way) for candidate in project.mine(50)}
    assert len(offered) == 50
    assert not offered & {(skipped.turn, skipped.way), (labelled.turn, labelled.way)}
