"""Choosing a bar and holding it move labelled rows, and never drop an intent or invent a label."""

import shutil

import pytest

from alias_tui.authoring.bar_choice import BAR_TOLERANCE
from alias_tui.errors import UserError
from alias_tui.project.editing import WayRewrite
from tests.files import PROBES, contents, rows_of, write, write_probes, write_way
from tests.projects import applied, fake_project, real_project


def labels_of(project):
    return {pair: probe.label for pair, probe in project.workspace.labels.items()}


def fitted_intents(project):
    return {pair for pair, p in project.workspace.labels.items() if p.is_fitted and p.label}


def with_hard_negatives(project):
    """Label the strays that the queue offers, as an author would who found them all wrong."""
    pairs = [pair for pair in project.bleed_pairs() if pair.kind == "suspected"]
    return applied(project, project.label_bleed(pairs[:60], 0))


def drafted(project, way, **rewrite):
    return project.with_draft(project.edit(way, WayRewrite(**rewrite)).draft)


@pytest.mark.parametrize("offset", [-0.05, -0.01, 0.02])
def test_a_chosen_bar_is_the_one_that_the_written_files_give(sample, offset):
    project = with_hard_negatives(real_project(sample))
    wanted = project.scores.bar + offset
    proposal = project.choose_bar(wanted)
    assert proposal.is_reached and proposal.moves

    project.apply(proposal.change)
    reopened = real_project(sample)
    assert reopened.scores.bar == pytest.approx(proposal.bar, abs=1e-5)
    assert abs(reopened.scores.bar - wanted) <= BAR_TOLERANCE
    assert labels_of(reopened) == labels_of(project)
    assert fitted_intents(reopened) >= fitted_intents(project)


def test_choosing_a_bar_sees_the_unsaved_draft(sample):
    saved = real_project(sample)
    project = drafted(saved, "code/testing", description="notes", vocabulary="misc")
    assert abs(project.scores.bar - saved.scores.bar) > BAR_TOLERANCE
    proposal = project.choose_bar(0.27)
    written = applied(project, proposal.change)
    assert written.workspace.ways["code/testing"].alias.vocabulary == "misc"
    assert abs(written.scores.bar - 0.27) <= BAR_TOLERANCE


def test_a_bar_out_of_reach_says_so_and_offers_the_pairs_that_would_help(sample):
    proposal = real_project(sample).choose_bar(0.6)
    assert not proposal.is_reached and "Label more hard negatives" in proposal.summary
    assert proposal.helpful and all(c.turn.is_bare_prompt for c in proposal.helpful)


def test_a_bar_that_has_not_moved_is_held_by_no_change(sample):
    proposal = real_project(sample).hold_bar()
    assert proposal.is_reached and not proposal.moves and not proposal.change.plan


def test_labelling_what_a_failed_hold_offers_lets_the_bar_be_held(real):
    saved = real_project(real)
    project = drafted(saved, "deps", description="auditing installed packages", vocabulary="audit")
    outcome = project.outcome
    assert outcome.after.bar < outcome.before.bar - BAR_TOLERANCE and outcome.should_hold_bar
    assert "at the old bar" in outcome.cause_lines()[0] and "refit" in outcome.cause_lines()[1]

    refused = project.hold_bar()
    assert not refused.is_reached
    for candidate in refused.helpful:
        project.apply(project.label(candidate.way, [candidate.turn], 0))
        project = project.reloaded()
    proposal = project.hold_bar()
    assert proposal.is_reached and not any(move.label for move in proposal.moves)
    assert proposal.change.outcome.by_refit.costs < outcome.by_refit.costs / 10

    held = applied(project, proposal.change)
    assert abs(held.scores.bar - saved.scores.bar) <= BAR_TOLERANCE
    assert labels_of(held) == labels_of(project)
    assert fitted_intents(held) == fitted_intents(saved)


def test_a_hold_within_the_tolerance_that_still_costs_offers_labels(real):
    project = real_project(real)
    change = project.edit("deps", WayRewrite(remove=["package"], everywhere=True))
    held = project.hold_bar_with(change)
    assert held.is_reached and held.change.outcome.should_hold_bar
    assert "Label more hard negatives" in held.summary and held.helpful


def test_the_bar_is_held_after_any_ways_rewrite_where_hard_negatives_are_labelled(real):
    saved = with_hard_negatives(real_project(real))
    for way in saved.scores.probes.table.fitted_rows_of:
        proposal = drafted(saved, way, vocabulary="").hold_bar()
        assert proposal.is_reached, way
        assert abs(proposal.change.outcome.after.bar - saved.scores.bar) <= BAR_TOLERANCE
        assert not any(move.label and not move.is_fitted for move in proposal.moves)


def test_a_project_sets_the_fire_probability_and_keeps_the_rest_of_its_settings(sample, tmp_path):
    root = tmp_path / "project"
    shutil.copytree(sample / "ways", root / ".claude/ways")
    settings = write(root / ".claude/ways.yaml", "# Ours.\nlanguage: en\n")
    project = real_project(root)
    proposal = project.choose_bar(0.4)
    assert proposal.is_reached and "semantic_fire_probability" in proposal.summary

    written = applied(project, proposal.change)
    assert written.scores.bar == pytest.approx(0.4, abs=BAR_TOLERANCE)
    line = f"semantic_fire_probability: {proposal.fire_probability:g}\n"
    assert settings.read_text() == f"# Ours.\nlanguage: en\n{line}"


def test_a_bar_is_refused_with_the_cause_where_no_fit_could_give_it(sample, tmp_path):
    with pytest.raises(UserError, match="from -1 to 1"):
        real_project(sample).choose_bar(35)
    with pytest.raises(UserError, match="fix the curve"):
        real_project(sample, calibration=(20, -6)).choose_bar(0.35)
    root = tmp_path / "few"
    write_way(root, "bread", "bake bread", "oven")
    write_probes(root / PROBES, [("bake", "bread", 1), ("swim", "bread", 0)])
    with pytest.raises(UserError, match="1 intent and 1 negative"):
        fake_project(root, bar=None).choose_bar(0.35)


def test_a_first_fit_is_made_from_evidence_alone(sample):
    rows = rows_of(sample / PROBES)
    (sample / PROBES).unlink()
    write_probes(sample / "probes/own.jsonl", [(r["prompt"], r["way"], r["label"]) for r in rows])
    project = real_project(sample)
    assert project.scores.curve.source == "default"
    written = applied(project, project.choose_bar(0.33).change)
    assert written.scores.curve.source == "fitted" and labels_of(written) == labels_of(project)
    assert written.scores.bar == pytest.approx(0.33, abs=BAR_TOLERANCE)


def test_the_table_of_bars_trades_firing_for_bleed_and_writes_nothing(sample):
    project, before = real_project(sample), contents(sample)
    options = project.bar_options()
    assert [option.bar for option in options] == sorted(option.bar for option in options)
    assert options[0].totals.firing > options[-1].totals.firing
    assert options[0].totals.bleed > options[-1].totals.bleed
    assert project.scores.totals in [option.totals for option in options]
    assert contents(sample) == before


def test_the_flips_between_two_bars_add_up_to_the_difference_in_their_totals(sample):
    project = fake_project(sample, bar=0.2)
    curve = project.scores.curve
    low, high = project.bar_options([0.2, 0.3])
    flips = project.flips_between(curve, curve.with_bar(0.3))
    assert not any(flip.starts for flip in flips)
    assert (
        sum(flip.noun == "intent" for flip in flips) == low.totals.firing - high.totals.firing > 0
    )
    assert sum(flip.role.is_bleed for flip in flips) == low.totals.bleed - high.totals.bleed > 0


def test_a_bar_that_loses_many_intents_would_fail_the_gate(sample):
    project = fake_project(sample, bar=0.2)
    assert project.would_fail_gate(0.4) and not project.would_fail_gate(0.2)
