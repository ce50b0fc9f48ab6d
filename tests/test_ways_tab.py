"""The Ways and Try tabs, through the Pilot."""

import re

import pytest
from pytest import approx

from tests.driver import running
from tests.support import (
    ADR,
    DEBUG_LOGGING,
    ERRORS,
    IMPLEMENT,
    PROBES,
    changed_files,
    contents,
    load,
    rows_of,
    way_file,
    write,
    write_probes,
    write_way,
)


@pytest.fixture
def kitchen(tmp_path):
    write_way(tmp_path, "bread", "Bake bread, slowly", "bread flour oven")
    write_way(tmp_path, "pizza", "Bake pizza", "pizza oven cheese")
    write_way(tmp_path, "tea", "Brew tea", "tea kettle")
    intents = [("bake pizza oven", "pizza", 1), ("bread flour", "bread", 1), ("yeast", "bread", 1)]
    write_probes(tmp_path / "probes/intents.jsonl", [*intents, ("brew tea", "tea", 1)])
    return tmp_path


def alias(driver, way):
    return driver.studio.wording(way).alias.text


def listed(driver):
    return [getattr(item, "way", item) for item in driver.app.tab.ways.items]


async def test_finding_why_the_adr_prompt_fires_implement_and_saving_the_fix(real):
    before = contents(real)
    async with running(real) as driver:
        assert "104 ways · bar 0.325 · AUC 0.920" in driver.screen
        await driver.type("T" + ADR)
        assert re.search(r"fires +0\.592 .*implement.* Post-ADR -0\.27", driver.screen)
        await driver.press("enter", "down", "enter", "b")
        assert "this prompt: 0.592→0.320≈ stops firing" in driver.screen
        await driver.press("space")
        assert re.search(r"fixed +0\.592→0\.320≈ p 0\.98→0\.49 » write an adr", driver.screen)
        assert re.search(r"lost +0\.533→0\.307≈ .* adr 21 is accepted", driver.screen)
        assert "bar 0.325→0.322: misses -5" in driver.screen
        assert "adjacent 5→4.8▼" in driver.screen and "1 unsaved" in driver.screen
        await driver.press("ctrl+s")
        assert "- description: Post-ADR" in driver.screen and changed_files(real, before) == []
        await driver.press("enter")
        assert "Saved 1 way" in driver.screen and "unsaved" not in driver.screen
    (name,) = changed_files(real, before)
    assert name.startswith(f"ways/{IMPLEMENT}/")
    assert contents(real)[name] == before[name].replace(b"Post-ADR ", b"", 1)


async def test_the_readmes_walk_through(sample):
    async with running(sample, (120, 36)) as driver:
        await driver.type("T" + DEBUG_LOGGING)
        await driver.press("enter", "down", "enter", "b", "space")
        assert re.search(r"stops +0\.385→0\.190", driver.line_with(f"» {DEBUG_LOGGING}"))
        await driver.press("G")
        assert "The draft passes the gate" in driver.screen
        await driver.press("ctrl+s", "enter")
    assert "logging" not in load(sample).ways[ERRORS].alias.text


async def test_toggles_by_key_and_mouse_with_undo_redo_and_revert(kitchen):
    async with running(kitchen, fake=True) as driver:
        await driver.click_on("·oven" if "·oven" in driver.screen else "▼oven")
        assert alias(driver, "bread") == "Bake bread, slowly bread flour"
        await driver.press("left", "left", "x")
        assert alias(driver, "bread") == "Bake slowly flour" and "✗bread," in driver.screen
        await driver.go_to("tea")
        await driver.press("space")
        assert "2 unsaved" in driver.screen
        await driver.press("u", "u")
        assert (alias(driver, "bread"), alias(driver, "tea")[:4]) == (
            "Bake bread, slowly bread flour",
            "Brew",
        )
        await driver.press("U")
        await driver.go_to("bread")
        await driver.press("r")
        assert "unsaved" not in driver.screen
        await driver.press("u")
        assert alias(driver, "bread") == "Bake slowly flour"


async def test_scores_follow_the_typing_and_escape_drops_it(kitchen):
    async with running(kitchen, fake=True) as driver:
        await driver.type("ayeast yeast")
        assert re.search(r"gained .* yeast", driver.screen)
        await driver.press("escape")
        assert re.search(r"miss .* yeast", driver.screen) and "unsaved" not in driver.screen
        await driver.type("e sourdough")
        await driver.press("tab", "end", *" starter", "enter")
        assert alias(driver, "bread") == "Bake sourdough bread, slowly bread flour oven starter"
        await driver.press("u")
        assert "unsaved" not in driver.screen


async def test_sorting_filtering_and_the_files_that_are_not_scored(kitchen):
    write(way_file(kitchen, "broken"), "---\ndescription: a: b\n---\n")
    write(way_file(kitchen, "plain"), "No frontmatter.\n")
    async with running(kitchen, fake=True) as driver:
        assert listed(driver) == ["broken", "bread", "pizza", "tea", "plain"]
        await driver.press("home")
        assert 'broken.md:2: an unquoted ": "' in driver.screen
        await driver.press("p")
        assert listed(driver) == ["broken", "bread"]
        await driver.press("p")
        await driver.type("/word:oven")
        assert listed(driver) == ["bread", "pizza"]
        await driver.press("escape")
        await driver.type("/id:piz")
        assert listed(driver) == ["pizza"]
        await driver.press("escape", "w")
        assert listed(driver) == ["bread", "pizza"]  # They share "Bake".


async def test_the_order_holds_under_an_edit_until_asked(kitchen):
    async with running(kitchen, fake=True) as driver:
        await driver.go_to("tea")
        await driver.type("abake pizza oven bread flour")
        await driver.press("enter")
        assert listed(driver)[-1] == "tea"
        await driver.press("o")
        assert listed(driver)[0] == "tea" and "by bleed" in driver.screen


async def test_quitting_asks_and_the_key_that_asked_loses_nothing(kitchen):
    before = contents(kitchen)
    async with running(kitchen, fake=True) as driver:
        await driver.press("space", "q", "q", "enter")
        assert "Quit with unsaved edits?" in driver.screen
        await driver.press("escape", "q", "s")
        await driver.pilot.press("enter")
        assert driver.app.is_leaving
    assert changed_files(kitchen, before) == ["ways/bread/bread.md"]


async def test_with_no_probes_or_panel_it_says_how_to_add_them_and_does(tmp_path):
    write_way(tmp_path, "tea", "Brew tea", "tea kettle")
    async with running(tmp_path, fake=True) as driver:
        for said in ("No prompts yet", "No panel yet", "default curve: a = 26.66"):
            assert said in driver.prose
        await driver.type("Tbrew tea")
        await driver.press("enter", "1", "p", "down", "enter")
        assert "narrow 1" in driver.screen
    assert rows_of(tmp_path / PROBES) == [{"prompt": "brew tea", "way": "tea", "label": 1}]
    assert load(tmp_path).panel.buckets == {"narrow": ("brew tea",)}


async def test_try_shows_the_other_rules_apart_from_the_raw_fire(tmp_path):
    write_way(tmp_path, "strict", "Nothing alike", "at all", "pattern: tea\npattern_strict: true\n")
    write_way(tmp_path, "vetoed", "Nothing alike", "whatever", "pattern: tea\n")
    write_way(tmp_path, "tea", "Brew tea", "tea")
    async with running(tmp_path, fake=True) as driver:
        await driver.type("Tbrew tea now. Then go")
        assert "1 of 3 ways fire, 1 more by other rules" in driver.screen
        assert "keyword" in driver.line_with("strict") and "chunk by chunk" in driver.prose
        assert driver.line_with("vetoed").count("vetoed") == 2


async def test_a_figure_of_the_panel_opens_to_its_prompts_and_ways(sample):
    async with running(sample) as driver:
        await driver.click_on("adjacent")
        assert "adjacent: mean" in driver.screen and "off_topic: mean" not in driver.screen
        await driver.press("down", "enter")
        pinned = driver.app.tab.prompts.pinned
        assert pinned.prompt == load(sample).panel.buckets["adjacent"][0]
        assert f"{driver.studio.scores.cosine(*pinned):.3f}" in driver.line_with("» ")


async def test_the_multilingual_lane_keeps_the_draft(real):
    (real / "probes/intents.jsonl").unlink()
    async with running(real) as driver:
        await driver.press("space", "M", "enter")
        assert driver.studio.saved.fit.a == approx(15.83, abs=0.05)
        assert "multi" in driver.screen.splitlines()[0] and driver.studio.draft.edits
