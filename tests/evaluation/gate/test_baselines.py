"""Recording a baseline, refusing one that cannot be compared, and judging by an old one."""

import json
import shutil

import pytest

from alias_tui.errors import UserError
from tests.evaluation.gate import edits
from tests.evaluation.gate.judged import check_named, failures_of, record
from tests.files import (
    BASELINE,
    ERRORS,
    replace_in,
    rows_of,
    write,
    write_rows,
    write_settings,
    write_way,
)
from tests.projects import fake_project, real_project


def test_recording_again_gives_the_committed_baseline(sample):
    old = json.loads((sample / BASELINE).read_bytes())
    (sample / BASELINE).unlink()
    report = real_project(sample).gate()
    assert report.result.passed and "There is no baseline" in report.notes[0]
    record(sample)
    new = json.loads((sample / BASELINE).read_bytes())
    assert new.pop("calibration") == pytest.approx(old.pop("calibration"), abs=0.002)
    assert new == old and new["model"] == "all-MiniLM-L6-v2"


def test_a_draft_is_never_recorded(sample):
    project = real_project(sample)
    with pytest.raises(UserError, match="Save the draft first"):
        project.with_draft(project.toggle_word(ERRORS, 0).draft).record_baseline()


@pytest.fixture
def small(tmp_path):
    write_way(tmp_path, "w", "bake", "bread")
    record_fake(tmp_path)
    return tmp_path


def record_fake(root, **options):
    project = fake_project(root, **options)
    project.apply(project.record_baseline()[1])


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ('"fake"', '"another-model"', "with the model another-model"),
        ('"version": 3', '"version": 4', "version 4"),
        ('"a": ', '"a": 1e-320, "was": ', "no finite bar"),
        ('"chunked"', '"single"', "Pass --matcher single"),
        ('"share"', '"chunk_top"', "admission chunk_top, not share"),
        ('"ways"', '"wais"', "not a baseline"),
        ("{", "<<<<<<< HEAD\n{", "baseline.json:1: not JSON"),
    ],
)
def test_a_baseline_that_cannot_be_compared_is_no_pass_until_it_is_recorded_again(
    small, old, new, cause
):
    replace_in(small / BASELINE, old, new)
    with pytest.raises(UserError, match=cause):
        fake_project(small).gate()
    record_fake(small)
    assert fake_project(small).gate().result.passed


@pytest.mark.parametrize("text", ["enabled: false", "ways: {w: false}", "body_rank: off"])
def test_a_baseline_of_other_settings_is_no_pass(small, text):
    for settings in (text, ""):
        write_settings(small, settings)
        with pytest.raises(UserError, match=f"recorded with {text.partition(':')[0]}"):
            fake_project(small).gate()
        record_fake(small)
        assert fake_project(small).gate().result.passed


def test_each_language_lane_has_its_own_baseline(small):
    english = (small / BASELINE).read_bytes()
    record_fake(small, lane="multi")
    report = fake_project(small, lane="multi").gate()
    assert report.compared_with == "panel/fire-panel.multi.baseline.json" and report.result.passed
    assert (small / BASELINE).read_bytes() == english


def as_old_version(root, version):
    """Give the text of the baseline that an earlier release would have recorded."""
    # With no command lane, the first release read a golden command as a prompt, and the second
    # left it out.
    root = shutil.copytree(root, root.with_name("old"))
    for path in root.rglob("*.golden.jsonl"):
        rows = (row for row in rows_of(path) if version == 1 or "surface" not in row)
        write_rows(path, [{"kind": row["kind"], "prompt": row["prompt"]} for row in rows])
    project = real_project(root, matcher="single" if version == 1 else "chunked")
    scores, workspace = project.scores, project.workspace

    def fired(turn):
        return sorted(reading.way for reading in scores.fired_by(turn))

    def way_record(way):
        intents = project.intents_of(way)
        return {
            "words": len(scores.aliases[way].text.split()),
            "firing": [str(turn) for turn in intents if way in fired(turn)],
            "missed": [str(turn) for turn in intents if way not in fired(turn)],
        }

    def prompt_record(turn):
        roles = {way: scores.role(way, turn) for way in fired(turn)}
        others = [way for way, role in roles.items() if not role.should_fire]
        bleed = [way for way in others if roles[way].is_bleed]
        return {"bleed": bleed, "other": [way for way in others if way not in bleed]}

    stored = {
        "version": version,
        "model": "all-MiniLM-L6-v2",
        "calibration": {"a": scores.curve.a, "b": scores.curve.b},
        "buckets": {
            name: {turn.text: fired(turn) for turn in turns}
            for name, turns in workspace.panel.buckets.items()
        },
        "ways": {way: way_record(way) for way in workspace.ways},
    }
    if version == 2:
        stored["matcher"] = "chunked"
        stored["settings"] = scores.scorer.matcher.recorded_settings(workspace)
        stored["prompts"] = {str(turn): prompt_record(turn) for turn in workspace.turns}
    return json.dumps(stored)


_old_baselines = {}


@pytest.fixture(params=[1, 2], ids=["version 1", "version 2"])
def version(request, sample):
    """Give the sample a baseline of an old version, and return that version."""
    if request.param not in _old_baselines:
        _old_baselines[request.param] = as_old_version(sample, request.param)
    write(sample / BASELINE, _old_baselines[request.param])
    return request.param


@pytest.mark.parametrize(
    ("version", "recall", "bleed"),
    [(1, "198 of 273 fire", "0, n 24"), (2, "186 of 271 fire", "64, n 372")],
    indirect=["version"],
)
def test_an_old_baseline_opens_whole_passes_and_says_how_to_move_on(sample, version, recall, bleed):
    report = real_project(sample).gate()
    (note,) = report.notes
    assert report.result.passed and f"version {version}" in note and "gate --record" in note
    assert report.result.scores.scorer.matcher.id == ("single" if version == 1 else "chunked")
    assert check_named(report, "recall").figure == recall
    assert check_named(report, "bleed").figure == bleed
    skipped = {check.name for check in report.result.checks if check.status == "skip"}
    assert skipped == {"recall_after_reply", "bleed_after_reply", "misfires", "wanted"}


@pytest.mark.parametrize(
    ("edit", "check"),
    [
        (edits.ruin_alias, "way_recall"),
        (edits.rename_and_ruin, "way_recall"),
        (edits.delete_way_and_probes, "coverage"),
        (edits.delete_intents, "coverage"),
        (edits.paste_intents, "pasted"),
        (edits.match_everything, "off_topic"),
        (edits.move_with_command, None),
    ],
)
def test_an_old_baseline_is_judged_by_the_one_set_of_rules(sample, version, edit, check):
    edit(sample, ERRORS)
    failures = failures_of(real_project(sample).gate())
    assert check in failures if check else not failures


def test_with_an_old_baseline_removing_every_refire_fails(sample, version):
    for way in real_project(sample).workspace.every_way:
        edits.remove_refire(sample, way)
    assert "never shows" in failures_of(real_project(sample).gate())["coverage"]


@pytest.mark.parametrize("version", [1], indirect=True)
def test_a_version_1_baseline_ignores_settings_and_refuses_a_chosen_matcher(sample, version):
    write_settings(sample, "enabled: false")
    assert real_project(sample).gate().result.passed
    with pytest.raises(UserError, match="gate --record"):
        real_project(sample, matcher="chunked").gate()
