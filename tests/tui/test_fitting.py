"""What the screens keep when room is short, and that repainting in part leaves nothing stale."""

import re

from tests.files import write_probes, write_rows, write_way
from tests.tui.driver import running
from tests.tui.kitchen import REVIEWS, add_fit, add_reviews
from tests.tui.tabs.cafe import make_cafe


def add_many_misfires(root):
    rows = [{"text": f"oven oven oven n{number}", "wanted": []} for number in range(150)]
    write_rows(root / REVIEWS, [*rows, {"text": "kettle please", "wanted": ["tea"]}])
    return root


async def test_a_narrow_header_keeps_net_and_every_total(kitchen):
    async with running(add_many_misfires(kitchen)) as app:
        await app.open_way("bread", word="oven")
        await app.press("x")
        header = " ".join(app.screen.partition("╭")[0].split())
        outcome = app.project.outcome
        before, after = outcome.totals
        assert f"net +{outcome.net:g} · misfires {before.misfires}→{after.misfires}" in header
        assert f"wanted {after.wanted_firing} of 1" in header and "bleed 1→0 A why" in header


async def test_a_ways_figures_stay_beside_its_id_however_long_that_is(kitchen):
    way = "a-folder-with-a-long-name/and-another-inside-it/scones"
    write_way(kitchen, way, "Bake scones", "scones oven")
    async with running(add_many_misfires(kitchen), (160, 48)) as app:
        await app.open_way(way, word="oven")
        await app.press("x")
        assert re.search(r"●…\S*/scones +150→0 ", app.screen)


async def test_blamed_words_are_whole_and_have_no_punctuation(tmp_path):
    words = "extraordinarily, incomprehensibly, uncharacteristically,"
    write_way(tmp_path, "wordy", f"{words} long", "speech")
    write_way(tmp_path, "other", "Another", "thing")
    prompt = "extraordinarily, incomprehensibly, uncharacteristically,"
    write_probes(tmp_path / "probes/intents.jsonl", [(prompt, "other", 1)])
    async with running(tmp_path) as app:
        await app.open_way("wordy", prompt)
        assert re.search(r"raised most by \w+ \+0", app.screen) and ',"' not in app.screen
        await app.press("B")
        blame = app.screen.partition("to blame:")[2]
        assert all(re.search(rf"{word} \+0\.\d\d", blame) for word in re.findall(r"\w+", words))


async def test_calibration_names_each_column_at_80_columns(kitchen):
    async with running(add_fit(add_reviews(kitchen)), bar=None) as app:
        await app.press("C")
        assert re.search("bar +misfires +wanted +firing +bleed +net", app.screen)
        assert re.search("pairs misordered +lowest intent +highest negative", app.screen)


async def test_the_lines_that_are_repainted_give_the_same_screen_as_a_whole_repaint(tmp_path):
    async with running(make_cafe(tmp_path), (120, 36)) as app:
        for key in ("right", "space", "down", "tab", "u", "B", "enter", "down", "C", "down", "W"):
            await app.press(key)
            in_part = app.app.export_screenshot(simplify=True)
            for widget in app.app.screen.query("*"):
                widget.refresh()
            await app.settle()
            assert app.app.export_screenshot(simplify=True) == in_part, key
