"""The Try tab: prompts, replies and commands, keyword fires, stages, and labels."""

import json
import re

from textual.events import Paste

from alias_tui.model import limits
from alias_tui.model.turn import Turn
from alias_tui.tui.messages import TryTurn
from tests.files import EVIDENCE, PROBES, contents, rows_of, write_rows, write_way
from tests.projects import real_project
from tests.tui.driver import running
from tests.tui.tabs.cafe import make_cafe

TWO_LINES = "Write unit tests for the parser.\nThen rebase my branch onto main."
REPLY = "The parser is finished now."


async def test_keyword_rows_lead_with_the_matched_text_however_low_they_score(tmp_path):
    write_way(tmp_path, "strict", "Nothing alike", "at all", "pattern: t.a\npattern_strict: true\n")
    write_way(tmp_path, "vetoed", "Nothing alike", "whatever", "pattern: no?w\n")
    write_way(tmp_path, "tea", "Brew tea", "tea")
    for number in range(20):
        write_way(tmp_path, f"near{number}", "Brew", " ".join(f"word{n}" for n in range(30)))
    async with running(tmp_path) as driver:
        await driver.type("Tbrew tea now")
        assert "1 of 23 ways fire, 1 more by other rules" in driver.screen
        assert re.search('keyword fires .* strict +pattern: "tea"', driver.screen)
        assert re.search('vetoed .* vetoed +pattern: "now"', driver.screen)
        await driver.burst("enter", "w", *"near17", "enter")
        assert "near17" in driver.selected and "its alias does not fire: score" in driver.screen


async def test_a_command_is_tried_and_labelled_with_its_context_and_description(tmp_path):
    write_way(tmp_path, "push", "Nothing alike", "at all", "commands: ^git push\n")
    write_way(tmp_path, "tea", "Brew tea", "tea kettle")
    async with running(tmp_path) as driver:
        await driver.burst("T", Paste("$ cd x && git push"))
        assert "try a shell command" in driver.screen and "0 of 2 ways fire" in driver.screen
        assert 'commands: "git push"' in driver.line_with("keyword fires")
        await driver.burst("tab", Paste("Now this."), "tab", Paste("brew tea kettle tea"), "enter")
        assert "1 of 2 ways fire" in driver.screen
        await driver.press("0", "p")
        assert "[0]" in driver.selected and "holds only prompts" in driver.screen
    (row,) = rows_of(tmp_path / EVIDENCE)
    assert (row["prompt"], row["lane"], row["way"]) == ("cd x && git push", "command", "tea")
    assert (row["context"], row["description"]) == ("Now this.", "brew tea kettle tea")


async def test_several_lines_and_a_reply_show_the_chunks_and_stages_of_the_trial(sample):
    trial = real_project(sample).try_turn(Turn(TWO_LINES, REPLY))
    fired = min(trial.rulings, key=lambda ruling: ruling.sort_key).reading
    async with running(sample, (160, 48), fake=False) as driver:
        await driver.burst("T", Paste(TWO_LINES), "tab", Paste(REPLY), "enter")
        assert len(trial.surface.chunks) == 3
        for number, chunk in enumerate(trial.surface.chunks, 1):
            assert f"{number} {chunk}" in driver.prose
        assert fired.way in driver.selected and "not admitted" in driver.screen
        assert f"confirm {fired.confirm:.3f} ≥ 0.350" in driver.prose
        assert f"body section: {fired.section[:30]}" in driver.prose
        await driver.press("0")
    row = {"prompt": TWO_LINES, "reply": REPLY, "way": fired.way, "label": 0}
    assert rows_of(sample / EVIDENCE)[-1] == row


async def test_it_says_at_which_stage_a_reply_loses_a_way(tmp_path):
    write_way(tmp_path, "tea", "Brew tea", "tea kettle", body="The body is on something else.\n")
    async with running(tmp_path) as driver:
        await driver.burst("T", Paste("brew tea in the kettle."), "enter")
        assert driver.selected.startswith("fires")
        assert "after a neutral reply, lost at confirmation: confirm 0." in driver.screen
        await driver.press("n")
        assert driver.selected.startswith("not confirmed")
        assert re.search(r"lost at confirmation: confirm 0\.\d+ < 0\.350", driver.screen)
        await driver.press("n")
        assert driver.selected.startswith("fires")
        await driver.press("f")
        assert 'Fix "brew tea in the kettle."' in driver.screen


async def test_quick_keys_act_on_what_was_just_typed_and_labels_leave_the_fit_alone(tmp_path):
    fitted = (make_cafe(tmp_path) / PROBES).read_bytes()
    async with running(tmp_path, bar=None) as driver:
        bar, intents = driver.project.scores.bar, driver.project.scores.totals.intents
        await driver.burst(*"Ttea.", "ctrl+j", *"kettle", "enter", "1")
        await driver.burst("/", Paste("pizza with cheese"), "enter", "1")
        assert f"of {intents + 2}" in driver.screen and driver.project.scores.bar == bar
        await driver.press("enter")
        assert driver.app.tab.id == "Ways" and "» pizza with cheese" in driver.screen
    rows = [(row["prompt"], row["way"]) for row in rows_of(tmp_path / EVIDENCE)]
    assert rows == [("tea.\nkettle", "drink/tea"), ("pizza with cheese", "oven/pizza")]
    assert (tmp_path / PROBES).read_bytes() == fitted


async def test_relabelling_a_row_of_the_fit_shows_the_outcome_before_it_is_written(tmp_path):
    row, before = rows_of(make_cafe(tmp_path) / PROBES)[0], contents(tmp_path)
    async with running(tmp_path, bar=None) as driver:
        await driver.burst("T", Paste(row["prompt"]), "enter", "0")
        assert re.search(r"bar [\d.]+→[\d.]+, AUC", driver.screen) and contents(tmp_path) == before
        await driver.press("enter")
        assert json.dumps({**row, "label": 0}) in (tmp_path / PROBES).read_text()
        await driver.press("u")
    assert contents(tmp_path) == before


async def test_a_prompt_joins_the_panel_and_a_real_one_only_after_a_warning(tmp_path):
    write_way(tmp_path, "tea", "Brew tea", "tea kettle")
    write_rows(
        tmp_path / "reviews/reviews.jsonl", [{"lane": "prompt", "text": "$5 for tea", "wanted": []}]
    )
    async with running(tmp_path) as driver:
        await driver.burst("T", Paste("brew tea"), "enter", "p", "down", "enter")
        assert driver.project.workspace.panel.buckets == {"narrow": (Turn("brew tea"),)}
        driver.app.post_message(TryTurn(Turn("$5 for tea")))
        await driver.settle()
        before = contents(tmp_path)
        await driver.press("p", "enter")
        assert "is from a real conversation" in driver.prose and contents(tmp_path) == before
        await driver.burst("y", "end", "enter", *"cafe", "enter")
        assert driver.project.workspace.panel.buckets["cafe"] == (Turn("$5 for tea"),)


async def test_a_prompt_past_the_limit_is_refused_and_ctrl_c_quits_from_the_box(tmp_path):
    write_way(tmp_path, "tea", "Brew tea", "tea kettle")
    async with running(tmp_path) as driver:
        await driver.burst("T", Paste("x" * (limits.PROMPT_CHARACTERS + 1)))
        assert "longer than the limit" in driver.prose
        await driver.press("ctrl+c")
        assert driver.app.return_code == 0
