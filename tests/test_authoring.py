"""Starting from nothing, and the commands that coding agents and scripts work with."""

import io
import json
import sys

import pytest
from pytest import approx

from alias_tui.evaluation.starter import STARTER_PANEL
from alias_tui.storage.ways import are_kin
from tests.support import (
    ERRORS,
    changed_files,
    commit_all,
    contents,
    failures,
    load,
    write,
    write_panel,
    write_rows,
    write_way,
)

FIVE = {
    "commits": ("Writing git commit messages", "amend squash", "squash my commits"),
    "branches": ("Working with git branches", "merge rebase", "rebase this branch"),
    "tests": ("Writing unit tests", "pytest fixture mock", "add a unit test"),
    "docker": ("Building Docker images", "dockerfile container", "shrink the docker image"),
    "sql": ("Tuning slow SQL queries", "index explain join", "this sql query is slow"),
}


def test_five_ways_and_nothing_else_reach_a_recorded_passing_gate(tmp_path, cli):
    def run(*arguments):
        result = cli(root, *arguments, "--json")
        assert result.code == 0, result.err
        return result.json

    (root := tmp_path / "project").joinpath(".claude/ways").mkdir(parents=True)
    for way, (description, vocabulary, _) in FIVE.items():
        run("new", way, "--description", description, "--vocabulary", vocabulary, "--write")
    before = contents(root)
    closest = run("overlap")["pairs"][0]
    assert closest["ways"] == ["branches", "commits"]
    assert "git" in [word["word"] for word in closest["words"]]
    assert "overlap" in cli(root, "bleed").err and "--starter" in cli(root, "panel").err
    assert run("summary")["untested"] == sorted(FIVE)
    assert list(run("panel", "--starter")["results"]) == ["off_topic", "session_meta"]
    assert changed_files(root, before) == []

    run("panel", "--starter", "--write")
    for way, (*_, intent) in FIVE.items():
        listed = write(tmp_path / "intents.txt", f"{intent}\nplease {intent}\n{intent} now\n")
        run("label", way, 1, "--from", listed)
    summary = run("summary")
    assert (summary["untested"], summary["totals"]["firing"]) == ([], 15)
    run("gate", "--record")
    gate = run("gate")
    assert gate["baseline"] and gate["notes"] == []
    assert [c["check"] for c in gate["checks"] if c["status"] != "pass"] == ["calibration"]
    cli(root, "edit", "sql", "--description", "Notes", "--vocabulary", "", "--write")
    assert "way_recall" in failures(cli, root)


@pytest.mark.parametrize(
    "arguments",
    [["summary"], ["overlap"], ["bleed"], ["mine"], ["calibrate"], ["gate"], ["show", "w"]],
    ids=str,
)
@pytest.mark.parametrize("extra", ["", "scope: subagent\n"], ids=["eligible", "ineligible"])
def test_each_report_works_with_one_way_and_no_probes(tmp_path, cli, arguments, extra):
    write_way(tmp_path, "w", "Logging", "debug", extra)
    table = cli(tmp_path, *arguments)
    assert table.code == cli(tmp_path, *arguments, "--json").code == 0 and "0/0" not in table.out


def test_the_starter_panel_only_adds_to_a_panel(tmp_path, cli):
    write_way(tmp_path, "w", "Logging", "debug")
    write_panel(tmp_path, {"off_topic": ["mine"], "narrow": ["p"]}, note="kept")
    for _ in range(2):
        cli(tmp_path, "panel", "--starter", "--write")
    wanted = {**STARTER_PANEL, "narrow": ("p",)}
    assert load(tmp_path).panel.buckets == wanted | {"off_topic": ("mine", *wanted["off_topic"])}


def test_overlap_is_closest_first_and_without_kin(sample, cli):
    pairs = cli(sample, "overlap", "--limit", 5, "--json").json["pairs"]
    cosines = [pair["cosine"] for pair in pairs]
    assert cosines == sorted(cosines, reverse=True) and len(cosines) == 5
    assert not any(are_kin(*pair["ways"]) for pair in pairs)
    assert all(w["cosine_without"] < pair["cosine"] for pair in pairs for w in pair["words"])


def test_summary_adds_up_and_counts_the_intents_that_survive_a_reply(sample, cli):
    found = cli(sample, "summary", "--with-reply", "--json").json
    for key, total in found["totals"].items():
        assert sum(way[key] for way in found["ways"]) == total
    faults = [way["bleed"] + way["intents"] - way["firing"] for way in found["ways"]]
    assert faults == sorted(faults, reverse=True)
    replied = sum(way["firing_with_reply"] for way in found["ways"])
    assert 0 < replied < found["totals"]["firing"]
    assert f"neutral reply, {replied}/" in cli(sample, "summary", "--with-reply").out


def test_summary_against_a_revision_gives_the_outcome_that_edit_foresaw(sample, cli):
    commit_all(sample)
    edit = cli(sample, "edit", ERRORS, "--remove", "logging", "--write", "--json").json
    found = cli(sample, "summary", "--against", "HEAD", "--json").json
    for key in ("verdict", "before", "totals", "bleed_at_same_recall", "flips"):
        assert found[key] == edit[key]
    out = cli(sample, "summary", "--against", "HEAD").out
    assert out.startswith(edit["verdict"].upper()) and ERRORS in out.partition("Gained most")[2]


def test_show_holds_what_it_takes_to_rewrite_an_alias(sample, cli):
    found = cli(sample, "show", "errors", "--json").json
    tally, way = found["tally"], load(sample).ways[ERRORS]
    assert (found["description"], found["body"]) == (way.alias.description, way.body)
    assert len(found["misses"]) == tally["intents"] - tally["firing"]
    assert len(found["bleed"]) == tally["bleed"]
    assert "ops/logging" in [row["source"] for row in found["bleed"]]
    assert "ops/logging" in [rival["id"] for rival in found["rivals"][:3]]
    assert [word["word"] for word in found["words"]] == way.alias.text.split()
    assert any(word["holds_intents"] for word in found["words"])


def test_compare_ranks_as_edit_would_and_names_bad_lines(sample, cli, tmp_path):
    alias, before = load(sample).ways[ERRORS].alias, contents(sample)
    tighter = alias.vocabulary.replace("logging", "")
    rows = [
        {"vocabulary": "test deploy database commit"},
        {"vocabulary": tighter},
        ["a list"],
        {"descripton": "a typo"},
        {"description": ""},
        {"vocabulary": ["a", "list"]},
        {"description": alias.description},
    ]
    result = cli(sample, "compare", ERRORS, write_rows(tmp_path / "tried.jsonl", rows), "--json")
    found = result.json["candidates"]
    assert [row["line"] for row in found] == [2, 7, 1] and found[1]["verdict"] == "same"
    assert [problem["line"] for problem in result.json["problems"]] == [3, 4, 5, 6]
    assert "tried.jsonl:4" in result.err and changed_files(sample, before) == []
    for row in found:
        edit = cli(sample, "edit", ERRORS, "--vocabulary", row["vocabulary"], "--json").json
        assert row["description"] == alias.description
        assert all(row[key] == approx(edit[key]) for key in ("totals", "bleed_at_same_recall"))


@pytest.mark.parametrize(("text", "code"), [(json.dumps({"vocabulary": "x y"}), 0), ("no", 2)])
def test_compare_reads_stdin_and_needs_one_good_line(sample, cli, monkeypatch, text, code):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(text.encode())))
    result = cli(sample, "compare", ERRORS, "-")
    assert result.code == code and ("x y" in result.out or "stdin:1: not JSON" in result.err)
