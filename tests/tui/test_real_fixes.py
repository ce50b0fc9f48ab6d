"""An author's fixes from start to finish, with the real model."""

import re

from alias_tui.project.editing import WayRewrite
from tests.files import (
    ADR,
    DEBUG_LOGGING,
    ERRORS,
    IMPLEMENT,
    changed_files,
    contents,
    rows_of,
    write_rows,
)
from tests.projects import real_project
from tests.tui.driver import running
from tests.tui.kitchen import REVIEWS

BRANCHING = "softwaredev/delivery/branching"


async def test_the_first_real_fix_takes_a_few_keys_and_says_which_fires_stop(real, conversations):
    # Reviewed turns are private, so every run embeds them. These few take a second.
    rows = rows_of(conversations / "reviews.jsonl")
    commands = [row for row in rows if row["text"].startswith("git ")][:60]
    write_rows(real / REVIEWS, commands + [row for row in rows if BRANCHING in row["wanted"]])
    before = contents(real)
    async with running(real, fake=False) as app:
        assert re.match(r" misfires \d+ · .*wanted \d+ of", app.screen.splitlines()[1])
        assert "branching" in app.selected
        shift = app.project.edit(BRANCHING, WayRewrite(remove=["git"])).outcome.changes.total
        assert shift.misfires_stop > 0 and shift.wanted_stop == 0
        assert "▼Git" in app.screen and '"git" causing bleed' in app.screen
        assert f"misfires −{shift.misfires_stop} " in app.line_with("without it")
        await app.press("space")
        assert "✗Git" in app.screen and " BETTER  net +" in app.screen
        heading = app.line_with("this way's net")
        assert f"misfires −{shift.misfires_stop}" in heading and "no wanted lost" in heading
        await app.press("ctrl+s", "enter")
    [name] = changed_files(real, before)
    assert contents(real)[name] == before[name].replace(b"Git branch", b"branch", 1)


async def test_the_adr_prompt_lands_on_the_word_that_fires_implement(real):
    async with running(real, (120, 36), fake=False, matcher="single") as app:
        assert "bar 0.325 · AUC 0.920" in app.screen
        await app.open_way(IMPLEMENT, ADR)
        assert "0.592→0.320≈ stops firing" in app.line_with("this turn")
        await app.press("space")
        assert re.search(r"bleed stops +0\.592→0\.320≈ p 0\.98→0\.49 » write an adr", app.screen)
        assert re.search(r"intent stops +0\.533→0\.307≈ .* adr 21 is accepted", app.screen)
        assert app.shows_in_order("aliases, at the old bar", "refit, bar 0.325→0.322")
        assert "adjacent 5→4.8▼" in app.screen


async def test_a_prompt_of_the_sample_is_stopped_and_the_header_agrees_with_the_outcome(sample):
    async with running(sample, (120, 36), fake=False) as app:
        assert "firing 188 of 273 · bleed 65" in app.screen
        await app.open_way(ERRORS, DEBUG_LOGGING)
        await app.press("x")
        assert "turn stops" in app.line_with(f"» {DEBUG_LOGGING}")
        header = app.screen.splitlines()[1]
    rewrite = WayRewrite(remove=["logging"], everywhere=True)
    outcome = real_project(sample).edit(ERRORS, rewrite).outcome
    assert outcome.verdict.upper() in header and f"{outcome.totals[1].bleed} " in header
