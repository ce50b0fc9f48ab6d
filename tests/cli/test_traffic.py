"""Replaying conversations, reviewing what fired in them, and forgetting all of it."""

import json
import os
import re
from pathlib import Path

from tests.cli.small import AMEND, BRANCHES, COMMITS, LOGGING, PRIVATE, STATUS
from tests.evaluation.traffic.made import write_transcript
from tests.files import changed_files, commit_all, contents, rows_of, write, write_rows

SHARED_REVIEWS = "reviews/reviews.jsonl"


def totals(cli, root, *flags):
    return cli(root, "summary", "--json", *flags).json["totals"]


def stored(cli, root):
    return cli(root, "review", "--from", "../reviews.jsonl", "--json").json["rows"]


def test_replay_counts_fires_by_lane_and_rule_and_quotes_no_turn_unasked(small, cli):
    result = cli(small, "replay", "../talks", "--json")
    (conversation,) = result.json["conversations"]
    assert conversation | {"id": "monday", "prompts": 2, "commands": 3, "reach": 2} == conversation
    ways = {way["id"]: way for way in result.json["ways"]}
    assert (ways[BRANCHES]["command_fires"], ways[COMMITS]["prompt_fires"]) == (3, 1)
    table = cli(small, "replay", "../talks")
    assert table.out.startswith("A conversation fires 2.0 of 3 ways")
    assert PRIVATE not in result.out + table.out + table.err


def test_turns_are_listed_in_file_order_with_what_fired(small, cli):
    first, second = cli(small, "replay", "../talks", "--turns", 2, "--json").json["turns"]
    assert (first["text"], first["lane"], first["uuid"]) == (AMEND, "prompt", "monday-0")
    assert COMMITS in first["fires"] and (second["text"], second["lane"]) == (STATUS, "command")


def test_one_ways_fires_are_grouped_with_the_words_to_blame(small, cli):
    groups = cli(small, "replay", "../talks", "--way", "branches", "--brief").json["groups"]
    group = next(group for group in groups if "git status" in group["title"])
    assert group["fires"] >= 2 and next(iter(group["blame"])) == "git"


def test_a_revision_shows_the_real_turns_that_stop_firing(small, cli):
    commit_all(small)
    cli(small, "edit", BRANCHES, "--vocabulary", "", "--write")
    against = ("replay", "../talks", "--against", "HEAD", "--way", BRANCHES)
    result = cli(small, *against, "--json").json
    assert result["started"] == 0 and result["stopped"] == len(result["changes"])
    assert [row["text"] for row in result["changes"]].count(STATUS) == 2
    assert re.search(rf"2 +stops +{BRANCHES} +\$ {STATUS}", cli(small, *against).out)


def test_a_damaged_file_is_named_and_the_others_are_replayed(small, cli):
    write(small.parent / "talks/torn.jsonl", "not JSON\n")
    result = cli(small, "replay", "../talks", "--json")
    assert result.code == 0 and "torn.jsonl" in result.err
    assert any(row["path"].endswith("torn.jsonl") for row in result.json["skipped"])


def test_with_no_path_the_projects_own_transcripts_are_read(small, cli):
    projects = Path(os.environ["CLAUDE_CONFIG_DIR"], "projects")
    write_transcript(projects / re.sub("[^A-Za-z0-9]", "-", str(small)), "own", ["one"])
    write_transcript(projects / "-elsewhere", "other", ["two"])
    for flags, ids in (([], {"own"}), (["--all-projects"], {"own", "other"})):
        conversations = cli(small, "replay", *flags, "--json").json["conversations"]
        assert {conversation["id"] for conversation in conversations} == ids


def test_each_form_of_the_queue_is_stored_as_it_is_answered(small, cli):
    cli(small, "replay", "../talks")
    for form in ("--json", "--brief"):
        queue = cli(small, "review", "--next", 9, form).json
        for row in queue["turns"]:
            row["wanted"] = [COMMITS] if AMEND in json.dumps(row) else []
        rows = cli(small, "review", "--from", "-", "--json", stdin=json.dumps(queue)).json["rows"]
        assert len(rows) == 4 and {row["text"] for row in rows} >= {AMEND, STATUS}
        assert not {"turn", "after", "fires", "why"} & {key for row in rows for key in row}
        assert totals(cli, small)["wanted_firing"] == 1
        assert "No turn is left" in cli(small, "review", "--next", 9).err
        cli(small, "review", "--remove", *(row["id"] for row in rows))


def test_reviews_are_stored_outside_the_repository_and_count_in_the_totals(small, cli):
    before = contents(small)
    table = cli(small, "review", "--from", "../reviews.jsonl")
    assert table.out.startswith("Totals: misfires 0→") and "Stored 2 reviews" in table.out
    assert changed_files(small, before) == []
    assert totals(cli, small) == totals(cli, small, "--reviews", "../reviews.jsonl")
    assert totals(cli, small, "--reviews", write(small.parent / "none.jsonl", ""))["misfires"] == 0


def test_a_review_is_listed_changed_and_removed_by_its_id(small, cli):
    status, amend = stored(cli, small)
    assert status["id"] in cli(small, "review", "--list").out
    assert cli(small, "review", "--list", "--way", "logging", "--json").json["rows"] == []

    misfires = totals(cli, small)["misfires"]
    change = ("review", "--set", status["id"][:4], "--wanted", "logging")
    assert cli(small, *change, "--wrong", LOGGING).code == 2
    (row,) = cli(small, *change, "--acceptable", "branches", "--json").json["rows"]
    assert (row["wanted"], row["acceptable"]) == ([LOGGING], [BRANCHES])
    assert (totals(cli, small)["misfires"], totals(cli, small)["wanted"]) == (misfires - 1, 2)
    assert cli(small, "review", "--list", "--way", "logging", "--json").json["rows"] == [row]

    cli(small, "review", "--remove", status["id"])
    assert cli(small, "review", "--list", "--json").json["rows"] == [amend]


def test_sharing_shows_all_that_it_will_write_and_withholds_a_secret(small, cli):
    secret = f"use the key AKIA{'IOSFODNN7EXAMPLE'}"
    rows = [
        {"text": AMEND, "context": "Anything else?", "wanted": []},
        {"text": secret, "wanted": []},
    ]
    write_rows(small.parent / "reviews.jsonl", rows)
    stored(cli, small)
    preview = cli(small, "review", "--share")
    assert AMEND in preview.out and "Anything else?" in preview.out and "withheld" in preview.err
    assert "AKIA" not in preview.out + preview.err and not (small / SHARED_REVIEWS).exists()
    shared = cli(small, "review", "--share", "--write", "--json").json
    assert shared["written"] and len(shared["withheld"]) == 1
    assert [row["text"] for row in rows_of(small / SHARED_REVIEWS) if "text" in row] == [AMEND]


def test_forget_lists_the_private_files_and_deletes_them_only_with_write(small, cli):
    stored(cli, small)
    cli(small, "replay", "../talks")
    files = [Path(line) for line in cli(small, "forget").out.splitlines()]
    assert len(files) >= 3 and all(map(Path.exists, files))
    assert cli(small.parent / "talks", "forget", "--write", "--json").json["written"]
    assert not any(map(Path.exists, files)) and totals(cli, small)["wanted"] == 0


def test_the_demos_copy_can_be_replayed(tmp_path, cli):
    root = Path(cli(tmp_path, "demo", "--to", "copy", "--json").json["root"])
    transcript = min((tmp_path / root / "conversations").glob("*.jsonl"), key=os.path.getsize)
    assert cli(tmp_path / root, "replay", transcript, "--json").json["conversations"][0]["reach"]
