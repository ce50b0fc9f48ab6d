"""Driving the app with Textual's Pilot. Tests see it as an author does: by keys and the screen."""

import asyncio
import contextlib
import io
import re
import unicodedata

from rich.console import Console
from textual import events
from textual.keys import KEY_NAME_REPLACEMENTS

from alias_tui.model.turn import Turn
from alias_tui.project import ProjectOptions
from alias_tui.project.state import EncoderHost
from alias_tui.tui.app import AliasApp
from alias_tui.tui.messages import OpenWay
from tests.encoders import FakeEncoder, kept_encoder

_MOST_POLLS = 20_000  # This guards against hanging, and is no test of speed.
_POLL_SECONDS = 0.005


def make_app(root, *, fake=True, bar=0.3, encoder=None, transcripts=None, **options):
    """Make the app. On the fake encoder it has a fixed bar, unless `bar` is None."""
    if fake:
        options = {"model": "fake", "calibration": bar and (10, -10 * bar), **options}
    open_encoder = encoder or (FakeEncoder if fake else kept_encoder)
    return AliasApp(
        ProjectOptions(root, **options),
        transcripts,
        lambda report: EncoderHost(report, open_encoder),
    )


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
        console = Console(width=self.app.size.width, file=io.StringIO(), color_system=None)
        # Textual has no public way to read a screen as text.
        console.print(self.app.screen._compositor.render_update(full=True, simplify=True))
        return console.file.getvalue()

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
        for _ in range(_MOST_POLLS):
            await asyncio.sleep(_POLL_SECONDS)
            if condition():
                return
            assert not self.app.return_code, "The app has crashed."
        raise AssertionError(f"It never happened:\n{self.screen}")

    async def settle(self):
        """Wait until no key or worker is left, and the last one's result has started no other."""
        while True:
            await self.until(self._is_idle)
            if self.app.return_code is not None:
                return
            await self.pilot.pause(0)
            await self.pilot.pause(0)
            if self._is_idle():
                return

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

    def _is_idle(self):
        if self.app.return_code is not None:
            return True
        workers = [worker for worker in self.app.workers if not worker.is_finished]
        has_begun = any(worker.group == "keys" for worker in workers)
        return has_begun and not self.app.keys_waiting and all(map(_waits_for_the_user, workers))


def _waits_for_the_user(worker):
    awaited = worker._task.get_coro()
    while hasattr(awaited, "cr_code"):
        if awaited.cr_code.co_name in ("handle_keys", "push_screen_wait"):
            return True
        awaited = awaited.cr_await
    return False


def _key_event(key):
    """Name a character as the terminal's driver names it."""
    if len(key) > 1 or key.isalnum():
        return events.Key(key, " " if key == "space" else None)
    name = re.sub("[- ]", "_", unicodedata.name(key).lower())
    return events.Key(KEY_NAME_REPLACEMENTS.get(name, name), key)
