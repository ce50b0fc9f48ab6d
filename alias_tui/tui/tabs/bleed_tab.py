"""The Bleed tab has a queue of pairs, with the aliases and the prompts of the pair in hand."""

from typing import ClassVar

from textual import events, on
from textual.app import ComposeResult
from textual.binding import BindingType
from textual.containers import Horizontal, Vertical
from textual.widgets import Input

from alias_tui.errors import UserError
from alias_tui.project import Project
from alias_tui.tui import flows
from alias_tui.tui.content import WARN
from alias_tui.tui.messages import OpenWay
from alias_tui.tui.session import Session
from alias_tui.tui.state import Pairing
from alias_tui.tui.tabs import bleed_settling
from alias_tui.tui.tabs.bleed_queue import BleedRow
from alias_tui.tui.tabs.bleed_widgets import BlameLines, BleedList
from alias_tui.tui.tabs.tab import action
from alias_tui.tui.tabs.word_tab import WORD_ACTIONS, WordTab
from alias_tui.tui.widgets.alias_pane import AliasPane
from alias_tui.tui.widgets.entry import FilterBox
from alias_tui.tui.widgets.pane import Pane
from alias_tui.tui.widgets.prompt_list import PromptList
from alias_tui.tui.widgets.text import TextLines
from alias_tui.tui.widgets.virtual_list import VirtualList
from alias_tui.tui.workers import after_the_paint, in_thread, work

_ALIAS_ACTIONS = ("word", "marked_word", "toggle_word", "blame", "move_word", "other_alias")
_NO_CROSSINGS = (
    "These aliases are close, but no intent of one bleeds into the other. To add intents, press i "
    "in Ways."
)


class BleedTab(WordTab):
    HELP = (
        "A pair is directed: the intents of its source fire its target. Mend it by switching off "
        "the words to blame, by moving a word to the other way, or by labelling or reassigning a "
        "prompt. Or accept it as meant. An accepted pair comes back if a new prompt crosses, a "
        "cosine rises by more than 0.02, or one of its prompts is confirmed. Rows keep their "
        "places until you save or change the view."
    )
    SCOPED_CSS = False
    # On a narrow screen one alias takes the queue's place when a pair is opened. Both have the
    # same height, so that a prompt stays under the click that opens it.
    DEFAULT_CSS = """
    BleedTab {
        #queue, #words { height: 50%; }
        #pair, #aliases { height: 1fr; }
        #word-effect { height: 3; }
        AliasPane.-absent { display: none; }
    }
    .-narrow BleedTab #words, .-narrow BleedTab AliasPane.-other { display: none; }
    .-narrow BleedTab.-open #words { display: block; }
    .-narrow BleedTab.-open #queue { display: none; }
    .-wide BleedTab { layout: horizontal; }
    .-wide BleedTab #queue { width: 30%; height: 1fr; }
    .-wide BleedTab #pair { width: 1fr; }
    .-wide BleedTab #words { max-height: 15; }
    """
    BINDINGS: ClassVar[list[BindingType]] = [
        action("enter", "open", "open", "Open the group or pair, or go to the way with the prompt"),
        action("escape", "back", "queue", "Go back to the queue, or clear the filter"),
        *WORD_ACTIONS,
        action("a", "accept", "accept", "Accept the pair or group as meant, with a reason"),
        action("asterisk", "label_all", "label", "Label every prompt of the pair or group"),
        action("f", "fix", None, "Find an edit that stops the selected prompt firing the way"),
        action("t", "reassign", None, "Reassign the prompt, or from the queue the whole pair"),
        action("w", "other_alias", None, "Go between the target's alias and the source's"),
        action("m", "move_word", None, "Move the word to the other way's vocabulary"),
        action("o", "next_view", "view", "List by target, by domain, flat or by nearness"),
        action("slash", "filter", None, "Filter the queue"),
        action("n", "next_row", None, "Go on to the next row of the queue"),
    ]

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._list = BleedList()
        self._source, self._target = AliasPane("source"), AliasPane("target")
        self.alias, self.alias_panes = self._target, (self._source, self._target)
        self._effect = TextLines("word-effect")
        self.prompts = PromptList(self.state)
        self._blame = BlameLines()
        self._prompt_pane = Pane(self.prompts, self._blame)
        self._filter = FilterBox("Filter by words, from:WAY or to:WAY", self.enter)
        self._queued_project: Project | None = None
        self._listed_row: BleedRow | None = None

    def compose(self) -> ComposeResult:
        words = Vertical(Horizontal(*self.alias_panes, id="aliases"), self._effect, id="words")
        yield self._list
        yield Vertical(words, self._prompt_pane, id="pair")

    def enter(self) -> None:
        self.remove_class("-open")
        self.screen.set_focus(self._list)

    def leave(self) -> None:
        self._blame.clear()
        for pane in self.alias_panes:
            pane.show(self.state, pane.way, is_idle=True)

    def current_way(self) -> str | None:
        return self.alias.way

    def show(self) -> None:
        state = self.state
        if state.is_scored and self._queued_project is not state.project:
            self._queued_project = state.project
            self._follow_project(state.project)
        if self._list.queue.saved_scores is None:
            self._list.fill([], state.waiting_text)
        if self.prompts.state is not state:
            self.prompts.state = state
            self.prompts.redraw()
        self._show_aliases()
        self._show_blame()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if action in _ALIAS_ACTIONS:
            return self._are_aliases_shown
        if action == "next_view":
            return not self.has_class("-open")
        return self.has_class("-open") or bool(self._filter.value) if action == "back" else True

    def action_open(self) -> None:
        row, pairing = self._required_row(), self.prompts.current
        if not self._list.has_focus:
            way = pairing.way if pairing else self.required_way()
            self.post_message(OpenWay(way, pairing.turn if pairing else None))
        elif row.is_group:
            self._list.toggle_group(row.name)
        else:
            self.screen.set_focus(self.prompts)

    def action_back(self) -> None:
        if not self.has_class("-open"):
            self._filter.set_text("")
        self.enter()

    async def action_filter(self) -> None:
        await self._filter.open(self)

    def action_next_view(self) -> None:
        self._list.next_view()

    def action_next_row(self) -> None:
        self._list.action_move(1)

    def action_other_alias(self) -> None:
        self.alias = self._required_other_alias()
        self.show()

    def action_move_word(self) -> None:
        way, other_way = self.required_way(), self._required_other_alias().way
        assert other_way is not None
        change = self.session.scored_project().move_word(way, self.alias.cursor, other_way)
        self.session.stage(change)

    def action_accept(self) -> None:
        bleed_settling.accept(self.session, self._required_row())

    def action_label_all(self) -> None:
        bleed_settling.label_all(self.session, self._required_row())

    def action_reassign(self) -> None:
        pair = self._required_row().pair
        if not self._list.has_focus:
            super().action_reassign()
        elif pair and pair.is_between_ways:
            turns = [crossing.turn for crossing in pair.crossings]
            flows.restructuring.reassign(self.session, pair.source, turns, pair.target)
        else:
            raise UserError("Select a pair of two ways, or one prompt.")

    @on(events.DescendantFocus)
    def _follow_focus(self, event: events.DescendantFocus) -> None:
        self.set_class(event.widget not in (self._list, self._filter), "-open")
        self.show()

    @on(events.Resize)
    def _follow_size(self) -> None:
        self.call_after_refresh(self._show_aliases)

    @on(Input.Changed)
    def _follow_filter(self, event: Input.Changed) -> None:
        self._list.filter_text = event.value
        self._list.show(self._list.queue, reset=bool(event.value))

    @on(VirtualList.Moved)
    def _follow_cursor(self, message: VirtualList.Moved) -> None:
        if message.control is not self.prompts:
            self._list_prompts()
        elif self.prompts.current:
            is_crossing_back = self.prompts.current.way == self._source.way
            self.alias = self._source if is_crossing_back else self._target
        self.show()

    @property
    def _are_aliases_shown(self) -> bool:
        return self.has_class("-open") or self.app.screen_stack[0].has_class("-wide")

    def _required_row(self) -> BleedRow:
        if self._list.current is None:
            raise UserError("No pair is selected.")
        return self._list.current

    def _required_other_alias(self) -> AliasPane:
        other = self._source if self.alias is self._target else self._target
        if other.way is None:
            raise UserError("There is no other way here. Select a pair of two ways.")
        return other

    @work(group="queue", exclusive=True)
    async def _follow_project(self, project: Project) -> None:
        queue = self._list.queue
        # A toggle is painted before the queue is worked out, and holds up no key for it. A label
        # or a decision may remove the row that the next key would act on.
        has_saved_files_changed = queue.saved_scores is not project.saved.scores
        if not has_saved_files_changed:
            await after_the_paint()
        queue = await in_thread(
            lambda: queue.following(project), holds_keys=has_saved_files_changed
        )
        self._list.show(queue)

    def _list_prompts(self) -> None:
        row, earlier = self._list.current, self._listed_row
        is_other_row = not (row and earlier and row.name == earlier.name)
        self._listed_row = row
        if is_other_row:
            self.alias = self._target
        self.prompts.names_sources = bool(row and row.is_group)  # A pair has it in a heading.
        self.prompts.way = row.name if row and row.is_group else None
        empty = _NO_CROSSINGS if row and row.aliases else ""
        self.prompts.fill(self._list.queue.prompts(row) if row else [], empty, reset=is_other_row)
        outgrown = row.pair.outgrown if row and row.pair else None
        remark = f"worse than when it was accepted: {outgrown.reason}" if outgrown else ""
        self._prompt_pane.set_titles("crossing prompts", (remark, WARN))

    def _show_aliases(self) -> None:
        row, pairing = self._listed_row, self.prompts.current
        source, target = row.ways if row else (None, None)
        if source is None:
            self.alias, target = self._target, target or (pairing.way if pairing else None)
        for pane, way in ((self._source, source), (self._target, target)):
            is_active = pane is self.alias
            pane.show(
                self.state,
                way,
                pairing.turn if pairing and pairing.way == way else None,
                has_cursor=is_active,
                is_idle=not (is_active and self._are_aliases_shown and self.display),
            )
            pane.set_class(not is_active, "-other")
        self._source.set_class(source is None, "-absent")
        self._effect.show(self.alias.effect_text())

    def _show_blame(self) -> None:
        state, row, pairing = self.state, self._listed_row, self.prompts.current
        ways = state.workspace.ways if state.is_scored and not state.failure else {}
        if row and row.aliases and all(way in ways for way in row.aliases.ways):
            self._blame.show_pull(state.project, row.aliases)
        elif pairing and pairing.way in ways:
            listed = (each for each in self.prompts.items if isinstance(each, Pairing))
            turns = [turn for turn, way in listed if way == pairing.way]
            self._blame.blame(state.project, pairing.way, turns)
        else:
            self._blame.clear()
