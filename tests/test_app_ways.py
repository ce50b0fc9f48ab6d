"""The Ways tab, through the Pilot."""

import re

import pytest
from pytest import approx

from alias_tui.matching.registry import MATCHERS
from tests.app_workspaces import make_kitchen
from tests.driver import running
from tests.support import (
    ADR,
    DEBUG_LOGGING,
    ERRORS,
    IMPLEMENT,
    changed_files,
    contents,
    load,
    replace_in,
    way_file,
    write,
    write_probes,
    write_way,
)
from tests.toy_matcher import BestOnly


@pytest.fixture
def kitchen(tmp_path):
    return make_kitchen(tmp_path)


def listed(driver):
    """The first word of each row of the list, in order."""
    rows = [line[2:29].split() for line in driver.screen.splitlines() if line.startswith("│")]
    return [row[0].lstrip("●!") for row in rows[:10:2] if row]


async def test_finding_why_the_adr_prompt_fires_implement_and_saving_the_fix(real):
    before = contents(real)
    async with running(real, (120, 36), matcher="single") as driver:
        assert "104 ways · single" in driver.screen and "bar 0.325 · AUC 0.920" in driver.screen
        await driver.type("T" + ADR)
        assert re.search(r"fires +0\.592 .*implement.* Post-ADR \+0\.27", driver.screen)
        await driver.press("enter", "down", "enter")
        assert "this prompt: 0.592→0.320≈ stops firing" in driver.screen
        assert driver.in_order("without it: ", "this prompt: ")
        await driver.press("space")
        assert re.search(r"bleed stops +0\.592→0\.320≈ p 0\.98→0\.49 » write an adr", driver.screen)
        assert re.search(r"intent stops +0\.533→0\.307≈ .* adr 21 is accepted", driver.screen)
        assert "bar 0.325→0.322" in driver.screen and "TRADE-OFF" in driver.screen
        assert "adjacent 5→4.8▼" in driver.screen and "1 unsaved" in driver.screen
        await driver.press("ctrl+s")
        assert driver.in_order("Save 1 way?", "At the same recall", "- description: Post-ADR")
        assert changed_files(real, before) == []
        await driver.press("enter")
        assert "Saved 1 way" in driver.screen and "unsaved" not in driver.screen
    (name,) = changed_files(real, before)
    assert name.startswith(f"ways/{IMPLEMENT}/")
    assert contents(real)[name] == before[name].replace(b"Post-ADR ", b"", 1)


async def test_the_readmes_walk_through(sample):
    async with running(sample, (120, 36)) as driver:
        await driver.burst(*"T" + DEBUG_LOGGING, "enter", "down", "enter")
        await driver.press("space")
        assert "prompt stops" in driver.line_with(f"» {DEBUG_LOGGING}")
        await driver.press("G")
        assert "The draft passes the gate" in driver.screen
        await driver.press("ctrl+s", "enter")
    assert "logging" not in load(sample).ways[ERRORS].alias.text


async def test_the_header_gives_the_totals_of_summary_and_the_account_opens_to_prompts(sample, cli):
    edit = cli(sample, "edit", ERRORS, "--add", "database migration schema table", "--json").json
    was, now = edit["before"], edit["totals"]
    async with running(sample, (120, 36)) as driver:
        assert f"firing {was['firing']} of {was['intents']} · bleed {was['bleed']}" in driver.screen
        await driver.go_to(ERRORS)
        await driver.burst(*"adatabase migration schema table", "enter")
        header = driver.line_with("1 unsaved")
        assert edit["verdict"].upper() in header and f"{was['bleed']}→{now['bleed']}" in header
        await driver.press("A")
        assert driver.in_order("close call", "the edits", "on rivals", "the refit", "lost most")
        await driver.select(ERRORS)
        await driver.press("enter")
        stopped = next(its["prompt"][:30] for its in edit["changes"] if its["kind"] == "intent")
        await driver.select(stopped)
        await driver.press("enter")
        assert "intent stops" in driver.line_with(f"» {stopped}")


async def test_an_edit_shows_a_rivals_flip_under_a_matcher_where_ways_compete(kitchen, monkeypatch):
    monkeypatch.setitem(MATCHERS, "best", BestOnly())
    async with running(kitchen, (120, 36), fake=True, matcher="best") as driver:
        await driver.go_to("tea")
        await driver.burst(*"a" + "bread flour " * 6, "enter")
        assert re.search("by competition.* intent stops .* bread flour → bread", driver.prose)
        await driver.press("A")
        assert re.search("on rivals +1 intent stops firing", driver.screen)


async def test_toggles_by_key_and_mouse_with_undo_redo_and_revert(kitchen):
    async with running(kitchen, (120, 36), fake=True) as driver:
        word = driver.line_with("vocabulary").split()[-2]
        y = driver.screen.splitlines().index(row := driver.line_with("vocabulary"))
        await driver.pilot.click(offset=(row.rindex(word) + 1, y))
        await driver.settle()
        assert driver.alias("bread") == "Bake bread, slowly bread flour"
        await driver.press("left", "left", "x")
        assert driver.alias("bread") == "Bake slowly flour" and "✗bread," in driver.screen
        await driver.go_to("tea")
        await driver.press("space")
        assert "2 unsaved" in driver.screen
        await driver.press("u", "u")
        assert driver.alias("bread") == "Bake bread, slowly bread flour"
        assert driver.alias("tea").startswith("Brew")
        await driver.press("U")
        await driver.go_to("bread")
        await driver.press("r")
        assert "unsaved" not in driver.screen
        await driver.press("u")
        assert driver.alias("bread") == "Bake slowly flour"


async def test_scores_follow_the_typing_and_escape_drops_it(kitchen):
    async with running(kitchen, fake=True) as driver:
        await driver.type("ayeast yeast")
        assert re.search(r"intent starts .* yeast", driver.screen)
        await driver.press("escape")
        assert re.search(r"miss .* yeast", driver.screen) and "unsaved" not in driver.screen
        await driver.type("e sourdough")
        await driver.burst("tab", "end", *" starter", "enter")
        assert driver.alias("bread") == "Bake sourdough bread, slowly bread flour oven starter"
        await driver.press("u")
        assert "unsaved" not in driver.screen


async def test_a_rewrite_reads_as_the_new_text_with_the_old_one_apart(kitchen):
    async with running(kitchen, (120, 36), fake=True) as driver:
        await driver.burst("e", "end", "ctrl+u", *"Knead bread, gently", "enter")
        plain = re.sub("[▲▼]", "", driver.screen)
        assert "Knead bread, gently" in plain and re.search("was +Bake bread, slowly", plain)


async def test_only_a_few_words_are_marked_and_a_stray_says_whose_it_is(real):
    async with running(real, (160, 48)) as driver:
        await driver.go_to("softwaredev/code/supplychain/repoaudit")
        alias = driver.screen[: driver.screen.index("▼ causes bleed")]
        assert 1 <= len(re.findall("[▲▼]", alias)) <= 6
        assert "← softwaredev/code/supplychain/historysever" in driver.screen
        assert not re.search(r"…\w*/", driver.screen)


async def test_sorting_filtering_and_the_files_that_are_not_scored(kitchen):
    write(way_file(kitchen, "bad"), "---\ndescription: a: b\n---\n")
    write(way_file(kitchen, "raw"), "No frontmatter.\n")
    async with running(kitchen, fake=True) as driver:
        assert listed(driver) == ["ways/bad/bad.md", "bread", "pizza", "tea", "ways/raw/raw.md"]
        await driver.press("home")
        assert 'bad.md:2: an unquoted ": "' in driver.screen
        await driver.press("p")
        assert listed(driver) == ["ways/bad/bad.md", "bread"]
        await driver.press("p")
        await driver.type("/word:oven")
        assert driver.in_order(" bread ", " pizza ") and "kettle" not in driver.screen
        await driver.press("escape")
        await driver.type("/id:piz")
        assert "cheese" in driver.screen and "flour" not in driver.screen
        await driver.press("escape", "w")
        assert "flour" in driver.screen and "kettle" not in driver.screen  # Two share "Bake".


async def test_the_order_holds_under_an_edit_until_asked(kitchen):
    async with running(kitchen, fake=True) as driver:
        await driver.go_to("tea")
        await driver.burst(*"abake pizza oven bread flour", "enter")
        assert listed(driver)[:3] == ["bread", "pizza", "tea"]
        await driver.press("o")
        assert listed(driver)[0] == "tea" and "by bleed" in driver.screen


async def test_quitting_asks_and_the_key_that_asked_loses_nothing(kitchen):
    before = contents(kitchen)
    async with running(kitchen, fake=True) as driver:
        await driver.press("space", "q", "q", "enter")
        assert "Quit with unsaved edits?" in driver.screen
        await driver.press("escape", "q", "s")
        driver.send("enter")
        await driver.until(lambda: driver.app.session.is_closed)
    assert changed_files(kitchen, before) == ["ways/bread/bread.md"]


async def test_a_figure_of_the_panel_opens_to_its_prompts_and_ways(sample):
    async with running(sample) as driver:
        await driver.click_on("adjacent")
        assert "adjacent: mean" in driver.screen and "off_topic: mean" not in driver.screen
        await driver.select("0.")
        figure, way = re.search(r"(0\.\d{3})\W+(\S+)", driver.selected).groups()
        await driver.press("enter")
        assert figure in driver.line_with("» ") and f"╭─ {way} " in driver.screen


async def test_an_ineligible_way_says_why_and_is_edited_but_not_counted(kitchen):
    write_way(kitchen, "tea", "Brew tea", "tea kettle", "scope: subagent\n")
    async with running(kitchen, (120, 36), fake=True) as driver:
        assert "of 3" in driver.line_with("firing") and "never fires" in driver.screen
        await driver.go_to("tea")
        assert "its scope is subagent" in driver.prose
        await driver.press("space")
        assert "SAME" in driver.line_with("1 unsaved")
        await driver.press("X")
        assert "3 ways · single" in driver.screen and "of 4" in driver.line_with("1 unsaved")


async def test_the_body_and_pattern_can_be_read_and_a_changed_body_is_rescored(tmp_path):
    body = "Warm the pot before you pour the water.\n"
    write_way(tmp_path, "tea", "Brew tea", "tea kettle", "pattern: oolong|sencha\n", body)
    write_probes(tmp_path / "probes/intents.jsonl", [("brew some green tea", "tea", 1)])
    async with running(tmp_path, fake=True) as driver:
        before = driver.line_with("green tea")
        assert re.search(r"after a reply, \d/1 intents fire", driver.screen)
        await driver.press("v")
        assert "pattern: oolong|sencha" in driver.screen and "Warm the pot" in driver.screen
        await driver.press("escape")
        replace_in(way_file(tmp_path, "tea"), body, "brew some green tea and then some more tea\n")
        await driver.until(lambda: driver.line_with("green tea") not in ("", before))


async def test_escape_leaves_a_maximized_pane(kitchen):
    async with running(kitchen, fake=True) as driver:
        driver.app.screen.action_maximize()
        await driver.settle()
        assert "description" not in driver.screen
        await driver.press("escape")
        assert "description" in driver.screen


async def test_the_multilingual_lane_keeps_the_draft(real):
    (real / "probes/intents.jsonl").unlink()
    async with running(real, matcher="single") as driver:
        await driver.press("space", "M", "enter")
        assert driver.state.saved.fit.a == approx(15.83, abs=0.05)
        assert "multi" in driver.screen.splitlines()[0] and "1 unsaved" in driver.screen
