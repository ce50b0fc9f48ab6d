"""What every tab has in common."""

from pathlib import Path

from textual.binding import Binding
from textual.widget import Widget

from alias_tui.errors import UserError
from alias_tui.storage.prompts import Prompt
from alias_tui.tui.flows.context import Context
from alias_tui.tui.snapshot import Snapshot


def action(keys: str, name: str, hint: str | None, explanation: str) -> Binding:
    """A binding that feeds the footer (if it has a hint), the help and the command palette."""
    return Binding(keys, name, hint or "", show=hint is not None, tooltip=explanation, id=name)


class BaseTab(Widget):
    def __init__(self, context: Context, id: str) -> None:
        super().__init__(id=id)
        self.context = context
        self.session = context.session

    @property
    def state(self) -> Snapshot:
        return self.session.state

    def show(self) -> None:
        """Bring the widgets up to the session's state. It must not wait for anything."""
        raise NotImplementedError

    def enter(self) -> None:
        """Take the focus, on being opened."""
        raise NotImplementedError

    def leave(self) -> None:
        """Finish whatever must not go on out of sight."""

    def finish_typing(self) -> None:
        """Stage any text of an alias that is being typed."""

    def go_to(self, way: str | None, prompt: Prompt | None) -> None:
        """Show what another tab has sent the author here for."""

    def current_way(self) -> str | None:
        return None

    def needs_way(self) -> str:
        if (way := self.current_way()) is None:
            raise UserError("No way is selected.")
        return way

    def current_file(self) -> Path | None:
        former = self.state.saved_id(self.current_way() or "")
        return self.state.on_disk.ways[former].path if former else None

    def on_virtual_list_moved(self) -> None:
        self.show()
