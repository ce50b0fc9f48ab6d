"""The queue of suggestions, as an author drives it."""

import threading

import pytest
from textual.events import Paste

from alias_tui.authoring.tuning.tuner import Tuner
from tests.authoring.tuning.bakery import REVIEWS, make_bakery
from tests.files import NASTY, changed_files, contents, rows_of, write_rows
from tests.tui.driver import running

BAR = 0.25
TEA = "Tea in a kettle tea leaves water"


@pytest.fixture
def bakery(tmp_path):
    return make_bakery(tmp_path / "bakery")


def drafted(driver):
    return sorted(driver.project.draft.alias_edits)


async def test_one_key_takes_all_and_one_undo_takes_all_back(bakery):
    files = contents(bakery)
    async with running(bakery, (160, 48), bar=BAR) as driver:
        await driver.press("S")
        assert driver.shows_in_order("With all:", "BETTER", "was not given", "− oven", "− water")
        await driver.select("− water")
        assert "misfire stops clean water water" in driver.prose
        await driver.press("a")
        assert drafted(driver) == ["bread", "tea"] and "Staged" in driver.screen
        await driver.press("u")
        assert drafted(driver) == []
    assert changed_files(bakery, files) == []


async def test_a_taken_way_leaves_the_queue_and_an_undo_brings_it_back(bakery):
    async with running(bakery, bar=BAR) as driver:
        await driver.press("S", "y")
        assert drafted(driver) == ["bread"] and "− oven" not in driver.screen
        await driver.press("u")
        assert drafted(driver) == [] and "− oven" in driver.screen


async def test_one_edit_can_be_taken_and_a_way_left_out(bakery):
    async with running(bakery, bar=BAR) as driver:
        await driver.press("S", "down", "y")
        assert driver.alias("bread") == "Making bread, sourdough care flour yeast"
        await driver.press("home")
        await driver.select("tea")
        await driver.press("n")
        assert "left out" in driver.selected
        await driver.press("a")
        assert drafted(driver) == ["bread"]


async def test_a_refused_edit_is_recorded_and_not_offered_again(bakery):
    async with running(bakery, bar=BAR) as driver:
        await driver.press("S", "down", "n")
        assert list(map(str, driver.project.workspace.decisions)) == ['bread: remove "oven"']
        assert "− oven" not in driver.screen
        await driver.press("u")
        assert "− oven" in driver.screen and not driver.project.workspace.decisions


async def test_a_description_is_reworded_around_the_word_to_lose(bakery):
    async with running(bakery, bar=BAR) as driver:
        await driver.open_way("tea")
        await driver.press("s")
        await driver.select('reword without "kettle"')
        await driver.press("e")
        await driver.burst(*["backspace"] * len("kettle"), *"pot", "enter", "enter")
        assert driver.alias("tea") == "Tea in a pot tea leaves"
        assert "Staged" in driver.screen


async def test_keys_work_during_the_search_and_take_all_waits_for_its_end(bakery, monkeypatch):
    tune, may_go_on = Tuner.tune, threading.Event()

    def held_after_the_first(tuner, way, judge):
        assert way == "bread" or may_go_on.wait(30)
        return tune(tuner, way, judge)

    monkeypatch.setattr(Tuner, "tune", held_after_the_first)
    async with running(bakery, bar=BAR) as driver:
        driver.send("S")
        await driver.until(lambda: "1 of 3" in driver.screen)
        driver.send("down", "a")
        await driver.until(lambda: "when the search ends" in driver.screen)
        assert "− oven" in driver.selected and drafted(driver) == []
        may_go_on.set()
        await driver.settle()
        assert drafted(driver) == ["bread", "tea"]


async def test_closing_the_queue_stops_the_search_and_changes_nothing(bakery):
    async with running(bakery, bar=BAR) as driver:
        await driver.burst("S", "escape")
        assert drafted(driver) == [] and "Suggestions" not in driver.screen


async def test_with_nothing_to_learn_from_it_says_what_to_do(tmp_path):
    root = make_bakery(tmp_path / "bare", with_probes=False, with_reviews=False)
    async with running(root) as driver:
        await driver.press("W", "S")
        assert "Review some real turns in Replay" in driver.prose


async def test_a_way_with_no_edit_says_so(bakery):
    async with running(bakery, bar=BAR) as driver:
        await driver.open_way("pizza")
        await driver.press("s", "a")
        assert "No edit helps" in driver.prose and "There is no edit to take" in driver.prose


async def test_one_turn_is_fixed(bakery):
    async with running(bakery, bar=BAR) as driver:
        await driver.open_way("tea", "clean water water")
        await driver.press("f")
        assert "The prompt stops firing" in driver.prose
        await driver.press("y")
        assert driver.alias("tea") == TEA.removesuffix(" water")


async def test_a_turns_text_stays_text(bakery):
    nasty = {"text": f"{NASTY} {'oven ' * 9}", "wanted": []}
    write_rows(bakery / REVIEWS, [nasty, *rows_of(bakery / REVIEWS)])
    async with running(bakery, (160, 48), bar=BAR) as driver:
        await driver.press("S")
        assert "[b red]x[/] :smile:" in driver.screen and "\x1b" not in driver.screen


async def test_candidates_are_ranked_and_one_is_taken(bakery):
    async with running(bakery, (160, 48), bar=BAR) as driver:
        await driver.open_way("tea")
        await driver.press("V", "ctrl+end", "down")
        await driver.burst(Paste("| oven oven tea"), "enter", Paste("Tea | tea leaves"), "ctrl+s")
        assert driver.shows_in_order("3 better", "1 same", "2 worse")
        await driver.press("e")
        assert "| oven oven tea" in driver.screen
        await driver.press("ctrl+s", "y")
        assert driver.alias("tea") == "Tea tea leaves"


async def test_a_candidate_that_cannot_be_read_is_named(bakery):
    async with running(bakery, bar=BAR) as driver:
        await driver.press("V", "down")
        await driver.burst(*"{oops", "ctrl+s")
        assert "candidates:2" in driver.prose


async def test_screens(pictures, bakery):
    async with pictures.running(bakery, bar=BAR) as driver:
        await driver.press("S")
        await pictures.take("queue", "down")
        await driver.press("escape")
        await driver.open_way("tea", "clean water water")
        await pictures.take("fix", "f")
        await driver.press("escape", "V")
        typed = ("down", Paste("| oven oven tea"), "enter", Paste("Tea | tea leaves"))
        await pictures.take("candidates_typed", *typed)
        await pictures.take("candidates", "ctrl+s")
