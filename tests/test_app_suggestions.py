"""Suggestions in the app, with the real model."""

import re

from alias_tui.storage.decisions import read_decisions
from tests.app_workspaces import make_tea
from tests.driver import running
from tests.support import contents

WIDE = (160, 48)


def advised(cli, root):
    """The first way that is offered two edits or more, with something to add."""
    for way in cli(root, "summary", "--json").json["ways"]:
        (found,) = cli(root, "suggest", way["id"], "--json").json["ways"]
        if len(found["edits"]) > 1 and found["add"]:
            return found
    raise AssertionError("no way has suggestions")


async def test_a_phrase_is_changed_taken_undone_and_refused(sample, cli):
    found, before = advised(cli, sample), contents(sample)
    way, phrase = found["id"], found["add"][0]
    async with running(sample, WIDE) as driver:
        await driver.go_to(way)
        await driver.press("s")
        assert "with all: firing" in driver.screen and "did not use" in driver.prose
        await driver.select(f"+ {phrase}")
        assert "from " in driver.screen
        await driver.burst("e", "end", *" twice", "enter")
        assert driver.alias(way).endswith(f"{phrase} twice") and contents(sample) == before
        await driver.press("u", "home")
        await driver.select(f"+ {phrase}")
        await driver.press("n")
        (refusal,) = read_decisions(sample / "probes/decisions.json")
        assert refusal.word == phrase and f"+ {phrase} " not in driver.screen
        await driver.press("home", "y")
        assert "1 unsaved" in driver.screen and phrase not in driver.alias(way)


async def test_the_queue_for_all_ways_has_the_best_gain_first(sample, cli):
    for folder in (sample / "ways").iterdir():
        if folder.name != "code":
            folder.rename(sample / f"unused-{folder.name}")
    async with running(sample, WIDE) as driver:
        await driver.press("S")
        best = re.match(r"\S+", driver.selected)[0]
        assert "review queue" in driver.screen and f"╭─ {best} " in driver.screen
        await driver.press("y")
        assert list(driver.state.draft.edits) == [best] and "WORSE" not in driver.screen
        assert not driver.selected.startswith(f"{best} ")


async def test_with_too_few_intents_it_says_what_to_add(tmp_path):
    async with running(make_tea(tmp_path), fake=True) as driver:
        await driver.press("s")
        assert "Nothing to suggest" in driver.screen and "intents" in driver.prose
        await driver.press("y")
        assert "unsaved" not in driver.screen
