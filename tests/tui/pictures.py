"""Comparing screens with their snapshots. `make snapshots` draws the snapshots anew.

One run of the app shows many screens, because starting it costs more than a screen does.
"""

import contextlib
from pathlib import Path

from pytest_textual_snapshot import SVGImageExtension

from tests.tui.driver import running


class Pictures:
    def __init__(self, size, snapshot, monkeypatch):
        self._size, self._snapshot, self._monkeypatch = size, snapshot, monkeypatch
        self._driver = None
        self._differing = []

    @contextlib.asynccontextmanager
    async def running(self, root, **options):
        """Run the app, give its driver, and fail at the end if any picture differed.

        The app runs inside the workspace, so that it shows no temporary path.
        """
        self._monkeypatch.chdir(root)
        async with running(Path(), self._size, **options) as self._driver:
            yield self._driver
        assert not self._differing, (
            f"These screens differ from their snapshots: {', '.join(self._differing)}. "
            "`make snapshots` records them, and git then shows what has changed."
        )

    async def take(self, name, *keys):
        """Press the keys, and compare the screen with the snapshot of this name."""
        await self._driver.burst(*keys)
        svg = self._driver.app.export_screenshot(simplify=True)
        if svg != self._snapshot(name=name, extension_class=SVGImageExtension):
            self._differing.append(name)

    async def tour(self, keys_by_name):
        """Take a picture of each screen, which its keys reach from the one before it."""
        for name, keys in keys_by_name.items():
            await self.take(name, *keys)
