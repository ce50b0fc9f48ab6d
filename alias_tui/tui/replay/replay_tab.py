"""The Replay tab holds the views of real traffic, and the keys that work in all of them."""

from typing import ClassVar

from textual import on
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.content import Content
from textual.widgets import ContentSwitcher, Input
from textual.worker import get_current_worker

from alias_tui.errors import UserError
from alias_tui.model.turn import Turn
from alias_tui.project.reviewing import TranscriptSource, private_data
from alias_tui.text import counted
from alias_tui.tui.content import DIM, GOOD, KEY, WARN, Part, bold, clickable, joined, line, lines
from alias_tui.tui.dialogs import CLOSE, Question, SlowConfirmDialog
from alias_tui.tui.messages import OpenWay, TryTurn
from alias_tui.tui.replay.busiest_view import BusiestView
from alias_tui.tui.replay.card import CardDialog
from alias_tui.tui.replay.conversations_view import ConversationsView
from alias_tui.tui.replay.effect_view import EffectView
from alias_tui.tui.replay.feed import ReplayFeed
from alias_tui.tui.replay.queue_view import QueueView
from alias_tui.tui.replay.rows import flips_text
from alias_tui.tui.replay.source_view import SourceView
from alias_tui.tui.replay.status import status_lines
from alias_tui.tui.replay.stored_view import StoredView
from alias_tui.tui.replay.view import ReplayView
from alias_tui.tui.session import Session
from alias_tui.tui.tabs.tab import BaseTab, action
from alias_tui.tui.widgets.entry import FilterBox
from alias_tui.tui.widgets.text import TextLines
from alias_tui.tui.workers import work

# Each view is opened by the first letter of its name.
_VIEWS: dict[str, tuple[type[ReplayView], str]] = {
    "busiest": (BusiestView, "Show the busiest ways, and what they fire on"),
    "conversations": (ConversationsView, "Count each conversation's ways, and read one"),
    "effect": (EffectView, "Show the real fires that the unsaved edits add or remove"),
    "review": (QueueView, "Judge what fires on real turns"),
    "list": (StoredView, "List the stored reviews, to change, remove or share them"),
    "open": (SourceView, "Choose transcripts, and see what was left out of them"),
}


class ReplayTab(BaseTab):
    HELP = (
        "Replay scores your real conversations as the engine would: each shell command, and each "
        "prompt with the reply before it. It uses today's ways, and not those of the time."
    )
    DEFAULT_CSS = "ReplayTab ContentSwitcher { height: 1fr; }"
    BINDINGS: ClassVar[list[BindingType]] = [
        action("enter", "review_turn", "review", "Review the selected turn"),
        *(action(name[0], f"view('{name}')", None, told) for name, (_, told) in _VIEWS.items()),
        action("slash", "filter", None, "Filter the list"),
        Binding("escape", "clear_filter", show=False),
        action("i", "open_way", None, "Inspect the way in Ways, with the selected turn"),
        action("t", "try_turn", None, "Show in Try all that the turn fires, and why"),
        action("f", "fix_turn", None, "Find an edit that stops this fire, or makes it happen"),
        action("s", "tune_way", None, "Suggest edits of the way, learnt from reviews and probes"),
        action("p", "pause", None, "Stop the replay, or go on with it and read any new turns"),
        action("Z", "forget", None, "Forget all private data: reviews, and vectors of real turns"),
    ]

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.feed = ReplayFeed(session)
        self._views = {name: view(session, self.feed) for name, (view, _) in _VIEWS.items()}
        for name, view in self._views.items():
            view.id = name
        self._wanted = "busiest"  # This view is shown as soon as there is a replay for it.
        # The other views are mounted when they are first opened, so that a launch is quicker.
        first = "open" if session.transcripts is None else "busiest"
        self._switcher = ContentSwitcher(self._views["open"], self._views["busiest"], initial=first)
        self._names = TextLines()
        self._filter = FilterBox("", lambda: self.view.enter())
        self._status = TextLines()

    @property
    def view(self) -> ReplayView:
        return self._views[self._switcher.current or "open"]

    def compose(self) -> ComposeResult:
        yield from (self.feed, self._names, self._switcher, self._status)

    def on_mount(self) -> None:
        self.feed.changed.subscribe(self, lambda _: self._follow_feed())
        self.feed.progressed.subscribe(self, lambda _: self._show_status())
        if self.session.transcripts is not None:
            self.feed.open(TranscriptSource(tuple(map(str, self.session.transcripts))))

    def show(self) -> None:
        has_replay = self.feed.comparison is not None or self.feed.is_loading
        name = self._wanted if has_replay or not self._views[self._wanted].NEEDS_REPLAY else "open"
        is_switch = name != self._switcher.current
        self._switcher.current = name
        self.view.show()
        if is_switch and self.feed.is_in_sight:
            self.view.enter()
        if is_switch:
            self._filter.set_text(self.view.filter_text)
        self._names.show(joined("  ", map(self._view_title, _VIEWS)))
        self._show_status()

    def enter(self) -> None:
        self.feed.is_in_sight, self.session.traffic_line = True, Content()
        self.feed.follow()
        self.view.enter()

    def leave(self) -> None:
        self.feed.is_in_sight = False
        self._follow_feed()

    def current_way(self) -> str | None:
        way = self.view.current_way()
        return way if way in self.state.workspace.every_way else None

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if action == "review_turn":
            return not self._filter.has_focus and self.view.current_turn() is not None
        return True

    async def action_view(self, name: str) -> None:
        if not self._views[name].is_mounted:
            await self._switcher.add_content(self._views[name])
        self._wanted = name
        self.show()
        self.view.enter()
        if self.view.id != name:
            self.session.tell("Choose some transcripts first.", WARN)

    async def action_filter(self) -> None:
        if not self.view.FILTERS:
            raise UserError("This view has no filter.")
        self._filter.placeholder = f"Filter by {self.view.FILTERS}"
        await self._filter.open(self)

    def action_clear_filter(self) -> None:
        self._filter.action_clear()

    def action_pause(self) -> None:
        if self.feed.source is None:
            raise UserError("Choose some transcripts first.")
        if self.feed.is_busy:
            self.feed.stop()
        else:
            self.feed.open(self.feed.source)

    def action_open_way(self) -> None:
        self.post_message(OpenWay(self.required_way(), self.view.current_turn()))

    def action_try_turn(self) -> None:
        self.post_message(TryTurn(self._required_turn()))

    def action_fix_turn(self) -> None:
        from alias_tui.tui.tuning.opening import fix_turn  # A launch does not need it.

        fix_turn(self.session, self.required_way(), self._required_turn())

    def action_tune_way(self) -> None:
        from alias_tui.tui.tuning.opening import tune_way

        tune_way(self.session, self.required_way())

    @work(group="review turn")
    async def action_review_turn(self) -> None:
        project, turn = self.session.scored_project(), self._required_turn()
        logged = self.session.logged(turn)
        [card] = await self.feed.compute(lambda: project.review_cards([logged]), holds_keys=True)
        review = await self.session.ask(CardDialog(self.session, card))
        if review:
            await self.session.apply(
                self.session.project.store_reviews([review]), "Stored the review."
            )

    @work(group="forget")
    async def action_forget(self) -> None:
        if not await self.session.ask(SlowConfirmDialog("Forget private data?", _forget_question)):
            return
        for worker in self.workers:
            if self in worker.node.ancestors_with_self and worker is not get_current_worker():
                worker.cancel()
        self._clear_views()
        count = await self.feed.forget()
        self.session.forget_reviews_in_history()
        self.session.reload()
        self.session.tell(f"Deleted {counted(count, 'file')} of private data.", GOOD)

    @on(SourceView.Chosen)
    def _replay_chosen(self, message: SourceView.Chosen) -> None:
        if self._wanted == "open":
            self._wanted = "busiest"
        if message.source != self.feed.source:
            self._clear_views()
        self.feed.open(message.source)

    @on(Input.Changed)
    def _apply_filter(self, event: Input.Changed) -> None:
        self.view.filter_text = event.value.strip()
        self.show()

    def _follow_feed(self) -> None:
        """Redraw this tab, or if another is open, put the draft's effect in the app's header."""
        comparison = self.feed.comparison
        if self.feed.is_in_sight:
            self.show()
        elif comparison and self.feed.is_current and self.feed.project.draft:
            self.session.traffic_line = line(("replay  ", DIM), flips_text(comparison))
        else:
            self.session.traffic_line = Content()

    def _clear_views(self) -> None:
        for view in self._views.values():
            view.clear()

    def _show_status(self) -> None:
        self._status.show(lambda width, _: status_lines(self.feed, self.state, width))

    def _view_title(self, name: str) -> Content:
        is_open = name == self._switcher.current
        label = "list reviews" if name == "list" else name
        title = line((name[0], bold(KEY)), " ", (label, "bold underline" if is_open else DIM))
        return clickable(title, f"app.simulate_key({name[0]!r})")

    def _required_turn(self) -> Turn:
        turn = self.view.current_turn()
        if turn is None:
            raise UserError("No turn is selected.")
        return turn


def _forget_question() -> Question:
    if not private_data():
        return "There is no private data.", CLOSE
    text: list[Part] = [
        "This deletes the private reviews of every workspace, the vectors of real turns, and the "
        "record of what was replayed.",
        "Shared reviews and your transcripts stay.",
        ("It cannot be undone.", bold(WARN)),
    ]
    return lines(text), {"y": "delete them"}
