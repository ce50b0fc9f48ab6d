"""The Label, Calibration and Gate tabs, through the Pilot and with the real model."""

import json
import re

from alias_tui.evaluation.curve import Curve, Curves
from alias_tui.embedding.model import Model
from tests.driver import running
from tests.support import (
    ERRORS,
    PROBES,
    commit_all,
    contents,
    load,
    real_scores,
    rows_of,
    write,
    write_probes,
)

EVIDENCE = "probes/evidence.jsonl"


def card(driver):
    return re.search("“(.*)”", driver.prose)[1], re.search(r"Should it fire (\S+)\?", driver.prose)[
        1
    ]


async def test_labelling_mined_candidates(sample, cli):
    first = cli(sample, "mine", "--json").json["candidates"][0]
    fitted, count = (sample / PROBES).read_bytes(), len(load(sample).labels)
    async with running(sample) as driver:
        await driver.press("L")
        assert card(driver) == (first["prompt"], first["way"]) and first["source"] in driver.screen
        assert f"score {first['score']:.3f}" in driver.screen and "Likely" not in driver.screen
        await driver.press("1")
        assert rows_of(sample / EVIDENCE)[-1] == {
            "prompt": first["prompt"],
            "way": first["way"],
            "label": 1,
        }
        await driver.press("0")
        skipped = card(driver)
        await driver.press("s", "0")
        assert "2 no · 1 yes · 1 skipped" in driver.screen
        await driver.press("u", "u")
        assert card(driver) == skipped and len(load(sample).labels) == count + 2
        await driver.press("s", "tab", "1")
        assert [row["label"] for row in rows_of(sample / EVIDENCE)[-2:]] == [1, 1]
        await driver.press("x")
        assert len(load(sample).labels) == count + 1
    assert (sample / PROBES).read_bytes() == fitted
    offered = cli(sample, "mine", "--limit", 100, "--json").json["candidates"]
    assert skipped not in {(its["prompt"], its["way"]) for its in offered}


async def test_many_negatives_move_the_bar_only_after_the_outcome_is_shown(sample):
    async with running(sample, (160, 48)) as driver:
        was = driver.state.saved
        await driver.press("L")
        await driver.burst(*"0" * 30)
        assert "30 no" in driver.screen and driver.state.saved.bar == was.bar
        before = contents(sample)
        await driver.press("e")
        assert "Move 30 labels into the fit?" in driver.screen and contents(sample) == before
        promised = re.search(r"TRADE-OFF +firing \d+→(\d+)", driver.screen)[1]
        await driver.press("enter")
        assert f"firing {promised} of" in driver.screen and int(promised) < was.total().firing
        await driver.press("C")
        assert (
            re.search(rf"bar +{was.bar:.3f}→0\.", driver.screen) and "· at launch" in driver.screen
        )
        await driver.press("c")
        assert "Prompts that stop firing" in driver.screen and "intent stops" in driver.screen
        await driver.press("escape", "L", "e")
        assert "Move 30 labels out of the fit?" in driver.screen
        await driver.press("enter")
        assert driver.state.saved.bar == was.bar


async def test_one_label_or_several_marked_ones_cross_the_fit(sample):
    count = len(rows_of(sample / PROBES))
    async with running(sample) as driver:
        await driver.press("L", "0", "0", "0", "tab", "e", "enter")
        assert len(rows_of(sample / PROBES)) == count + 1
        await driver.press("down", "space", "space", "e")
        assert "Move 2 labels into the fit?" in driver.screen


async def test_choosing_a_bar_previews_then_moves_rows_and_can_be_undone(sample):
    before, wanted = contents(sample), round(real_scores(sample).bar + 0.02, 3)
    async with running(sample, (120, 36)) as driver:
        await driver.burst("C", "b", *"high", "enter")
        assert "Give a cosine" in driver.screen
        await driver.burst("ctrl+u", *str(wanted), "enter")
        assert driver.in_order("TRADE-OFF", "AUC", "move the rows") or "Moving" in driver.screen
        assert contents(sample) == before
        await driver.press("enter")
        assert abs(real_scores(sample).bar - wanted) <= 0.005
        await driver.press("u")
    assert all(contents(sample)[name] == before[name] for name in before)


async def test_the_trade_off_plot_has_the_saved_and_the_draft_curve(sample):
    async with running(sample, (120, 36)) as driver:
        await driver.press("C")
        assert "intents firing, by bleed" in driver.screen and driver.screen.count("●") == 2
        await driver.go_to(ERRORS)
        await driver.burst(*"adatabase query test commit deploy", "enter", "C")
        assert "⠊ draft" in driver.screen and "○ saved" in driver.screen


async def test_a_refused_fit_loses_no_label_and_stops_nothing(sample):
    (sample / PROBES).unlink()
    async with running(sample) as driver:
        await driver.press("L", "0", "0", "e", "enter", "C")
        assert "The fit is refused: every probe is labelled 0" in driver.prose
        await driver.press("G")
        assert "FAIL calibration" in driver.screen and len(rows_of(sample / PROBES)) == 2


async def test_separable_probes_draw_no_curve(sample):
    rows = [(f"handle error number {n}", ERRORS, 1) for n in range(10)]
    write_probes(sample / PROBES, [*rows, *((f"bake {n} cakes", ERRORS, 0) for n in range(10))])
    async with running(sample, (120, 36)) as driver:
        await driver.press("C", "o")
        assert "perfectly separable" in driver.prose and re.search(r"│a +n/a", driver.screen)
        assert len(re.findall("[⠁-⣿]", driver.screen)) == 1  # The legend's.


async def test_a_deployed_curve_that_differs_is_shown(sample):
    deployed = Curve(26.66, -7.81, "deployed")
    async with running(sample, curves=Curves(Model.choose(), deployed, deployed)) as driver:
        await driver.press("C")
        assert "bar 0.293" in driver.screen and "differs from the refitted one" in driver.prose


async def test_importing_real_prompts_from_the_palette(sample, tmp_path):
    path = write(tmp_path / "seen.txt", "squash my last three commits\n")
    async with running(sample) as driver:
        await driver.press("ctrl+p")
        await driver.type("add real prompts")
        await driver.until(lambda: "Label: Add real prompts" in driver.screen)
        await driver.press("enter")
        await driver.until(lambda: "events.jsonl" in driver.screen)
        await driver.burst(*str(path), "enter")
        assert "squash my last three commits" in driver.screen and "seen.txt:1" in driver.screen


async def test_two_open_apps_lose_no_label(sample):
    count = len(load(sample).labels)
    async with running(sample) as one:
        await one.press("L")
        async with running(sample) as other:
            await other.press("L", "s", "0")
        await one.press("1")
        await one.until(lambda: len(one.state.on_disk.labels) == count + 2)


async def test_an_undo_leaves_a_later_label_of_the_command_line(sample, cli):
    async with running(sample) as driver:
        await driver.press("L")
        prompt, way = card(driver)
        await driver.press("0")
        cli(sample, "label", way, 1, prompt, "--as-evidence", "--json")
        await driver.press("u")
        assert "Not undone" in driver.screen
    assert rows_of(sample / EVIDENCE)[-1] == {"prompt": prompt, "way": way, "label": 1}


async def test_the_gate_follows_the_draft_and_reverts_single_words(sample, cli):
    commit_all(sample)
    cli(sample, "edit", ERRORS, "--remove", "logging", "--add", "banana", "--write")
    async with running(sample, (120, 36)) as driver:
        await driver.go_to("docs/readme")
        await driver.burst("e", "end", "ctrl+u", "x", "tab", "end", "ctrl+u", "enter", "G")
        assert "The draft fails" in driver.screen and "FAIL way_recall" in driver.screen
        await driver.press("r")
        assert "save or revert the draft first" in driver.screen
        await driver.press("u", "c", "enter")
        assert "1 way changed since HEAD" in driver.screen and "− logging" in driver.screen
        assert "+ banana" in driver.screen
        await driver.press("enter")
        await driver.select("banana")
        await driver.press("space")
        assert "+ banana" not in driver.screen and "− logging" in driver.screen
        assert "banana" not in driver.alias(ERRORS)


async def test_a_version_1_baseline_is_judged_under_single_until_it_is_recorded_again(sample, cli):
    cli(sample, "gate", "--record", "--matcher", "single")
    path = sample / "panel/fire-panel.baseline.json"
    kept = ("model", "calibration", "buckets", "ways")
    write(
        path, json.dumps({"version": 1, **{key: json.loads(path.read_text())[key] for key in kept}})
    )
    async with running(sample, (120, 36)) as driver:
        await driver.press("G")
        assert "passes the gate" in driver.screen and "under the matcher single" in driver.prose
        await driver.press("r", "enter")
        assert "pass bleed" in driver.screen
    assert json.loads(path.read_text())["matcher"] == "chunked"
