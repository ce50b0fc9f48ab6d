"""Both fields of an alias as free text."""

from dataclasses import dataclass
from typing import ClassVar

from textual.binding import Binding, BindingType
from textual.containers import Vertical
from textual.message import Message
from textual.widgets import Input

from alias_tui.authoring.alias_edit import AliasEdit
from alias_tui.storage.alias import FIELDS, Alias
from alias_tui.tui.widgets.entry import Entry


class AliasEditor(Vertical):
    """It holds its own way and text, so nothing that happens on disk can close it."""

    HELP = "The description above and the vocabulary below. Enter stages the text; esc drops it."
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter", "finish(True)", "keep", priority=True),
        Binding("escape", "finish(False)", "drop"),
        Binding("tab,shift+tab,up,down", "other_field", "other field"),
    ]

    class Typed(Message):
        pass

    @dataclass
    class Finished(Message):
        is_kept: bool

    def __init__(self, way: str, start: AliasEdit, cursor: int | None) -> None:
        """It opens at the word `cursor`, or for None, ready for another vocabulary word."""
        self._entries = {f: Entry(f, f, value=" ".join(start.alias[f].split())) for f in FIELDS}
        super().__init__(*self._entries.values())
        self.way, self.start, self._cursor = way, start, cursor if start.words else None

    @property
    def edit(self) -> AliasEdit:
        typed = Alias.tidied(*(entry.value for entry in self._entries.values()))
        is_same = typed == Alias.tidied(*(self.start.alias[field] for field in FIELDS))
        return self.start if is_same else AliasEdit.of(self.start.base, typed)

    def take_focus(self) -> None:
        field = "vocabulary" if self._cursor is None else self.start.words[self._cursor].field
        entry = self._entries[field]
        if self._cursor is None and entry.value:
            entry.value += " "
        before = self.start.words[: None if self._cursor is None else self._cursor + 1]
        at_word = len(" ".join(word.text for word in before if word.on and word.field == field))
        self.screen.set_focus(entry)
        entry.cursor_position = len(entry.value) if self._cursor is None else at_word
        # Once it has a size, or it could not scroll the cursor into view.
        self.call_after_refresh(
            lambda: entry.scroll_to(
                x=entry.cursor_position - entry.size.width * 3 // 4, animate=False
            )
        )

    def action_finish(self, is_kept: bool) -> None:
        self.post_message(self.Finished(is_kept))

    def action_other_field(self) -> None:
        self.screen.set_focus(next(its for its in self._entries.values() if not its.has_focus))

    def on_input_changed(self, event: Input.Changed) -> None:
        event.stop()
        self.post_message(self.Typed())

    def on_descendant_blur(self) -> None:
        # A click elsewhere keeps the text. The terminal's own loss of focus is no reason to stop.
        if self.screen.focused is not None and not self.has_focus_within:
            self.action_finish(True)
