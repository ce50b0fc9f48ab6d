"""The Ways tab: every way, its words, and its prompts."""

from pathlib import Path
from typing import TYPE_CHECKING, ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Vertical
from textual.widget import Widget
from textual.widgets import Input

from alias_tui.authoring.alias_edit import bare
from alias_tui.evaluation.coverage import firing_with_reply, takes_replies
from alias_tui.authoring.effects import most_to_blame
from alias_tui.errors import UserError
from alias_tui.storage.problems import Problem
from alias_tui.storage.prompts import Prompt
from alias_tui.evaluation.roles import Role
from alias_tui.text import share
from alias_tui.tui import figures, flows
from alias_tui.tui.content import DIM, line, set_titles
from alias_tui.tui.flows.context import Context
from alias_tui.tui.messages import TryPrompt
from alias_tui.tui.session.analyser import Analyser
from alias_tui.tui.session.jobs import Job
from alias_tui.tui.snapshot import Pairing
from alias_tui.tui.tabs.tab import action
from alias_tui.tui.tabs.word_tab import WORD_ACTIONS, WordTab
from alias_tui.tui.widgets.alias_editor import AliasEditor
from alias_tui.tui.widgets.alias_view import AliasView
from alias_tui.tui.widgets.entry import Entry
from alias_tui.tui.widgets.prompt_list import PromptList, rows_for
from alias_tui.tui.widgets.text_view import TextView
from alias_tui.tui.widgets.way_list import WayList

if TYPE_CHECKING:
    from alias_tui.tui.tabs.suggestions_pane import SuggestionsPane

_NO_PROMPTS = "No prompts yet. Press i to type or paste prompts that must fire this way."
_AFTER_THE_WORDS = 0.4


class WaysTab(WordTab):
    HELP = (
        "Choose a way, then a word with ←→, and toggle it. The header gives the verdict on the "
        "whole workspace. After a reply is how many of the way's intents still fire when they "
        "follow a neutral reply of the assistant, as most live prompts do."
    )
    BINDINGS: ClassVar[list[BindingType]] = [
        *WORD_ACTIONS,
        action("a", "add", "add", "Add words to the vocabulary"),
        action("e", "edit", "edit", "Edit the description and vocabulary as text"),
        action("s", "suggest", "suggest", "Suggest edits for the way"),
        action("S", "suggest_all", None, "Suggest edits for all ways, best gain first"),
        action("f", "fix", None, "Find the smallest edit that stops the prompt, or fires it"),
        action("r", "revert", None, "Revert the way to its saved alias"),
        action("i", "intents", None, "Type or paste intents for the way"),
        action("t", "reassign", None, "Reassign the intent to another way"),
        action("m", "move", None, "Move the way, or give orphaned probes their way's new id"),
        action("c", "split", None, "Split a new way off this one"),
        action("slash", "filter", "filter", "Filter the ways by id or word"),
        action("o", "order", None, "Sort by worst, bleed, misses or id"),
        action("p", "problems", None, "Show only the ways with problems, or all again"),
        action("w", "filter_by_word", None, "Show the ways that share the word"),
        action("enter", "enter", None, "Go to the way's prompts, or try the prompt on all ways"),
        action("escape", "back", "back", "Leave the suggestions, or clear the filter"),
        Binding("down", "from_filter", show=False),
    ]

    def __init__(self, context: Context, id: str) -> None:
        super().__init__(context, id)
        self.ways = WayList(self.state)
        self.alias = AliasView("words")
        self.analysers = {self.alias: Analyser(self.session, "words", self.show)}
        self.prompts = PromptList(self.state, "prompts")
        self._editor: AliasEditor | None = None
        self._suggestions: SuggestionsPane | None = None
        self._filter: Entry | None = None
        self._effect, self._blame = TextView("effect"), TextView("blame")
        self._list_pane = Vertical(self.ways, id="list-pane", classes="pane")
        self._alias_pane = Vertical(self.alias, self._effect, id="alias-pane", classes="pane")
        self._prompt_pane = Vertical(self.prompts, self._blame, id="prompt-pane", classes="pane")
        self._came_from: Widget | None = None
        self._listed: tuple[object, ...] = (None,)
        self._with_reply = ""
        self._is_landing = False  # On the word to blame, once that is known.

    def compose(self) -> ComposeResult:
        yield from (self._list_pane, self._alias_pane, self._prompt_pane)

    def enter(self) -> None:
        self.screen.set_focus(self.prompts if self.prompts.pinned else self.ways)

    def finish_typing(self) -> None:
        self._finish_editing(is_kept=True)

    def leave(self) -> None:
        self.finish_typing()
        self._close_suggestions()

    def current_way(self) -> str | None:
        return self._editor.way if self._editor else self.ways.way

    def current_file(self) -> Path | None:
        entry = self.ways.current
        return entry.path if isinstance(entry, Problem) else super().current_file()

    def go_to(self, way: str | None, prompt: Prompt | None) -> None:
        self._select(way)
        self.prompts.pinned = Pairing(prompt, way) if prompt and way else None
        self._listed, self._is_landing = (None,), prompt is not None
        self.show()
        self.enter()
        if prompt:
            self.session.jobs.hold_keys_for("words", "pin")

    def show(self) -> None:
        state, ways = self.state, self.ways
        ways.show(state)
        way, entry = self.current_way(), ways.current
        if self._suggestions and not self._suggestions.is_about(way):
            self._close_suggestions()
        note = state.workspace.layout.describe(entry) if isinstance(entry, Problem) else ""
        if self._editor and way not in state.workspace.ways:
            note, way = (
                f"{way} is gone or broken on disk. Enter keeps your text in the draft.",
                None,
            )
        self._show_prompts(way)
        self.show_alias(self.alias, way, note, is_idle=self._editor is not None)
        self._show_blame(way)
        self._effect.show(self.effect())
        if self._suggestions:
            self._suggestions.show()
        set_titles(
            self._list_pane,
            f"by {ways.order}{', problems' if ways.problems_only else ''}",
            "bleed  misses",
        )
        set_titles(self._alias_pane, way or "", "▼ causes bleed  ▲ holds intents" if way else "")
        counts = figures.counts(state.saved_tally(way), state.tally(way)) if way else ""
        set_titles(self._prompt_pane, counts or "prompts", self._with_reply)

    def _show_blame(self, way: str | None) -> None:
        pair = self.prompts.current
        if pair is None or pair.way != way:
            self._blame.show(line())
            return
        worst = None if (blames := self.blames(pair)) is None else most_to_blame(blames)
        if worst is not None and self._is_landing:
            self._is_landing = False
            self.alias.cursor = worst[0].index if worst else self.alias.cursor
            self.show_alias(self.alias, way)
        self._blame.show(line((" raised most by: ", f"italic {DIM}"), figures.raised_by(worst)))

    def _show_prompts(self, way: str | None) -> None:
        state, pinned = self.state, self.prompts.pinned
        self.prompts.state, self.prompts.way = state, way
        if self._listed == (listed := (way, state.base, state.outcome, state.failure)):
            return
        is_other_way, self._listed = self._listed[0] != way, listed
        rows = rows_for(state, way) if way else []
        if pinned and pinned.way == way and (base := state.base):
            rows = [pinned, *(row for row in rows if row != pinned)]
            if not base.is_ready(pinned.prompt):
                self.session.embedding(
                    "pin", lambda job: base.on(pinned.prompt), self._pin_embedded
                )
        empty = "" if way is None else _NO_PROMPTS if state.base else state.waiting
        # Until the author picks a prompt, the list stays at its top, where the flips come.
        self.prompts.has_been_moved &= not is_other_way
        self.prompts.fill(rows, empty, reset=not self.prompts.has_been_moved)
        self._count_with_reply(way, is_other_way)

    def _count_with_reply(self, way: str | None, is_other_way: bool) -> None:
        scores = self.state.scores
        if not (way and scores and (intents := scores.tally(way).intents)) or not takes_replies(
            scores
        ):
            self._with_reply = ""
            self.session.jobs.cancel("with reply")
            return

        def count(job: Job) -> str:
            job.check(_AFTER_THE_WORDS)
            firing = share(firing_with_reply(scores, [way])[way], intents)
            return f"after a reply, {firing} intents fire"

        def counted(text: str) -> None:
            self._with_reply = text
            self.show()

        self._with_reply = "" if is_other_way else self._with_reply
        self.session.embedding("with reply", count, counted)

    def _pin_embedded(self, _: object) -> None:
        self.prompts.refresh()
        self.show()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if (
            action in ("add", "suggest", "filter")
            and self._suggestions
            and self._suggestions.has_focus_within
        ):
            return False
        if action == "back":
            return bool(self._suggestions or self._filter or self.ways.problems_only)
        return not (action == "filter" and self._editor)

    def action_word(self, step: int) -> None:
        self._is_landing = False
        super().action_word(step)

    async def action_edit(self, adding: bool = False) -> None:
        way = self.needs_way()
        self.state.workspace.layout.check_writable((found := self.state.workspace.way(way)).path)
        self._finish_editing(is_kept=True)
        cursor = None if adding else self.alias.cursor
        self._editor = AliasEditor(way, self.state.draft.edit_of(found), cursor)
        self._came_from = self.screen.focused
        self._alias_pane.add_class("-editing")
        await self._alias_pane.mount(self._editor)
        self._editor.take_focus()
        self.show()

    async def action_add(self) -> None:
        await self.action_edit(adding=True)

    def on_alias_editor_typed(self) -> None:
        if self._editor:
            self.session.preview({self._editor.way: self._editor.edit})

    def on_alias_editor_finished(self, event: AliasEditor.Finished) -> None:
        self._finish_editing(is_kept=event.is_kept)

    def _finish_editing(self, *, is_kept: bool) -> None:
        editor, self._editor = self._editor, None
        if editor is None:
            return
        if editor.has_focus_within:
            self.screen.set_focus(self._came_from)
        editor.display = False
        editor.remove()
        self._alias_pane.remove_class("-editing")
        if is_kept and editor.edit is not editor.start:
            self.session.stage_edits(f"edit {editor.way}", {editor.way: editor.edit})
            self.session.jobs.hold_keys_for("edit")
            self.alias.leave_dropped_word()
            self.show()
        else:
            self.session.preview({})

    def action_revert(self) -> None:
        if (way := self.needs_way()) not in self.state.draft.edits:
            raise UserError(f"{way} has no unsaved edit.")
        self.session.stage_edits(f"revert {way}", {way: None})

    def action_intents(self) -> None:
        flows.labelling.add_intents(self.context, self.needs_way())

    def action_move(self) -> None:
        for orphans in self.state.workspace.orphans:
            if self.ways.current in orphans.problems():
                flows.restructuring.move_way(self.context, orphans.way, orphans.likely)
                return
        flows.restructuring.move_way(self.context, self.needs_way())

    def action_split(self) -> None:
        flows.restructuring.split_way(self.context, self.needs_way())

    def action_order(self) -> None:
        self.ways.next_order()

    def action_problems(self) -> None:
        self.ways.problems_only = not self.ways.problems_only
        self.show()
        self.refresh_bindings()

    async def action_filter(self) -> None:
        if self._filter is None:
            self._filter = Entry("id or word")
            await self._list_pane.mount(self._filter, before=0)
        self.screen.set_focus(self._filter)

    async def action_filter_by_word(self) -> None:
        if word := self.alias.word:
            await self.action_filter()
            assert self._filter
            self._filter.value = f"word:{bare(word.text)}"
            self.action_from_filter()

    def on_input_changed(self, event: Input.Changed) -> None:
        if event.input is self._filter:
            self.ways.filter_text = event.value
            self.show()

    def on_input_submitted(self) -> None:
        self.action_from_filter()

    def action_from_filter(self) -> None:
        self.screen.set_focus(self.ways)

    def action_enter(self) -> None:
        if not self.prompts.has_focus:
            self.screen.set_focus(self.prompts)
        elif (pair := self.needs_pair()).way == self.current_way():
            self.post_message(TryPrompt(pair.prompt))
        else:
            self.context.open_way(pair.way, pair.prompt)

    def action_back(self) -> None:
        if self._suggestions:
            self._close_suggestions()
        else:
            self._clear_filter()
        self.screen.set_focus(self.ways)
        self.show()

    async def action_suggest(self) -> None:
        await self._suggest([self.needs_way()])

    async def action_suggest_all(self) -> None:
        scores = self.session.needs_scores()
        await self._suggest(sorted(scores.competitors, key=lambda way: -scores.tally(way).faults))

    async def action_fix(self) -> None:
        pair, scores = self.needs_pair(), self.session.needs_scores()
        role, reading = scores.index.role(pair.way, pair.prompt), self.state.readings(pair)[1]
        should_fire = role is Role.INTENT or not (role.is_confirmed or (reading and reading.fires))
        await self._suggest([pair.way], (pair.prompt, should_fire))

    async def _suggest(self, ways: list[str], goal: tuple[Prompt, bool] | None = None) -> None:
        from alias_tui.tui.tabs.suggestions_pane import SuggestionsPane  # Not needed at launch.

        self.session.needs_scores()
        self._close_suggestions()
        self._select(ways[0] if ways else None)
        self._suggestions = SuggestionsPane(self.context, ways, goal, self._follow_suggestion)
        self.add_class("-suggesting")
        await self.mount(self._suggestions)
        self._suggestions.begin()
        self.show()

    def _follow_suggestion(self, way: str) -> None:
        if way != self.ways.way:
            self._select(way)
            self.show()

    def _select(self, way: str | None) -> None:
        if way not in self.ways.items:
            self._clear_filter()
        self.ways.show(self.state)
        self.ways.select(way)

    def _clear_filter(self) -> None:
        self.ways.problems_only, self.ways.filter_text = False, ""
        if self._filter:
            self._filter.display = False
            self._filter.remove()
            self._filter = None

    def _close_suggestions(self) -> None:
        pane, self._suggestions = self._suggestions, None
        if pane:
            if pane.has_focus_within:
                self.screen.set_focus(self.ways)
            pane.close()
            self.remove_class("-suggesting")
