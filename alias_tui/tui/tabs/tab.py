"""What every tab has in common."""

from pathlib import Path
from typing import TYPE_CHECKING, ClassVar

from textual.binding import Binding
from textual.widget import Widget

from alias_tui.errors import UserError
from alias_tui.scoring.scores import Scores

if TYPE_CHECKING:
    from alias_tui.tui.app import AliasApp


def action(keys: str, name: str, hint: str | None, explanation: str) -> Binding:
    """A binding that feeds the footer (if it has a hint), the help and the command palette."""
    return Binding(keys, name, hint or "", show=hint is not None, tooltip=explanation, id=name)


class Tab(Widget):
    HELP: ClassVar[str] = ""

    def __init__(self, host: "AliasApp") -> None:
        super().__init__()
        self.host = host
        self.studio = host.studio

    def show(self) -> None:
        """Bring the widgets up to the studio's state. It must not wait for anything."""
        raise NotImplementedError

    def enter(self) -> None:
        """Take the focus, on being opened."""
        raise NotImplementedError

    def leave(self) -> None:
        """Finish whatever must not go on out of sight."""

    def current_way(self) -> str | None:
        return None

    def current_file(self) -> Path | None:
        way = self.studio.workspace.ways.get(self.current_way() or "")
        return way.path if way else None

    def needs_scores(self) -> Scores:
        if self.studio.scores is None or not self.studio.is_current:
            raise UserError("That needs scores, which are not ready.")
        return self.studio.scores

    @property
    def waiting(self) -> str:
        """What an empty pane says while there are no scores."""
        return "No scores without the model." if self.studio.failure else "Scoring…"
