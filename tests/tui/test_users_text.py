"""Users' text stays text, no run of keys breaks the app, and every key is explained."""

import random

import pytest

from alias_tui.tui.flows.help import actions_of
from alias_tui.tui.palette import ActionProvider
from alias_tui.tui.tabs.tab import TABS, tab_class
from tests.files import (
    NASTY,
    NASTY_YAML,
    PROBES,
    way_file,
    write,
    write_panel,
    write_probes,
    write_rows,
    write_way,
)
from tests.tui.driver import running
from tests.tui.kitchen import REVIEWS


@pytest.fixture
def hostile(tmp_path):
    for way in ("[red]a", "日本語/b"):
        write_way(tmp_path, way, NASTY_YAML, NASTY_YAML, "pattern: '[b]'\n", NASTY)
    write(way_file(tmp_path, "[b"), "---\n[b: [\n")
    write_probes(tmp_path / PROBES, [(f"{NASTY} so", "[red]a", 1), (f"{NASTY} too", "[red]a", 0)])
    write_panel(tmp_path, {"off_topic": [f"{NASTY} again"], "[b": [f"{NASTY} more"]})
    write_rows(tmp_path / REVIEWS, [{"text": f"{NASTY} really", "wanted": []}])
    return tmp_path


async def test_markup_and_escapes_stay_text_in_ways_and_in_every_dialog(hostile):
    tour = (
        "e escape space ctrl+s escape A enter escape escape v b escape c escape F escape "
        "q escape P escape"
    )
    async with running(hostile, (100, 30)) as app:
        await app.open_way("[red]a")
        for key in tour.split():
            await app.press(key)
            screen = app.screen
            assert not set("\x1b\x9b") & set(screen), key
            assert "[b" in screen and "[red]a" in screen, key
        await app.open_way("[red]a", f"{NASTY} once more")
        assert "» [b red]x[/] :smile: ␛]0;title" in app.screen
        await app.press("0")
        assert "Labelled 0 for [red]a" in app.screen


@pytest.mark.every_frame
@pytest.mark.footer
@pytest.mark.parametrize("size", [(30, 8), (80, 24)])
async def test_no_run_of_keys_breaks_it(hostile, size):
    keys = [*"WWWHPDFRUANXabceimnoprtuvwx01<>?/!", "space", "tab", "up", "down", "left", "right"]
    keys += ["ctrl+s", "enter", "enter", *["escape"] * 12]
    seeded = random.Random(size[0])
    async with running(hostile, size) as app:
        app.send(*seeded.choices(keys, k=60))
        await app.settle()
        assert app.app.is_running and app.app.return_code is None


async def test_every_action_exists_and_is_in_the_palette_and_the_help(tea):
    async with running(tea, (110, 130)) as app:
        titles = [hit.text async for hit in ActionProvider(app.app.screen).discover()]
        owners = {"": type(app.app)} | {f"{name}: ": tab_class(name) for name in TABS}
        for prefix, owner in owners.items():
            for binding in actions_of(owner):
                assert prefix + binding.tooltip in titles
                assert hasattr(owner, "action_" + binding.action.partition("(")[0])
        await app.press("?")
        help_text = app.prose
        for binding in (*actions_of(owners[""]), *actions_of(owners["Ways: "])):
            assert binding.tooltip in help_text
        assert app.app.tab.HELP[:40] in help_text and "close call" in help_text


async def test_the_palette_runs_an_action_by_its_name(tea):
    async with running(tea) as app:
        await app.press("ctrl+p")
        await app.type("files in use")
        await app.until(lambda: "key: F" in app.screen)
        await app.press("enter")
        await app.until(lambda: "Files in use" in app.screen)
