"""How the aliases differ from those of a git revision, word by word."""

import re
from collections import Counter
from dataclasses import dataclass, replace

from alias_tui.authoring.alias_edit import AliasEdit, bare
from alias_tui.evaluation.changes import BarMove, Flip, bar_move
from alias_tui.authoring.effects import Effect, word_effect
from alias_tui.evaluation.outcome import Outcome
from alias_tui.evaluation.scores import Scores
from alias_tui.storage.alias import Alias, Field
from alias_tui.storage.ways import Way
from alias_tui.matching.patterns import matched_words

_REGEX_ESCAPE = re.compile(r"\\[A-Za-z]")


@dataclass(frozen=True)
class WordChange:
    field: Field
    word: str
    added: bool
    index: int  # In `AliasEdit.of(the revision's alias, today's)`.
    effect: Effect | None = None  # Measured for each word added to a vocabulary.
    from_pattern: bool = False

    @property
    def is_bloat(self) -> bool:
        return bool(self.from_pattern and self.effect and self.effect.verdict != "discriminating")

    @property
    def remark(self) -> str:
        if self.effect is None:
            return "description" if self.field == "description" else ""
        bloat = "alias bloat, out of pattern:; " if self.is_bloat else ""
        return f"{bloat}{self.effect.summary} (without it, {self.effect.toggling})"


@dataclass(frozen=True)
class WayChange:
    way: str
    edit: AliasEdit
    words: tuple[WordChange, ...]
    flips: tuple[Flip, ...]
    status: str  # "edited", "new" or "gone".

    def reverting(self, change: WordChange) -> Alias:
        return self.edit.toggled(change.index).alias


@dataclass(frozen=True)
class Comparison:
    outcome: Outcome
    ways: tuple[WayChange, ...]
    bar_move: BarMove | None


def compare(then: Scores, now: Scores) -> Comparison:
    outcome, changes = Outcome(then, now), []
    for way in sorted({*then.aliases, *now.aliases}):
        old, new = then.aliases.get(way), now.aliases.get(way)
        if old == new:
            continue
        edit = AliasEdit.of(old or Alias("", ""), new or Alias("", ""))
        words = tuple(_word_changes(now, way, edit, then.workspace.ways.get(way))) if new else ()
        crossed = tuple(outcome.changes.flips(way)) if old and new else ()
        status = "edited" if old and new else "new" if new else "gone"
        changes.append(WayChange(way, edit, words, crossed, status))
    return Comparison(outcome, tuple(changes), bar_move(then, now))


def _word_changes(now: Scores, way: str, edit: AliasEdit, old: Way | None) -> list[WordChange]:
    # A word that only moved shows in the alignment as one removal and one addition.
    net = Counter[tuple[Field, str]]()
    for word in edit.words:
        net[word.field, word.text] += word.added - (not word.on)
    changes = []
    for index, word in enumerate(edit.words):
        step = word.added - (not word.on)
        if step * net[word.field, word.text] <= 0:
            continue
        net[word.field, word.text] -= step
        change = WordChange(word.field, word.text, word.added, index)
        if word.added and word.field == "vocabulary":
            effect = word_effect(now, way, edit, index)
            change = replace(change, effect=effect, from_pattern=_is_in_pattern(word.text, old))
        changes.append(change)
    return changes


def _is_in_pattern(word: str, way: Way | None) -> bool:
    if way is None or (pattern := way.triggers.pattern) is None:
        return False
    literals = re.findall(r"\w+", _REGEX_ESCAPE.sub(" ", pattern).casefold())
    return bare(word) in literals or bool(matched_words(pattern, word.lower()))
