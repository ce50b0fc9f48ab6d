"""An app that finishes with each key or paste before it looks at the next.

Textual queues a key at the widget that has the focus when the key arrives. Keys typed quickly
after one that opens a text box would therefore go to the earlier widget, and act as commands.
"""

import asyncio
import contextlib
import time
from collections.abc import Sequence
from typing import Any

from textual import events
from textual.app import App
from textual.message_pump import MessagePump

_MOST_ROUNDS = 6
_CLOSING_SECONDS = 0.05
_LONGEST_HOLD_SECONDS = 1.0


class OrderedKeysApp(App[None]):
    def __init__(self, *, ansi_color: bool | None = None) -> None:
        super().__init__(ansi_color=ansi_color)
        self.keys_waiting = 0
        self.last_input_time = 0.0  # This is by `time.monotonic`.
        self._typed: asyncio.Queue[events.Event] = asyncio.Queue()
        self._holds: set[asyncio.Future[Any]] = set()
        self._settled_screen: MessagePump | None = None

    def before_input(self) -> None:
        """A subclass may act here before each key or paste is handled."""

    def hold_keys_for(self, result: asyncio.Future[Any]) -> None:
        """Have keys wait up to a second for a result, so that they act on what it will show."""
        self._holds.add(result)

    async def on_event(self, event: events.Event) -> None:
        if isinstance(event, events.Key | events.Paste) and not event.is_forwarded:
            self.keys_waiting += 1
            self._typed.put_nowait(event)
        else:
            await super().on_event(event)

    async def handle_keys(self) -> None:
        """Hand over keys for ever. This runs as a worker, so the app's own queue keeps moving."""
        await self._settle([])
        while True:
            event = await self._typed.get()
            await self._wait_for_holds()
            self.last_input_time = time.monotonic()
            self.before_input()
            receivers = list((self.focused or self.screen).ancestors_with_self)
            with self.batch_update():  # All that the key changes is painted at once.
                await super().on_event(event)
                await self._settle(receivers)
            self.screen.check_idle()
            self.keys_waiting -= 1

    async def _wait_for_holds(self) -> None:
        """Wait for the results that hold keys, and then for whatever they lead to.

        A result that has only just come counts too, because its dialog is not yet open.
        """
        deadline = time.monotonic() + _LONGEST_HOLD_SECONDS
        while self._holds and time.monotonic() < deadline:
            holds, self._holds = self._holds, set()
            await asyncio.wait(holds, timeout=deadline - time.monotonic())
            await self._settle([])
        self._holds.clear()
        if self.screen is not self._settled_screen:  # A worker has opened or closed a dialog.
            await self._settle([])

    async def _settle(self, nodes: Sequence[MessagePump]) -> None:
        """Wait until `nodes`, and those that the focus is in, have nothing left to do."""
        quiet_rounds = 0
        for _ in range(_MOST_ROUNDS):
            focus = (self.focused or self.screen).ancestors_with_self
            nodes = [*(node for node in nodes if node not in focus), *focus]
            for node in nodes:
                await _flush(node)
            has_focus_moved = focus != (self.focused or self.screen).ancestors_with_self
            quiet_rounds = 0 if has_focus_moved else quiet_rounds + 1
            # One round carries the key, and the next carries what its action posted.
            if quiet_rounds == 2:
                self._settled_screen = self.screen
                break


async def _flush(node: MessagePump) -> None:
    reached = asyncio.Event()
    is_queued = node.call_later(reached.set)
    while is_queued and not reached.is_set():
        with contextlib.suppress(TimeoutError):
            async with asyncio.timeout(_CLOSING_SECONDS):
                await reached.wait()
        is_queued = node.is_running  # A node that closes drops its queue.
