"""The Label tab: one key answers, answers stay editable, and the fit moves only on purpose."""

import re

from textual.events import Paste

from alias_tui.model.turn import Turn
from alias_tui.tui.messages import AskForLabels
from tests.files import EVIDENCE, PROBES, contents, rows_of, write, write_way
from tests.projects import fake_project
from tests.tui.driver import running
from tests.tui.tabs.cafe import make_cafe


def card(driver):
    way, prompt = re.search(r"Should this fire (\S+)\? “(.*)”", driver.prose).groups()
    return prompt, way


def evidence(root):
    return [(row["prompt"], row["way"], row["label"]) for row in rows_of(root / EVIDENCE)]


def mined(root):
    return [(each.turn.text, each.way) for each in fake_project(root, bar=None).mine(100)]


async def test_one_key_labels_saves_and_advances_and_a_skip_is_no_label(tmp_path):
    first, second, third, fourth, *_ = mined(make_cafe(tmp_path))
    fitted = (tmp_path / PROBES).read_bytes()
    async with running(tmp_path, bar=None) as driver:
        await driver.press("L")
        assert card(driver) == first
        await driver.burst("1", "0", "s", "0")
        assert evidence(tmp_path) == [(*first, 1), (*second, 0), (*fourth, 0)]
        assert "2 no · 1 yes · 1 skipped" in driver.screen and third not in mined(tmp_path)
        await driver.press("u", "u")
        assert card(driver) == third and "1 no · 1 yes · 0 skipped" in driver.screen
    assert (tmp_path / PROBES).read_bytes() == fitted


async def test_recent_answers_can_be_changed_and_taken_back(tmp_path):
    first, second, *_ = mined(make_cafe(tmp_path))
    async with running(tmp_path, bar=None) as driver:
        await driver.press("L")
        await driver.click_on("0 no  1 yes")
        await driver.press("s", "tab")
        assert driver.selected.startswith(f"skip {second[0]}")
        await driver.press("x", "1")
        assert card(driver) == second and evidence(tmp_path) == [(*first, 1)]
        await driver.press("x", "tab")
        assert card(driver) == first and evidence(tmp_path) == []


async def test_the_question_leads_and_a_long_body_stays_in_the_background(tmp_path):
    make_cafe(tmp_path)
    _, way = mined(tmp_path)[0]
    alias = fake_project(tmp_path).workspace.ways[way].alias
    body = f"{alias.text}.\n\n# More\n\n" + "Guidance goes on.\n" * 300
    write_way(tmp_path, way, alias.description, alias.vocabulary, body=body)
    candidate = next(each for each in fake_project(tmp_path).mine(100) if each.way == way)
    async with running(tmp_path, (160, 48)) as driver:
        driver.app.post_message(AskForLabels([candidate]))
        await driver.settle()
        assert driver.shows_in_order("Should this fire", "“", alias.description, "Guidance goes")
        assert sum("Guidance goes" in line for line in driver.screen.splitlines()) <= 3


async def test_answering_yes_adds_no_bleed_pair(tmp_path):
    for way in ("tea", "coffee", "soup"):
        write_way(tmp_path, way, f"Make {way}", "hot water")
    write(tmp_path / "probes/intents.jsonl", '{"prompt": "hot water", "way": "tea", "label": 1}\n')
    async with running(tmp_path) as driver:
        before = {pair.key for pair in driver.project.bleed_pairs()}
        await driver.press("L")
        _, way = card(driver)
        await driver.press("1")
        assert before == {("tea", "coffee"), ("tea", "soup")}
        assert {pair.key for pair in driver.project.bleed_pairs()} == before - {("tea", way)}
        assert driver.project.scores.totals.bleed == 1


async def test_labels_enter_and_leave_the_fit_only_after_the_outcome_is_shown(tmp_path):
    fitted_count = len(rows_of(make_cafe(tmp_path) / PROBES))
    async with running(tmp_path, (120, 36), bar=None) as driver:
        launch_bar = driver.project.scores.bar
        await driver.burst("L", *"0" * 6)
        assert "6 no" in driver.screen and driver.project.scores.bar == launch_bar
        before = contents(tmp_path)
        await driver.press("e")
        assert "Move 6 labels into the fit?" in driver.screen and contents(tmp_path) == before
        promised = re.search(r"firing \d+→(\d+)", driver.screen)[1]
        await driver.press("enter", "C")
        assert f"firing {promised} of" in driver.screen
        assert re.search(rf"bar +{launch_bar:.3f}→0\.", driver.screen)
        await driver.press("c")
        assert "Prompts that stop firing" in driver.screen and "intent stops" in driver.screen
        await driver.press("escape", "L", "e")
        assert "Move 6 labels out of the fit?" in driver.screen
        await driver.press("enter")
        assert driver.project.scores.bar == launch_bar
        await driver.press("tab", "e", "enter")
        assert len(rows_of(tmp_path / PROBES)) == fitted_count + 1
        await driver.press("down", "space", "space", "e")
        assert "Move 2 labels into the fit?" in driver.screen


async def test_pairs_that_would_hold_the_bar_are_asked_first(tmp_path):
    *_, second, first = fake_project(make_cafe(tmp_path), bar=None).mine(100)
    async with running(tmp_path, bar=None) as driver:
        driver.app.post_message(AskForLabels([first, second]))
        await driver.settle()
        assert card(driver) == (first.turn.text, first.way) and "2 pairs whose 0" in driver.screen
        await driver.press("0")
        assert card(driver) == (second.turn.text, second.way) and "Press H" not in driver.screen
        await driver.press("0")
        assert "Press H to hold the bar" in driver.prose and "saved as evidence" in driver.screen


async def test_real_prompts_are_imported_and_come_first(tmp_path):
    root, path = make_cafe(tmp_path / "cafe"), write(tmp_path / "seen.txt", "more onion soup\n")
    async with running(root) as driver:
        await driver.burst("L", "i", Paste(str(tmp_path / "absent.txt")), "enter")
        assert "absent.txt" in driver.prose and "Add real prompts" in driver.screen
        await driver.burst("ctrl+u", Paste(str(path)), "enter")
        assert card(driver) == ("more onion soup", "soup") and "seen.txt:1" in driver.screen


async def test_labels_that_others_write_meanwhile_are_never_lost(tmp_path):
    first, second, *_ = mined(make_cafe(tmp_path))
    async with running(tmp_path, bar=None) as driver:
        await driver.press("L")
        other = fake_project(tmp_path)
        other.apply(other.label(second[1], [Turn(second[0])], 0))
        await driver.press("0")
        assert sorted(evidence(tmp_path)) == sorted([(*first, 0), (*second, 0)])
        assert card(driver) not in (first, second)
        other = fake_project(tmp_path)
        other.apply(other.label(first[1], [Turn(first[0])], 1))
        await driver.press("u")
        assert "changed since" in driver.prose and (*first, 1) in evidence(tmp_path)


async def test_a_card_whose_answer_cannot_be_written_comes_back(tmp_path):
    async with running(make_cafe(tmp_path)) as driver:
        await driver.press("L")
        asked = card(driver)
        (tmp_path / EVIDENCE).mkdir()
        await driver.press("0")
        assert card(driver) == asked and "evidence.jsonl" in driver.prose
