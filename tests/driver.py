"""Driving the app with Textual's Pilot. Tests see it as an author does: by keys and the screen."""

import contextlib
import io
import re
import unicodedata

from rich.console import Console
from textual import events
from textual.keys import KEY_NAME_REPLACEMENTS

from alias_tui.storage.prompts import Prompt
from alias_tui.matching.registry import MATCHERS
from alias_tui.evaluation.curve import Curves
from alias_tui.embedding.encoder_process import EncoderProcess
from alias_tui.embedding.model import Model
from alias_tui.tui.app import AliasApp
from tests.support import FAKE, FakeEncoder, load

_GIVE_UP_AFTER = 12000  # Turns of the event loop: a guard against hanging, not a speed test.


class Driver:
    def __init__(self, app, pilot):
        self.app, self.pilot = app, pilot

    @property
    def screen(self):
        """The text that the terminal shows."""
        console = Console(width=self.app.size.width, file=io.StringIO(), color_system=None)
        # Textual has no public way to read a screen as text.
        console.print(self.app.screen._compositor.render_update(full=True, simplify=True))
        return console.file.getvalue()

    @property
    def prose(self):
        """The screen with wrapped lines joined."""
        return " ".join(re.sub("[│▐▌▏]", " ", self.screen).split())

    @property
    def selected(self):
        """The row under the cursor of the list in focus."""
        rows = (re.search("▌([^│▐]*)", line) for line in self.screen.splitlines())
        return " ".join(" ".join(row[1] for row in rows if row).split())

    @property
    def state(self):
        return self.app.session.state

    def alias(self, way):
        return self.state.edit_of(way).alias.text

    def line_with(self, text):
        return next((line for line in self.screen.splitlines() if text in line), "")

    def in_order(self, *texts):
        places = [self.screen.find(text) for text in texts]
        return -1 not in places and places == sorted(places)

    async def until(self, condition):
        for _ in range(_GIVE_UP_AFTER):
            await self.pilot.pause(0.01)
            if condition():
                return
            assert not self.app.return_code, "the app has crashed"
        raise AssertionError(f"never happened:\n{self.screen}")

    async def settle(self):
        """Wait until no key or job is left, and the last one's result has started no other."""

        def is_idle():
            session = self.app.session
            return session.is_closed or not (session.jobs.busy or self.app.keys_waiting)

        while True:
            await self.until(is_idle)
            await self.pilot.pause()
            if is_idle():
                return

    async def press(self, *keys):
        for key in keys:
            await self.burst(key)

    async def type(self, text):
        await self.burst(*text)

    async def burst(self, *inputs):
        """All at once, as from a fast typist. A `Paste` may be among the keys."""
        self.send(*inputs)
        await self.settle()

    def send(self, *inputs):
        for given in inputs:
            self.app.post_message(given if isinstance(given, events.Paste) else _key(given))

    async def select(self, text, key="down"):
        """Move the cursor until its row has `text`."""
        for _ in range(200):
            if text in self.selected:
                return
            self.send(key)
            await self.until(lambda: not self.app.keys_waiting)
        raise AssertionError(f"no row has {text}:\n{self.screen}")

    async def click_on(self, text):
        y, line = next((y, s) for y, s in enumerate(self.screen.splitlines()) if text in s)
        await self.pilot.click(offset=(line.index(text) + 1, y))
        await self.settle()

    async def go_to(self, way, prompt=None):
        self.app.context.open_way(way, prompt and Prompt(prompt))
        await self.settle()


def _key(key):
    """A character is named as the terminal's driver names it."""
    if len(key) > 1 or key.isalnum():
        return events.Key(key, " " if key == "space" else None)
    name = re.sub("[- ]", "_", unicodedata.name(key).lower())
    return events.Key(KEY_NAME_REPLACEMENTS.get(name, name), key)


@contextlib.asynccontextmanager
async def running(
    root,
    size=(80, 24),
    *,
    fake=False,
    encoder=None,
    curves=None,
    matcher=None,
    settle=True,
    **chosen,
):
    model = FAKE if fake else Model.choose()
    app = AliasApp(
        load(root, **chosen),
        curves or Curves.find(model, None, None),
        lambda lane: Curves(Model.choose(lane=lane)),
        matcher and MATCHERS[matcher],
        encoder or (FakeEncoder if fake else EncoderProcess),
    )
    async with app.run_test(size=size) as pilot:
        driver = Driver(app, pilot)
        await pilot.pause()
        if settle:
            await driver.settle()
        yield driver
