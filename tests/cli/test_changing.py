"""The commands that change ways: each previews, leads with its verdict, and writes if asked."""

import subprocess

import pytest
from pytest import approx

from tests.cli.small import BRANCHES, COMMITS, LOGGING
from tests.files import (
    DEBUG_LOGGING,
    ERRORS,
    EVIDENCE,
    INTENTS,
    PROBES,
    changed_files,
    commit_all,
    contents,
    rows_of,
    way_file,
    write,
    write_rows,
    write_way,
)

REVIEWS = ("--reviews", "../reviews.jsonl")
LOWERING_THE_BAR = ("edit", "data/recovery", "--description", "recovery", "--vocabulary", "")
VERDICTS = ("BETTER", "WORSE", "SAME", "TRADE-OFF")


def bar_of(cli, root):
    return cli(root, "summary", "--brief").json["bar"]


def has_two_lines(out):
    return "\nThe aliases, at the old bar: " in out and "\nThe refit, bar " in out


@pytest.mark.parametrize(
    "arguments",
    [
        ["edit", "logging", "--remove", "verbose"],
        ["edit", "logging", "--pattern", "journald", "--commands", "^tail"],
        ["edit", "logging", "--body", "Log at the edges."],
        ["new", "ops/traces", "--description", "Tracing", "--vocabulary", "span", "--body", "B."],
        ["move", "git", "vcs"],
        ["split", "commits", "git/squash", "--description", "Squashing", "--word", "squash"],
        ["reassign", "commits", "branches", "squash my commits"],
        ["compare", "logging", "../tries.jsonl", "--take", 1],
    ],
    ids=lambda arguments: " ".join(map(str, arguments[:3])),
)
def test_a_change_is_previewed_and_then_written_as_its_diff_says(small, cli, arguments):
    write_rows(small.parent / "tries.jsonl", [{"vocabulary": "trace"}])
    before = contents(small)
    table, preview = cli(small, *arguments), cli(small, *arguments, "--json").json
    assert table.out.startswith(preview["verdict"].upper()) and "--write" in table.err
    assert not preview["written"] and changed_files(small, before) == []

    assert cli(small, *arguments, "--write", "--json").json == preview | {"written": True}
    assert cli(small, "summary", "--json").json["totals"] == preview["totals"]
    assert changed_files(small, before)
    subprocess.run(["git", "apply", "-R"], input=preview["diff"].encode(), cwd=small, check=True)
    assert changed_files(small, before) == []


def test_an_edit_that_changes_nothing_says_so(small, cli):
    result = cli(small, "edit", "logging", "--vocabulary", "debug verbose", "--write", "--json")
    assert (result.json["verdict"], result.json["written"]) == ("same", False)
    assert "Nothing changes" in result.err


def test_summary_against_a_revision_gives_the_outcome_that_edit_foresaw(sample, cli):
    commit_all(sample)
    edit = cli(sample, "edit", "errors", "--remove", "logging", "--write", "--json").json
    assert DEBUG_LOGGING in edit["lost"]
    summary = cli(sample, "summary", "--against", "HEAD", "--json").json
    for key in ("verdict", "net", "before", "totals", "bleed_at_same_recall", "flips"):
        assert summary[key] == edit[key]


def test_a_removed_word_that_lives_on_is_pointed_out(tmp_path, cli):
    path = write_way(tmp_path, "w", "Build, then ship", "build ship build")
    assert "is still elsewhere" in cli(tmp_path, "edit", "w", "--remove", "build").err
    cli(tmp_path, "edit", "w", "--remove", "build", "--everywhere", "--add", "a: b", "--write")
    assert 'description: then ship\nvocabulary: "ship a: b"' in path.read_text()


def test_an_edit_of_a_regex_previews_the_reviewed_turns_that_it_flips(small, cli):
    edit = ("edit", "logging", "--commands", "^git", *REVIEWS)
    preview = cli(small, *edit, "--json").json
    assert (preview["verdict"], preview["totals"]["pattern_misfires"]) == ("worse", 1)
    assert [row["way"] for row in preview["review_changes"]] == [LOGGING]
    assert "$ git status" in cli(small, *edit).out
    assert cli(small, *edit, "--brief").json["worst_costs"][0]["kind"] == "misfire"


def test_a_body_is_read_from_stdin_and_an_empty_regex_removes_its_line(small, cli):
    cli(small, "edit", "logging", "--body", "-", "--pattern", "", "--write", stdin="New text.\n")
    text = way_file(small, LOGGING).read_text()
    assert text.endswith("---\nNew text.\n") and "pattern" not in text


def test_wherever_the_bar_moves_the_aliases_and_the_refit_have_a_line_each(sample, cli):
    commit_all(sample)
    assert has_two_lines(cli(sample, *LOWERING_THE_BAR, "--write").out)
    for name in ("summary", "gate"):
        assert has_two_lines(cli(sample, name, "--against", "HEAD").out)
    markdown = cli(sample, "gate", "--against", "HEAD", "--markdown").out
    assert "at the old bar" in markdown.partition("<details>")[0]
    assert has_two_lines(cli(sample, "label", ERRORS, 0, "catch the exception", "--fit").out)
    assert has_two_lines(cli(sample, "unlabel", ERRORS, "catch the exception").out)


def test_a_bar_that_cannot_be_held_writes_nothing_until_the_offered_pairs_are_labelled(sample, cli):
    before, bar = contents(sample), bar_of(cli, sample)
    preview = cli(sample, *LOWERING_THE_BAR, "--brief")
    assert preview.json["bar_move"]["after"] < bar - 0.003 and "--hold-bar" in preview.err

    refused = cli(sample, *LOWERING_THE_BAR, "--hold-bar", "--write", "--json")
    assert (refused.code, refused.json["written"]) == (2, False) and "Label more" in refused.err
    assert changed_files(sample, before) == []
    offered = [{**row, "label": 0} for row in refused.json["held_bar"]["worth_a_label"]]
    cli(sample, "label", "--from", write_rows(sample.parent / "labels.jsonl", offered))

    held = cli(sample, *LOWERING_THE_BAR, "--hold-bar", "--write", "--json").json
    assert held["written"] and {row["label"] for row in held["held_bar"]["moved"]} == {0}
    assert bar_of(cli, sample) == approx(bar, abs=0.003)


def test_a_chosen_bar_is_previewed_and_then_reached_by_moving_rows(sample, cli):
    before = contents(sample)
    table = cli(sample, "calibrate", "--bar", 0.29)
    assert table.out.startswith(VERDICTS) and "moves to" in table.out and "in use" in table.out
    assert changed_files(sample, before) == []
    written = cli(sample, "calibrate", "--bar", 0.29, "--write", "--json").json
    assert written["reached"] and written["moved"] and PROBES in changed_files(sample, before)
    assert bar_of(cli, sample) == approx(0.29, abs=0.004)


def test_a_bar_out_of_reach_is_said_and_never_written(sample, cli):
    before = contents(sample)
    preview = cli(sample, "calibrate", "--bar", 0.95, "--json")
    assert (preview.code, preview.json["reached"]) == (0, False) and preview.json["worth_a_label"]
    refused = cli(sample, "calibrate", "--bar", 0.95, "--write")
    assert refused.code == 2 and "cannot be reached" in refused.err
    assert changed_files(sample, before) == []


def test_a_project_is_offered_the_setting_that_gives_a_bar(tmp_path, cli):
    write_way(tmp_path / ".claude", "w", "Logging", "debug")
    assert "+semantic_fire_probability: " in cli(tmp_path, "calibrate", "--bar", 0.4).out
    cli(tmp_path, "calibrate", "--bar", 0.4, "--write")
    assert bar_of(cli, tmp_path) == approx(0.4, abs=0.001)


def test_compare_ranks_as_edit_would_and_names_bad_lines(small, cli):
    rows = [
        {"vocabulary": "git status commit message debug"},
        {"vocabulary": "checkout"},
        ["a list"],
        {"descripton": "a typo"},
        {"description": "Naming branches"},
    ]
    write_rows(small.parent / "tries.jsonl", rows)
    result = cli(small, "compare", BRANCHES, "../tries.jsonl", *REVIEWS, "--json")
    candidates = result.json["candidates"]
    assert [row["line"] for row in candidates] == [2, 5, 1] and candidates[1]["verdict"] == "same"
    assert [problem["line"] for problem in result.json["problems"]] == [3, 4]
    assert "tries.jsonl:4" in result.err
    for row in candidates:
        edit = cli(small, "edit", BRANCHES, "--vocabulary", row["vocabulary"], *REVIEWS, "--json")
        assert all(row[key] == edit.json[key] for key in ("totals", "net", "verdict"))


def test_take_names_a_line_and_not_a_rank(small, cli):
    tries = '# mine\n{"vocabulary": "log"}\n{"vocabulary": "cake"}\n'
    assert "cake" in cli(small, "compare", LOGGING, "-", stdin=tries).out
    taken = cli(small, "compare", LOGGING, "-", "--take", 3, "--write", stdin=tries)
    assert "vocabulary: cake\n" in way_file(small, LOGGING).read_text()
    assert "holds back" in taken.err


@pytest.mark.parametrize(
    "arguments",
    [["split", "commits", "w", "--description", "Yes", "--intent"], ["reassign", "commits", "w"]],
    ids=["split", "reassign"],
)
def test_an_intent_that_has_a_reply_is_named_by_its_text(small, cli, arguments):
    if "reassign" in arguments:
        write_way(small, "w", "Agreeing", "yes")
    cli(small, "label", COMMITS, 1, "yes, do it", "--reply", "Shall I commit?")
    assert cli(small, *arguments, "yes, do it", "--write").code == 0
    row = {"prompt": "yes, do it", "reply": "Shall I commit?", "way": "w", "label": 1}
    assert rows_of(small / EVIDENCE) == [row]


def test_reassign_with_no_prompt_takes_those_that_bleed(small, cli):
    bleeding = cli(small, "bleed", "--json").json["pairs"][0]
    result = cli(small, "reassign", bleeding["source"], bleeding["target"], "--write", "--json")
    assert result.json["prompts"] == bleeding["prompts"] and result.json["verdict"] != "better"
    owners = {row["prompt"]: row["way"] for row in rows_of(small / INTENTS)}
    assert {owners[prompt] for prompt in bleeding["prompts"]} == {bleeding["target"]}


def test_a_project_with_nothing_reaches_a_recorded_gate_that_catches_a_ruined_alias(tmp_path, cli):
    def run(*arguments):
        result = cli(tmp_path, *arguments, "--json")
        assert result.code == 0, result.err
        return result.json

    (tmp_path / ".claude/ways").mkdir(parents=True)
    run("new", "sql", "--description", "Tuning slow SQL queries", "--vocabulary", "join", "--write")
    assert "overlap" in cli(tmp_path, "bleed").err and "--starter" in cli(tmp_path, "panel").err
    assert run("summary")["untested"] == ["sql"]
    run("panel", "--starter", "--write")
    intents = write(tmp_path / "intents.txt", "this query is slow\nslow sql join\ntune the sql\n")
    run("label", "sql", 1, "--from", intents)
    assert run("summary")["untested"] == []
    run("gate", "--record")
    run("edit", "sql", "--description", "Notes", "--vocabulary", "", "--write")
    assert "way_recall" in [
        row["check"] for row in cli(tmp_path, "gate", "--json").json["failures"]
    ]
