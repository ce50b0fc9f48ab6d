"""An app that finishes with each key or paste before it looks at the next.

Textual queues a key at the widget in focus when it arrives. Keys typed quickly after one that
opens a text box would so go to the widget before it, and act there as commands.
"""

import asyncio
import contextlib
from collections.abc import Sequence

from textual import events
from textual.app import App
from textual.message_pump import MessagePump

_MOST_ROUNDS = 6
_CLOSING_SECONDS = 0.05


class OrderedKeysApp(App[None]):
    def __init__(self, *, ansi_color: bool | None = None) -> None:
        super().__init__(ansi_color=ansi_color)
        self._typed: asyncio.Queue[events.Event] = asyncio.Queue()
        self.keys_waiting = 0

    async def before_input(self) -> None:
        """Called before each key or paste is handed to Textual."""

    async def flush_messages(self) -> None:
        await self._settle([])

    async def on_event(self, event: events.Event) -> None:
        if isinstance(event, events.Key | events.Paste) and not event.is_forwarded:
            self.keys_waiting += 1
            self._typed.put_nowait(event)
        else:
            await super().on_event(event)

    async def handle_keys(self) -> None:
        """Runs as a task of its own, so that the app's own queue keeps moving."""
        await self.flush_messages()
        while event := await self._typed.get():
            await self.before_input()
            passing = list((self.focused or self.screen).ancestors_with_self)
            with self.batch_update():  # One paint for all that the key changes.
                await super().on_event(event)
                await self._settle(passing)
            self.screen.check_idle()
            self.keys_waiting -= 1

    async def _settle(self, nodes: Sequence[MessagePump]) -> None:
        """Waits until `nodes`, and those that the focus is in, have nothing left to do."""
        quiet = 0
        for _ in range(_MOST_ROUNDS):
            focus = (self.focused or self.screen).ancestors_with_self
            nodes = [*(node for node in nodes if node not in focus), *focus]
            for node in nodes:
                await _flushed(node)
            is_moved = focus != (self.focused or self.screen).ancestors_with_self
            quiet = 0 if is_moved else quiet + 1
            if quiet == 2:  # One round carries the key, and the next what its action posted.
                break


async def _flushed(node: MessagePump) -> None:
    reached = asyncio.Event()
    is_queued = node.call_later(reached.set)
    while is_queued and not reached.is_set():
        with contextlib.suppress(TimeoutError):
            async with asyncio.timeout(_CLOSING_SECONDS):
                await reached.wait()
        is_queued = node.is_running  # A node that closes drops its queue.
