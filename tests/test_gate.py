"""Each check fails on a realistic edit, and harmless edits pass."""

import json
import os
import re
import shutil
import sys
from pathlib import Path

import pytest

from tests.support import (
    BASELINE,
    CHECKOUT,
    DEBUG_LOGGING,
    ERRORS,
    PROBES,
    change_panel,
    commit_all,
    contents,
    failures,
    git,
    label,
    load,
    replace_in,
    rows_of,
    way_file,
    write,
    write_probes,
    write_way,
)


def test_mislabelled_probes_fail_the_calibration(sample, cli):
    rows = rows_of(sample / PROBES)
    flipped = [(r["prompt"], r["way"], r["label"] ^ (n % 5 < 2)) for n, r in enumerate(rows)]
    write_probes(sample / PROBES, flipped)
    assert "AUC" in failures(cli, sample)["calibration"]["message"]


def test_a_fit_of_one_label_fails_with_the_cure(sample, cli):
    write_probes(sample / PROBES, [(DEBUG_LOGGING, "ops/logging", 1)])
    assert "--as-evidence" in failures(cli, sample)["calibration"]["message"]


def test_an_off_topic_fire_fails_with_no_baseline_and_is_never_recorded(sample, cli):
    (sample / BASELINE).unlink()
    prompt = load(sample).panel.buckets["off_topic"][0]
    write_way(sample, "trivia", prompt, "general knowledge")
    (finding,) = failures(cli, sample)["off_topic"]["findings"]
    assert (finding["prompt"], finding["way"]) == (prompt, "trivia")
    assert cli(sample, "gate", "--record").code == 1 and not (sample / BASELINE).exists()


def test_a_catch_all_way_fails_breadth_unless_the_limit_is_raised(sample, cli):
    chatter = load(sample).panel.buckets["session_meta"]
    write_way(sample, "session", "Carrying on", json.dumps(" ".join(chatter)))
    assert failures(cli, sample)["breadth"]["bucket"] == "session_meta"
    settings = {"version": 1, "buckets": {"session_meta": {"mean_rise": 1}}}
    change_panel(sample, lambda panel: panel.update(alias_tui=settings))
    assert failures(cli, sample) == {}
    change_panel(sample, lambda panel: panel["alias_tui"]["buckets"]["session_meta"].update(max=0))
    assert list(failures(cli, sample)) == ["ceiling"]


def test_dropping_the_hard_negatives_fails_breadth(real, cli, single):
    assert cli(real, "gate", "--record").code == 0
    rows = rows_of(real / PROBES)[:96]
    write_probes(real / PROBES, [(row["prompt"], row["way"], row["label"]) for row in rows])
    assert list(failures(cli, real)) == ["breadth", "bleed"]


def test_too_many_negatives_fail_recall(sample, cli):
    for found in cli(sample, "mine", "--limit", 30, "--json").json["candidates"]:
        label(sample, found["way"], 0, found["prompt"])
    assert failures(cli, sample)["recall"]["findings"]


@pytest.mark.parametrize("has_intents", [True, False])
def test_gutting_an_alias_fails(sample, cli, has_intents):
    way = "docs/readme"
    if not has_intents:
        shutil.rmtree(sample / "probes")
        cli(sample, "gate", "--record")
    write_way(sample, way, "Notes", '""')
    assert way in failures(cli, sample)["way_recall"]["message"]


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("description: ", "description: Errors: "),
        ("---\n", "\ufeff---\n"),
        ("vocabulary: ", "vocabulary: >\n  "),
        ("vocabulary:", "vocabluary:"),
    ],
)
def test_a_way_that_drops_out_fails(sample, cli, old, new):
    replace_in(way_file(sample, ERRORS), old, new)
    assert re.search(r"errors\.md:\d", failures(cli, sample)["corpus"]["message"])


def test_harmless_changes_pass(sample, cli):
    cli(sample, "edit", ERRORS, "--remove", "logging", "--write")
    cli(sample, "edit", "web/translation", "--add", "arabic", "--write")
    cli(sample, "label", ERRORS, 1, "an intent that it misses")
    path = way_file(sample, "ops/logging")
    write(path, path.read_text().replace("\n", "\r\n") + "More body.\r\n")
    wide = "commit, review, merge and release this, then update the readme"
    change_panel(sample, lambda panel: panel["buckets"]["narrow"].append(wide))
    shutil.rmtree(way_file(sample, "docs/readme").parent)
    result = cli(sample, "gate", "--json").json
    assert result["passed"] and "No longer scored: docs/readme." in result["notes"]
    assert [(new["prompt"], new["count"] > 2) for new in result["new_prompts"]] == [(wide, True)]


def test_recording_again_changes_nothing(sample, cli):
    before = (sample / BASELINE).read_bytes()
    (sample / BASELINE).unlink()
    assert "no baseline" in cli(sample, "gate").out
    cli(sample, "gate", "--record")
    old, new = json.loads(before), json.loads((sample / BASELINE).read_bytes())
    assert new.pop("calibration") == pytest.approx(old.pop("calibration"), abs=0.002)
    assert new == old and new["model"] == "all-MiniLM-L6-v2"


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        ("all-MiniLM-L6-v2", "another-model", "not comparable"),
        ('"version": 2', '"version": 3', "version 3"),
        ('"a": ', '"a": 1e-320, "was": ', "no finite bar"),
        ('"chunked"', '"single"', "Pass --matcher single"),
        ('"share"', '"chunk_top"', "admission chunk_top, not share"),
        ('"ways"', '"wais"', "not a baseline"),
        ("{", "<<<<<<< HEAD\n{", "baseline.json:1: not JSON"),
    ],
)
def test_an_incomparable_baseline_is_no_pass(sample, cli, old, new, said):
    replace_in(sample / BASELINE, old, new)
    result = cli(sample, "gate")
    assert result.code == 2 and said in result.err
    assert cli(sample, "gate", "--record").code == 0


def test_each_lane_has_its_own_baseline(sample, cli):
    shutil.rmtree(sample / "probes")
    for domain in ("code", "data", "delivery", "ops", "security"):
        shutil.rmtree(sample / "ways" / domain)
    english = (sample / BASELINE).read_bytes()
    assert cli(sample, "gate", "--lane", "multi", "--record").code == 0
    result = cli(sample, "gate", "--lane", "multi", "--json").json
    assert result["baseline"] == "panel/fire-panel.multi.baseline.json" and result["passed"]
    assert (sample / BASELINE).read_bytes() == english


def test_against_a_revision_in_a_subfolder(sample, cli):
    replace_in(
        way_file(sample, "docs/readme"), "vocabulary:", "pattern: readme|\\bstuff\\b\nvocabulary:"
    )
    write_way(sample, "gone", "Soon deleted", "gone")
    commit_all(sample.parent)
    shutil.rmtree(sample / "ways/gone")
    write_way(sample, "fresh", "Knitting", "yarn")
    cli(sample, "label", "fresh", 1, "knit a scarf", "--json")
    cli(sample, "edit", ERRORS, "--remove", "logging", "--write")
    cli(sample, "edit", "web/translation", "--add", "arabic", "--write")
    cli(sample, "edit", "docs/readme", "--add", "stuff", "--write")
    before = contents(sample), (sample.parent / ".git/index").read_bytes()
    result = cli(sample, "gate", "--against", "HEAD", "--json").json
    assert (contents(sample), (sample.parent / ".git/index").read_bytes()) == before
    ways = {way["id"]: way for way in result["comparison"]["ways"]}
    assert (ways["fresh"]["status"], ways["gone"]["status"]) == ("new", "gone")
    assert ways[ERRORS]["removed"] == [{"field": "vocabulary", "word": "logging"}]
    assert DEBUG_LOGGING in ways[ERRORS]["lost"]
    (arabic,), (stuff,) = ways["web/translation"]["added"], ways["docs/readme"]["added"]
    assert (arabic["verdict"], arabic["alias_bloat"]) == ("discriminating", False)
    assert stuff["from_pattern"] and stuff["alias_bloat"]
    assert result["comparison"]["bar_before"] != result["comparison"]["bar_after"]
    assert "alias bloat" in cli(sample, "gate", "--against", "HEAD", "--markdown").out
    assert "not a revision" in cli(sample, "gate", "--against=--nothing").err


def test_against_a_revision_needs_no_recorded_baseline(sample, cli):
    (sample / BASELINE).unlink()
    commit_all(sample)
    write_way(sample, "docs/readme", "Notes", '""')
    assert "way_recall" in failures(cli, sample, "--against", "HEAD")


def test_the_documented_hook_judges_what_is_staged(sample, monkeypatch):
    monkeypatch.setenv("PATH", f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}")
    commit_all(sample)
    hook = re.search(r"```sh\n(#!/bin/sh.*?)```", (CHECKOUT / "docs/gate.md").read_text(), re.S)[1]
    write(sample / ".git/hooks/pre-commit", hook).chmod(0o755)
    path = way_file(sample, "docs/readme")
    sound = path.read_text()
    write_way(sample, "docs/readme", "Notes", '""')
    git(sample, "add", "-A")
    write(path, sound + "More body.\n")
    refused = git(sample, "commit", "-m", "gut", check=False)
    assert refused.returncode and "Recall fell for docs/readme" in refused.stderr
    assert git(sample, "commit", "-am", "harmless").returncode == 0
