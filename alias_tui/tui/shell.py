"""What the app needs of Textual beyond its defaults: keys in order, and refusals as messages."""

from collections.abc import Callable, Mapping
from typing import TypeVar

from textual import events
from textual.actions import ActionParseResult
from textual.app import App
from textual.command import CommandPalette
from textual.dom import DOMNode
from textual.message import Message
from textual.widget import AwaitMount

from alias_tui.errors import UserError
from alias_tui.tui.dialogs import Dialog
from alias_tui.tui.palette import Palette
from alias_tui.tui.widgets.entry import Entry

T = TypeVar("T")


class Delivery(Message):
    """A call from another thread."""

    def __init__(self, call: Callable[[], None]) -> None:
        super().__init__()
        self.call = call


class Shell(App[None]):
    def __init__(self) -> None:
        super().__init__()
        self.palette = Palette(self.get_css_variables())
        self.message: tuple[str, str] | None = None
        self.is_leaving = False
        self._opening: AwaitMount | None = None

    def show_frame(self) -> None:
        raise NotImplementedError

    def on_mount(self) -> None:
        self.theme_changed_signal.subscribe(self, self._repaint)

    def _repaint(self, _: object) -> None:
        self.palette = Palette(self.get_css_variables())
        for screen in self.screen_stack:
            screen.query("*").refresh()

    def deliver(self, call: Callable[[], None]) -> None:
        self.post_message(Delivery(call))

    def on_delivery(self, delivery: Delivery) -> None:
        if not self.is_leaving and self.is_running:
            self.attempt(delivery.call)

    def tell(self, message: str, tone: str = "") -> None:
        """Say something in place of the footer, until the next key."""
        self.message = (message, tone)
        self.show_frame()

    def attempt(self, call: Callable[[], object]) -> None:
        try:
            call()
        except UserError as error:
            self.tell(str(error), "bad")

    def ask(self, dialog: Dialog[T], then: Callable[[T], object] = lambda _: None) -> None:
        """Show `dialog`, and pass on its answer unless it was cancelled."""
        dialog.answered = lambda answer: self.attempt(lambda: then(answer))
        self._opening = self.push_screen(dialog)

    async def on_event(self, event: events.Event) -> None:
        if isinstance(event, events.Key | events.MouseDown) and not event.is_forwarded:
            if self.message:
                self.message = None
                self.show_frame()
            if isinstance(event, events.Key) and not isinstance(self.screen, CommandPalette):
                await self._press(event)
                return
        await super().on_event(event)

    async def _press(self, event: events.Key) -> None:
        """Finish each key before the next is looked at.

        Textual queues a key at the focused widget, so keys typed quickly after one that opens a
        text box would go to the widget before it, and act there as commands.
        """
        if self.is_leaving:
            return
        self.app_focus = True
        if self._opening:
            opening, self._opening = self._opening, None
            await opening
        if self.focused is None:
            self.screen.focus_next()
        if isinstance(self.focused, Entry) and event.is_printable and event.character:
            self.focused.replace(event.character, *self.focused.selection)
        elif isinstance(self.screen, Dialog) and self.screen.takes(event.key):
            pass
        elif active := self.screen.active_bindings.get(event.key):
            await self.run_action(active.binding.action, active.node)

    async def run_action(
        self,
        action: "str | ActionParseResult",
        default_namespace: DOMNode | None = None,
        namespaces: Mapping[str, DOMNode] | None = None,
    ) -> bool:
        """Any action may refuse by raising UserError."""
        try:
            return await super().run_action(action, default_namespace, namespaces)
        except UserError as error:
            self.tell(str(error), "bad")
            return True
