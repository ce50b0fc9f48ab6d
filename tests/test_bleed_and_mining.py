"""Which fires are bleed, and which pairs are worth a label."""

import json
from collections import Counter

import pytest

from alias_tui.evaluation.bleed import bleed_queue
from alias_tui.evaluation.mining import mine, own_intents
from alias_tui.storage.decisions import decide
from tests.support import (
    ERRORS,
    EVIDENCE,
    PROBES,
    changed_files,
    contents,
    fake_scores,
    label,
    rows_of,
    write,
    write_panel,
    write_probes,
    write_way,
)


@pytest.fixture
def fruit(tmp_path):
    for way in ("apple", "apple/green", "pear"):
        write_way(tmp_path, way, "fruit", way.replace("/", " "))
    write_probes(tmp_path / "probes/intents.jsonl", [("fruit apple", "apple", 1)])
    return tmp_path


def queue(root):
    return [(pair.source, pair.target, pair.standing) for pair in bleed_queue(fake_scores(root))]


def test_kin_are_no_strays_and_labels_settle_suspicion(fruit):
    assert queue(fruit) == [("apple", "pear", "suspected")]
    write_probes(fruit / PROBES, [("fruit apple", "pear", 1)])
    assert [pair for pair in queue(fruit) if pair[1] == "pear"] == []
    write_probes(fruit / PROBES, [("fruit apple", "apple/green", 0), ("pear", "pear", 0)])
    write_panel(fruit, {"off_topic": ["green"], "narrow": ["pear pear"]})
    assert queue(fruit) == [
        ("apple", "apple/green", "confirmed"),
        ("negatives", "pear", "confirmed"),
        ("panel:off_topic", "apple/green", "confirmed"),
        ("apple", "pear", "suspected"),
        ("panel:narrow", "pear", "panel"),
    ]


@pytest.mark.parametrize(
    "worsen",
    [
        lambda root: write_way(root, "pear", "fruit", "pear apple"),
        lambda root: write_probes(root / PROBES, [("fruit", "apple", 1)]),
        lambda root: write_probes(root / PROBES, [("fruit apple", "pear", 0)]),
    ],
    ids=["a higher cosine", "a new prompt", "confirmed"],
)
def test_an_accepted_pair_comes_back_if_it_gets_worse(fruit, worsen):
    scores = fake_scores(fruit)
    decide(scores.workspace.layout.decisions, bleed_queue(scores)[0].accepted("both are fruit"))
    assert queue(fruit) == []
    worsen(fruit)
    assert bleed_queue(fake_scores(fruit))[0].worse_than.reason == "both are fruit"


def test_decisions_from_the_command_line(sample, cli):
    pairs = cli(sample, "bleed", "--json").json["pairs"]
    names = pairs[0]["source"], pairs[0]["target"]
    assert cli(sample, "bleed", "--accept", *names).code == 2
    cli(sample, "bleed", "--accept", *names, "--reason", "meant")
    assert cli(sample, "bleed", "--json").json["pairs"] == pairs[1:]
    assert "meant" in cli(sample, "bleed", "--decisions").out
    cli(sample, "bleed", "--undo", *names)
    assert cli(sample, "bleed", "--json").json["pairs"] == pairs


def test_bleed_is_filtered_and_grouped_with_the_worst_target_first(sample, cli):
    whole, summary = (cli(sample, name, "--json").json for name in ("bleed", "summary"))
    worst = whole["groups"][0]
    assert worst["bleed"] == max(way["bleed"] for way in summary["ways"])
    by_domain = cli(sample, "bleed", "--group", "domain", "--json").json["groups"]
    assert sum(group["pairs"] for group in by_domain) == len(whole["pairs"] + whole["other"])
    assert by_domain[0]["name"] in cli(sample, "bleed", "--group", "domain").out
    found = cli(sample, "bleed", "--filter", f"from:ops/ to:{worst['name']}", "--json").json
    wanted = [p for p in whole["pairs"] if "ops/" in p["source"] and p["target"] == worst["name"]]
    assert found["pairs"] == wanted != []


@pytest.mark.parametrize("action", [["--accept-all"], ["--label-all", 0], ["--label-all", 1]])
def test_a_group_is_decided_with_one_reason_and_one_undo(sample, cli, action):
    queue, before = cli(sample, "bleed", "--json").json, contents(sample)
    group = ("bleed", "--filter", f"to:{ERRORS}", "--reason", "meant", *action)
    preview = cli(sample, *group, "--json").json
    assert "--write" in cli(sample, *group).err and changed_files(sample, before) == []
    assert cli(sample, *group, "--write").code == 0
    pairs = cli(sample, "bleed", "--filter", f"to:{ERRORS}", "--json").json["pairs"]
    assert {pair["standing"] for pair in pairs} <= {"confirmed"} and PROBES not in changed_files(
        sample, before
    )
    if "totals" in preview:
        assert preview["totals"] == cli(sample, "summary", "--json").json["totals"]
    assert cli(sample, "bleed", "--undo-all", "--reason", "meant").code == 0
    assert cli(sample, "bleed", "--json").json == queue


def test_undoing_a_group_leaves_a_row_that_was_labelled_again(sample, cli):
    group = ("bleed", "--filter", f"to:{ERRORS}", "--reason", "meant", "--json")
    first, *rest = cli(sample, *group, "--label-all", 0, "--write").json["rows"]
    label(sample, first["way"], 1, first["prompt"], evidence=True)
    assert len(cli(sample, *group, "--undo-all").json["removed"]) == len(rest)
    assert rows_of(sample / EVIDENCE) == [first | {"label": 1}]


def test_real_candidates_are_spread_and_lead_with_the_likely_1(real, cli):
    found = cli(real, "mine", "--limit", 50, "--matcher", "single", "--json").json["candidates"]
    assert found[0]["prompt"] == "pin the dependency versions in the lockfile"
    assert found[0]["way"].endswith("/lockfile") and found[0]["likely_intent"]
    assert max(Counter(candidate["way"] for candidate in found).values()) <= 2
    assert min(candidate["cosine"] for candidate in found) > 0.325
    assert not [c for c in found if f"{c['way']}/".startswith(f"{c['source']}/")]


def test_no_pair_is_asked_twice_or_in_near_duplicate(fruit):
    intents = [(prompt, "apple", 1) for prompt in ("fruit apple", "Fruit  apple", "fruit pie")]
    write_probes(fruit / "probes/intents.jsonl", intents)
    first, second = mine(fake_scores(fruit), 10)
    assert {first.prompt.text.split()[1], second.prompt.text.split()[1]} == {"apple", "pie"}
    write_probes(fruit / PROBES, [(first.prompt.text, first.way, 0)])
    decide(fruit / "probes/decisions.json", second.skip)
    assert mine(fake_scores(fruit), 10) == []


def test_lopsided_labels_bring_the_ways_own_intents(fruit):
    write_probes(fruit / PROBES, [("one", "apple", 0)])
    assert own_intents(fake_scores(fruit), "apple") == []
    write_probes(fruit / PROBES, [("one", "apple", 0), ("two", "apple", 0)])
    (found,) = own_intents(fake_scores(fruit), "apple")
    assert found.prompt.text == "fruit apple"


def test_real_prompts_lead_and_the_log_is_read_only_when_asked(sample, cli, tmp_path, monkeypatch):
    fire = {"event": "way_fired", "trigger": "semantic:en", "way": "ops/logging", "surface": "hm"}
    write(tmp_path / "state/agent-ways/events.jsonl", json.dumps(fire))
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path / "state"))
    assert '"hm"' not in cli(sample, "mine", "--limit", 500, "--json").out
    text = write(tmp_path / "prompts.txt", "squash my last three commits\n")
    found = cli(sample, "mine", "--from", text, "--from", "--json").json["candidates"]
    assert (found[0]["source"], found[0]["way"]) == ("prompts.txt:1", "delivery/commits")
    assert ("hm", "ops/logging") in [(c["prompt"], c["way"]) for c in found[:6]]
