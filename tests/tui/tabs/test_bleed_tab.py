"""The Bleed tab: its views, mending a pair, and settling a pair or a group at once."""

import re

from textual.events import Paste

from alias_tui.evaluation.bleed import grouped
from tests.files import EVIDENCE, contents, rows_of, write_way
from tests.projects import fake_project
from tests.tui.driver import running
from tests.tui.tabs.cafe import make_cafe

WIDE = (160, 48)
SOURCE, TARGET = "drink/tea", "drink/coffee"


async def select_pair(driver):
    await driver.burst("B", "/", Paste(f"from:{SOURCE} to:{TARGET}"), "enter")
    await driver.press("enter", "down")


def crossing_prompts(root):
    pair = fake_project(root).bleed_pair(SOURCE, TARGET)
    return [crossing.turn.text for crossing in pair.crossings]


async def test_it_opens_on_the_targets_with_most_bleed_and_has_other_views(tmp_path):
    async with running(make_cafe(tmp_path), WIDE) as driver:
        pairs = driver.project.bleed_pairs()
        await driver.press("B")
        assert "cause half the bleed" in driver.screen
        for view in ("target", "domain"):
            worst = grouped(pairs, view)[0]
            assert driver.selected == f"{worst.bleed} ▸ {worst.name}"
            await driver.press("o")
        assert driver.shows_in_order("Confirmed (", "Suspected (")
        await driver.press("o")
        assert " ↔ ".join(driver.project.closest_aliases(1)[0].ways) in driver.selected


async def test_with_no_probes_it_opens_on_the_nearest_aliases(tmp_path):
    write_way(tmp_path, "mocks", "Write mocks", "fixture stub")
    write_way(tmp_path, "tests", "Run tests", "fixture assert")
    write_way(tmp_path, "tea", "Brew tea", "kettle")
    async with running(tmp_path) as driver:
        await driver.press("B")
        assert "mocks ↔ tests" in driver.selected
        assert "fixture" in driver.line_with("pulled together by")


async def test_a_pair_is_mended_by_its_words_labelled_and_accepted(tmp_path):
    first_prompt = crossing_prompts(make_cafe(tmp_path))[0]
    async with running(tmp_path, WIDE) as driver:
        await select_pair(driver)
        await driver.press("enter")
        assert SOURCE in driver.line_with(f"─ {TARGET} ") and first_prompt in driver.selected
        assert re.search(r"to blame: \S+ \+0\.\d\d", driver.screen)
        await driver.press("b", "m", "b", "m")
        assert set(driver.project.draft.alias_edits) == {SOURCE, TARGET}
        assert re.search("2→0 +← drink/tea", driver.screen) and "stray stops" in driver.screen
        await driver.press("u", "u", "0")
        assert rows_of(tmp_path / EVIDENCE) == [{"prompt": first_prompt, "way": TARGET, "label": 0}]
        assert driver.selected.startswith("wrongly fires")
        await driver.burst("a", Paste("they belong together"), "enter")
        (decision,) = fake_project(tmp_path).decisions_with_reason("they belong together")
        assert (decision.source, decision.target) == (SOURCE, TARGET)
        assert "Nothing matches" in driver.screen
        await driver.press("u")
        assert "Nothing matches" not in driver.screen


async def test_a_group_is_accepted_or_labelled_with_one_undo(tmp_path):
    before = contents(make_cafe(tmp_path))
    async with running(tmp_path, WIDE) as driver:
        await driver.press("B")
        group = driver.selected
        await driver.burst("a", Paste("one topic"), "enter")
        assert len(driver.project.decisions_with_reason("one topic")) > 1
        assert driver.selected != group
        await driver.press("u", "home")
        assert not driver.project.workspace.decisions and driver.selected == group
        await driver.press("*")
        assert "With 1: firing" in driver.screen and not (tmp_path / EVIDENCE).exists()
        await driver.press("0")
        rows = rows_of(tmp_path / EVIDENCE)
        assert len(rows) > 1 and {row["way"] for row in rows} == {group.split()[-1]}
        await driver.press("u")
    assert all(contents(tmp_path)[name] == before[name] for name in before)


async def test_labelling_a_whole_pair_keeps_the_place_in_the_queue(tmp_path):
    def pairs_in_order():
        return re.findall(r"\d[✗· ] (\S+ → \S+)", driver.screen)

    async with running(make_cafe(tmp_path), WIDE) as driver:
        await driver.press("B", "o", "o")
        await driver.select("oven/pizza → oven/bread")
        order, line_number = pairs_in_order(), driver.screen.split("▌")[0].count("\n")
        await driver.press("*", "0")
        assert "✗ oven/pizza → oven/bread" in driver.selected and pairs_in_order() == order
        assert driver.screen.split("▌")[0].count("\n") == line_number
        await driver.press("n", "*", "1")
        assert order[order.index("oven/pizza → oven/bread") + 2] in driver.selected


async def test_a_whole_pair_is_reassigned_in_the_draft(tmp_path):
    prompts, before = crossing_prompts(make_cafe(tmp_path)), contents(tmp_path)
    async with running(tmp_path) as driver:
        await select_pair(driver)
        await driver.press("t", "enter")
        assert "1 unsaved" in driver.screen and contents(tmp_path) == before
        intents = {
            way: {turn.text for turn in driver.project.intents_of(way)} for way in (SOURCE, TARGET)
        }
        assert set(prompts) <= intents[TARGET] and intents[SOURCE].isdisjoint(prompts)


async def test_a_narrow_screen_gives_its_whole_width_to_one_alias_at_a_time(tmp_path):
    async with running(make_cafe(tmp_path), (100, 30)) as driver:
        await select_pair(driver)
        await driver.press("space")
        assert not driver.project.draft and "vocabulary" not in driver.screen
        await driver.click_on(crossing_prompts(tmp_path)[0])
        assert "coffee beans grinder" in re.sub("[▲▼]", "", driver.prose)
        assert "by target" not in driver.screen and "Brew tea" not in driver.screen
        await driver.press("w", "space")
        assert list(driver.project.draft.alias_edits) == [SOURCE]
        await driver.press("escape")
        assert f"← {SOURCE}" in driver.selected


async def test_the_tuner_is_asked_to_stop_the_selected_prompt(tmp_path):
    prompt = crossing_prompts(make_cafe(tmp_path))[0]
    async with running(tmp_path) as driver:
        await select_pair(driver)
        await driver.press("f")
        assert f'Fix "{prompt}"' in driver.screen and TARGET in driver.screen
