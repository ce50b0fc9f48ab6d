"""What every tab has in common, and the list of tabs."""

import importlib
from pathlib import Path

from textual.binding import Binding
from textual.widget import Widget

from alias_tui.errors import UserError
from alias_tui.tui.session import Session
from alias_tui.tui.state import State

# Each tab has the keys that open it, and the module that holds its class, such as `WaysTab`.
TABS = {
    "Ways": ("W,f1", "tabs.ways_tab"),
    "Replay": ("Y,f7", "replay.replay_tab"),
    "Try": ("T,f2", "tabs.try_tab"),
    "Bleed": ("B,f3", "tabs.bleed_tab"),
    "Label": ("L,f4", "tabs.label_tab"),
    "Calibration": ("C,f5", "tabs.calibration_tab"),
    "Gate": ("G,f6", "tabs.gate_tab"),
}


def action(keys: str, name: str, hint: str | None, explanation: str) -> Binding:
    """Make a binding that feeds the help, the command palette and, with a hint, the footer."""
    return Binding(keys, name, hint or "", show=hint is not None, tooltip=explanation, id=name)


class BaseTab(Widget):
    """An action or a worker may refuse by raising UserError, which the app shows as a message."""

    BLANK = True
    DEFAULT_CSS = "BaseTab { height: 1fr; }"
    HELP = ""  # The help shows this paragraph, as it does that of any widget in focus.

    def __init__(self, session: Session) -> None:
        super().__init__(id=type(self).__name__.removesuffix("Tab"))
        self.session = session

    @property
    def state(self) -> State:
        return self.session.state

    def on_mount(self) -> None:
        self.session.changed.subscribe(self, self._show_if_open)

    def show(self) -> None:
        """Bring the widgets up to `state` without waiting for anything.

        This is called when the tab is opened, and with each new state while it stays open.
        """
        raise NotImplementedError

    def enter(self) -> None:
        """Take the focus, on being opened."""
        raise NotImplementedError

    def leave(self) -> None:
        """Finish whatever must not go on out of sight."""

    def finish_typing(self) -> None:
        """Stage any text of an alias that is being typed."""

    def current_way(self) -> str | None:
        """Give the way that the app's own keys act on, such as `v` and `E`."""
        return None

    def required_way(self) -> str:
        way = self.current_way()
        if way is None:
            raise UserError("No way is selected.")
        return way

    def current_file(self) -> Path:
        """Give the file that `E` opens in the editor."""
        project, way = self.state.project, self.required_way()
        saved_id = project.saved_id(way)
        if saved_id is None:
            raise UserError(f"{way} is only in the draft. Save it first.")
        return project.saved.workspace.every_way[saved_id].path

    def _show_if_open(self, _: State) -> None:
        if self.display:
            self.show()


def tab_class(name: str) -> type[BaseTab]:
    """Import a tab when it is first opened, so that a launch pays for only one."""
    module = importlib.import_module(f"alias_tui.tui.{TABS[name][1]}")
    tab: type[BaseTab] = getattr(module, f"{name}Tab")
    return tab
