"""The Gate tab: it opens on what failed, follows the draft, records, and compares with git."""

import json
import shutil

from textual.events import Paste

from alias_tui.project.editing import WayRewrite
from tests.files import BASELINE, CHECKOUT, commit_all, contents, replace_in, way_file, write
from tests.projects import applied, fake_project
from tests.tui.driver import running
from tests.tui.tabs.cafe import make_cafe


def recorded_cafe(root):
    project = fake_project(make_cafe(root))
    applied(project, project.record_baseline()[1])
    return root


async def test_it_opens_on_what_the_draft_fails_and_goes_on_to_the_prompt(tmp_path):
    async with running(recorded_cafe(tmp_path), (160, 48)) as driver:
        await driver.press("G")
        assert "The saved workspace passes the gate" in driver.screen
        assert all(check.title in driver.screen for check in driver.project.gate().result.checks)
        await driver.press("end", "W")
        driver.session.stage(driver.project.edit("drink/tea", WayRewrite("x", "y")))
        await driver.press("G")
        assert "The draft fails" in driver.screen and driver.selected.startswith("✗ FAIL recall")
        await driver.press("r")
        assert "Save the draft first" in driver.screen
        await driver.select("way_recall")
        await driver.press("enter")
        await driver.select("brew green tea")
        await driver.press("enter")
        assert driver.app.tab.id == "Ways" and "» brew green tea" in driver.screen
        await driver.press("G", "u")
        assert "The saved workspace passes the gate" in driver.screen
        await driver.select("pass bleed")
        await driver.press("enter")
        assert driver.app.tab.id == "Bleed"


async def test_single_words_are_reverted_to_a_revision_which_is_read_afresh(tmp_path):
    commit_all(make_cafe(tmp_path))
    replace_in(way_file(tmp_path, "soup"), "ladle salt\n", "salt banana\n")
    async with running(tmp_path, (120, 36)) as driver:
        await driver.burst("G", "c", *"nowhere", "enter")
        assert "The gate cannot judge" in driver.screen and "nowhere" in driver.screen
        await driver.burst("c", *"HEAD", "enter")
        await driver.select("since HEAD 1 way changed")
        assert "− ladle" in driver.screen and "+ banana" in driver.screen
        await driver.press("enter")
        await driver.select("banana")
        await driver.press("space")
        assert "+ banana" not in driver.screen and "− ladle" in driver.screen
        assert driver.alias("soup").endswith("onion salt")
        await driver.press("u")
        commit_all(tmp_path)
        await driver.press("G")
        assert "0 ways changed" in driver.screen
        await driver.press("escape")
        assert "with no baseline" in driver.screen


async def test_a_removal_fails_until_it_is_accepted_with_a_reason(tmp_path):
    shutil.rmtree(recorded_cafe(tmp_path) / "ways/soup")
    async with running(tmp_path) as driver:
        await driver.press("G")
        await driver.select("FAIL coverage")
        assert "press a to accept it" in driver.prose
        await driver.press("r")
        assert "also accepts what fails now" in driver.prose
        await driver.press("escape", "a", "enter")
        assert "needs a reason" in driver.prose
        await driver.burst(Paste("off the menu"), "enter")
        assert "passes the gate" in driver.screen
    project = fake_project(tmp_path)
    assert project.gate().result.passed and project.decisions_with_reason("off the menu")


async def test_a_workspace_that_fails_by_itself_is_not_recorded(tmp_path):
    replace_in(way_file(make_cafe(tmp_path), "drink/tea"), "kettle water\n", "file my taxes\n")
    before = contents(tmp_path)
    async with running(tmp_path) as driver:
        await driver.press("G", "r")
        assert "fail by themselves: off_topic" in driver.prose and contents(tmp_path) == before


async def test_a_version_1_baseline_is_judged_under_single_until_it_is_recorded_again(tmp_path):
    path = recorded_cafe(tmp_path) / BASELINE
    released = json.loads((CHECKOUT / "tests/storage/formats/released/baseline-1.json").read_text())
    model = json.loads(path.read_text())["model"]
    write(path, json.dumps({**released, "model": model, "buckets": {}, "ways": {}}))
    async with running(tmp_path, (120, 36)) as driver:
        await driver.press("G")
        assert "passes the gate" in driver.screen and "under the matcher single" in driver.prose
        await driver.press("r", "enter")
        assert "Recorded the baseline" in driver.screen and "pass bleed" in driver.screen
    assert json.loads(path.read_text())["matcher"] == "chunked"
