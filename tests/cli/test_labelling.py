"""The commands that write labels and decisions."""

import pytest

from tests.cli.small import BRANCHES, COMMITS, LOGGING
from tests.files import (
    EVIDENCE,
    PROBES,
    changed_files,
    contents,
    rows_of,
    write,
    write_golden,
    write_probes,
)


def test_a_label_is_evidence_unless_the_fit_is_asked_for(small, cli):
    before = contents(small)
    table = cli(small, "label", "logging", 0, "p")
    assert changed_files(small, before) == [EVIDENCE] and "The bar stays" in table.out
    assert cli(small, "label", "logging", 0, "p", "--as-evidence").out.startswith("The files")
    fitted = cli(small, "label", "logging", 1, "p", "--fit", "--json")
    assert rows_of(small / PROBES) == [fitted.json] == [{"prompt": "p", "way": LOGGING, "label": 1}]
    assert rows_of(small / EVIDENCE) == [] and "rebuild" in fitted.err


def test_a_row_of_the_fit_is_only_flipped_with_fit(small, cli):
    before = write_probes(small / PROBES, [("p", LOGGING, 1)]).read_bytes()
    refused = cli(small, "label", "logging", 0, "p", "--as-evidence")
    assert refused.code == 2 and "--fit" in refused.err and (small / PROBES).read_bytes() == before


def test_a_label_is_written_without_a_model(small, cli, tmp_path):
    no_model = ("--model", tmp_path / "talks")
    assert cli(small, "label", "logging", 1, "p", "--json", *no_model).err.count("\n") == 1
    table = cli(small, "label", "logging", 1, "q", *no_model)
    assert table.code == 0 and "cannot be shown" in table.err
    assert [row["prompt"] for row in rows_of(small / EVIDENCE)] == ["p", "q"]


@pytest.mark.parametrize("words", [["p"], ["-x and y"], ["--", "-x"]], ids=str)
def test_the_prompt_may_follow_a_flag(small, cli, words):
    assert cli(small, "label", "logging", 1, "--json", *words).json["prompt"] == words[-1]


@pytest.mark.parametrize(
    ("flags", "keys"),
    [
        (["--reply", "Done."], {"reply": "Done."}),
        (["--command", "--context", "Done."], {"lane": "command", "context": "Done."}),
    ],
    ids=["reply", "command"],
)
def test_a_turn_with_a_context_is_labelled_and_unlabelled_apart(small, cli, flags, keys):
    bare = cli(small, "label", "logging", 1, "ls", "--json").json
    row = cli(small, "label", "logging", 0, "ls", *flags, "--json").json
    assert row == bare | keys | {"label": 0}
    listed = cli(small, "label", "logging", 0, "--from", "-", *flags, "--json", stdin="pwd\n")
    assert listed.json["rows"] == [row | {"prompt": "pwd"}]
    for text in ("LS", "pwd"):
        assert len(cli(small, "unlabel", "logging", text, *flags, "--json").json["removed"]) == 1
    assert rows_of(small / EVIDENCE) == [bare]


def test_labels_come_from_a_file_or_stdin(small, cli):
    write(small / "list.csv", 'id,prompt\n1,"one, two"\n2,three\n3,Three\n')
    rows = cli(small, "label", "logging", 1, "--from", "list.csv", "--json").json["rows"]
    assert [row["prompt"] for row in rows] == ["one, two", "three"]
    table = cli(small, "label", "logging", 0, "--from", "-", stdin="four\r\n\nfive\n")
    assert "Wrote 2 labels" in table.out and len(rows_of(small / EVIDENCE)) == 4


def test_unlabelling_what_has_no_label_is_no_failure(small, cli):
    result = cli(small, "unlabel", "logging", "p", "--json")
    assert (result.code, result.json["removed"]) == (0, []) and "has no label" in result.err


def test_a_golden_row_is_never_taken_out_in_silence(small, cli):
    write_golden(small, LOGGING, direct=["p", "q"], situational=["r"])
    assert "taken out" in cli(small, "label", "logging", 0, "p", "--json").err
    assert "still counts" in cli(small, "unlabel", "logging", "r", "--json").err


def test_a_pair_is_accepted_listed_and_withdrawn(small, cli):
    pairs = cli(small, "bleed", "--json").json["pairs"]
    names = pairs[0]["source"], pairs[0]["target"]
    cli(small, "bleed", "--accept", *names, "--reason", "meant")
    assert cli(small, "bleed", "--json").json["pairs"] == pairs[1:]
    assert "meant" in cli(small, "bleed", "--decisions").out
    cli(small, "bleed", "--undo", *names)
    assert cli(small, "bleed", "--json").json["pairs"] == pairs


def test_bleed_is_filtered_and_grouped(small, cli):
    filtered = cli(small, "bleed", "--filter", "from:commits to:branches", "--json").json
    assert [(pair["source"], pair["target"]) for pair in filtered["pairs"]] == [(COMMITS, BRANCHES)]
    assert cli(small, "bleed", "--group", "domain").out.splitlines()[1].startswith("git")


@pytest.mark.parametrize("action", [["--accept-all"], ["--label-all", 0], ["--label-all", 1]])
def test_a_group_is_decided_with_one_reason_and_one_undo(small, cli, action):
    queue, before = cli(small, "bleed", "--json").json, contents(small)
    group = ("bleed", "--filter", "to:branches", "--reason", "meant", *action)
    preview = cli(small, *group, "--json")
    assert "--write" in preview.err and changed_files(small, before) == []
    assert not preview.json["written"] and "is saved" in cli(small, *group, "--write").err
    pairs = cli(small, "bleed", "--filter", "to:branches", "--json").json["pairs"]
    assert {pair["standing"] for pair in pairs} <= {"confirmed"} and not (small / PROBES).exists()
    assert cli(small, "bleed", "--undo-all", "--reason", "meant").code == 0
    assert cli(small, "bleed", "--json").json == queue
