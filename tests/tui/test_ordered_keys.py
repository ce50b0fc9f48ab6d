"""A key or a paste goes to the dialog that the key before it opened."""

import asyncio

from textual.events import Paste

from alias_tui.tui import ordered_keys
from alias_tui.tui.forms import FormDialog
from tests.tui.driver import running
from tests.tui.tabs.cafe import make_cafe


async def test_a_paste_waits_for_a_dialog_whose_result_has_only_just_come(kitchen):
    async with running(kitchen) as app:
        result = asyncio.Future()
        result.add_done_callback(
            lambda _: app.app.push_screen(FormDialog("Late", "Type.", {"": ""}, str))
        )
        app.app.hold_keys_for(result)
        await app.app.on_event(Paste("pasted in time"))
        result.set_result(None)
        await app.settle()
        assert "pasted in time" in app.screen


async def test_a_reason_lands_in_its_dialog_even_if_no_key_can_be_held(tmp_path, monkeypatch):
    async with running(make_cafe(tmp_path)) as app:
        await app.press("B")
        monkeypatch.setattr(ordered_keys, "_LONGEST_HOLD_SECONDS", 0)
        await app.burst("a", Paste("they share an oven"))
        assert "they share an oven" in app.screen


async def test_a_tabs_key_does_not_switch_tabs_behind_a_dialog(kitchen):
    async with running(kitchen) as app:
        await app.press("i", "f6", "escape")
        assert app.app.tab.id == "Ways"
