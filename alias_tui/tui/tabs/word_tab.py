"""The keys of a tab that shows an alias above its turns."""

from collections.abc import Sequence

from textual import on
from textual.binding import Binding

from alias_tui.errors import UserError
from alias_tui.tui import flows
from alias_tui.tui.state import Pairing
from alias_tui.tui.tabs.tab import BaseTab, action
from alias_tui.tui.widgets.alias_pane import AliasPane
from alias_tui.tui.widgets.prompt_list import PromptList

WORD_ACTIONS = [
    Binding("right", "word(1)", "word", key_display="←→"),
    Binding("l", "word(1)", show=False),
    Binding("left,h", "word(-1)", show=False),
    action("b", "blame", "blame", "Go to the word most to blame for the turn; again for the next"),
    action("space", "toggle_word", "toggle", "Switch the word off or on"),
    action("x", "toggle_word(True)", None, "Switch the word off or on wherever it stands"),
    action("greater_than_sign", "marked_word(1)", None, "Go to the next word marked ▼ or ▲"),
    action("less_than_sign", "marked_word(-1)", None, "Go to the previous marked word"),
    action("0", "label(0)", None, "Say that the turn must not fire this way"),
    action("1", "label(1)", None, "Say that the turn must fire this way"),
]


class WordTab(BaseTab):
    alias: AliasPane  # The word keys act on this one of the panes.
    alias_panes: Sequence[AliasPane]
    prompts: PromptList
    _expected_toggle: object = None

    def required_pair(self) -> Pairing:
        if self.prompts.current is None:
            raise UserError("No turn is selected.")
        return self.prompts.current

    @on(AliasPane.Changed)
    def _follow_words(self) -> None:
        if not self.display:
            return
        self.show()
        way, cursor = self.alias.way, self.alias.cursor
        toggle = self.session.project, way, cursor
        is_current = self.state.project is self.session.project and not self.state.failure
        if way and is_current and self.alias.is_scoring_words and toggle != self._expected_toggle:
            self._expected_toggle = toggle
            self.session.expect_toggle(way, cursor)

    @on(AliasPane.Clicked)
    async def _follow_click(self, event: AliasPane.Clicked) -> None:
        self.alias = event.pane
        self.show()
        if event.is_on_cursor:
            await self.run_action("toggle_word")

    def action_word(self, step: int) -> None:
        self.alias.step(step)

    def action_marked_word(self, step: int) -> None:
        self.alias.step_to_mark(step)

    def action_toggle_word(self, everywhere: bool = False) -> None:
        pane, project = self.alias, self.session.project
        if not (pane.way in project.workspace.ways and pane.way and pane.word):
            raise UserError("There is no word to toggle.")
        # The project may be a moment newer than the pane, and its alias may then be shorter.
        if pane.cursor < len(project.edit_of(pane.way).words):
            self.session.stage(project.toggle_word(pane.way, pane.cursor, everywhere=everywhere))

    def action_blame(self) -> None:
        way = self.required_pair().way
        pane = next((pane for pane in self.alias_panes if pane.way == way and pane.word), None)
        if pane is None or pane.blames == []:
            raise UserError("No word here is to blame.")
        self.alias = pane
        pane.land()

    def action_label(self, label: int) -> None:
        flows.labelling.label(self.session, self.required_pair(), label)

    def action_fix(self) -> None:
        from alias_tui.tui.tuning.opening import fix_turn  # A launch does not need it.

        turn, way = self.required_pair()
        fix_turn(self.session, way, turn)

    def action_reassign(self) -> None:
        turn, way = self.required_pair()
        table = self.session.scored_project().scores.probes.table
        owners = table.owners.get(table.turn_index.get(turn, -1))
        if not owners:
            raise UserError("This turn is no way's intent, so there is nothing to reassign.")
        source, likely_target = (way, "") if way in owners else (owners[0], way)
        flows.restructuring.reassign(self.session, source, [turn], likely_target)
