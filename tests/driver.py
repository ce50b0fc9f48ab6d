"""Driving the app with Textual's Pilot."""

import contextlib

from alias_tui.scoring.curve import Curves
from alias_tui.scoring.encoder_process import EncoderProcess
from alias_tui.scoring.model import Model
from alias_tui.tui.app import AliasApp
from tests.support import FAKE, FakeEncoder, load

_GIVE_UP_AFTER = 6000  # Turns of the event loop: a guard against hanging, not a speed test.


class Driver:
    def __init__(self, app, pilot):
        self.app, self.pilot, self.studio = app, pilot, app.studio

    @property
    def screen(self):
        """The text that the terminal shows."""
        strips = self.app.screen._compositor.render_strips()
        return "\n".join(strip.text for strip in strips)

    @property
    def prose(self):
        """The screen with wrapped lines joined."""
        return " ".join(self.screen.replace("│", " ").replace("▐", " ").split())

    def line_with(self, text):
        return next(line for line in self.screen.splitlines() if text in line)

    async def until(self, condition):
        for _ in range(_GIVE_UP_AFTER):
            await self.pilot.pause()
            if condition():
                return
        raise AssertionError(f"never happened:\n{self.screen}")

    async def settle(self):
        """Wait until no job is running, and the last one's result has started no other."""
        while True:
            await self.until(lambda: not self.studio.jobs.busy)
            await self.pilot.pause()
            if not self.studio.jobs.busy:
                return

    async def press(self, *keys):
        for key in keys:
            await self.pilot.press(key)
            await self.settle()

    async def type(self, text):
        await self.pilot.press(*text)
        await self.settle()

    async def click_on(self, text):
        y, line = next((y, s) for y, s in enumerate(self.screen.splitlines()) if text in s)
        await self.pilot.click(offset=(line.index(text) + 1, y))
        await self.settle()

    async def go_to(self, way, prompt=None):
        self.app.go_to_way(way, prompt)
        await self.settle()


@contextlib.asynccontextmanager
async def running(root, size=(80, 24), *, fake=False, encoder=None, curves=None, settle=True):
    model = FAKE if fake else Model.choose()
    app = AliasApp(
        load(root),
        curves or Curves.find(model, None, None),
        lambda lane: Curves(Model.choose(lane=lane)),
        encoder or (FakeEncoder if fake else EncoderProcess),
    )
    async with app.run_test(size=size) as pilot:
        driver = Driver(app, pilot)
        await (driver.settle() if settle else pilot.pause())
        yield driver
