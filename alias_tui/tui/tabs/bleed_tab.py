"""The Bleed tab: a queue of pairs, and the two aliases of the pair in hand."""

import functools
from typing import TYPE_CHECKING, ClassVar

from textual import events
from textual.app import ComposeResult
from textual.binding import BindingType
from textual.containers import Horizontal

from alias_tui.curation.bleed import Pair, find_pair
from alias_tui.curation.effects import Blame, most_to_blame
from alias_tui.curation.wording import bare
from alias_tui.errors import UserError
from alias_tui.tui import figures
from alias_tui.tui.dialogs import Ask
from alias_tui.tui.spans import Line, Span
from alias_tui.tui.tabs.tab import action
from alias_tui.tui.tabs.word_tab import WORD_ACTIONS, WordTab
from alias_tui.tui.widgets.bleed_queue import BleedQueue
from alias_tui.tui.widgets.canvas import Lines
from alias_tui.tui.widgets.pane import Pane
from alias_tui.tui.widgets.prompts import Match, PromptRows, cosine_of
from alias_tui.tui.widgets.rows import Heading
from alias_tui.tui.widgets.word_effect import effect_lines
from alias_tui.tui.widgets.words import Words

if TYPE_CHECKING:
    from alias_tui.tui.app import AliasApp

_PROMPTS_BLAMED = 10
_WORD_ACTION_NAMES = ("word", "toggle_word", "toggle_everywhere", "blame", "move_word")


class BleedTab(WordTab):
    HELP = (
        "A pair is directed: the intents of the source fire the target. Mend it by toggling the "
        "words to blame, moving a word to the other way, or labelling a prompt; or accept it as "
        "intended. An accepted pair comes back if a new prompt crosses, a cosine rises by more "
        "than 0.02, or a prompt of it is confirmed."
    )
    BINDINGS: ClassVar[list[BindingType]] = [
        action("enter", "open", "open", "Open the pair, or go to the way with the prompt pinned"),
        action("escape", "back", "queue", "Go back to the queue"),
        *WORD_ACTIONS,
        action("m", "move_word", "move", "Move the word to the other way's vocabulary"),
        action("a", "accept", "accept", "Accept the pair as intended, with a reason"),
        action("n", "next_pair", "next", "Go on to the next pair"),
    ]

    def __init__(self, host: "AliasApp") -> None:
        super().__init__(host)
        self.queue = BleedQueue(self.studio, self.show)
        self.source, self.target = Words(self.studio, "source"), Words(self.studio, "target")
        self.words = self.target
        self.prompts = PromptRows(self.studio, "crossings", self.show)
        self._effects = {
            words: Lines(functools.partial(self._effect_lines, words), f"{words.id}-effect")
            for words in (self.source, self.target)
        }
        self._panes = {w: Pane(w, lines) for w, lines in self._effects.items()}
        self._blame = Lines(self._pair_blame, "blame")
        self._prompt_pane = Pane(self.prompts, self._blame, id="prompt-pane")
        self._shown: tuple[object, ...] = (None,)

    def compose(self) -> ComposeResult:
        yield from (
            self.queue.pane,
            Horizontal(*self._panes.values(), id="aliases"),
            self._prompt_pane,
        )

    def enter(self) -> None:
        self.action_back()

    def current_way(self) -> str | None:
        return self.words.way

    def words_of(self, way: str) -> Words:
        return self.source if way == self.source.way else self.target

    def show(self) -> None:
        self.queue.show(self.waiting)
        pair = self.queue.current
        source = pair.source if pair and pair.between_ways else None
        self.source.show(source, f"These prompts come from {pair.source}." if pair else "")
        self.target.show(pair.target if pair else None)
        self.source.can_focus = source is not None
        self.words = self.words if source else self.target
        self._show_crossings(pair)
        for words, pane in self._panes.items():
            words.is_active = words is self.words
            words.redraw()
            self._effects[words].redraw()
            pane.set_titles(*self._titles(words))
        self._blame.redraw()

    def _titles(self, words: Words) -> tuple[str, str]:
        saved, scores, way = self.studio.saved, self.studio.scores, words.way
        if saved is None or way is None or way not in saved.columns:
            return words.id or "", ""
        old, new = saved.tally(way), scores.tally(way) if scores else None
        name = "/".join(way.split("/")[-2:])
        return (
            f"{words.id}: {name}",
            f"bleed {figures.bleed(old, new)} · misses {figures.misses(old, new)}",
        )

    def _show_crossings(self, pair: Pair | None) -> None:
        saved, scores = self.studio.saved, self.studio.scores
        if self._shown == (shown := (pair and pair.key, saved, scores)):
            return
        is_other_pair, self._shown = self._shown[0] != shown[0], shown
        rows: list[Match | Heading] = []
        for source, target in (pair.key, pair.key[::-1])[: 1 + pair.between_ways] if pair else ():
            found = (find_pair(side, source, target) for side in (saved, scores) if side)
            prompts = dict.fromkeys(c.prompt for its in found if its for c in its.crossings)
            rows.append(Heading(f"{source} → {target}{': none' * (not prompts)}"))
            rows += [Match(prompt, target) for prompt in prompts]
        self.prompts.fill(rows, reset=is_other_pair)
        earlier = pair and pair.worse_than
        note = f"worse than when accepted: {earlier.reason}" if earlier else ""
        self._prompt_pane.set_titles("crossing prompts", note)

    def _effect_lines(self, words: Words, width: int) -> list[Line]:
        return effect_lines(words, self.prompts.current) if words is self.words else []

    def _pair_blame(self, width: int) -> list[Line]:
        """The words that raise the prompts of the selected direction most, on average."""
        scores, chosen = self.studio.scores, self.prompts.current
        if scores is None or chosen is None:
            return []
        matches = [m for m in self.prompts.items if isinstance(m, Match) and m.way == chosen.way]
        matches = matches[:_PROMPTS_BLAMED]
        each = [self.words_of(m.way).blames(m.prompt) or [] for m in matches]
        spans: Line = [Span(figures.UNKNOWN, "dim")]
        if all(each):
            cosine = sum(cosine_of(scores, match) or 0 for match in matches) / len(matches)
            means = [
                Blame(of[0].index, of[0].word, sum(b.cosine_without for b in of) / len(of))
                for of in zip(*each, strict=True)
            ]
            spans = figures.blame_spans(most_to_blame(means, cosine, 4), cosine)
        return [[Span(" to blame: ", "dim italic"), *spans]]

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if action in _WORD_ACTION_NAMES:
            # On a narrow screen the aliases are hidden until the pair is opened.
            return self.has_class("-open") or self.screen.has_class("-wide")
        return self.has_class("-open") if action == "back" else True

    def on_descendant_focus(self, event: events.DescendantFocus) -> None:
        if isinstance(event.widget, Words):
            self.words = event.widget
            self.show()

    def action_open(self) -> None:
        self._needs_pair()
        if self.has_class("-open"):
            match = self.needs_match()
            self.host.go_to_way(match.way, match.prompt)
        else:
            self.add_class("-open")
            self.screen.set_focus(self.prompts)
            self.refresh_bindings()

    def action_back(self) -> None:
        self.remove_class("-open")
        self.screen.set_focus(self.queue)

    def action_next_pair(self) -> None:
        self.queue.action_move(1)

    def action_move_word(self) -> None:
        here, word = self.words, self.words.word
        there = self.source if here is self.target else self.target
        if not (word and here.way and here.wording and there.way and there.wording):
            raise UserError("There is no other way to move a word to.")
        if not word.on:
            raise UserError(f'"{word.text}" is switched off.')
        # Prose brings its commas and capitals, which have no place in a vocabulary.
        text = word.text if word.field == "vocabulary" else bare(word.text)
        edits = {
            here.way: here.wording.toggled(here.cursor),
            there.way: there.wording.with_word(text),
        }
        self.studio.stage(f'move "{text}" from {here.way} to {there.way}', edits)

    def action_accept(self) -> None:
        pair = find_pair(self.needs_scores(), *self._needs_pair().key)
        if pair is None:
            raise UserError("Nothing of this pair bleeds any more.")

        def accept(reason: str) -> None:
            self.host.records.decide(pair.accepted(reason))
            self.host.tell("Accepted. u undoes it, and D lists the decisions.", "good")

        hint = f"Why may {pair.source} fire {pair.target}? The reason is kept in the workspace."
        self.host.ask(Ask("Accept as intended", hint), accept)

    def _needs_pair(self) -> Pair:
        if self.queue.current is None:
            raise UserError("No pair is selected.")
        return self.queue.current
