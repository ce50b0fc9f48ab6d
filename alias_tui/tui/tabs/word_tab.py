"""The keys of a tab that shows an alias above its prompts."""

from textual.binding import Binding

from alias_tui.curation.effects import Blame, most_to_blame
from alias_tui.errors import UserError
from alias_tui.tui.figures import UNKNOWN, blame_spans
from alias_tui.tui.spans import Line, Span, wrapped
from alias_tui.tui.tabs.tab import Tab, action
from alias_tui.tui.widgets.prompts import Match, PromptRows, cosine_of
from alias_tui.tui.widgets.words import Words

WORD_ACTIONS = [
    Binding("right", "word(1)", "word", key_display="←→"),
    Binding("l", "word(1)", show=False),
    Binding("left,h", "word(-1)", show=False),
    action("space", "toggle_word", "toggle", "Switch the word off or on"),
    action("x", "toggle_everywhere", None, "Switch the word off or on wherever it stands"),
    action("b", "blame", "blame", "Go to the word most to blame for the prompt"),
    action("0", "label(0)", None, "Label the prompt 0: it must not fire this way"),
    action("1", "label(1)", None, "Label the prompt 1: it must fire this way"),
]


class WordTab(Tab):
    words: Words  # The alias that the word keys act on.
    prompts: PromptRows
    _blamed: tuple[Match, int] | None = None

    def words_of(self, way: str) -> Words:
        return self.words

    def action_word(self, step: int) -> None:
        self.words.go_to(self.words.cursor + step)

    def action_toggle_word(self) -> None:
        self.words.toggle()

    def action_toggle_everywhere(self) -> None:
        self.words.toggle(everywhere=True)

    def action_blame(self) -> None:
        """Pressed again, it goes on to the next word."""
        match = self.needs_match()
        found = self._to_blame(match)
        if not found or not found[0]:
            raise UserError(
                "No word is to blame." if found else "The words are still being scored."
            )
        words, places = self.words_of(match.way), [blame.index for blame in found[0]]
        following = places.index(words.cursor) + 1 if words.cursor in places else 0
        is_again = self._blamed == (match, words.cursor)
        target = places[following % len(places) if is_again else 0]
        self._blamed = (match, target)
        self.words = words
        words.go_to(target)

    def action_label(self, label: int) -> None:
        self.host.label(*self.needs_match(), label)

    def needs_match(self) -> Match:
        if self.prompts.current is None:
            raise UserError("No prompt is selected.")
        return self.prompts.current

    def blame_line(self, width: int) -> list[Line]:
        if (match := self.prompts.current) is None:
            return []
        found = self._to_blame(match)
        spans = blame_spans(*found) if found else [Span(UNKNOWN, "dim")]
        line = [Span(" raised most by: ", "dim italic"), *spans]
        if not self.screen.has_class("-tall"):
            return [line]
        # The rows cut a long prompt short.
        whole = [[Span(" "), *part] for part in wrapped(match.prompt, width - 2, "bold", 2)]
        return [*[[Span("─" * width, "dim")]] * (2 - len(whole)), *whole, line]

    def _to_blame(self, match: Match) -> tuple[list[Blame], float] | None:
        scores, blames = self.studio.scores, self.words_of(match.way).blames(match.prompt)
        cosine = cosine_of(scores, match) if scores else None
        return None if blames is None or cosine is None else (most_to_blame(blames, cosine), cosine)
