"""Comparing with a git revision."""

import shutil

import pytest

from alias_tui.errors import UserError
from alias_tui.model.turn import Turn
from tests.evaluation.gate import edits
from tests.evaluation.gate.judged import failures_of
from tests.files import (
    BASELINE,
    DEBUG_LOGGING,
    ERRORS,
    PROBES,
    commit_all,
    contents,
    replace_in,
    rows_of,
    way_file,
    write,
    write_rows,
    write_way,
)
from tests.projects import fake_project, real_project


def test_each_way_that_changed_is_listed_and_the_repository_is_left_alone(sample):
    write_way(sample, "gone", "Soon deleted", "gone")
    commit_all(sample.parent)
    shutil.rmtree(sample / "ways/gone")
    write_way(sample, "fresh", "Knitting", "yarn")
    edits.add_probes(sample, "fresh", 1, ["knit a scarf"])
    replace_in(way_file(sample, ERRORS), " logging\n", "\n")
    before = contents(sample), (sample.parent / ".git/index").read_bytes()
    report = real_project(sample).gate("HEAD")
    assert (contents(sample), (sample.parent / ".git/index").read_bytes()) == before
    assert {change.way for change in report.way_changes} == {"fresh", "gone", ERRORS}
    flips = {(flip.turn, flip.way): flip.starts for flip in report.outcome.changes.flips()}
    assert flips[Turn("knit a scarf"), "fresh"] and not flips[Turn(DEBUG_LOGGING), ERRORS]
    with pytest.raises(UserError, match="not a revision"):
        real_project(sample).gate("--nothing")


def test_a_revision_needs_no_baseline_and_ignores_one_that_is_recorded_anew(committed):
    (committed / BASELINE).unlink()
    edits.ruin_alias(committed, "docs/readme")
    project = real_project(committed)
    assert "way_recall" in failures_of(project.gate("HEAD"))
    project.apply(project.record_baseline()[1])
    assert "way_recall" in failures_of(project.reloaded().gate("HEAD"))


def test_moving_the_whole_workspace_hides_no_harm(committed):
    edits.ruin_alias(committed, "docs/readme")
    for name in ("ways", "probes", "panel"):
        shutil.move(committed / name, committed / "sub" / name)
    assert list(failures_of(real_project(committed).gate("HEAD"))) == ["way_recall"]


@pytest.mark.parametrize("reached_by", ["another name", "an absolute link", "a linked folder"])
def test_a_revisions_probes_are_read_however_they_are_reached(sample, reached_by):
    options, path = {}, sample / "kept/p.ndjson"
    if reached_by == "a linked folder":
        (sample / "probes").symlink_to((sample / "probes").rename(path.parent))
        path = path.parent / "calibration_probes.jsonl"
    else:
        path.parent.mkdir()
        (sample / PROBES).rename(path)
    if reached_by == "another name":
        options["probes"] = path
    elif reached_by == "an absolute link":
        (sample / PROBES).symlink_to(path)
    commit_all(sample)
    write_rows(path, rows_of(path)[::2])
    outcome, _ = real_project(sample, **options).outcome_against("HEAD")
    assert outcome.before.bar == pytest.approx(0.3163, abs=0.0002) != outcome.after.bar


def test_a_revision_whose_fit_cannot_be_read_says_so(tmp_path):
    write_way(tmp_path, "w", "bake", "bread")
    write(tmp_path / PROBES, b"\xff")
    commit_all(tmp_path)
    (tmp_path / PROBES).unlink()
    _, (warning,) = fake_project(tmp_path).outcome_against("HEAD")
    assert warning.startswith("At HEAD, probes/calibration_probes.jsonl:1")


def test_a_revision_from_before_the_first_way_says_so(tmp_path):
    write(tmp_path / "README.md", "Hello.\n")
    commit_all(tmp_path)
    write_way(tmp_path, "w", "bake", "bread")
    report = fake_project(tmp_path).gate("HEAD")
    assert report.result.passed and "At HEAD there are no ways" in report.notes[-1]
