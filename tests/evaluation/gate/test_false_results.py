"""Harmful changes that once read as better or passed, each against the baseline and a revision."""

import shutil

import pytest

from alias_tui.errors import UserError
from alias_tui.project.reading import list_ways
from tests.evaluation.gate import edits
from tests.evaluation.gate.judged import Judged, failures_of, record
from tests.files import (
    BASELINE,
    ERRORS,
    INTENTS,
    commit_all,
    git,
    rows_of,
    way_file,
    write,
    write_way,
)
from tests.projects import applied, real_project

README = "docs/readme"


@pytest.mark.parametrize(
    ("edit", "cause"),
    [
        (edits.misspell_scope, "its scope is agnet, without agent"),
        (edits.list_scope, "a YAML list"),
        (edits.add_when, "its when: needs the file Cargo.toml"),
    ],
)
def test_a_way_that_is_made_ineligible_loses_its_intents_and_the_cause_is_named(
    committed, edit, cause
):
    edit(committed, ERRORS)
    judged = Judged(committed)
    assert judged.fails_both("way_recall", cause) and judged.fails_both("coverage", cause)
    lost = judged.outcome.changes.shift(ERRORS).intents_stop
    assert judged.verdict == "worse" and lost == judged.outcome.before.tally(ERRORS).firing > 0


def test_switching_the_engine_off_fails_against_a_revision_and_is_no_pass_otherwise(committed):
    edits.disable_all(committed, None)
    judged = Judged(committed)
    assert "188→0 of 273 fire" in judged.by_revision["recall"] and judged.verdict == "worse"
    assert "enabled: false" in judged.by_revision["coverage"]
    assert "recorded with enabled" in judged.by_baseline["not comparable"]


def test_removing_every_refire_fails(committed):
    for way in real_project(committed).workspace.every_way:
        edits.remove_refire(committed, way)
    judged = Judged(committed)
    assert judged.fails_both("coverage", "Lost 37 ways") and judged.verdict == "worse"
    assert judged.fails_both("coverage", "no refire: line")


@pytest.mark.parametrize("how", ["deleted", "renamed to .txt"])
def test_losing_35_of_36_ways_is_worse_and_fails(committed, how):
    for way in real_project(committed).workspace.ways.keys() - {ERRORS}:
        edits.rename_to_txt(committed, way)
        if how == "deleted":
            way_file(committed, way).with_suffix(".txt").unlink()
    judged = Judged(committed)
    assert judged.fails_both("coverage", "Lost 35 ways") and judged.fails_both("recall")
    assert judged.verdict == "worse" and judged.outcome.net < -500


def test_a_way_is_deleted_on_purpose_by_accepting_the_removal_with_a_reason(committed):
    edits.delete_way_and_probes(committed, "delivery/releases")
    judged = Judged(committed)
    assert judged.fails_both("coverage", "--accept-removals")
    with pytest.raises(UserError, match="needs a reason"):
        judged.project.accept_removals(" ")
    project = applied(judged.project, judged.project.accept_removals("Releases are automatic."))
    judged = Judged(committed)
    assert judged.passes_both and judged.verdict != "better"
    assert any("Lost 1 way: delivery/releases" in note for note in judged.report.notes)
    with pytest.raises(UserError, match="nothing to accept"):
        project.accept_removals("Again.")


@pytest.mark.parametrize(
    ("edit", "report"),
    [(edits.delete_intents, "Deleted: 3 intents"), (edits.delete_panel_prompt, "1 panel prompt")],
)
def test_deleted_evidence_is_reported_and_even_once_accepted_is_never_better(
    committed, edit, report
):
    edits.add_vocabulary(committed, "code/performance", "latency seconds faster")
    assert Judged(committed).verdict == "better"
    edit(committed, README)
    judged = Judged(committed)
    assert judged.fails_both("coverage", report) and judged.verdict == "worse"
    judged.project.apply(judged.project.accept_removals("They were poor."))
    judged = Judged(committed)
    assert judged.passes_both and judged.verdict == "trade-off"
    assert any(report in line for line in judged.outcome.lines())


def test_a_broken_file_is_worse_although_its_bleed_stops(committed):
    edits.break_file(committed, "delivery/releases")
    judged = Judged(committed)
    assert judged.fails_both("corpus", "releases.md:2") and judged.outcome.changes.total.bleeds_stop
    assert judged.outcome.headline.startswith("WORSE")


@pytest.mark.parametrize("do_probes_follow", [True, False])
def test_a_way_that_is_renamed_and_ruined_at_once_fails(committed, do_probes_follow):
    edits.rename_and_ruin(committed, README)
    if not do_probes_follow:
        edits.rewrite_probes(committed, lambda row: row | {"way": row["way"].removesuffix("-2")})
    judged = Judged(committed)
    assert judged.fails_both("way_recall", f"{README}-2") and judged.verdict == "worse"


@pytest.mark.parametrize("intent_count", [0, 1])
def test_an_alias_of_x_and_y_is_never_better_in_a_way_with_few_intents(committed, intent_count):
    kept = edits.intents_of(committed, README)[:intent_count]
    edits.rewrite_probes(
        committed, lambda row: row if row["way"] != README or row["prompt"] in kept else None
    )
    record(committed)
    commit_all(committed)
    edits.ruin_alias(committed, README)
    judged = Judged(committed)
    assert judged.outcome.changes.total.bleeds_stop and judged.verdict == "worse"
    assert judged.fails_both("way_recall", "1→0" if kept else "shrank from 18 words to 2")


def test_intents_that_are_pasted_into_their_vocabulary_earn_nothing(committed):
    way = "code/performance"
    edits.paste_intents(committed, way)
    judged = Judged(committed)
    outcome, (before, after) = judged.outcome, judged.outcome.totals
    assert outcome.after.tally(way).firing >= outcome.before.tally(way).firing + 3
    assert before.intents == after.intents == 273 - 6
    assert not outcome.changes.shift(way).needed_fires
    assert judged.fails_both("pasted", way) and judged.verdict == "worse"


def test_a_catch_all_way_fails_its_own_limit_while_under_the_total_one(real):
    record(real)
    commit_all(real)
    write_way(real, "general", "general help with software work", "code project change fix build")
    judged = Judged(real)
    before, after = judged.outcome.totals
    assert before.bleed == 886 and 8 < after.bleed - before.bleed < 0.05 * 886
    assert judged.fails_both("way_bleed", "general, 0→") and "bleed" not in judged.by_revision


def test_a_strict_pattern_that_matches_anything_fails_off_topic(committed):
    edits.match_everything(committed, README)
    judged = Judged(committed)
    assert judged.fails_both("off_topic", "5 of 5") and judged.fails_both("patterns", README)
    assert judged.verdict == "worse"


def test_an_invalid_pattern_fails_when_it_is_new_and_is_reported_ever_after(committed):
    edits.set_line(committed, README, "pattern", "read(me")
    judged = Judged(committed)
    assert judged.fails_both("patterns", f"{README}: invalid pattern")
    assert any("invalid pattern" in p.message for p in list_ways(judged.project.workspace).problems)
    record(committed)
    report = real_project(committed).gate()
    assert report.result.passed and any("invalid pattern" in note for note in report.notes)


def test_a_revision_judges_by_its_own_limits_and_weights_and_says_so(committed):
    edits.add_catch_all(committed, README)
    net = Judged(committed).outcome.net
    loose = {"bleed_rise": 9, "way_bleed_rise_count": 999, "weights": {"stray": 0}}
    edits.set_limits(committed, **loose)
    judged = Judged(committed)
    assert judged.by_revision.keys() == {"bleed", "way_bleed"} and not judged.by_baseline
    assert (judged.verdict, judged.outcome.net) == ("worse", net)
    assert any("judged by the old limits" in note for note in judged.report.notes)


def test_the_gate_finds_a_workspace_below_the_top_of_its_repository(sample):
    top = sample.parent
    commit_all(top)
    edits.ruin_alias(sample, README)
    assert Judged(top).fails_both("way_recall", README)
    shutil.copytree(sample, top / "another")
    with pytest.raises(UserError, match="several workspaces"):
        real_project(top)


@pytest.mark.parametrize("folder", ["ways", "ways/docs"])
def test_the_ways_of_a_submodule_are_compared_or_refused(sample, folder):
    commit_all(sample / folder)
    git(sample, "init", "-q")
    git(sample, "submodule", "add", "-q", f"./{folder}", folder)
    commit_all(sample)
    edits.ruin_alias(sample, README)
    commit_all(sample / folder)
    assert README in failures_of(real_project(sample).gate("HEAD"))["way_recall"]
    shutil.rmtree(sample / folder / ".git")
    with pytest.raises(UserError, match=f"submodule {folder} cannot be read"):
        real_project(sample).gate("HEAD")


@pytest.mark.parametrize("was_installed", [True, False])
def test_a_baseline_is_refused_unless_installed_is_as_it_was_recorded(
    sample, tmp_path, monkeypatch, was_installed
):
    monkeypatch.setenv("HOME", str(tmp_path / "home"))
    write(tmp_path / "home/.claude/hooks/ways/w/w.md", way_file(sample, README).read_text())
    (sample / BASELINE).unlink()
    record(sample, installed=was_installed)
    assert real_project(sample, installed=was_installed).gate().result.passed
    with pytest.raises(UserError, match=r"recorded with(out)? --installed"):
        real_project(sample, installed=not was_installed).gate()


def test_deleting_every_intent_leaves_no_check_silently_skipped(committed):
    count = len(rows_of(committed / INTENTS))
    (committed / INTENTS).unlink()
    assert Judged(committed).fails_both("coverage", f"Deleted: {count} intents")


def test_a_draft_that_takes_a_paste_back_does_not_hide_it_from_a_later_gate(committed):
    original = real_project(committed).workspace.ways[README].alias
    edits.paste_shuffled_intents(committed, README)
    project = real_project(committed)
    drafted = project.with_draft(project.take_candidate(README, original).draft)
    assert drafted.gate().result.passed
    assert "pasted" in failures_of(project.gate())


def test_a_catch_all_pattern_in_a_way_of_two_files_fails_without_a_baseline(committed):
    twin = "---\ndescription: Front pages\nvocabulary: readme\npattern: .\nrefire: 0.15\n---\n"
    write(way_file(committed, README).with_name("z.md"), twin)
    failures = failures_of(real_project(committed).gate_without_baseline())
    assert f"{README}: its pattern: matches nearly any prompt" in failures["patterns"]
