"""The Ways tab shows every way, and for the selected one its words and its turns."""

from pathlib import Path
from typing import TYPE_CHECKING, ClassVar

from textual import events, on
from textual.app import ComposeResult
from textual.binding import BindingType
from textual.content import Content
from textual.widget import Widget
from textual.widgets import Input

from alias_tui.authoring.alias_edit import bare
from alias_tui.errors import UserError
from alias_tui.model.problem import Problem
from alias_tui.model.turn import Turn
from alias_tui.tui import flows
from alias_tui.tui.content import LABEL, as_many_as_fit, line
from alias_tui.tui.figures import blamed_words
from alias_tui.tui.messages import OpenWay, TryTurn
from alias_tui.tui.session import Session
from alias_tui.tui.state import Pairing, State
from alias_tui.tui.tabs.tab import action
from alias_tui.tui.tabs.ways_list import WayList
from alias_tui.tui.tabs.ways_turns import way_counts, way_rows
from alias_tui.tui.tabs.word_tab import WORD_ACTIONS, WordTab
from alias_tui.tui.widgets.alias_pane import AliasPane
from alias_tui.tui.widgets.entry import FilterBox
from alias_tui.tui.widgets.prompt_list import PromptList
from alias_tui.tui.widgets.text import TextLines
from alias_tui.tui.widgets.virtual_list import Heading, VirtualList
from alias_tui.tui.workers import in_thread, work

if TYPE_CHECKING:
    from alias_tui.tui.widgets.alias_editor import AliasEditor

_NO_TURNS = "It has no turns yet. Press i to type or paste prompts that must fire it."


class WaysTab(WordTab):
    HELP = (
        "Choose a way, press b for the word that is most to blame for the selected turn, and "
        "toggle it. The lines under the alias say beforehand what that would do, at an unmoved "
        "bar. “After a reply” counts the intents that still fire when they follow a neutral reply "
        "of the assistant, as most live prompts do."
    )
    SCOPED_CSS = False
    # A narrow screen gives its whole width to a word's effect and to the turns.
    DEFAULT_CSS = """
    WaysTab { layout: grid; grid-size: 2 3; grid-columns: 36 1fr; grid-rows: 45% 3 1fr; }
    WaysTab > #effect { height: 3; }
    .-tall WaysTab { grid-rows: 14 3 1fr; }
    .-narrow WaysTab > #effect, .-narrow WaysTab > #prompts { column-span: 2; }
    .-wide WaysTab { grid-columns: 1fr 2fr; grid-rows: 7 3 1fr; }
    .-wide.-tall WaysTab { grid-rows: 8 3 1fr; }
    .-wide WaysTab > #ways { row-span: 3; }
    WaysTab.-editing > #alias, WaysTab.-editing > #effect { display: none; }
    WaysTab.-editing > AliasEditor { row-span: 2; }
    .-narrow WaysTab.-editing > #ways { display: none; }
    .-narrow WaysTab.-editing > AliasEditor { column-span: 2; }
    .-narrow.-short WaysTab.-editing { grid-rows: 5 3 1fr; }
    """
    BINDINGS: ClassVar[list[BindingType]] = [
        *WORD_ACTIONS,
        action("a", "edit(True)", None, "Add words to the vocabulary"),
        action("e", "edit", "edit", "Edit the alias as text, or give one to a way that has none"),
        action("s", "suggest", "suggest", "Suggest edits for the way"),
        action("f", "fix", None, "Find the smallest edit that stops the turn, or makes it fire"),
        action("r", "revert", None, "Revert the way to what is saved"),
        action("i", "intents", None, "Type or paste intents for the way"),
        action("t", "reassign", None, "Reassign the intent to another way"),
        action("m", "move", None, "Move the way, or give orphaned probes their way's new id"),
        action("c", "split", None, "Split a new way off this one"),
        action("slash", "filter", "filter", "Filter the ways by id or word"),
        action("o", "order", None, "Sort by worst, misfires, bleed, misses or id"),
        action("p", "problems", None, "Show only the ways with problems, or all again"),
        action("w", "filter_by_word", None, "Show the ways that share the word"),
        action("n", "next_section", None, "Go to the next section of the way's turns"),
        action("enter", "enter", None, "Go to the way's turns, or try the turn on all ways"),
        action("escape", "back", "back", "Go back to the list, or clear its filter"),
    ]

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.ways = WayList(self.state)
        self.alias = AliasPane("alias")
        self.alias_panes = [self.alias]
        self.prompts = PromptList(self.state, "prompts", title="")
        self._effect = TextLines("effect")
        self._editor: AliasEditor | None = None
        self._filter = FilterBox("Filter by id or word", self.enter)
        self._focus_before_editing: Widget | None = None
        self._listed_state: State | None = None  # The turns were last listed for this state.
        self._counts: list[Content] = []

    def compose(self) -> ComposeResult:
        yield from (self.ways, self.alias, self._effect, self.prompts)

    def on_mount(self) -> None:
        self.session.completed.subscribe(self, lambda _: self._list_again())

    def enter(self) -> None:
        self.screen.set_focus(self.ways)

    def leave(self) -> None:
        self.finish_typing()

    def finish_typing(self) -> None:
        self._finish_editing(is_kept=True)

    def current_way(self) -> str | None:
        return self._editor.way if self._editor else self.ways.way

    def current_file(self) -> Path:
        entry = self.ways.current
        return entry.path if isinstance(entry, Problem) else super().current_file()

    def go_to(self, way: str, turn: Turn | None = None, word: str | None = None) -> None:
        """Select a way, pin any turn, and land on `word` or on the one to blame for that turn."""
        if way not in self.ways.items:
            self._clear_filter()
        self.ways.show(self.state)
        self.ways.select(way)
        self.prompts.pinned = Pairing(turn, way) if turn else None
        self.prompts.has_been_moved, self._listed_state = False, None
        self.show()
        if turn:
            self.screen.set_focus(self.prompts)
        if turn or word:
            self.alias.land(word)

    def show(self) -> None:
        state, ways = self.state, self.ways
        ways.show(state)
        way = self.current_way()
        self._show_turns(way if way in state.workspace.every_way else None)
        pair = self.prompts.current
        turn = pair.turn if pair and pair.way == way else None
        self.alias.show(state, way, turn, self._note(way), is_idle=self._editor is not None)
        self._effect.show(self.alias.effect_text())
        blames, blame = self.alias.blames, line()
        if blames:
            verb = "raised" if blames[0].raises_by > 0 else "held back"
            blame = line((f"{verb} most by ", LABEL), blamed_words(blames))
        width = self.prompts.size.width or self.app.size.width
        self.prompts.set_titles(as_many_as_fit(self._counts, width - 4), blame)
        if self._editor:
            is_gone = way not in state.workspace.every_way
            warning = "Gone or broken on disk; enter keeps your text" if is_gone else ""
            self._editor.set_titles(f"editing {way}", warning)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if action == "back":
            return bool(
                self._filter.value or self.ways.has_only_problems or not self.ways.has_focus
            )
        return not (action in ("filter", "word") and self._editor)

    async def action_edit(self, is_adding: bool = False) -> None:
        from alias_tui.tui.widgets.alias_editor import AliasEditor  # A launch does not need it.

        self.finish_typing()
        project = self.session.project
        way = project.workspace.any_way(self.required_way())
        project.layout.check_writable(way.path)
        word_index = None if is_adding else self.alias.cursor
        self._editor = AliasEditor(way.id, project.draft.edit_of(way), word_index)
        self._focus_before_editing = self.screen.focused
        self.add_class("-editing")
        await self.mount(self._editor, after=self.alias)
        self._editor.take_focus()
        self.show()

    def action_revert(self) -> None:
        way, project = self.required_way(), self.session.project
        change = project.revert_way(way)
        if change.draft is None or len(change.draft) == len(project.draft):
            raise UserError(f"{way} has no unsaved edit.")
        self.session.stage(change)

    def action_suggest(self) -> None:
        from alias_tui.tui.tuning.opening import tune_way  # A launch does not need it.

        tune_way(self.session, self._required_scored_way())

    def action_intents(self) -> None:
        flows.labelling.add_intents(self.session, self._required_scored_way())

    def action_move(self) -> None:
        entry = self.ways.current
        row = (entry.path, entry.line) if isinstance(entry, Problem) else None
        for orphans in self.state.workspace.orphans:
            if any(row == (probe.path, probe.line) for probe in orphans.probes):
                flows.restructuring.move_way(self.session, orphans.way, orphans.likely_way)
                return
        flows.restructuring.move_way(self.session, self.required_way())

    def action_split(self) -> None:
        flows.restructuring.split_way(self.session, self._required_scored_way())

    def action_order(self) -> None:
        self.ways.next_order()

    def action_problems(self) -> None:
        self.ways.has_only_problems = not self.ways.has_only_problems
        self.show()
        self.refresh_bindings()

    async def action_filter(self) -> None:
        await self._filter.open(self)

    async def action_filter_by_word(self) -> None:
        if self.alias.word is None:
            raise UserError("No word is selected.")
        await self._filter.open(self)
        self._filter.value = f"word:{bare(self.alias.word.text)}"
        self._filter.action_leave()

    def action_next_section(self) -> None:
        rows, cursor = self.prompts.items, self.prompts.cursor
        later = (i for i in range(cursor, len(rows)) if isinstance(rows[i], Heading))
        self.screen.set_focus(self.prompts)
        self.prompts.scroll_to_row(next(later, 0))

    def action_enter(self) -> None:
        if not self.prompts.has_focus:
            self.screen.set_focus(self.prompts)
            return
        turn, way = self.required_pair()
        self.post_message(TryTurn(turn) if way == self.current_way() else OpenWay(way, turn))

    def action_back(self) -> None:
        if self.ways.has_focus:
            self._clear_filter()
        self.screen.set_focus(self.ways)
        self.show()
        self.refresh_bindings()

    @on(VirtualList.Moved)
    @on(events.Resize)
    def _show_again(self) -> None:
        self.show()

    @on(Input.Changed)
    def _follow_filter(self, event: Input.Changed) -> None:
        self.ways.filter_text = event.value
        self.show()

    # These two go by name, because `on` would need the editor's class at launch.
    def on_alias_editor_typed(self) -> None:
        if self._editor:
            project = self.session.project.with_draft(self.session.staged_draft)
            self.session.preview(project.draft_with_alias(self._editor.way, self._editor.edit))

    def on_alias_editor_finished(self, event: "AliasEditor.Finished") -> None:
        editor = self._editor
        if editor and event.is_kept and editor.lacks_description:
            self.session.tell("A way's first alias needs a description. Press esc to drop it.")
        else:
            self._finish_editing(is_kept=event.is_kept)

    def _finish_editing(self, *, is_kept: bool) -> None:
        editor, self._editor = self._editor, None
        if editor is None:
            return
        if editor.has_focus_within:
            self.screen.set_focus(self._focus_before_editing)
        editor.display = False
        editor.remove()
        self.remove_class("-editing")
        session, edit = self.session, editor.edit
        if is_kept and edit is not editor.start and not editor.lacks_description:
            project = session.project.with_draft(session.staged_draft)
            session.stage_draft(f"edit {editor.way}", project.draft_with_alias(editor.way, edit))
            self.alias.leave_dropped_word(edit)
        else:
            session.preview(None)
        self.show()

    def _note(self, way: str | None) -> str:
        workspace, entry = self.state.workspace, self.ways.current
        if isinstance(entry, Problem):
            return workspace.layout.describe(entry)
        if way not in workspace.unscored:
            return ""
        causes = [f"{problem.message}." for problem in workspace.problems if problem.way == way]
        return " ".join([f"It is not scored: {' '.join(causes)}", "Press e to give it an alias."])

    def _show_turns(self, way: str | None) -> None:
        state, prompts = self.state, self.prompts
        if way != prompts.way:
            prompts.has_been_moved = False
        elif state is self._listed_state:
            return
        self._listed_state, prompts.state, prompts.way = state, state, way
        rows = way_rows(state, way) if way else []
        pinned = prompts.pinned
        if pinned and pinned.way == way:
            rows = [pinned, *(row for row in rows if row != pinned)]
            if state.scores and not state.scores.is_ready(pinned.turn):
                self._embed_pinned(state, pinned.turn)
        empty = _NO_TURNS if way in state.workspace.ways else ""
        empty = empty if state.is_scored else state.waiting_text
        # Until the author picks a turn, the list stays at its top, where the flips come.
        prompts.fill(rows, empty, reset=not prompts.has_been_moved)
        self._counts = way_counts(state, way) if way else []

    @work(group="pinned turn", exclusive=True)
    async def _embed_pinned(self, state: State, turn: Turn) -> None:
        await in_thread(lambda: state.project.scores.match([turn], urgent=True), holds_keys=True)
        self.prompts.redraw()

    def _list_again(self) -> None:
        self._listed_state = None
        if self.display:
            self.show()

    def _required_scored_way(self) -> str:
        way = self.required_way()
        if way not in self.state.workspace.ways:
            raise UserError(f"{way} has no alias yet. Press e to give it one.")
        return way

    def _clear_filter(self) -> None:
        self.ways.has_only_problems, self.ways.filter_text = False, ""
        self._filter.set_text("")
