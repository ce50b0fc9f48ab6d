"""The Bleed tab, through the Pilot and with the real model."""

import re

from alias_tui.storage.decisions import read_decisions
from tests.driver import running
from tests.support import contents, load, rows_of

WIDE = (160, 48)


def worst_pair(cli, root):
    pairs = cli(root, "bleed", "--json").json["pairs"]
    return max((its for its in pairs if not its["confirmed"]), key=lambda its: len(its["prompts"]))


async def open_pair(driver, pair):
    await driver.burst("B", *f"/from:{pair['source']} to:{pair['target']}", "enter")
    await driver.press("enter", "down")


async def test_it_opens_on_the_targets_with_most_bleed_and_groups_in_other_ways(sample, cli):
    groups = cli(sample, "bleed", "--json").json["groups"]
    domains = cli(sample, "bleed", "--group", "domain", "--json").json["groups"]
    async with running(sample, WIDE) as driver:
        await driver.press("B")
        assert "cause half the bleed" in driver.screen
        assert re.fullmatch(rf"{groups[0]['bleed']} ▸ \S+", driver.selected)
        await driver.press("o")
        assert driver.selected == f"{domains[0]['bleed']} ▸ {domains[0]['name']}"
        await driver.press("o")
        assert driver.in_order("Confirmed (", "Suspected (")


async def test_reviewing_a_bleed_pair(sample, cli):
    pair = worst_pair(cli, sample)
    source, target = pair["source"], pair["target"]
    async with running(sample, WIDE) as driver:
        await open_pair(driver, pair)
        await driver.press("enter")
        assert f"source: {source}" in driver.line_with(f"target: {target}")
        assert (
            re.search(r"to blame: \S+ \+0\.\d\d", driver.screen)
            and pair["prompts"][0][:30] in driver.selected
        )
        await driver.press("b", "m")
        assert set(driver.state.draft.edits) == {source, target} and "2 unsaved" in driver.screen
        await driver.press("u", "0")
        row = {"prompt": pair["prompts"][0], "way": target, "label": 0}
        assert rows_of(sample / "probes/evidence.jsonl")[-1] == row
        assert driver.selected.startswith("bleed")
        await driver.burst(*"athey belong together", "enter")
        (decision,) = read_decisions(sample / "probes/decisions.json")
        assert (decision.source, decision.reason) == (source, "they belong together")
        assert "Nothing matches" in driver.screen
        await driver.press("D")
        assert f"accepted {source}" in driver.screen
        await driver.press("enter")
        assert "Nothing matches" not in driver.screen


async def test_a_group_is_accepted_or_labelled_with_one_undo(sample):
    labels = set(load(sample).labels)
    async with running(sample, WIDE) as driver:
        await driver.press("B")
        group, before = driver.selected, contents(sample)
        await driver.burst(*"aone topic", "enter")
        decisions = read_decisions(sample / "probes/decisions.json")
        assert len(decisions) > 1 and {its.reason for its in decisions} == {"one topic"}
        assert driver.selected != group
        await driver.press("u", "home")
        assert read_decisions(sample / "probes/decisions.json") == () and driver.selected == group
        await driver.press("*")
        assert "With 1: firing" in driver.screen and set(load(sample).labels) == labels
        await driver.press("0")
        added = set(load(sample).labels) - labels
        assert len(added) > 1 and {way for _, way in added} == {group.split()[-1]}
        await driver.press("u")
    assert set(load(sample).labels) == labels
    assert all(contents(sample)[name] == before[name] for name in before)


async def test_a_whole_pair_is_reassigned_in_the_draft(sample, cli):
    pair, before = worst_pair(cli, sample), contents(sample)
    async with running(sample, WIDE) as driver:
        await open_pair(driver, pair)
        await driver.press("t", "enter")
        assert "1 unsaved" in driver.screen and contents(sample) == before
        await driver.press("ctrl+s", "enter")
    owners = {(p.text, way) for (p, way), probe in load(sample).labels.items() if probe.label}
    assert all((prompt, pair["target"]) in owners for prompt in pair["prompts"])
    assert not any((prompt, pair["source"]) in owners for prompt in pair["prompts"])
