"""The view of each conversation's reach, and of one conversation turn by turn."""

from datetime import date
from typing import ClassVar, NamedTuple

from textual import on
from textual.app import ComposeResult
from textual.binding import BindingType
from textual.content import Content

from alias_tui.evaluation.traffic.comparison import ReplayComparison
from alias_tui.model.review import Conversation
from alias_tui.model.turn import Turn
from alias_tui.text import counted
from alias_tui.tui.content import DIM, KEY, fitted, flowed, line
from alias_tui.tui.replay.feed import ReplayFeed
from alias_tui.tui.replay.rows import MARKS, count_cell, turn_lines, way_names
from alias_tui.tui.replay.view import ReplayView
from alias_tui.tui.session import Session
from alias_tui.tui.tabs.tab import action
from alias_tui.tui.widgets.virtual_list import VirtualList

_BAR_CELLS = 8
_MOST_LINES_OF_WAYS = 4


class _ConversationRow(NamedTuple):
    conversation: Conversation
    first_index: int  # This is the index of its first turn among all the logged turns.
    reaches: tuple[int, int]  # These are with the saved files and with the draft.


class ConversationsView(ReplayView):
    FILTERS = "the conversation's turns, and the ways that they fire"
    HELP = (
        "A conversation's reach is the number of distinct ways that fire in it by their aliases. "
        "Under each turn are the ways that it fires by any rule, with your judgement of each: "
        "✓ wanted, ~ acceptable, ✗ wrong. The draft starts those marked + and stops those marked −."
    )
    SCOPED_CSS = False
    DEFAULT_CSS = """
    ConversationsView { layout: grid; grid-size: 1; grid-rows: 7 1fr; }
    .-tall ConversationsView { grid-rows: 12 1fr; }
    .-wide ConversationsView { grid-size: 2; grid-columns: 2fr 3fr; grid-rows: 1fr; }
    """
    BINDINGS: ClassVar[list[BindingType]] = [
        action("enter,right", "read", "read", "Read the conversation turn by turn"),
        action("left,escape", "back", None, "Go back to the conversations"),
        action("n", "next_fire", "next fire", "Go to the next turn that fires a way"),
    ]

    def __init__(self, session: Session, feed: ReplayFeed) -> None:
        super().__init__(session, feed)
        self._conversations = VirtualList(
            self._draw_conversation, "conversations", key=lambda row: row.conversation.id, title=""
        )
        self._turns = VirtualList(self._draw_turn, title="")  # It lists indices of logged turns.
        self._comparison: ReplayComparison | None = None
        self._names: dict[str, str] = {}
        self._widest = 1

    def compose(self) -> ComposeResult:
        yield from (self._conversations, self._turns)

    def current_turn(self) -> Turn | None:
        logged_index = self._turns.current
        if self._comparison is None or logged_index is None or not self._turns.has_focus:
            return None
        return self._comparison.after.index.logged[logged_index].turn

    def show(self) -> None:
        comparison = self._comparison = self.feed.comparison
        if comparison is None:
            return
        self._names = way_names(comparison.by_way)
        rows, first_index = [], 0
        for conversation, was, now in zip(
            comparison.after.index.traffic.conversations,
            comparison.before.conversations,
            comparison.after.conversations,
            strict=True,
        ):
            if conversation.turns:
                rows.append(_ConversationRow(conversation, first_index, (was.reach, now.reach)))
            first_index += len(conversation.turns)
        rows.sort(key=lambda row: -row.reaches[0])
        self._widest = max([1, *(max(row.reaches) for row in rows)])
        self._conversations.fill(rows, "These transcripts have no turns.")
        self._conversations.set_titles(
            "Reach, the widest first", counted(len(rows), "conversation")
        )
        self._show_turns(reset=False)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return self._turns.has_focus != (action == "read")

    def action_read(self) -> None:
        self.screen.set_focus(self._turns)

    def action_back(self) -> None:
        self.screen.set_focus(self._conversations)

    def action_next_fire(self) -> None:
        later = enumerate(self._turns.items[self._turns.cursor + 1 :], 1)
        for step, logged_index in later:
            if isinstance(logged_index, int) and self._ways_on(logged_index):
                self._turns.action_move(step)
                return
        self.session.tell("No later turn of this conversation fires a way.")

    @on(VirtualList.Moved, "#conversations")
    def _follow_cursor(self) -> None:
        self._show_turns(reset=True)

    def _show_turns(self, *, reset: bool) -> None:
        row = self._conversations.current
        if row is None:
            self._turns.fill([])
            return
        turns = row.conversation.turns
        indices = [
            index
            for index, logged in enumerate(turns, row.first_index)
            if not self.filter_text or self.passes_filter(logged.turn.text, *self._ways_on(index))
        ]
        self._turns.fill(indices, self.empty_text(""), reset=reset)
        commands = sum(logged.turn.is_command for logged in turns)
        counts = f"{counted(len(turns) - commands, 'prompt')} · {counted(commands, 'command')}"
        self._turns.set_titles(row.conversation.id, counts)

    def _ways_on(self, logged_index: int) -> list[str]:
        """List the ways that a turn fires with the saved files or with the draft."""
        before, after = self._comparison.fired_on(logged_index) if self._comparison else ([], [])
        return list(dict.fromkeys((*after, *before)))

    def _draw_conversation(self, row: _ConversationRow, width: int, _: bool) -> list[Content]:
        conversation = row.conversation
        prompts = (logged.turn for logged in conversation.turns if not logged.turn.is_command)
        opening = next(prompts, conversation.turns[0].turn).headline
        bar = "━" * round(_BAR_CELLS * row.reaches[1] / self._widest)
        is_drafted = self._comparison and self._comparison.flips
        lead = line(
            count_cell(*row.reaches, 7 if is_drafted else 3),
            (f" {bar:{_BAR_CELLS}} ", KEY),
            (f"{date.fromtimestamp(conversation.modified)}  ", DIM),
        )
        return [line(lead, fitted(opening, width - lead.cell_length))]

    def _draw_turn(self, logged_index: int, width: int, may_wrap: bool) -> list[Content]:
        assert self._comparison is not None
        turn = self._comparison.after.index.logged[logged_index].turn
        before, after = self._comparison.fired_on(logged_index)
        review = self.state.workspace.review_of.get(turn)
        names = []
        for way in dict.fromkeys((*after, *before)):
            judgement = review and review.judgement_of(way)
            mark, style = MARKS[judgement] if judgement else ("", KEY)
            sign = "−" if way not in after else "+" if way not in before else ""
            style = f"{DIM} strike" if sign == "−" else style
            names.append(line((f"{sign}{mark}{self._names[way]}", style)))
        rows, shown = flowed(names, "  ", width - 4), len(names)
        while len(rows) > (_MOST_LINES_OF_WAYS if may_wrap else 1):
            shown -= 1
            more = line((f"+{len(names) - shown} more", DIM))
            rows = flowed([*names[:shown], more], "  ", width - 4)
        fired = [line("    ", row) for row in rows]
        return [*turn_lines(line(), turn, width, may_wrap, "" if fired else DIM), *fired]
