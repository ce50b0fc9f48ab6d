"""Each check fails on a realistic change, and at its limit and no sooner."""

import json
import re
import shutil

import pytest

from alias_tui.model.turn import Turn
from alias_tui.project.editing import WayRewrite
from tests.evaluation.gate import edits
from tests.evaluation.gate.judged import check_named, failures_of, record
from tests.files import (
    BASELINE,
    DEBUG_LOGGING,
    ERRORS,
    INTENTS,
    PROBES,
    replace_in,
    rows_of,
    way_file,
    write,
    write_probes,
    write_rows,
    write_way,
)
from tests.projects import applied, fake_project, real_project

WIDENED = "web/translation"


def gate(root, **options):
    return real_project(root, **options).gate()


def test_mislabelled_probes_fail_the_calibration(sample):
    rows = enumerate(rows_of(sample / PROBES))
    write_rows(sample / PROBES, [row | {"label": row["label"] ^ (n % 5 < 2)} for n, row in rows])
    check = check_named(gate(sample), "calibration")
    assert check.status == "fail" and "AUC" in check.message and check.findings


def test_a_fit_of_one_label_fails_with_the_cure(sample):
    write_probes(sample / PROBES, [(DEBUG_LOGGING, "ops/logging", 1)])
    assert "keep these rows as evidence" in failures_of(gate(sample))["calibration"]


def test_an_off_topic_fire_fails_with_no_baseline_and_is_never_recorded(sample):
    (sample / BASELINE).unlink()
    write_way(sample, "trivia", "why do cats purr", "general knowledge")
    report, change = real_project(sample).record_baseline()
    (finding,) = check_named(gate(sample), "off_topic").findings
    assert (finding.turn, finding.way) == (Turn("why do cats purr"), "trivia")
    assert list(failures_of(report)) == ["off_topic"] and change is None


def test_a_way_for_chatter_fails_breadth_unless_the_limit_is_raised(sample):
    chatter = real_project(sample).workspace.panel.buckets["session_meta"]
    write_way(sample, "session", "Carrying on", json.dumps(" ".join(t.text for t in chatter)))
    assert "breadth session_meta" in [check.title for check in gate(sample).result.failures]
    edits.set_limits(sample, buckets={"session_meta": {"mean_rise": 1}})
    assert "breadth" not in failures_of(gate(sample))
    edits.set_limits(sample, buckets={"session_meta": {"mean_rise": 1, "max": 0}})
    assert "ceiling" in failures_of(gate(sample))


def test_taking_the_hard_negatives_out_of_the_fit_fails_breadth_and_blames_the_bar(real, single):
    record(real)
    rows = rows_of(real / PROBES)
    write_rows(real / PROBES, rows[:96])
    write_rows(real / "probes/hard.jsonl", rows[96:])
    failures = failures_of(gate(real))
    assert failures.keys() >= {"breadth", "bleed"} and "coverage" not in failures
    assert "by the bar (0.325→0.296)" in failures["bleed"] and "aliases" not in failures["bleed"]


def test_too_many_negatives_in_the_fit_fail_recall_and_as_evidence_move_nothing(sample):
    project = real_project(sample)
    mined = [(candidate.turn.text, candidate.way, 0) for candidate in project.mine(30)]
    evidence = write_probes(sample / "probes/mined.jsonl", mined)
    assert gate(sample).result.passed and real_project(sample).scores.bar == project.scores.bar
    write_rows(sample / PROBES, rows_of(sample / PROBES) + rows_of(evidence))
    check = check_named(gate(sample), "recall")
    assert check.status == "fail" and "stops firing" in str(check.findings[0])


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("description: ", "description: Errors: "),
        ("---\n", "\ufeff---\n"),
        ("vocabulary: ", "vocabulary: >\n  "),
        ("vocabulary:", "vocabluary:"),
        ("refire:", "redisclose:"),
    ],
)
def test_a_way_that_drops_out_fails_with_its_file_and_line(sample, old, new):
    replace_in(way_file(sample, ERRORS), old, new)
    assert re.search(r"errors\.md:\d", failures_of(gate(sample))["corpus"])


def test_bleed_fails_past_both_of_its_limits_and_names_the_aliases(sample):
    def with_limits(**limits):
        edits.set_limits(sample, **limits)
        return check_named(gate(sample), "bleed")

    edits.widen_alias(sample, WIDENED)
    check, bleed = with_limits(), real_project(sample).scores.totals.bleed
    assert check.status == "fail" and f"Bleed rose 65→{bleed}" in check.message
    assert "by the aliases" in check.message.split(",")[0] and check.findings[0].way == WIDENED
    assert with_limits(bleed_rise_count=bleed - 66).status == "fail"
    assert with_limits(bleed_rise_count=bleed - 65).status == "pass"
    assert with_limits(bleed_rise=(bleed - 64.5) / 65).status == "pass"


@pytest.mark.parametrize("excuse", ["Accepted as meant", "Labelled 1 since"])
def test_new_fires_that_are_said_to_be_meant_are_no_bleed_and_are_reported(sample, excuse):
    edits.add_catch_all(sample, "w")
    project = real_project(sample)
    pairs = project.bleed_pairs(targets=["all/w"])
    is_accepted = excuse == "Accepted as meant"
    change = project.accept_bleed(pairs, "Meant.") if is_accepted else project.label_bleed(pairs, 1)
    report = applied(project, change).gate()
    assert report.result.passed and any(note.startswith(excuse) for note in report.notes)


def test_an_accepted_pair_excuses_no_prompt_with_a_reply_that_is_confirmed_as_bleed(tmp_path):
    rows = [{"prompt": f"fruit {n}", "reply": "ok", "way": "apple", "label": 1} for n in range(9)]
    write_rows(tmp_path / INTENTS, rows)
    write_way(tmp_path, "apple", "fruit", "apple")
    project = fake_project(tmp_path)
    project.apply(project.record_baseline()[1])
    write_way(tmp_path, "pear", "fruit", "pear")
    project = fake_project(tmp_path)
    project = applied(project, project.accept_bleed(project.bleed_pairs(), "Both are fruit."))
    assert project.gate().result.passed
    turns = [Turn(row["prompt"], "ok") for row in rows]
    project = applied(project, project.label("pear", turns, 0))
    assert "pear, 0→9" in failures_of(project.gate())["way_bleed"]


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda lines: [f"[{', '.join(lines)}]"], "jsonl:1: a JSON array"),
        (lambda lines: ["[", ",\n".join(lines), "]"], "jsonl:1: one JSON document"),
        (lambda lines: [lines[0], "<<<<<<< HEAD", *lines[1:]], ":2: not JSON: a merge-conflict"),
        (lambda lines: [*lines[:2], lines[2][:-5], *lines[3:]], "jsonl:3: not JSON"),
        (lambda lines: ['{"prompt": "p", "way": "w", "label": "yes"}', *lines], 'jsonl:1: "label"'),
    ],
    ids=["an array", "an indented array", "a conflict", "a cut row", "a worded label"],
)
@pytest.mark.parametrize("name", [PROBES, INTENTS])
def test_a_row_that_cannot_be_read_fails_and_is_never_recorded(tmp_path, name, damage, cause):
    write_way(tmp_path, "w", "a", "b")
    rows = [json.dumps({"prompt": f"p{n}", "way": "w", "label": n % 2}) for n in range(4)]
    write(tmp_path / name, "\n".join(damage(rows)))
    report, change = fake_project(tmp_path).record_baseline()
    message = failures_of(report)["probes"]
    assert cause in message and name in message and change is None


def test_a_row_that_is_read_as_meant_only_warns(sample):
    replace_in(sample / PROBES, '"label": 1', '"label": true')
    project = real_project(sample)
    assert project.gate().result.passed and "engine drops the row" in str(project.problems)


def test_the_probes_of_a_deleted_way_are_named_and_those_of_a_moved_way_fail(sample):
    shutil.move(sample / "ways/docs/readme", sample / "readme")
    check = check_named(gate(sample), "orphans")
    assert check.status == "pass" and "docs/readme is no way" in check.message
    shutil.move(sample / "readme", sample / "ways/web/readme")
    assert "alias-tui move docs/readme web/readme" in failures_of(gate(sample))["orphans"]


def test_a_new_panel_prompt_is_listed_with_its_breadth_and_fails_nothing(sample):
    edits.add_panel_prompts(sample, None)
    result = gate(sample).result
    assert result.passed
    assert [(bucket, count > 2) for bucket, _, count in result.new_prompts] == [
        ("narrow", True),
        ("mine", True),
    ]


def test_the_gate_judges_a_draft_before_it_is_saved(sample):
    project = real_project(sample)
    drafted = project.with_draft(project.edit(ERRORS, WayRewrite(description="")).draft)
    assert "the description is empty" in failures_of(drafted.gate())["corpus"]
    assert project.gate().result.passed
