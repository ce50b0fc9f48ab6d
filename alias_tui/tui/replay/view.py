"""What the views of the Replay tab have in common."""

from typing import ClassVar

from textual import events, on
from textual.widget import Widget

from alias_tui.model.turn import Turn
from alias_tui.tui.content import has_words
from alias_tui.tui.replay.feed import ReplayFeed
from alias_tui.tui.session import Session
from alias_tui.tui.state import State
from alias_tui.tui.widgets.virtual_list import VirtualList


class ReplayView(Widget):
    """The tab shows one view at a time, and its keys act on the view's current way and turn."""

    BLANK = True
    DEFAULT_CSS = "ReplayView { height: 1fr; }"
    NEEDS_REPLAY: ClassVar[bool] = True  # The tab offers transcripts until some are replayed.
    FILTERS: ClassVar[str] = ""  # This says what the filter looks in, if the view has one.
    HELP = ""

    def __init__(self, session: Session, feed: ReplayFeed) -> None:
        super().__init__()
        self.session = session
        self.feed = feed
        self.filter_text = ""
        self._last_focused: Widget | None = None

    @property
    def state(self) -> State:
        return self.session.state

    def show(self) -> None:
        """Bring the widgets up to the state and the feed, without waiting for anything."""
        raise NotImplementedError

    def clear(self) -> None:
        """Empty the lists, as their turns are about to be forgotten or replaced."""
        for listed in self.query(VirtualList):
            listed.fill([], reset=True)

    def enter(self) -> None:
        """Give the focus to the list that last had it, or else to the first."""
        self.screen.set_focus(self._last_focused or self.query(VirtualList).first())

    def current_way(self) -> str | None:
        return None

    def current_turn(self) -> Turn | None:
        return None

    def passes_filter(self, *texts: str) -> bool:
        """Say whether each word of the filter stands in one of the texts."""
        return has_words(self.filter_text, *texts)

    def empty_text(self, otherwise: str) -> str:
        return "Nothing matches. Press esc to clear the filter." if self.filter_text else otherwise

    @on(events.DescendantFocus)
    def _remember_focus(self, event: events.DescendantFocus) -> None:
        self._last_focused = event.widget
