"""An alias as words to toggle, each marked with its effect."""

import functools
from dataclasses import dataclass
from typing import ClassVar

from textual.binding import Binding, BindingType

from alias_tui.curation.effects import Blame, Effect, blame, variant, word_effect
from alias_tui.curation.wording import Word, Wording
from alias_tui.files.alias import FIELDS, Alias
from alias_tui.scoring.model import MAX_TOKENS
from alias_tui.scoring.scores import Scores
from alias_tui.tui.figures import VERDICT_MARKS
from alias_tui.tui.spans import Line, Span, fitted, flowed, width_of, wrapped
from alias_tui.tui.state.jobs import Job
from alias_tui.tui.state.studio import AFTER_THE_PAINT, Studio
from alias_tui.tui.widgets.canvas import Canvas, Drawn
from alias_tui.tui.widgets.rows import with_scrollbar

_ROOM_FOR_LABELS = 70
_LABEL_WIDTH = 12


@dataclass(frozen=True)
class _Analysis:
    scores: Scores
    way: str
    wording: Wording
    variants: list[Alias]
    effects: list[Effect]
    blames: dict[str, list[Blame]]  # By prompt, as they are asked for.


class Words(Canvas, can_focus=True):
    HELP = (
        "The words of the alias. Each carries what leaving it out would do over all of the way's "
        "prompts: ▲ discriminating (it holds intents or keeps others away), ▼ causing bleed, "
        "· neutral. ✗ is switched off, and an underlined word is new. Click a word to toggle it."
    )
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("down,j", "line(1)", show=False),
        Binding("up,k", "line(-1)", show=False),
    ]

    def __init__(self, studio: Studio, id: str) -> None:
        super().__init__(id)
        self.studio = studio
        self.way: str | None = None
        self.cursor = 0
        self.is_active = True  # Whether the word keys act here.
        self.is_typing = False
        self.instead = ""  # What to say when there is no way.
        self._asked: tuple[Scores, str, Wording] | None = None
        self._analysis: _Analysis | None = None
        self._places: list[tuple[int, int]] = []  # Each word's line and column.
        self._top = 0

    @property
    def wording(self) -> Wording | None:
        return self.studio.wording(self.way) if self.way in self.studio.workspace.ways else None

    @property
    def word(self) -> Word | None:
        wording = self.wording
        return wording.words[self.cursor] if wording and self.cursor < len(wording.words) else None

    def show(self, way: str | None, instead: str = "") -> None:
        if way != self.way:
            self.cursor = 0
        self.way, self.instead = way, instead
        if wording := self.wording:
            self.cursor = max(0, min(self.cursor, len(wording.words) - 1))
            self._analyse(wording)
        self.redraw()

    def go_to(self, index: int) -> None:
        if (wording := self.wording) and wording.words:
            self.cursor = index % len(wording.words)
            self.studio.host.show()

    def toggle(self, index: int | None = None, *, everywhere: bool = False) -> None:
        self.cursor = self.cursor if index is None else index
        if self.way and (wording := self.wording) and (word := self.word) and not self.is_typing:
            toggled = (wording.toggled_everywhere if everywhere else wording.toggled)(self.cursor)
            self.studio.stage(f'toggle "{word.text}" in {self.way}', {self.way: toggled})

    def action_line(self, step: int) -> None:
        if self.word and self._places:
            line, column = self._places[self.cursor]
            there = [at for at, place in enumerate(self._places) if place[0] == line + step]
            if there:
                self.go_to(min(there, key=lambda at: abs(self._places[at][1] - column)))

    def at_cursor(self) -> tuple[Effect, Alias] | None:
        """The cursor word's effect, and the alias with it toggled, if that is embedded yet."""
        scores, wording = self.studio.scores, self.wording
        if not (scores and self.studio.is_current and self.way and wording and self.word):
            return None
        toggled = variant(wording, self.cursor)
        if not scores.vectors.has([toggled.text]):
            return None
        return word_effect(scores, self.way, wording, self.cursor), toggled

    def blames(self, prompt: str) -> list[Blame] | None:
        found = self._analysis
        if not found or (found.way, found.wording) != (self.way, self.wording):
            return None
        if found.scores.vectors is not self.studio.vectors or not self.studio.vectors.has([prompt]):
            return None
        if prompt not in found.blames:
            found.blames[prompt] = blame(
                found.scores, found.way, found.wording, prompt, found.variants
            )
        return found.blames[prompt]

    def draw(self, width: int, height: int) -> list[Drawn]:
        wording = self.wording
        if wording is None:
            return [(line, "") for line in wrapped(self.instead, width, "warn")]
        lines: list[Line] = []
        if self.studio.vectors.is_cut(wording.alias.text):
            lines += wrapped(f"Past {MAX_TOKENS} tokens: its tail is ignored.", width, "warn")
        indent = _LABEL_WIDTH if width >= _ROOM_FOR_LABELS else 0
        room = width - 1 - indent
        self._places = []
        for field in FIELDS:
            chips = [
                self._chip(at, w, room) for at, w in enumerate(wording.words) if w.field == field
            ]
            label = Span(fitted(field, indent) if indent else f"{field}:", "dim italic")
            for number, line in enumerate(
                flowed(chips or [[]] if indent else [[label], *chips], room)
            ):
                column = 0
                for span in line:
                    if span.click:
                        self._places.append((len(lines), column))
                    column += width_of([span])
                lines.append([label if indent and not number else Span(" " * indent), *line])
        row = self._places[self.cursor][0] if self.cursor < len(self._places) else 0
        top = 0 if row < height else min(max(self._top, row - height + 1), row)
        self._top = max(0, min(top, len(lines) - height))
        drawn: list[Drawn] = [(line, "") for line in lines[self._top : self._top + height]]
        return with_scrollbar(drawn, width, height, self._top, height, len(lines))

    def _chip(self, at: int, word: Word, room: int) -> Line:
        mark, tone = (" ", "") if word.on else ("✗", "dim strike")
        found = self._analysis
        # The marks of the wording before a toggle stand until the new ones come, without flicker.
        is_known = found and found.way == self.way and at < len(found.effects)
        if word.on and found and is_known and found.wording.words[at].text == word.text:
            mark, tone = VERDICT_MARKS[found.effects[at].verdict]
        tone += " underline" * word.added
        tone += " reverse bold" * (at == self.cursor and self.is_active and not self.is_typing)
        text = fitted(mark + word.text, room).rstrip()
        return [Span(text, tone, functools.partial(self.toggle, at))]

    def _analyse(self, wording: Wording) -> None:
        """Embed each one-word variant, nearest the cursor first, to make a toggle a cache hit."""
        scores, way, cursor, slot = self.studio.scores, self.way, self.cursor, f"words {self.id}"
        if self.is_typing or not (scores and way and self.studio.is_current):
            self._asked = None
            self.studio.jobs.cancel(slot)
            return
        if self._asked == (scores, way, wording):
            return
        self._asked = (scores, way, wording)

        def analyse(job: Job) -> _Analysis:
            job.check(AFTER_THE_PAINT)
            variants = {}
            for at in sorted(range(len(wording.words)), key=lambda at: abs(at - cursor)):
                job.check()
                variants[at] = variant(wording, at)
                scores.vectors.embed([variants[at].text])
            effects = []
            for at in sorted(variants):
                job.check()
                effects.append(word_effect(scores, way, wording, at))
            return _Analysis(
                scores, way, wording, [variants[at] for at in sorted(variants)], effects, {}
            )

        self.studio.embedding(slot, analyse, self._analysed)

    def _analysed(self, analysis: _Analysis) -> None:
        self._analysis = analysis
        self.studio.host.show()
