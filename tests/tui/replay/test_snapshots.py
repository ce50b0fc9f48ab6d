"""Each view and dialog of the Replay tab, on a small screen and on a large one."""

from pathlib import Path

import pytest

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


@pytest.mark.parametrize("screen", KEYS_BY_SCREEN)
def test_screen(matches_snapshot, reviewed, screen):
    assert matches_snapshot(reviewed, *KEYS_BY_SCREEN[screen], bar=BAR, transcripts=[Path("talks")])


@pytest.mark.parametrize("keys", [[], ["enter"]], ids=["offer", "path"])
def test_screen_before_a_replay(matches_snapshot, root, keys):
    assert matches_snapshot(root, *keys, bar=BAR)
