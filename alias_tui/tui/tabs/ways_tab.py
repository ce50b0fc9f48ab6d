"""The Ways tab lists every way."""

from textual.app import ComposeResult

from alias_tui.model.turn import Turn
from alias_tui.tui.content import line
from alias_tui.tui.session import Session
from alias_tui.tui.tabs.tab import BaseTab
from alias_tui.tui.widgets.virtual_list import VirtualList


class WaysTab(BaseTab):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.ways = VirtualList[str](lambda way, width, may_wrap: [line(way)])

    def compose(self) -> ComposeResult:
        yield self.ways

    def show(self) -> None:
        self.ways.fill(list(self.state.workspace.ways))

    def enter(self) -> None:
        self.screen.set_focus(self.ways)

    def go_to(self, way: str, turn: Turn | None, word: str | None) -> None:
        self.ways.select(way)
