"""The Calibration tab: the table of bars, choosing one, the plots, and fits that are unusual."""

import json
import re
import shutil

from alias_tui.authoring.bar_choice import BAR_TOLERANCE
from alias_tui.project.editing import WayRewrite
from tests.files import PROBES, contents, rows_of, write, write_probes
from tests.projects import fake_project
from tests.tui.driver import running
from tests.tui.tabs.cafe import make_cafe


async def test_each_row_has_the_totals_of_its_bar_and_opens_to_its_prompts(tmp_path):
    at_high_bar = fake_project(make_cafe(tmp_path), bar=0.4).scores.totals
    async with running(tmp_path) as driver:
        in_use = driver.project.scores.totals
        await driver.press("C")
        assert driver.selected == f"0.300 {in_use.firing}/{in_use.intents} {in_use.bleed} in use"
        await driver.press("end")
        assert driver.selected.startswith(
            f"0.400 {at_high_bar.firing}/{in_use.intents} {at_high_bar.bleed} "
        )
        assert driver.selected.endswith("✗") and "✗" not in driver.line_with("0.310 ")
        await driver.press("c")
        assert "stop firing as the bar goes 0.300→0.400" in driver.screen
        assert f"for the better ({in_use.bleed - at_high_bar.bleed})" in driver.screen
        await driver.press("escape", "p")
        assert "negatives (18)" in driver.screen
        await driver.press("escape", "enter")
        assert "fix the curve" in driver.prose
        await driver.press("escape", "tab", "tab")
        way = driver.selected.split()[0]
        await driver.press("enter")
        assert driver.app.tab.id == "Ways" and driver.app.tab.current_way() == way


async def test_choosing_a_bar_previews_it_then_moves_rows_and_can_be_undone(tmp_path):
    before = contents(make_cafe(tmp_path))
    async with running(tmp_path, (120, 36), bar=None) as driver:
        await driver.burst("C", "b", *"high", "enter")
        assert "Give a cosine" in driver.screen
        await driver.burst("ctrl+u", *"0.3", "enter")
        promised = driver.project.choose_bar(0.3).change.outcome
        assert driver.shows_in_order("Moving ", promised.verdict.upper(), "take it into the draft")
        assert f"an AUC of {promised.after.fit.auc:.3f}" in driver.prose
        assert promised.totals_text in driver.prose and not driver.project.draft
        await driver.press("enter")
        assert "1 unsaved" in driver.screen and contents(tmp_path) == before
        await driver.press("ctrl+s", "enter")
        saved = fake_project(tmp_path, bar=None).scores
        assert abs(saved.bar - 0.3) <= BAR_TOLERANCE and saved.totals == promised.after.totals
        await driver.press("u")
    assert all(contents(tmp_path)[name] == before[name] for name in before)


async def test_a_bar_is_chosen_for_the_unsaved_draft_which_the_plots_show_too(tmp_path):
    async with running(make_cafe(tmp_path), (160, 48), bar=None) as driver:
        saved_bar = driver.project.scores.bar
        await driver.press("C")
        assert "intents firing, by bleed" in driver.screen and "○ saved" not in driver.screen
        driver.session.stage(driver.project.edit("soup", WayRewrite("Simmer", "stock hot")))
        await driver.settle()
        assert abs(driver.project.scores.bar - saved_bar) > 3 * BAR_TOLERANCE
        assert all(text in driver.screen for text in ("⠊ draft", "○ saved", "· at launch"))
        await driver.burst("b", *"0.3", "enter", "enter", "ctrl+s", "enter")
    saved = fake_project(tmp_path, bar=None)
    assert saved.workspace.ways["soup"].alias.vocabulary == "stock hot"
    assert abs(saved.scores.bar - 0.3) <= BAR_TOLERANCE


async def test_a_bar_out_of_reach_leads_to_the_labels_that_would_help(tmp_path):
    async with running(make_cafe(tmp_path), bar=None) as driver:
        await driver.press("C", "end", "enter")
        assert "cannot be reached with these labels" in driver.prose
        await driver.press("l")
        assert driver.app.tab.id == "Label" and "would help to reach the bar" in driver.screen


async def test_in_a_project_a_bar_is_had_by_the_fire_probability(tmp_path):
    shutil.copytree(make_cafe(tmp_path / "cafe") / "ways", tmp_path / "project/.claude/ways")
    async with running(tmp_path / "project", bar=None) as driver:
        await driver.press("C")
        assert driver.selected.startswith("0.317 n/a 0")
        await driver.burst("b", *"0.35", "enter")
        offered = re.search(r"semantic_fire_probability: 0\.\d+", driver.prose)[0]
        await driver.press("enter", "ctrl+s", "enter")
        assert "bar 0.350" in driver.screen
    assert offered in (tmp_path / "project/.claude/ways.yaml").read_text()


async def test_a_refused_fit_loses_no_label_and_stops_nothing(tmp_path):
    (make_cafe(tmp_path) / PROBES).unlink()
    async with running(tmp_path, bar=None) as driver:
        await driver.press("C")
        assert "To fit a curve" in driver.screen and re.search("AUC +n/a", driver.screen)
        await driver.press("L", "0", "0", "e", "enter", "C")
        assert "The fit is refused: every probe is labelled 0" in driver.prose
        await driver.press("G")
        assert "FAIL calibration" in driver.selected and len(rows_of(tmp_path / PROBES)) == 2


async def test_separable_probes_draw_no_curve(tmp_path):
    rows = [(f"brew tea {n}" if n % 2 else f"file tax {n}", "drink/tea", n % 2) for n in range(20)]
    write_probes(make_cafe(tmp_path) / PROBES, rows)
    async with running(tmp_path, bar=None) as driver:
        await driver.press("C")
        assert "perfectly separable" in driver.prose and re.search("│ a +n/a", driver.screen)
        await driver.press("o", "o")
        assert len(re.findall("[⠁-⣿]", driver.screen)) == 1  # That one is in the legend.
        await driver.press("escape")
        assert driver.selected.endswith("in use")


async def test_a_deployed_curve_that_differs_from_the_fit_is_shown(tmp_path):
    curve = {"a": 26.66, "b": -7.81, "auc": 0.955, "n": 96}
    manifest = write(tmp_path / "embed-manifest.json", json.dumps({"calibration": {"en": curve}}))
    async with running(make_cafe(tmp_path / "cafe"), bar=None, manifest=manifest) as driver:
        await driver.press("C")
        assert driver.selected.startswith("0.293") and "differs from the refitted" in driver.prose
