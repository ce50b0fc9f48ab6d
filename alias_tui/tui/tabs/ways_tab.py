"""The Ways tab: every way, its words, and its prompts."""

from pathlib import Path
from typing import TYPE_CHECKING, ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType

from alias_tui.curation.changes import bar_move
from alias_tui.curation.wording import bare
from alias_tui.errors import UserError
from alias_tui.files.problems import Problem
from alias_tui.scoring.roles import Role
from alias_tui.tui import figures
from alias_tui.tui.tabs.tab import action
from alias_tui.tui.tabs.word_tab import WORD_ACTIONS, WordTab
from alias_tui.tui.widgets.alias_editor import AliasEditor
from alias_tui.tui.widgets.canvas import Lines
from alias_tui.tui.widgets.entry import Entry
from alias_tui.tui.widgets.pane import Pane
from alias_tui.tui.widgets.prompts import Match, PromptRows, cosine_of, matches_of, role_of
from alias_tui.tui.widgets.way_list import WayList
from alias_tui.tui.widgets.word_effect import effect_lines
from alias_tui.tui.widgets.words import Words

if TYPE_CHECKING:
    from alias_tui.tui.app import AliasApp
    from alias_tui.tui.widgets.suggestions import Suggestions

_NO_PROMPTS = (
    "No prompts yet. In Try, type one and label it 1 for this way, or add rows like "
    '{"prompt": "…", "way": "id", "label": 1} to a .jsonl file in '
)


class WaysTab(WordTab):
    HELP = "Choose a way, then a word with ←→, and toggle it. Tab moves between the panes."
    BINDINGS: ClassVar[list[BindingType]] = [
        action("y", "take", "take", "Take the suggestion into the draft"),
        action("n", "refuse", "refuse", "Refuse the suggestion for good"),
        action("escape", "back", "back", "Leave the editor or suggestions, or clear the filter"),
        Binding("down", "from_filter", show=False),
        *WORD_ACTIONS,
        action("a", "add", "add", "Add words to the vocabulary"),
        action("e", "edit", "edit", "Edit the description and vocabulary as text"),
        action("slash", "filter", "filter", "Filter the ways by id or word"),
        action("s", "suggest", "suggest", "Suggest vocabulary edits for the way"),
        action(
            "f", "fix", "fix prompt", "Find the smallest edit that stops the prompt, or fires it"
        ),
        action("r", "revert", None, "Revert the way to its saved alias"),
        action("o", "order", "sort", "Sort by worst, bleed, misses or id"),
        action("p", "problems", None, "Show only the ways with problems, or all again"),
        action("w", "filter_by_word", None, "Show the ways that share the word"),
        action("enter", "enter", None, "Go to the way's prompts, or try the prompt on all ways"),
    ]

    def __init__(self, host: "AliasApp") -> None:
        super().__init__(host)
        self.ways = WayList(self.studio, self.show)
        self.words = Words(self.studio, "words")
        self.prompts = PromptRows(self.studio, "prompts", self.show)
        self.editor = AliasEditor(self.words)
        self.suggestions: Suggestions | None = None
        self._filter: Entry | None = None
        self._effect = Lines(lambda width: effect_lines(self.words, self.prompts.current), "effect")
        self._blame = Lines(self.blame_line, "blame")
        self._list_pane = Pane(self.ways, id="list-pane")
        self._alias_pane = Pane(self.words, self._effect, id="alias-pane")
        self._prompt_pane = Pane(self.prompts, self._blame, id="prompt-pane")
        self._shown: tuple[object, ...] = (None,)

    def compose(self) -> ComposeResult:
        yield from (self._list_pane, self._alias_pane, self._prompt_pane)

    def enter(self) -> None:
        self.screen.set_focus(self.prompts if self.prompts.pinned else self.ways)

    def leave(self) -> None:
        self.editor.finish(keep=True)
        self._close_suggestions()

    def current_way(self) -> str | None:
        return self.ways.way

    def current_file(self) -> Path | None:
        entry = self.ways.current
        return entry.path if isinstance(entry, Problem) else super().current_file()

    def go_to(self, way: str, prompt: str | None) -> None:
        self.ways.go_to(way)
        if self.ways.way != way:
            self._clear_filter()
            self.ways.go_to(way)
        self.prompts.pinned = Match(prompt, way) if prompt else None
        self._shown = (None,)
        self.show()
        self.enter()

    def show(self) -> None:
        ways = self.ways
        ways.show()
        way, entry = ways.way, ways.current
        if self.editor.way not in (None, way):
            self.editor.finish(keep=True)
        if self.suggestions and self.suggestions.way not in (None, way):
            self._close_suggestions()
        layout = self.studio.workspace.layout
        self.words.show(way, layout.describe(entry) if isinstance(entry, Problem) else "")
        self._show_prompts(way)
        self._effect.redraw()
        self._blame.redraw()
        if self.suggestions and self.suggestions.way:
            self.suggestions.show()
        only = ", problems" * ways.problems_only
        self._list_pane.set_titles(f"by {ways.order}{only}", "bleed  misses")
        self._alias_pane.set_titles(way or "", "▲ discriminating ▼ causing bleed" * bool(way))

    def _show_prompts(self, way: str | None) -> None:
        saved, scores, pinned = self.studio.saved, self.studio.scores, self.prompts.pinned
        if self._shown == (shown := (way, saved, scores, self.studio.failure)):
            return
        is_other_way, self._shown = self._shown[0] != way, shown
        if way is None or saved is None:
            self.prompts.fill([], self.waiting if way else "", reset=is_other_way)
            self._prompt_pane.set_titles("prompts")
            return
        matches, gained, lost = matches_of(saved, scores or saved, way)
        if pinned and pinned.way == way:
            matches = [pinned, *(match for match in matches if match != pinned)]
            if not saved.vectors.has([pinned.prompt]):
                self.studio.embedding(
                    "pin", lambda job: saved.vectors.embed([pinned.prompt]), self._pin_embedded
                )
        layout = self.studio.workspace.layout
        empty = f"{_NO_PROMPTS}{layout.short(layout.probes_folder)}/."
        self.prompts.fill(matches, empty, reset=is_other_way)
        old, new = saved.tally(way), scores.tally(way) if scores else None
        title = f"bleed {figures.bleed(old, new)} · misses {figures.misses(old, new)}"
        title += f" · {gained} start and {lost} stop firing" * bool(gained or lost)
        move = scores and bar_move(saved.bar, scores)
        self._prompt_pane.set_titles(title, f"refit, all ways: {move}" if move else "")

    def _pin_embedded(self, _: object) -> None:
        self.prompts.redraw()
        self.show()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        is_suggesting = bool(self.suggestions and self.suggestions.way)
        if action in ("take", "refuse"):
            return is_suggesting
        if action == "back":
            is_filtered = bool(self._filter and self._filter.display) or self.ways.problems_only
            return is_suggesting or is_filtered or self.editor.way is not None
        return True

    def needs_way(self) -> str:
        if self.ways.way is None:
            raise UserError("No way is selected.")
        return self.ways.way

    async def action_edit(self, *, adding: bool = False) -> None:
        way = self.needs_way()
        if not self.editor.is_attached:
            await self._alias_pane.mount(self.editor)
        self.editor.begin(way, adding=adding)

    async def action_add(self) -> None:
        await self.action_edit(adding=True)

    def action_revert(self) -> None:
        way = self.needs_way()
        if way not in self.studio.draft.edits:
            raise UserError(f"{way} has no unsaved edit.")
        self.studio.stage(f"revert {way}", {way: None})

    def action_order(self) -> None:
        self.ways.next_order()

    def action_problems(self) -> None:
        self.ways.problems_only = not self.ways.problems_only
        self.host.show()

    async def action_filter(self) -> None:
        if self._filter is None:
            self._filter = Entry(
                "id or word", "filter", typed=self._filtered, entered=self.action_from_filter
            )
            await self._list_pane.mount(self._filter, before=0)
        self._filter.display = True
        self.screen.set_focus(self._filter)

    async def action_filter_by_word(self) -> None:
        if word := self.words.word:
            await self.action_filter()
            assert self._filter
            self._filter.value = f"word:{bare(word.text)}"
            self.screen.set_focus(self.ways)

    def action_enter(self) -> None:
        if self.prompts.has_focus:
            self.host.try_prompt(self.needs_match().prompt)
        elif self.suggestions and self.suggestions.has_focus_within:
            self.suggestions.take()
        else:
            self.screen.set_focus(self.prompts)

    def action_back(self) -> None:
        if self.editor.way:
            self.editor.finish(keep=False)
        elif self.suggestions and self.suggestions.way:
            self._close_suggestions()
            self.screen.set_focus(self.prompts)
        else:
            self._clear_filter()
            self.screen.set_focus(self.ways)
        self.host.show()

    async def action_suggest(self, goal: tuple[str, bool] | None = None) -> None:
        from alias_tui.tui.widgets.suggestions import Suggestions  # Not needed for the launch.

        way = self.needs_way()
        if self.suggestions is None:
            self.suggestions = Suggestions(self.host.records)
            await self.mount(self.suggestions)
        self.suggestions.open(way, goal)
        self.add_class("-suggesting")
        self.screen.set_focus(self.suggestions.rows)
        self.host.show()

    async def action_fix(self) -> None:
        match, scores = self.needs_match(), self.needs_scores()
        role, fires = role_of(scores, match), scores.curve.fires(cosine_of(scores, match) or 0)
        should_fire = role is Role.INTENT or not (role.is_confirmed or fires)
        await self.action_suggest((match.prompt, should_fire))

    def action_take(self) -> None:
        if self.suggestions:
            self.suggestions.take()

    def action_refuse(self) -> None:
        if self.suggestions:
            self.suggestions.refuse()

    def action_from_filter(self) -> None:
        self.screen.set_focus(self.ways)

    def _filtered(self) -> None:
        if self._filter:
            self.ways.filter_text = self._filter.value
            self.show()

    def _clear_filter(self) -> None:
        self.ways.problems_only = False
        if self._filter:
            self._filter.value = ""
            self._filter.display = False

    def _close_suggestions(self) -> None:
        if self.suggestions:
            self.suggestions.close()
            self.remove_class("-suggesting")
