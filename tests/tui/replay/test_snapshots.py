"""Each view and dialog of the Replay tab, on a small screen and on a large one."""

from pathlib import Path

import pytest

from tests.tui.replay.made import BAR

VIEWS = {
    "busiest": [],
    "list": ["l"],
    "groups": ["b", "space", "enter"],
    "conversations": ["c", "enter"],
    "effect": ["e"],
    "queue": ["u", "r", "enter"],
}
DIALOGS = {
    "forget": ["Z"],
    "card": ["escape", "l", "enter"],
    "share": ["escape", "a"],
    "way-picker": ["escape", "r", "w"],
    "whole-turn": ["escape", "z"],
}


@pytest.mark.footer
async def test_views(pictures, reviewed):
    async with pictures.running(reviewed, bar=BAR, transcripts=[Path("talks")]):
        await pictures.tour(VIEWS)


async def test_dialogs(pictures, reviewed):
    async with pictures.running(reviewed, bar=BAR, transcripts=[Path("talks")]):
        await pictures.tour(DIALOGS)


@pytest.mark.footer
async def test_before_a_replay(pictures, root):
    async with pictures.running(root, bar=BAR):
        await pictures.take("offer")


async def test_asking_for_a_path(pictures, root):
    async with pictures.running(root, bar=BAR):
        await pictures.take("path", "enter")
