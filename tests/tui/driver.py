"""Driving the app with Textual's Pilot. Tests see it as an author does: by keys and the screen."""

import asyncio
import contextlib
import re
import time
import unicodedata

from textual import events
from textual.keys import KEY_NAME_REPLACEMENTS

from alias_tui.model.turn import Turn
from alias_tui.project import ProjectOptions
from alias_tui.project.state import EncoderHost
from alias_tui.tui.app import AliasApp
from alias_tui.tui.messages import OpenWay
from tests.encoders import FakeEncoder, kept_encoder
from tests.tui import internals

_GIVE_UP_SECONDS = 100  # This guards against hanging, and is no test of speed.
_POLL_SECONDS = 0.005


def make_app(root, *, fake=True, bar=0.3, encoder=None, transcripts=None, **options):
    """Make the app. On the fake encoder it has a fixed bar, unless `bar` is None."""
    if fake:
        options = {"model": "fake", "calibration": bar and (10, -10 * bar), **options}
    open_encoder = encoder or (FakeEncoder if fake else kept_encoder)
    app = AliasApp(
        ProjectOptions(root, **options),
        transcripts,
        lambda report: EncoderHost(report, open_encoder),
    )
    app.animation_level = "none"
    return app


@contextlib.asynccontextmanager
async def running(root, size=(80, 24), *, settle=True, **options):
    """Run the app, and give its driver. The options are those of `make_app`."""
    async with make_app(root, **options).run_test(size=size) as pilot:
        driver = Driver(pilot)
        if settle:
            await driver.settle()
        yield driver


class Driver:
    def __init__(self, pilot):
        self.app, self.pilot, self.session = pilot.app, pilot, pilot.app.session

    @property
    def screen(self):
        """The text that the terminal shows."""
        return "".join(f"{line}\n" for line in internals.painted_lines(self.app))

    @property
    def prose(self):
        """The screen's text with wrapped lines joined."""
        return " ".join(re.sub("[│▐▌▏]", " ", self.screen).split())

    @property
    def selected(self):
        """The row under the cursor of the list in focus."""
        rows = (re.search("▌([^│▐]*)", line) for line in self.screen.splitlines())
        return " ".join(" ".join(row[1] for row in rows if row).split())

    @property
    def project(self):
        return self.session.project

    def alias(self, way):
        return self.project.edit_of(way).alias.text

    def line_with(self, text):
        return next((line for line in self.screen.splitlines() if text in line), "")

    def shows_in_order(self, *texts):
        offsets = [self.screen.find(text) for text in texts]
        return -1 not in offsets and offsets == sorted(offsets)

    async def until(self, condition):
        deadline = time.monotonic() + _GIVE_UP_SECONDS
        while time.monotonic() < deadline:
            if self._has_messages():
                await asyncio.sleep(0)
            elif condition():
                return
            else:
                assert not self.app.return_code, "The app has crashed."
                await asyncio.sleep(_POLL_SECONDS)
        raise AssertionError(f"It never happened:\n{self.screen}")

    async def settle(self):
        """Wait until no key, message or worker is left."""
        await self.until(self._is_idle)

    async def press(self, *keys):
        """Press keys one at a time, and let the app finish with each."""
        for key in keys:
            await self.burst(key)

    async def type(self, text):
        await self.burst(*text)

    async def burst(self, *inputs):
        """Send keys all at once, as a fast typist does. A `Paste` may be among them."""
        self.send(*inputs)
        await self.settle()

    def send(self, *inputs):
        for given in inputs:
            self.app.post_message(given if isinstance(given, events.Paste) else _key_event(given))

    async def select(self, text, key="down"):
        """Move the cursor until its row has `text`."""
        for _ in range(200):
            if text in self.selected:
                return await self.settle()
            self.send(key)
            await self.until(lambda: not self.app.keys_waiting)
        raise AssertionError(f"No row has {text}:\n{self.screen}")

    async def click_on(self, text):
        y, line = next((y, line) for y, line in enumerate(self.screen.splitlines()) if text in line)
        await self.pilot.click(offset=(line.index(text) + 1, y))
        await self.settle()

    async def open_way(self, way, prompt=None, word=None):
        self.app.post_message(OpenWay(way, prompt and Turn.typed(prompt), word))
        await self.settle()

    def _has_messages(self):
        """Say whether any widget has a message to handle, now or after the next layout."""
        if not internals.has_ready_tasks():
            internals.start_next_frame(self.app)
        return internals.has_ready_tasks()

    def _is_idle(self):
        if self.app.return_code is not None:
            return True
        workers = [worker for worker in self.app.workers if not worker.is_finished]
        has_begun = any(worker.group == "keys" for worker in workers)
        return has_begun and not self.app.keys_waiting and all(map(_waits_for_the_user, workers))


def _waits_for_the_user(worker):
    return not {"handle_keys", "push_screen_wait"}.isdisjoint(internals.awaited_functions(worker))


def _key_event(key):
    """Name a character as the terminal's driver names it."""
    if len(key) > 1 or key.isalnum():
        return events.Key(key, " " if key == "space" else None)
    name = re.sub("[- ]", "_", unicodedata.name(key).lower())
    return events.Key(KEY_NAME_REPLACEMENTS.get(name, name), key)
