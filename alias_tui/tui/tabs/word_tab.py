"""The keys of a tab that shows an alias above its prompts."""

from textual.binding import Binding
from textual.content import Content

from alias_tui.authoring.effects import Blame, most_to_blame
from alias_tui.errors import UserError
from alias_tui.embedding.model import MAX_TOKENS
from alias_tui.tui import flows
from alias_tui.tui.session.analyser import Analyser
from alias_tui.tui.snapshot import Pairing
from alias_tui.tui.tabs.tab import BaseTab, action
from alias_tui.tui.widgets.alias_view import AliasView
from alias_tui.tui.widgets.prompt_list import PromptList
from alias_tui.tui.widgets.word_effect import effect_text

WORD_ACTIONS = [
    action("space", "toggle_word", "toggle", "Switch the word off or on"),
    Binding("right", "word(1)", "word", key_display="←→"),
    Binding("l", "word(1)", show=False),
    Binding("left,h", "word(-1)", show=False),
    action("x", "toggle_everywhere", None, "Switch the word off or on wherever it stands"),
    action("b", "blame", None, "Go to the word most to blame for the prompt"),
    action("0", "label(0)", None, "Label the prompt 0: it must not fire this way"),
    action("1", "label(1)", None, "Label the prompt 1: it must fire this way"),
]


class WordTab(BaseTab):
    alias: AliasView  # The one that the word keys act on.
    analysers: dict[AliasView, Analyser]
    prompts: PromptList
    _blamed: tuple[Pairing, int] | None = None

    def show_alias(
        self, view: AliasView, way: str | None, note: str = "", *, is_idle: bool = False
    ) -> None:
        state, analyser = self.state, self.analysers[view]
        edit = state.edit_of(way)
        analyser.follow(None if is_idle else way, view.cursor if way == view.way else 0)
        notes = [note]
        if way and state.base and (reason := state.base.ineligible.get(way)):
            notes.append(f"Never fires here, and is not in the totals: {reason}.")
        if (
            way
            and edit
            and state.workspace.layout.read_only_because(state.workspace.ways[way].path)
        ):
            notes.append("Installed, and read-only here.")
        if edit and state.scorer.embedder.is_cut(edit.alias.text):
            notes.append(f"Past {MAX_TOKENS} tokens: its tail is ignored.")
        has_cursor = view is self.alias and not is_idle
        view.show(way, edit, analyser.latest, " ".join(notes).strip(), has_cursor=has_cursor)

    def effect(self) -> Content:
        """Of the word under the cursor."""
        view, pair = self.alias, self.prompts.current
        if not (view.edit and view.word):
            return Content()
        effect = self.analysers[view].effect(view.cursor)
        own = pair if pair and pair.way == view.way else None
        return effect_text(self.state.scores, view.edit, view.cursor, effect, own)

    def blames(self, pair: Pairing) -> list[Blame] | None:
        """None while they are not known."""
        view = self._view_of(pair.way)
        return self.analysers[view].blames(pair.prompt) if view else []

    def needs_pair(self) -> Pairing:
        if self.prompts.current is None:
            raise UserError("No prompt is selected.")
        return self.prompts.current

    def on_alias_view_moved(self) -> None:
        self.show()

    def on_alias_view_clicked(self, event: AliasView.Clicked) -> None:
        self.alias = event.view
        self.context.attempt(self.action_toggle_word)

    def action_word(self, step: int) -> None:
        self.alias.step(step)
        self.show()

    def action_toggle_word(self, everywhere: bool = False) -> None:
        view = self.alias
        if view.way and view.edit and view.word:
            toggled = (view.edit.toggled_everywhere if everywhere else view.edit.toggled)(
                view.cursor
            )
            self.session.stage_edits(
                f'toggle "{view.word.text}" in {view.way}', {view.way: toggled}
            )

    def action_toggle_everywhere(self) -> None:
        self.action_toggle_word(everywhere=True)

    def action_blame(self) -> None:
        """Pressed again, it goes on to the next word."""
        pair = self.needs_pair()
        if (blames := self.blames(pair)) is None:
            raise UserError("The words are still being scored.")
        if not (places := [its.index for its in most_to_blame(blames)]) or not (
            view := self._view_of(pair.way)
        ):
            raise UserError("No word here is to blame.")
        is_again = self._blamed == (pair, view.cursor) and view.cursor in places
        view.cursor = places[(places.index(view.cursor) + 1) % len(places) if is_again else 0]
        self.alias, self._blamed = view, (pair, view.cursor)
        self.show()

    def action_label(self, label: int) -> None:
        flows.labelling.label(self.context, self.needs_pair(), label)

    def action_reassign(self) -> None:
        pair, index = self.needs_pair(), self.session.needs_scores().index
        if not (owners := index.owners.get(index.place.get(pair.prompt, -1))):
            raise UserError("The prompt is no way's intent. 1 makes it one.")
        source = pair.way if pair.way in owners else owners[0]
        flows.restructuring.reassign(
            self.context, [pair.prompt], source, "" if pair.way in owners else pair.way
        )

    def _view_of(self, way: str) -> AliasView | None:
        return next((view for view in self.analysers if view.way == way), None)
