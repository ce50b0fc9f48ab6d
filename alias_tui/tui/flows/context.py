"""What a flow or a tab may use: the session, and the app as Textual knows it."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeVar

from textual.app import App

from alias_tui.errors import UserError
from alias_tui.storage.prompts import Prompt
from alias_tui.tui.content import BAD, Part
from alias_tui.tui.dialogs.confirm import ConfirmDialog
from alias_tui.tui.dialogs.dialog import Dialog
from alias_tui.tui.messages import OpenWay, Tell
from alias_tui.tui.session.labeller import Labeller
from alias_tui.tui.session.session import Session

T = TypeVar("T")


@dataclass(frozen=True)
class Context:
    app: App[None]
    session: Session
    labeller: Labeller

    def tell(self, text: str, style: str = "") -> None:
        self.app.post_message(Tell(text, style))

    def open_way(self, way: str, prompt: Prompt | None = None) -> None:
        self.app.post_message(OpenWay(way, prompt))

    def attempt(self, call: Callable[[], object]) -> None:
        try:
            call()
        except UserError as error:
            self.tell(str(error), BAD)

    def ask(self, dialog: Dialog[T], then: Callable[[T], object] = lambda _: None) -> None:
        """Show `dialog`, and pass on its answer unless it was cancelled."""

        def answered(answer: T | None) -> None:
            if answer is not None:
                self.attempt(lambda: then(answer))

        self.app.push_screen(dialog, answered)

    def ask_when_ready(
        self,
        dialog: ConfirmDialog,
        describe: Callable[[], Part],
        keys: dict[str, str],
        then: Callable[[str], object],
    ) -> None:
        """The dialog opens at once, so that it never lands on top of later typing.

        It takes `keys` only once `describe`, which runs as a job, has given its text.
        """

        def work(_: object) -> tuple[Part, dict[str, str]]:
            try:
                return describe(), keys
            except UserError as error:
                return (str(error), BAD), {"escape": "close"}

        self.ask(dialog, then)
        self.session.jobs.start("dialog", work, lambda found: dialog.fill(*found), holds_keys=True)
