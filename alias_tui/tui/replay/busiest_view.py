"""The view of the busiest ways, each with its fires in groups and the words to blame."""

from collections import Counter
from dataclasses import dataclass, field
from typing import ClassVar

from textual import on
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.content import Content
from textual.widget import Widget

from alias_tui.authoring.effects import GroupBlame
from alias_tui.errors import UserError
from alias_tui.evaluation.tally import Tally
from alias_tui.evaluation.traffic.comparison import ComparedGroup, ReplayComparison
from alias_tui.model.review import Judgement
from alias_tui.model.turn import Turn
from alias_tui.project.reviewing import WordDrop
from alias_tui.text import counted, moved
from alias_tui.tui import flows
from alias_tui.tui.content import DIM, line, lines
from alias_tui.tui.messages import OpenWay
from alias_tui.tui.replay.feed import ReplayFeed
from alias_tui.tui.replay.fire_rows import (
    GroupRow,
    draw_group,
    group_advice,
    way_cells,
    way_headings,
    way_summary,
)
from alias_tui.tui.replay.rows import MARKS, repeats, turn_lines
from alias_tui.tui.replay.view import ReplayView
from alias_tui.tui.session import Session
from alias_tui.tui.tabs.tab import action
from alias_tui.tui.widgets.pane import Pane
from alias_tui.tui.widgets.text import TextLines
from alias_tui.tui.widgets.virtual_list import Table, VirtualList
from alias_tui.tui.workers import after_the_paint, stop_if_cancelled, work

# Every review is scored at each edit, so one key adds no more than this many.
_MOST_TURNS_JUDGED_AT_ONCE = 200


@dataclass
class _WayFires:
    """What has been worked out so far of one way's fires in one comparison."""

    comparison: ReplayComparison
    way: str
    groups: list[ComparedGroup]
    blames: dict[ComparedGroup, list[GroupBlame]] | None = None
    drops: dict[str, WordDrop] = field(default_factory=dict)  # These go by the word.


class BusiestView(ReplayView):
    FILTERS = "the ways' ids"
    HELP = (
        "The ways that fire most on your real turns come first. Fires counts those by the alias, "
        "and regex those by pattern: or commands:. Your reviews give the wrong fires of each. A "
        "way's fires are grouped by similarity, and each group names the words of the alias that "
        "are most to blame. Where the draft changes a figure, it reads saved→draft."
    )
    SCOPED_CSS = False
    DEFAULT_CSS = """
    BusiestView {
        layout: grid;
        grid-size: 1;
        grid-rows: 4fr 5fr;
        #group-advice { height: 3; }
        #turns { display: none; }
        &.-opened { grid-rows: 3fr 2fr; }
        &.-opened #ways { display: none; }
        &.-opened #turns { display: block; }
    }
    .-tall BusiestView #group-advice { margin-top: 1; }
    .-wide BusiestView {
        grid-size: 2;
        grid-columns: 2fr 3fr;
        grid-rows: 3fr 2fr;
        #ways { row-span: 2; }
        #turns, &.-opened #ways { display: block; }
    }
    .-wide.-tall BusiestView { grid-rows: 1fr 1fr; }
    """
    BINDINGS: ClassVar[list[BindingType]] = [
        action("enter", "open_way", "open", "Go to the way's groups of fires"),
        Binding("enter", "land", "go to word", tooltip="Go to the word to blame, in Ways"),
        Binding("enter", "edit_regex", "edit regex", tooltip="Edit the regex that fires these"),
        action("space,x", "drop_word", "word off", "Switch the word to blame off, in both fields"),
        action("1", "judge('wanted')", "wanted", "Mark the turn, or the whole group, as wanted"),
        action("2", "judge('acceptable')", "acceptable", "Mark it as acceptable"),
        action("0", "judge('wrong')", "wrong", "Mark it as wrong"),
        action("right,tab", "step(1)", None, "Go on to the groups, and then to their turns"),
        action("left,shift+tab,escape", "step(-1)", None, "Go back to the groups, or to the ways"),
    ]

    def __init__(self, session: Session, feed: ReplayFeed) -> None:
        super().__init__(session, feed)
        self._ways = Table[str]("ways", "")
        self._groups = VirtualList[GroupRow](
            lambda row, width, _: [draw_group(row, width, self._count_width)],
            "groups",
            key=lambda row: row.key,
        )
        self._advice = TextLines("group-advice")
        self._turns = VirtualList(self._draw_turn, "turns", title="")
        self._group_pane = Pane(self._groups, self._advice)
        self._count_width = 0
        self._fires: _WayFires | None = None
        self._listed_group: ComparedGroup | None = None  # Its turns are in the list of turns.

    def compose(self) -> ComposeResult:
        yield from (self._ways, self._group_pane, self._turns)

    @property
    def _has_regex_group(self) -> bool:
        return bool(self._groups.current and self._groups.current.group.regex_hit)

    def current_way(self) -> str | None:
        return self._ways.current

    def current_turn(self) -> Turn | None:
        return self._turns.current if self._turns.has_focus else None

    def clear(self) -> None:
        super().clear()
        self._fires = None
        self._show_groups()

    def show(self) -> None:
        comparison, state = self.feed.comparison, self.state
        if comparison is None or not self.feed.is_current:
            return
        has_reviews, rows = bool(state.workspace.reviews), {}
        for way, traffic in comparison.by_way.items():
            tallies = state.saved_tally(way) or Tally(), state.tally(way) or Tally()
            has_fires = any(side.fires or side.pattern_fires for side in traffic)
            if (has_fires or tallies[1].has_reviews) and self.passes_filter(way):
                rows[way] = way_cells(way, traffic, tallies if has_reviews else None)
        self._ways.unsaved = state.project.draft.alias_edits
        self._ways.fill_rows(
            way_headings(has_reviews),
            rows,
            self.empty_text("No way fires on these turns."),
            reset=not self._ways.has_been_moved and comparison.before is comparison.after,
        )
        self._ways.set_titles("Busiest ways", counted(len(rows), "way"))
        if self._fires:
            self._fires.drops.clear()  # A new review changes what a word's removal would cost.
        self._follow_cursor()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        is_on_groups, has_regex = self._groups.has_focus, self._has_regex_group
        return {
            "open_way": self._ways.has_focus,
            "land": is_on_groups and not has_regex,
            "edit_regex": is_on_groups and has_regex,
            "judge": not self._ways.has_focus,
            "step": parameters == (1,) or not self._ways.has_focus,
        }.get(action, True)

    def action_open_way(self) -> None:
        self.action_step(1)

    def action_step(self, step: int) -> None:
        lists: list[Widget] = [self._ways, self._groups, self._turns]
        index = next((index for index, widget in enumerate(lists) if widget.has_focus), 0)
        target = lists[(index + step) % len(lists)]
        self._ways.has_been_moved = True  # A cold replay now keeps the cursor on this way.
        self.set_class(target is not self._ways, "-opened")
        self.screen.set_focus(target)

    @work(group="act")
    async def action_land(self) -> None:
        fires, row = await self._blamed_group()
        turn = row.compared.firing.most_common(1) or row.group.counts.most_common(1)
        word = row.blames[0].word if row.blames else None
        self.post_message(OpenWay(fires.way, turn[0][0], word))

    @work(group="act")
    async def action_drop_word(self) -> None:
        fires, row = await self._blamed_group()
        if not row.blames:
            raise UserError("No word is to blame for this group.")
        blame, project = row.blames[0], self.session.scored_project()
        self.session.stage(project.toggle_word(fires.way, blame.word_index, everywhere=True))

    @work(group="act")
    async def action_edit_regex(self) -> None:
        way, row = self.current_way(), self._groups.current
        if way and row and row.group.regex_hit:
            await flows.way_file.edit_regex(self.session, way, row.group.regex_hit.key)

    @work(group="act")
    async def action_judge(self, judgement: Judgement) -> None:
        project, way, row = self.session.scored_project(), self.current_way(), self._groups.current
        if way is None or row is None:
            return
        turn, group = self.current_turn(), row.group
        if turn is None and (group.is_remainder or group.kind == "missed"):
            raise UserError("These turns are not alike. Press → to judge them one by one.")
        turns = [turn] if turn else group.turns[:_MOST_TURNS_JUDGED_AT_ONCE]
        logged = list(map(self.session.logged, turns))
        (self._turns if turn else self._groups).action_move(1)
        change = await self.feed.compute(
            lambda: project.judge_fires(way, logged, judgement), holds_keys=True
        )
        extent = "" if turn or len(turns) == len(group.counts) else f" of {len(group.counts):,}"
        told = f"{way} is {judgement} on {counted(len(turns), 'turn')}{extent}."
        await self.session.apply(change, told)

    @on(VirtualList.Moved, "#ways, #groups")
    def _follow_cursor(self) -> None:
        self._show_groups()
        self._look_closer()

    @work(group="look closer", exclusive=True)
    async def _look_closer(self) -> None:
        """Work out the selected way's groups, their words to blame, and the first word's effect."""
        await after_the_paint()
        if self.current_way() is None or not self.feed.is_current:
            return
        project = self.feed.project
        fires, row = await self._with_blames(), self._groups.current
        if row and row.blames and row.blames[0].word not in fires.drops:
            blame = row.blames[0]

            def dropped() -> WordDrop:
                drop = project.word_drop(
                    fires.comparison.after,
                    fires.way,
                    blame.word_index,
                    lambda done, total: stop_if_cancelled(),
                )
                _ = drop.traffic.started, drop.traffic.after.conversations
                return drop

            fires.drops[blame.word] = await self.feed.compute(dropped)
            self._show_groups()

    async def _with_blames(self, *, holds_keys: bool = False) -> _WayFires:
        project, comparison, way = self.feed.project, self.feed.comparison, self.current_way()
        if comparison is None or way is None or not self.feed.is_current:
            raise UserError("No way is selected." if way is None else "The replay is not ready.")
        fires = self._known_fires(comparison, way)
        if fires is None:
            groups = await self.feed.compute(
                lambda: project.compared_groups(comparison, way), holds_keys=holds_keys
            )
            # A key and a move of the cursor may both be at work, and must share what is shown.
            fires = self._known_fires(comparison, way) or _WayFires(comparison, way, groups)
            self._fires = fires
            self._show_groups()
        if fires.blames is None:
            fires.blames = await self.feed.compute(
                lambda: project.group_blames(way, fires.groups), holds_keys=holds_keys
            )
            self._show_groups()
        return fires

    def _known_fires(self, comparison: ReplayComparison, way: str) -> _WayFires | None:
        fires = self._fires
        return fires if fires and fires.comparison is comparison and fires.way == way else None

    async def _blamed_group(self) -> tuple[_WayFires, GroupRow]:
        """Give the selected group with its words to blame, for a key that came before they did."""
        fires = await self._with_blames(holds_keys=True)
        if self._groups.current is None or fires.way != self.current_way():
            raise UserError("No group is selected.")
        return fires, self._groups.current

    def _show_groups(self) -> None:
        way, comparison = self.current_way(), self.feed.comparison
        fires = self._fires if self._fires and self._fires.way == way else None
        if way is None or comparison is None or way not in comparison.by_way:
            self._group_pane.set_titles("Fires")
        else:
            self._group_pane.set_titles(way, way_summary(comparison.by_way[way]))
        items = self._group_rows(fires) if fires else []
        counts = (moved(*row.compared.fires, ",") for row in items)
        self._count_width = max([4, *map(len, counts)])
        empty = "It fires on none of these turns." if fires else "Grouping…" if way else ""
        had_regex = bool(self._listed_group and self._listed_group.group.regex_hit)
        self._groups.fill(items, empty, reset=fires is None)

        row = self._groups.current
        drop = fires.drops.get(row.blames[0].word) if fires and row and row.blames else None
        has_reviews = bool(self.state.workspace.reviews)
        self._advice.show(lines(group_advice(row, drop, has_reviews) if row else []))
        self._show_turns(row.compared if row else None)
        if had_regex != self._has_regex_group:  # Refreshing the bindings rebuilds the footer.
            self.refresh_bindings()

    def _group_rows(self, fires: _WayFires) -> list[GroupRow]:
        reviews = self.state.workspace.review_of

        def row_of(compared: ComparedGroup) -> GroupRow:
            reviewed = compared.group.counts.keys() & reviews.keys()
            judgements = Counter(reviews[turn].judgement_of(fires.way) for turn in reviewed)
            blames = None if fires.blames is None else fires.blames.get(compared, [])
            return GroupRow(compared, judgements, blames)

        missed = self.feed.project.wanted_misses(fires.way)
        rows = list(map(row_of, [*fires.groups, *filter(None, [missed])]))
        return sorted(rows, key=lambda row: (row.group.is_remainder, -row.group.fires))

    def _show_turns(self, compared: ComparedGroup | None) -> None:
        earlier, self._listed_group = self._listed_group, compared
        if compared is None:
            self._turns.fill([], reset=True)
            self._turns.set_titles("Turns")
            return
        group = compared.group
        if compared is not earlier:
            self._turns.fill(group.turns, reset=not earlier or earlier.group.title != group.title)
        self._turns.redraw()
        self._turns.set_titles("Turns", counted(len(group.counts), "distinct turn"))

    def _draw_turn(self, turn: Turn, width: int, may_wrap: bool) -> list[Content]:
        compared, way = self._listed_group, self.current_way()
        assert compared is not None
        review, count = self.state.workspace.review_of.get(turn), compared.group.counts[turn]
        judgement = review.judgement_of(way) if review and way else None
        is_stopped = compared.fires[0] and turn not in compared.firing
        mark = MARKS[judgement] if judgement else " "
        lead = line(mark, repeats(count), (" stops " if is_stopped else " ", DIM))
        return turn_lines(lead, turn, width, may_wrap, DIM if is_stopped else "")
