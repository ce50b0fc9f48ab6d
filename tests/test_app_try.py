"""The Try tab, through the Pilot."""

import json
import re

from textual.events import Paste

from tests.app_workspaces import make_kitchen
from tests.driver import running
from tests.support import DEBUG_LOGGING, PROBES, contents, rows_of, write_way

EVIDENCE = "probes/evidence.jsonl"
TWO_LINES = "Write unit tests for the parser.\nThen rebase my branch onto main."
REPLY = "The parser is finished now."


async def test_it_shows_the_other_rules_apart_from_the_semantic_fire(tmp_path):
    write_way(tmp_path, "strict", "Nothing alike", "at all", "pattern: tea\npattern_strict: true\n")
    write_way(tmp_path, "vetoed", "Nothing alike", "whatever", "pattern: tea\n")
    write_way(tmp_path, "tea", "Brew tea", "tea")
    async with running(tmp_path, fake=True) as driver:
        await driver.type("Tbrew tea now")
        assert "1 of 3 ways fire, 1 more by other rules" in driver.screen
        assert "keyword" in driver.line_with("strict")
        assert driver.line_with("vetoed").count("vetoed") == 2


async def test_several_lines_and_a_reply_show_chunks_and_stages_as_score_gives_them(sample, cli):
    scored = cli(sample, "score", TWO_LINES, "--reply", REPLY, "--json").json
    fired = max((way for way in scored["ways"] if way["fires"]), key=lambda way: way["peak"])
    async with running(sample, (160, 48)) as driver:
        await driver.burst("T", Paste(TWO_LINES), "tab", *REPLY, "enter")
        assert len(scored["chunks"]) == 3
        assert all(f"{n} {chunk}" in driver.prose for n, chunk in enumerate(scored["chunks"], 1))
        assert fired["id"] in driver.selected and "not admitted" in driver.screen
        assert f"confirm {fired['confirm']:.3f} ≥ 0.350" in driver.prose
        assert f"body section: {fired['section'][:30]}" in driver.prose
        await driver.press("0")
    row = {"prompt": TWO_LINES, "reply": REPLY, "way": fired["id"], "label": 0}
    assert rows_of(sample / EVIDENCE)[-1] == row


async def test_a_line_break_can_be_typed(tmp_path):
    async with running(make_kitchen(tmp_path), fake=True) as driver:
        await driver.burst(*"Tbrew some tea.", "ctrl+j", *"bake the bread.", "enter", "1")
    assert rows_of(tmp_path / EVIDENCE)[0]["prompt"] == "brew some tea.\nbake the bread."


async def test_keys_right_after_a_paste_act_on_the_pasted_prompt(tmp_path):
    async with running(make_kitchen(tmp_path), fake=True) as driver:
        await driver.burst(*"Tbrew green tea", "enter")
        await driver.burst("/", Paste("pizza with cheese"), "enter", "1")
    assert rows_of(tmp_path / EVIDENCE) == [
        {"prompt": "pizza with cheese", "way": "pizza", "label": 1}
    ]


async def test_labels_count_at_once_and_leave_the_bar_and_the_fit_alone(sample):
    fitted = (sample / PROBES).read_bytes()
    async with running(sample) as driver:
        bar, intents = (
            re.search(r"bar [\d.]+", driver.screen)[0],
            driver.state.saved.total().intents,
        )
        await driver.burst(*"T" + DEBUG_LOGGING, "enter")
        for _ in range(6):
            await driver.press("1", "down")
        assert bar in driver.screen and f"of {intents + 6}" in driver.screen
    assert (sample / PROBES).read_bytes() == fitted


async def test_relabelling_a_row_of_the_fit_shows_the_outcome_before_it_is_written(sample):
    row, before = next(row for row in rows_of(sample / PROBES) if row["label"]), contents(sample)
    async with running(sample) as driver:
        await driver.go_to(row["way"], row["prompt"])
        await driver.press("0")
        assert re.search(r"bar [\d.]+→[\d.]+, AUC", driver.screen) and contents(sample) == before
        await driver.press("enter")
        assert json.dumps({**row, "label": 0}) in (sample / PROBES).read_text()
        await driver.press("u")
    assert contents(sample) == before


async def test_ctrl_c_quits_from_the_box(tmp_path):
    async with running(make_kitchen(tmp_path), fake=True) as driver:
        await driver.type("Tbrew")
        driver.send("ctrl+c")
        await driver.until(lambda: driver.app.session.is_closed)
        assert driver.app.return_code == 0
