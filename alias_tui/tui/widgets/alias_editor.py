"""Both fields of an alias as free text, which wraps."""

from dataclasses import dataclass
from typing import ClassVar

from textual import events, on
from textual.binding import Binding, BindingType
from textual.containers import Horizontal
from textual.message import Message
from textual.widgets import Label, TextArea

from alias_tui.authoring.alias_edit import AliasEdit
from alias_tui.model.way import FIELDS, Alias, Field
from alias_tui.tui.widgets.lines_entry import LinesEntry
from alias_tui.tui.widgets.pane import Pane


class AliasEditor(Pane):
    """The editor holds its own way and text, so nothing that happens on disk can close it."""

    HELP = "The scores follow your typing. Enter stages the text, and esc drops it."
    DEFAULT_CSS = """
    AliasEditor {
        overflow-y: auto;
        scrollbar-size-vertical: 1;
        Horizontal { height: auto; }
        Label { width: 12; text-style: italic dim; }
        Horizontal LinesEntry, Horizontal LinesEntry:focus { width: 1fr; max-height: 7; }
    }
    """
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter", "finish(True)", "keep", priority=True),
        Binding("escape", "finish(False)", "drop", priority=True),
        Binding("tab,shift+tab", "other_field", "other field"),
    ]

    class Typed(Message):
        pass

    @dataclass
    class Finished(Message):
        is_kept: bool

    def __init__(self, way: str, start: AliasEdit, word_index: int | None) -> None:
        """Open after a word or, with None, ready for another word of the vocabulary."""
        self.way, self.start, self._word_index = way, start, word_index
        self._entries = {field: LinesEntry(text=_tidied(start.alias)[field]) for field in FIELDS}
        rows = (Horizontal(Label(field), entry) for field, entry in self._entries.items())
        super().__init__(*rows, title=f"editing {way}")

    @property
    def edit(self) -> AliasEdit:
        typed = Alias.tidied(*(entry.text for entry in self._entries.values()))
        is_untouched = typed == _tidied(self.start.alias)
        return self.start if is_untouched else AliasEdit.of(self.start.base, typed)

    @property
    def lacks_description(self) -> bool:
        """Whether a way that had no alias is given a vocabulary alone, which the engine ignores."""
        alias = self.edit.alias
        return not self.start.words and bool(alias.vocabulary) and not alias.description

    def take_focus(self) -> None:
        words = self.start.words
        field: Field = "vocabulary" if words else "description"
        if self._word_index is not None and words:
            field, words = words[self._word_index].field, words[: self._word_index + 1]
        entry = self._entries[field]
        column = len(" ".join(word.text for word in words if word.is_on and word.field == field))
        self.screen.set_focus(entry)
        entry.move_cursor((0, column))
        if self._word_index is None and entry.text:
            entry.insert(" ")

    def action_finish(self, is_kept: bool) -> None:
        self.post_message(self.Finished(is_kept))

    def action_other_field(self) -> None:
        self.screen.set_focus(
            next(entry for entry in self._entries.values() if not entry.has_focus)
        )

    @on(TextArea.Changed)
    def _report_typing(self, event: TextArea.Changed) -> None:
        event.stop()
        self.post_message(self.Typed())

    @on(events.DescendantBlur)
    def _finish_on_leaving(self) -> None:
        # A click elsewhere keeps the text. The terminal's own loss of focus is no reason to stop.
        if self.screen.focused is not None and not self.has_focus_within:
            self.action_finish(True)


def _tidied(alias: Alias) -> Alias:
    return Alias.tidied(alias.description, alias.vocabulary)
