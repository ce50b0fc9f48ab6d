"""An alias as readable text, with a cursor on one word and marks on the few worth acting on."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import ClassVar

from rich.cells import cell_len
from textual import events
from textual.binding import Binding, BindingType
from textual.content import Content
from textual.message import Message
from textual.widget import Widget

from alias_tui.authoring.alias_edit import AliasEdit, Word, bare
from alias_tui.storage.alias import FIELDS, Field
from alias_tui.tui.content import BAD, DIM, GOOD, WARN, Part, fitted, line, lines, wrapped
from alias_tui.tui.snapshot import WordAnalysis

_ROOM_FOR_LABELS, _LABEL_WIDTH = 70, 12
# Leaving one out shifts a few prompts too, but no author would act on that.
_JOINING_TEXT = "a an and as at by for from in into of on or that the to with — – - &"
_JOINING_WORDS = frozenset(_JOINING_TEXT.split())
_WAS = "was"
_MOST_MARKS = 3  # Of each kind.
_WORDS_OF_A_REWRITE = {"description": 1, "vocabulary": 3}


@dataclass(frozen=True)
class _Place:
    index: int
    row: int
    start: int
    end: int


class AliasView(Widget, can_focus=True):
    HELP = (
        "▼ marks the words that cause most bleed, and ▲ those that hold most intents. ✗ is "
        "switched off, and an underlined term is new. A rewritten field shows its old text "
        "apart, after was. Click a word to toggle it."
    )
    ALLOW_SELECT = False
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("down,j", "row(1)", show=False),
        Binding("up,k", "row(-1)", show=False),
    ]

    class Moved(Message):
        pass

    @dataclass
    class Clicked(Message):
        view: "AliasView"

    def __init__(self, id: str) -> None:
        super().__init__(id=id)
        self.auto_links = False
        self.way: str | None = None
        self.edit: AliasEdit | None = None
        self.cursor = 0
        self._shown: tuple[object, ...] = ()
        self._marks: dict[int, tuple[str, str]] = {}
        self._note = ""
        self._has_cursor = True
        self._places: list[_Place] = []
        self._top = 0

    @property
    def word(self) -> Word | None:
        return self.edit.words[self.cursor] if self.edit and self.edit.words else None

    def show(
        self,
        way: str | None,
        edit: AliasEdit | None,
        analysis: WordAnalysis | None,
        note: str = "",
        *,
        has_cursor: bool = True,
    ) -> None:
        self.cursor = (
            min(self.cursor, len(edit.words) - 1) if edit and edit.words and way == self.way else 0
        )
        self.way, self.edit, self._note, self._has_cursor = way, edit, note, has_cursor
        self._marks = (
            dict(_marks(analysis, edit)) if edit and analysis and analysis.way == way else {}
        )
        if self._shown != (shown := (edit, self._marks, note, has_cursor, self.cursor)):
            self._shown = shown
            self.refresh()

    def leave_dropped_word(self) -> None:
        """After a rewrite the cursor belongs in the new text."""
        if self.edit and self.word and not self.word.on:
            words = list(enumerate(self.edit.words))
            later = (at for at, word in (*words[self.cursor :], *words) if word.on)
            self.cursor = next(later, self.cursor)

    def step(self, step: int) -> None:
        """To the next word as they are read, which in a rewrite is not their order in the edit."""
        groups = _groups(self.edit) if self.edit else ()
        if order := [at for _, words in groups for at, is_live in words if is_live]:
            self.cursor = order[(order.index(self.cursor) + step) % len(order)]

    def render(self) -> Content:
        width, height = self.size
        rows = [line((text, WARN)) for text in wrapped(self._note, width, 6) if text]
        self._places = []
        if self.edit is None:
            return lines(rows)
        indent = _LABEL_WIDTH if width >= _ROOM_FOR_LABELS else 0
        for label, words in _groups(self.edit):
            lead = fitted(label, indent) if indent else f"{label}: "
            parts: list[Part] = [(lead, f"italic {DIM}")]
            column = len(lead)
            for at, is_live in words:
                text, style = self._word(at, is_live, width - indent, is_old=label == _WAS)
                if column + cell_len(text) > width:
                    rows.append(line(*parts))
                    parts, column = [" " * indent], indent
                if is_live:
                    self._places.append(_Place(at, len(rows), column, column + cell_len(text)))
                parts += [(text, style), " "]
                column += cell_len(text) + 1
            rows.append(line(*parts))
        row = next((place.row for place in self._places if place.index == self.cursor), 0)
        top = 0 if row < height else min(max(self._top, row - height + 1), row)
        self._top = max(0, min(top, len(rows) - height))
        shown = rows[self._top : self._top + height]
        if shown and self._top + height < len(rows):
            shown[-1] = line(shown[-1].truncate(max(0, width - 1), pad=True), ("↓", DIM))
        return lines(shown)

    def action_row(self, step: int) -> None:
        here = next((place for place in self._places if place.index == self.cursor), None)
        if here and (there := [place for place in self._places if place.row == here.row + step]):
            self.cursor = min(there, key=lambda place: abs(place.start - here.start)).index
            self.post_message(self.Moved())

    def on_click(self, event: events.Click) -> None:
        if at := event.get_content_offset(self):
            for place in self._places:
                if place.row == at.y + self._top and place.start <= at.x < place.end:
                    self.cursor = place.index
                    self.post_message(self.Clicked(self))

    def _word(self, at: int, is_live: bool, room: int, *, is_old: bool) -> tuple[str, str]:
        assert self.edit
        word = self.edit.words[at]
        mark, style = self._marks.get(at, ("", "")) if word.on else ("✗", f"strike {DIM}")
        if is_old:
            mark, style = "", DIM
        is_new = word.added and word.field == "vocabulary"
        styles = [style, "underline" if is_new else ""]
        if is_live and at == self.cursor and self._has_cursor:
            styles.append("reverse bold")
        return fitted(mark + word.text, room).rstrip(), " ".join(filter(None, styles))


def _groups(edit: AliasEdit) -> Iterator[tuple[str, list[tuple[int, bool]]]]:
    """Labelled runs of words. A word that shows in two runs takes the cursor in only one."""
    for field in FIELDS:
        words = [(at, word) for at, word in enumerate(edit.words) if word.field == field]
        if _is_rewritten(field, [word for _, word in words]):
            yield field, [(at, True) for at, word in words if word.on or word.added]
            yield _WAS, [(at, not word.on) for at, word in words if not word.added]
        else:
            yield field, [(at, True) for at, _ in words]


def _is_rewritten(field: Field, words: list[Word]) -> bool:
    added, dropped = sum(w.added for w in words), sum(not (w.on or w.added) for w in words)
    return min(added, dropped) >= _WORDS_OF_A_REWRITE[field]


def _marks(analysis: WordAnalysis, edit: AliasEdit) -> Iterator[tuple[int, tuple[str, str]]]:
    """Those of the edit before a toggle stand until the new ones come, without flicker."""
    pairs = enumerate(zip(analysis.edit.words, edit.words, strict=False))
    effects = {
        at: analysis.effects[at]
        for at, (was, now) in pairs
        if was.text == now.text and now.on and bare(now.text) not in _JOINING_WORDS
    }
    ranked = sorted(effects, key=lambda at: effects[at].worth)
    bleeding = [at for at in ranked if effects[at].verdict == "causing bleed"]
    holding = [at for at in reversed(ranked) if effects[at].holds_intents]
    yield from ((at, ("▼", BAD)) for at in bleeding[:_MOST_MARKS])
    yield from ((at, ("▲", GOOD)) for at in holding[:_MOST_MARKS])
