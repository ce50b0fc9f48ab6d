"""A pane with one way's alias, which works out in the background what each word does."""

from dataclasses import dataclass
from typing import ClassVar

from textual import events, on
from textual.binding import Binding, BindingType
from textual.content import Content
from textual.message import Message

from alias_tui.authoring.alias_edit import AliasEdit, Word
from alias_tui.authoring.effects import Blame, TurnEffects
from alias_tui.embedding.model import MAX_TOKENS
from alias_tui.errors import UserError
from alias_tui.model.turn import Turn
from alias_tui.project import Project
from alias_tui.tui.content import DIM, WARN, line, wrapped
from alias_tui.tui.state import State
from alias_tui.tui.widgets.alias_text import (
    Mark,
    Toggles,
    WordPlace,
    effect_lines,
    laid_out,
    reading_order,
    word_marks,
    word_verdict,
)
from alias_tui.tui.widgets.pane import LineView
from alias_tui.tui.workers import after_the_paint, in_thread, stop_if_cancelled, work

_MOST_NOTE_LINES = 6


class AliasPane(LineView, can_focus=True):
    """No stock widget wraps a text and also gives it a cursor that moves by whole words."""

    HELP = (
        "▼ marks the words that do most harm, and ▲ those that do most good. ✗ is switched off, "
        "and an underlined word is new. A rewritten field shows its old text apart, after “was”. "
        "Click a word to select it, and again to toggle it."
    )
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("down,j", "row(1)", show=False),
        Binding("up,k", "row(-1)", show=False),
    ]

    class Changed(Message):
        """The cursor has moved, or more is known about the words."""

    @dataclass
    class Clicked(Message):
        pane: "AliasPane"
        is_on_cursor: bool  # The word that was clicked had the cursor already.

    def __init__(self, id: str) -> None:
        super().__init__(id, title="")
        self.way: str | None = None
        self.edit: AliasEdit | None = None
        self.cursor = 0
        self._has_cursor = False
        self._project: Project | None = None  # This is None while there is nothing to work out.
        self._turn: Turn | None = None
        self._effects: dict[int, Toggles] = {}
        self._turn_effects: TurnEffects | None = None
        # Marks go by the word's text and index, and outlast a toggle so that they do not flicker.
        self._marks: dict[tuple[int, str], Mark] = {}
        self._is_landing = False  # The cursor goes to the word to blame, once that is known.
        self._has_landed = False
        self._note = ""
        self._places: list[WordPlace] = []
        self._top = 0

    @property
    def word(self) -> Word | None:
        return self.edit.words[self.cursor] if self.edit and self.edit.words else None

    @property
    def is_scoring_words(self) -> bool:
        return self._project is not None and self.word is not None

    @property
    def blames(self) -> list[Blame] | None:
        """The words that are most to blame for the turn's fire or miss, or None until known."""
        return self._turn_effects.blames if self._turn_effects else None

    def show(
        self,
        state: State,
        way: str | None,
        turn: Turn | None = None,
        note: str = "",
        *,
        has_cursor: bool = True,
        is_idle: bool = False,
    ) -> None:
        """Show a way's alias, and its effects on any `turn`. An idle pane works nothing out."""
        edit = state.project.edit_of(way) if way and way in state.workspace.ways else None
        project = state.project if edit and state.is_scored and not is_idle else None
        if way != self.way:
            self.cursor, self._marks, self._is_landing = 0, {}, False
        self.cursor = min(self.cursor, len(edit.words) - 1) if edit and edit.words else 0
        is_other_alias = project is not self._project or way != self.way
        is_other_turn = turn != self._turn
        self.way, self.edit, self._project, self._turn = way, edit, project, turn
        self._has_cursor = has_cursor and not is_idle
        if is_other_alias:
            self._effects = {}
        if is_other_alias or is_other_turn:
            self._turn_effects, self._has_landed = None, False
            self._work_out(project, way, turn, is_awaited=False)

        self._note = " ".join(filter(None, (note, *_warnings(state, way))))
        self.redraw()
        verdict = Content()
        if edit and self.word and self._has_cursor:
            verdict = word_verdict(edit, self.cursor, self._effects.get(self.cursor))
        self.set_titles(way or "", verdict)

    def draw(self, width: int, height: int) -> list[Content]:
        rows = [line((row, WARN)) for row in wrapped(self._note, width, _MOST_NOTE_LINES) if row]
        cursor, self._places = self.cursor if self._has_cursor else None, []
        if self.edit:
            keys = ((index, word.text) for index, word in enumerate(self.edit.words))
            marks = {key[0]: self._marks[key] for key in keys if key in self._marks}
            alias_rows, self._places = laid_out(self.edit, cursor, marks, width, len(rows))
            rows += alias_rows
        cursor_row = next((place.row for place in self._places if place.word_index == cursor), 0)
        top = min(max(self._top, cursor_row - height + 1), cursor_row)
        self._top = 0 if cursor_row < height else max(0, min(top, len(rows) - height))
        shown = rows[self._top : self._top + height]
        if shown and self._top + height < len(rows):
            shown[-1] = line(shown[-1].truncate(width - 1, pad=True), ("↓", DIM))
        return shown

    def effect_text(self) -> Content:
        """Say in three lines at most what toggling the word at the cursor would do."""
        if not (self._project and self.edit and self.word):
            return Content()
        toggles, has_reviews = self._effects.get(self.cursor), bool(self._project.workspace.reviews)
        return effect_lines(self.edit, self.cursor, toggles, self._turn_effects, has_reviews)

    def step(self, step: int) -> None:
        """Move the cursor to the next word or to the one before."""
        order = reading_order(self.edit) if self.edit else []
        if order:
            self._move_to(order[(order.index(self.cursor) + step) % len(order)])

    def step_to_mark(self, step: int) -> None:
        marked = sorted(index for index, _ in self._marks)[::step]
        if not marked:
            raise UserError("No word is marked here.")
        self._move_to(next((i for i in marked if (i - self.cursor) * step > 0), marked[0]))

    def land(self, word: str | None = None) -> None:
        """Put the cursor on a word, or else on the word that is most to blame for the turn.

        If it has just landed on a word to blame, it goes on to the next of them.
        """
        indices = self.edit.indices_of(word) if self.edit and word else []
        if indices:
            self._move_to(indices[-1])
        elif self.blames is None:
            self._is_landing = self._turn is not None
            self._work_out(self._project, self.way, self._turn, is_awaited=True)
        elif self.blames:
            blamed = [blame.word_index for blame in self.blames]
            is_again = self._has_landed and self.cursor in blamed
            self._move_to(blamed[(blamed.index(self.cursor) + 1) % len(blamed) if is_again else 0])
            self._has_landed = True

    def leave_dropped_word(self, edit: AliasEdit) -> None:
        """Move the cursor on to a word that a rewrite of the alias has kept."""
        kept = edit.indices_where(lambda word: word.is_on)
        self.cursor = next((index for index in kept if index >= self.cursor), min(kept, default=0))

    def action_row(self, step: int) -> None:
        here = next((place for place in self._places if place.word_index == self.cursor), None)
        next_row = [place for place in self._places if here and place.row == here.row + step]
        if here and next_row:
            self._move_to(min(next_row, key=lambda place: abs(place.start - here.start)).word_index)

    @on(events.Click)
    def _choose_clicked_word(self, event: events.Click) -> None:
        offset = event.get_content_offset(self)
        for word_index, row, start, end in self._places:
            if offset and row == offset.y + self._top and start <= offset.x < end:
                is_on_cursor = self._has_cursor and word_index == self.cursor
                self._move_to(word_index)
                self.post_message(self.Clicked(self, is_on_cursor))

    def _move_to(self, word_index: int) -> None:
        self.cursor, self._is_landing, self._has_landed = word_index, False, False
        self.post_message(self.Changed())

    @work(group="words", exclusive=True)
    async def _work_out(
        self, project: Project | None, way: str | None, turn: Turn | None, *, is_awaited: bool
    ) -> None:
        """Score the word at the cursor, then the turn, and then the other words.

        That embeds each toggle ahead of time. If the cursor is to land, keys wait for the turn.
        """
        if project is None or way is None:
            return
        edit, effects = project.edit_of(way), self._effects
        if not is_awaited:
            await after_the_paint()
            if self.cursor not in effects:
                await self._score_words(project, way)
        if turn is not None:
            self._turn_effects = await in_thread(
                lambda: _turn_effects(project, way, turn), holds_keys=is_awaited
            )
            if self._is_landing and self.blames:
                self.cursor, self._has_landed = self.blames[0].word_index, True
            self._is_landing = False
            self.post_message(self.Changed())
        while len(effects) < len(edit.words):
            await self._score_words(project, way)
        marks = word_marks(edit, effects)
        self._marks = {(index, edit.words[index].text): mark for index, mark in marks.items()}
        self.post_message(self.Changed())

    async def _score_words(self, project: Project, way: str) -> None:
        """Score words, the nearest to the cursor first, and stop after the one at the cursor."""
        edit, effects = project.edit_of(way), self._effects

        def score() -> None:
            while len(effects) < len(edit.words):
                stop_if_cancelled()
                unknown = (index for index in range(len(edit.words)) if index not in effects)
                index = min(unknown, key=lambda index: abs(index - self.cursor))
                effects[index] = _toggles(project, way, edit, index)
                if index == self.cursor:
                    return

        await in_thread(score)
        self.post_message(self.Changed())


def _toggles(project: Project, way: str, edit: AliasEdit, word_index: int) -> Toggles:
    project.embed_toggle(way, word_index)
    alone = project.word_effect(way, word_index)
    if len(edit.indices_of(edit.words[word_index].text)) == 1:
        return Toggles(alone, alone)
    return Toggles(alone, project.word_effect(way, word_index, everywhere=True))


def _turn_effects(project: Project, way: str, turn: Turn) -> TurnEffects:
    # Words are embedded one by one, so that a way which is left does not keep the encoder busy.
    for word_index in range(len(project.edit_of(way).words)):
        stop_if_cancelled()
        project.embed_toggle(way, word_index)
    return project.turn_effects(way, turn)


def _warnings(state: State, way: str | None) -> list[str]:
    if way is None or way not in state.workspace.ways:
        return []
    project, warnings = state.project, []
    scores = state.latest_scores
    if scores and way in scores.ineligible:
        warnings.append(f"It never fires here, and is not in the totals: {scores.ineligible[way]}.")
    if project.layout.read_only_because(state.workspace.ways[way].path):
        warnings.append("It is read-only here.")
    if project.scorer.embedder.is_cut(project.edit_of(way).alias.text):
        warnings.append(f"It is past {MAX_TOKENS} tokens, and its tail is ignored.")
    return warnings
