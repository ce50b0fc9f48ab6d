"""Both fields of an alias as free text, with the scores following the typing."""

from typing import ClassVar

from textual.binding import Binding, BindingType
from textual.containers import Vertical
from textual.widget import Widget

from alias_tui.curation.wording import Wording
from alias_tui.files.alias import FIELDS, Alias
from alias_tui.tui.widgets.entry import Entry
from alias_tui.tui.widgets.words import Words


class AliasEditor(Vertical):
    HELP = "The description above and the vocabulary below. Enter stages the text; esc drops it."
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter", "keep", "keep", priority=True),
        Binding("tab,shift+tab,up,down", "other_field", "other field"),
    ]

    def __init__(self, words: Words) -> None:
        self._entries = {field: Entry(field, field, typed=self._typed) for field in FIELDS}
        super().__init__(*self._entries.values(), id="editor")
        self.way: str | None = None
        self._words = words
        self._studio = words.studio
        self._start: Wording | None = None
        self._came_from: Widget | None = None

    def begin(self, way: str, *, adding: bool) -> None:
        self.finish(keep=True)
        self._start = self._studio.wording(way)
        word, alias = self._words.word, self._start.alias
        field = "vocabulary" if adding or word is None else word.field
        for name, entry in self._entries.items():
            entry.value = " ".join(alias[name].split())
        entry = self._entries[field]
        entry.value += " " * (adding and bool(entry.value))
        before = self._start.words[: self._words.cursor + 1]
        at_word = len(" ".join(w.text for w in before if w.on and w.field == field))
        self.way, self._came_from, self._words.is_typing = way, self.screen.focused, True
        self._set_open(True)
        self.screen.set_focus(entry)
        # Once it has a size, or it could not scroll the cursor into view.
        self.call_after_refresh(entry.show_cursor)
        entry.cursor_position = len(entry.value) if adding else at_word
        self._studio.host.show()

    def finish(self, *, keep: bool) -> None:
        way, self.way = self.way, None
        if way is None or self._start is None:
            return
        self._words.is_typing = False
        if self.has_focus_within:
            self.screen.set_focus(self._came_from)
        self._set_open(False)
        wording = self._wording(self._start)
        if keep and wording.alias != self._start.alias:
            self._studio.stage(f"edit {way}", {way: wording})
        else:
            self._studio.preview(way, None)

    def action_keep(self) -> None:
        self.finish(keep=True)

    def action_other_field(self) -> None:
        self.screen.set_focus(next(e for e in self._entries.values() if not e.has_focus))

    def on_descendant_blur(self) -> None:
        # A click elsewhere keeps the text. The terminal's own loss of focus is no reason to stop.
        if self.screen.focused is not None and not self.has_focus_within:
            self.finish(keep=True)

    def _set_open(self, is_open: bool) -> None:
        assert isinstance(self.parent, Widget)
        self.parent.set_class(is_open, "-editing")

    def _wording(self, start: Wording) -> Wording:
        typed = Alias(*(" ".join(entry.value.split()) for entry in self._entries.values()))
        return Wording.of(start.base, typed)

    def _typed(self) -> None:
        if self.way and self._start:
            self._studio.preview(self.way, self._wording(self._start))
