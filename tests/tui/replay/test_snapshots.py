"""Each view and dialog of the Replay tab, on a small screen and on a large one."""

from pathlib import Path

import pytest
from textual.widgets import Footer

from tests.tui.replay.made import BAR

KEYS_BY_SCREEN = {
    "busiest": [],
    "groups": ["space", "enter"],
    "conversations": ["space", "c", "enter"],
    "effect": ["space", "e"],
    "queue": ["r", "enter"],
    "way-picker": ["r", "w"],
    "whole-turn": ["r", "z"],
    "list": ["l"],
    "card": ["l", "enter"],
    "share": ["l", "a"],
    "forget": ["Z"],
}


async def hide_footer_behind_a_dialog(driver):
    """Textual's footer may be caught half rebuilt when a dialog opens over it."""
    main_screen, *dialogs = driver.app.screen_stack
    if dialogs:
        main_screen.query_one(Footer).visible = False
        driver.app.screen.refresh()
        await driver.settle()


@pytest.mark.parametrize("screen", KEYS_BY_SCREEN)
def test_screen(matches_snapshot, reviewed, screen):
    steps = [*KEYS_BY_SCREEN[screen], hide_footer_behind_a_dialog]
    assert matches_snapshot(reviewed, *steps, bar=BAR, transcripts=[Path("talks")])


@pytest.mark.parametrize("keys", [[], ["enter"]], ids=["offer", "path"])
def test_screen_before_a_replay(matches_snapshot, root, keys):
    assert matches_snapshot(root, *keys, hide_footer_behind_a_dialog, bar=BAR)
