"""Files in the forms that authors really have, each read by the command that they would run."""

import json

import pytest

from tests.files import (
    DEBUG_LOGGING,
    EVIDENCE,
    changed_files,
    contents,
    rows_of,
    way_file,
    write,
    write_settings,
    write_way,
)

EVERY_WAY = ["db/schema", "git/commits", "ops/logging"]


@pytest.mark.parametrize(
    ("settings", "off", "warning"),
    [
        ("ways: {ops/logging: {enabled: false}}", ["ops/logging"], None),
        ("ways:\n  ops/logging:\n    enabled: true\n  '**': false", EVERY_WAY[:2], None),
        ("ways:\n  db/schema: false\n  git/commits: [1]\n  ops/*: true", EVERY_WAY[:2], ":3: a "),
        ("disabled_domains: db,git", EVERY_WAY[:2], None),
        ('enabled: "off"', EVERY_WAY, ":1: enabled must be true or false"),
    ],
)
def test_each_form_of_ways_yaml_switches_off_what_the_engine_does(
    root, cli, settings, off, warning
):
    write_settings(root, settings)
    assert cli(root, "list", "--json", "--brief").json["ineligible"] == off
    result = cli(root, "score", DEBUG_LOGGING, "--json")
    fired = [way["id"] for way in result.json["ways"] if way["fires"]]
    assert fired == ([] if "ops/logging" in off else ["ops/logging"])
    assert f"ways.yaml{warning}" in result.err if warning else "warning" not in result.err


@pytest.mark.parametrize("header", ["", "prompt\texpected_way\r\n"])
@pytest.mark.parametrize("flag", [None, "--evidence", "--probes"])
def test_a_table_of_prompts_and_expected_ways_is_read_as_probes(root, cli, header, flag):
    text = header + "make the log verbose\tops/logging\r\nbake a cake\tops/logging\r\n"
    table = write(root / ("cases.tsv" if flag else "probes/cases.tsv"), text)
    totals = cli(root, "summary", "--json", *([flag, table] if flag else [])).json["totals"]
    assert (totals["firing"], totals["intents"]) == ((1, 2) if flag == "--evidence" else (4, 5))


def test_a_lists_own_label_and_way_are_honoured_or_the_conflict_is_named(root, cli):
    listed = write(
        root / "list.csv", 'prompt,label,way\n"one, two",1,ops/logging\nthree,0,schema\n'
    )
    before = contents(root)
    refused = cli(root, "label", "ops/logging", 1, "--from", listed)
    assert refused.code == 2 and "list.csv:3 has the way db/schema" in refused.err
    assert changed_files(root, before) == []
    assert cli(root, "label", "--from", listed).code == 0
    assert rows_of(root / EVIDENCE) == [
        {"prompt": "one, two", "way": "ops/logging", "label": 1},
        {"prompt": "three", "way": "db/schema", "label": 0},
    ]


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be"])
@pytest.mark.parametrize("text", ["turn on logging\r\n", "ログを有効にする\n", "включи журнал\n"])
def test_a_list_in_utf_16_with_no_mark_is_refused_by_name(root, cli, encoding, text):
    listed = write(root / "list.txt", text.encode(encoding))
    result = cli(root, "label", "ops/logging", 1, "--from", listed)
    assert result.code == 2 and "list.txt:" in result.err and "UTF-16" in result.err
    assert not (root / EVIDENCE).exists()


def test_a_way_with_only_keywords_is_told_what_it_lacks_and_can_be_given_that(root, cli):
    text = "---\nkeywords: [oven, flour]\nrefire: 0.15\n---\nBody.\n"
    path = write(way_file(root, "baking"), text)
    (problem,) = cli(root, "list", "--json").json["unscored"]
    assert "no description or vocabulary" in problem["message"]
    assert "does not read its keywords" in cli(root, "show", "baking").err
    alias = ("--description", "Baking bread", "--vocabulary", "oven flour")
    assert cli(root, "edit", "baking", *alias, "--write").code == 0
    added = "description: Baking bread\nvocabulary: oven flour\n"
    assert path.read_text() == text.replace("---\nBody", f"{added}---\nBody")


def test_the_retired_threshold_of_14_ways_is_one_warning_with_a_count(root, cli):
    for number in range(14):
        write_way(root, f"old/w{number}", "Old", "way", f"embed_threshold: 0.{number}\n")
    listed, summed = cli(root, "list"), cli(root, "summary")
    for said in (listed.out, summed.err):
        assert said.count("ignores embed_threshold") == 1
        assert "w0.md:4" in said and "14 times" in " ".join(said.split())
    assert json.dumps(cli(root, "list", "--json").json).count("embed_threshold") == 14
