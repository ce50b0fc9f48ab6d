"""The Bleed, Label, Calibration and Gate tabs, through the Pilot and with the real model."""

import re

from alias_tui.files.decisions import read_decisions
from alias_tui.scoring.curve import Curve, Curves
from alias_tui.scoring.model import Model
from tests.driver import running
from tests.support import (
    ADR,
    ERRORS,
    IMPLEMENT,
    PROBES,
    commit_all,
    load,
    rows_of,
    write,
    write_probes,
)

PAIR = ("documentation/adr", IMPLEMENT)


def queued(driver):
    return [item.key for item in driver.app.tab.queue.items if hasattr(item, "key")]


async def test_reviewing_a_bleed_pair(real):
    async with running(real) as driver:
        await driver.press("B")
        assert driver.screen.index("Confirmed (10)") < driver.screen.index("documentation/adr")
        await driver.press("down", "enter")
        assert driver.app.tab.queue.current.key == PAIR
        assert "source: documentation/adr" in driver.line_with("target: delivery/implement")
        assert "to blame: Post-ADR" in driver.screen and ADR[:30] in driver.screen

        await driver.press("b", "m")
        assert set(driver.studio.draft.edits) == set(PAIR)
        assert driver.studio.wording(PAIR[0]).alias.vocabulary.endswith(" post-adr")
        assert driver.line_with("misses 5→4/10").count("→") >= 3
        assert "fixed" in driver.line_with(ADR[:30])

        await driver.press("u", "down")
        prompt = driver.app.tab.prompts.current.prompt
        await driver.press("0")
        assert rows_of(real / PROBES)[-1] == {"prompt": prompt, "way": IMPLEMENT, "label": 0}
        assert "bleed" in driver.line_with(prompt[:30])

        await driver.type("aan adr leads to its implementation")
        await driver.press("enter")
        (decision,) = read_decisions(real / "probes/decisions.json")
        assert decision.reason == "an adr leads to its implementation" and PAIR not in queued(
            driver
        )
        await driver.press("D")
        assert "accepted documentation/adr" in driver.screen
        await driver.press("enter")
        assert PAIR in queued(driver)


async def test_labelling_mined_candidates(real):
    before = (real / PROBES).read_bytes()
    async with running(real) as driver:
        await driver.press("L")
        assert "pin the dependency versions in the lockfile" in driver.screen
        assert "Likely a true 1" in driver.screen and "cosine 0.645" in driver.screen
        assert "Pin lockfiles" in driver.screen and "an intent of softwaredev/" in driver.screen
        await driver.pilot.press("1")
        assert rows_of(real / PROBES)[-1]["prompt"].startswith("pin the dependency")
        await driver.settle()

        promised = re.search(r"0: bar [\d.]+→([\d.]+)", driver.screen)[1]
        await driver.press("0")
        assert re.search(rf"last bar [\d.]+→{promised}, .* misses \+\d", driver.screen)
        skipped = driver.app.tab.card
        await driver.press("s", "e", "0")
        assert "2 no · 1 yes · 1 skipped" in driver.screen and driver.studio.scores.fit.n == 136
        assert len(rows_of(real / "probes/evidence.jsonl")) == 1

        await driver.press("u", "u")
        assert driver.app.tab.card == skipped and rows_of(real / "probes/evidence.jsonl") == []
        await driver.press("s", "tab", "1")
        assert [row["label"] for row in rows_of(real / PROBES)[134:]] == [1, 1]
    assert (real / PROBES).read_bytes().startswith(before)
    async with running(real) as driver:
        await driver.press("L")
        asked = {(card.prompt, card.way) for card in driver.app.tab.deck.cards}
        assert (skipped.prompt, skipped.way) not in asked and not asked & set(load(real).labels)


async def test_many_negatives_bring_own_intents_and_the_warning_near_the_floor(real):
    async with running(real, (160, 48)) as driver:
        await driver.press("L")
        origins = []
        while driver.studio.scores.fit.auc > 0.78:
            origins.append(driver.app.tab.card.origin)
            await driver.press("1" if origins[-1] == "own" else "0")
        assert "own" in origins
        assert "The cure is a tighter alias, not more negatives: start with" in driver.prose
        await driver.press("C")
        assert re.search(r"bar +0\.325→0\.4", driver.screen) and "· at launch" in driver.screen
        assert re.search(r"misses +3\d\d→[45]\d\d/", driver.screen)
        assert re.search(r"adjacent +5\.0→[012]", driver.screen)
        await driver.press("c")
        assert "Prompts that no longer fire" in driver.screen and "intent (" in driver.screen


async def test_a_refused_fit_loses_no_label_and_stops_nothing(sample):
    (sample / PROBES).unlink()
    async with running(sample) as driver:
        await driver.press("L", "0", "0", "C")
        assert "The fit is refused: every probe is labelled 0" in driver.prose
        await driver.press("G")
        assert "FAIL calibration" in driver.screen and len(rows_of(sample / PROBES)) == 2


async def test_separable_probes_draw_no_curve(sample):
    write_probes(sample / PROBES, [("handle this error", ERRORS, 1), ("bake a cake", ERRORS, 0)])
    async with running(sample, (120, 36)) as driver:
        await driver.press("C")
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
        await driver.type(str(path))
        await driver.press("enter")
        assert "squash my last three commits" in driver.screen and "seen.txt:1" in driver.screen


async def test_two_open_apps_lose_no_label(sample):
    count = len(rows_of(sample / PROBES))
    async with running(sample) as one:
        await one.press("L")
        async with running(sample) as other:
            await other.press("L", "s", "0")
        one.app.records.label("a prompt of its own", ERRORS, 0)
        await one.until(lambda: one.studio.scores.fit.n == count + 2)


async def test_the_gate_follows_the_draft_and_reverts_single_words(sample, cli):
    commit_all(sample)
    cli(sample, "edit", ERRORS, "--remove", "logging", "--add", "banana", "--write")
    async with running(sample, (120, 36)) as driver:
        await driver.go_to("docs/readme")
        await driver.press("e", "end", "ctrl+u", "x", "tab", "end", "ctrl+u", "enter", "G")
        assert "The draft fails" in driver.screen and "FAIL way_recall" in driver.screen
        await driver.press("r")
        assert "save or revert the draft first" in driver.screen
        await driver.press("u", "c", "enter")
        assert "1 way changed since HEAD" in driver.screen and "− logging" in driver.screen
        assert "+ banana" in driver.screen
        await driver.press("enter")
        while not driver.line_with("▌").count("banana"):
            await driver.press("down")
        await driver.press("space")
        assert "+ banana" not in driver.screen and "− logging" in driver.screen
        assert "banana" not in driver.studio.wording(ERRORS).alias.text
