"""Background work: an async worker awaits a thread, and then shows the result.

    @work(group="blame", exclusive=True)
    async def find_blame(self, project, way, turn):
        blames = await in_thread(lambda: project.blame(way, turn))
        self.show_blames(blames)

A newer worker of an exclusive group cancels the older one at its `await`, so a stale result is
never shown. Textual's own thread workers are not used, because quitting waits for them.
"""

import asyncio
import contextvars
import functools
import threading
import time
from collections.abc import Awaitable, Callable
from concurrent.futures import Future
from typing import Any, Concatenate, ParamSpec, TypeVar

import textual
from textual.dom import DOMNode
from textual.worker import Worker, get_current_worker

from alias_tui.errors import UserError
from alias_tui.tui.messages import WorkRefused
from alias_tui.tui.ordered_keys import OrderedKeysApp

T = TypeVar("T")
P = ParamSpec("P")
Node = TypeVar("Node", bound=DOMNode)

# A key is handled and painted within this many seconds, if no other thread competes with it.
_PAINT_SECONDS = 0.05
_TYPING_PAUSE_SECONDS = 0.15


def work(
    *, group: str = "default", exclusive: bool = False
) -> Callable[
    [Callable[Concatenate[Node, P], Awaitable[T]]], Callable[Concatenate[Node, P], Worker[T | None]]
]:
    """Do as `textual.work` does, but show an error that the user can mend as a message."""

    def decorate(method: Callable[..., Awaitable[T]]) -> Callable[..., Worker[T | None]]:
        @functools.wraps(method)
        async def reporting_errors(node: DOMNode, *args: Any, **kwargs: Any) -> T | None:
            try:
                return await method(node, *args, **kwargs)
            except (UserError, OSError) as error:
                node.app.post_message(WorkRefused(error))
                return None

        # With no description, Textual would make one from the repr of every argument.
        return textual.work(group=group, exclusive=exclusive, description=group)(reporting_errors)

    return decorate


async def in_thread(call: Callable[[], T], *, holds_keys: bool = False) -> T:
    """Make a blocking call from a worker, in a thread that quitting does not wait for.

    With `holds_keys`, keys that are typed meanwhile wait up to a second for the result.
    """
    future: Future[T] = Future()

    def run() -> None:
        if future.set_running_or_notify_cancel():
            try:
                future.set_result(call())
            except BaseException as error:  # The worker raises it again.
                future.set_exception(error)

    result, app = asyncio.wrap_future(future), get_current_worker().node.app
    if holds_keys and isinstance(app, OrderedKeysApp):
        app.hold_keys_for(result)
    threading.Thread(target=contextvars.copy_context().run, args=[run], daemon=True).start()
    return await result


async def after_the_paint() -> None:
    """Wait at the start of a worker, so that it does not slow the key that started it."""
    await asyncio.sleep(_PAINT_SECONDS)


async def pause_in_typing() -> None:
    """Wait at the start of an exclusive worker, so that only the last of quick keys is served."""
    await asyncio.sleep(_TYPING_PAUSE_SECONDS)


def stop_if_cancelled(*, is_urgent: bool = False) -> None:
    """End a long call of `in_thread` early, if its worker has been cancelled.

    Unless the call is urgent, it also waits here for the paint of a key that has just come,
    because a busy thread takes half of the interpreter's time from the screen.
    """
    worker = get_current_worker()
    app = worker.node.app
    if not is_urgent and isinstance(app, OrderedKeysApp):
        time.sleep(max(0, app.last_input_time + _PAINT_SECONDS - time.monotonic()))
    if worker.is_cancelled:
        raise asyncio.CancelledError
