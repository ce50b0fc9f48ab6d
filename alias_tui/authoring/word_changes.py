"""How the aliases differ between the two sides of an outcome, word by word."""

import re
from collections import Counter
from typing import Literal

from msgspec import Struct

from alias_tui.authoring.alias_edit import AliasEdit, bare
from alias_tui.authoring.effects import WordEffect, word_effect
from alias_tui.evaluation.flips import Flip, Shift
from alias_tui.evaluation.outcome import Outcome
from alias_tui.matching.regexes import matched_words
from alias_tui.model.way import NO_ALIAS, Alias, Field, Way

_REGEX_ESCAPE = re.compile(r"\\[A-Za-z]")


class WordChange(Struct, frozen=True):
    field: Field
    word: str
    is_added: bool
    word_index: int  # This points into the words of the way's `WayChange.edit`.
    effect: WordEffect | None = None  # It is measured for each word added to a vocabulary.
    is_from_pattern: bool = False

    @property
    def is_bloat(self) -> bool:
        """Whether the word was moved out of `pattern:` into an alias that it does not help."""
        return self.is_from_pattern and self.effect is not None and self.effect.net <= 0

    @property
    def remark(self) -> str:
        if self.effect is None:
            return "description" if self.field == "description" else ""
        bloat = "alias bloat, out of pattern:; " if self.is_bloat else ""
        return f"{bloat}{self.effect.summary} (without it, {self.effect.shift})"


class WayChange(Struct, frozen=True):
    way: str
    status: Literal["edited", "new", "gone"]
    edit: AliasEdit  # Its base is the earlier alias.
    words: tuple[WordChange, ...]
    shift: Shift
    flips: tuple[Flip, ...]  # These are of probes alone, so that they can go into a shared report.

    def reverting(self, change: WordChange) -> Alias:
        return self.edit.toggled(change.word_index).alias


def way_changes(outcome: Outcome) -> list[WayChange]:
    """List the ways whose aliases differ. Both sides must have the same ids, as a revision has."""
    before, after, changes = outcome.before, outcome.after, []
    for way in sorted({*before.aliases, *after.aliases}):
        old, new = before.aliases.get(way), after.aliases.get(way)
        if old == new:
            continue
        edit = AliasEdit.of(old or NO_ALIAS, new or NO_ALIAS)
        flips = outcome.changes.flips(way) if old and new else []
        changes.append(
            WayChange(
                way=way,
                status="edited" if old and new else "new" if new else "gone",
                edit=edit,
                words=tuple(_word_changes(outcome, way, edit)) if new else (),
                shift=outcome.changes.shift(way),
                flips=tuple(flip for flip in flips if not flip.role.is_reviewed),
            )
        )
    return changes


def _word_changes(outcome: Outcome, way: str, edit: AliasEdit) -> list[WordChange]:
    # A word that only moved shows in the alignment as one removal and one addition, which cancel.
    balance = Counter[tuple[Field, str]]()
    for word in edit.words:
        balance[word.field, word.text] += word.is_added - (not word.is_on)
    changes = []
    for index, word in enumerate(edit.words):
        step = word.is_added - (not word.is_on)
        if step * balance[word.field, word.text] <= 0:
            continue
        balance[word.field, word.text] -= step
        effect, is_from_pattern = None, False
        if word.is_added and word.field == "vocabulary":
            effect = word_effect(outcome.after, way, edit, index)
            is_from_pattern = _is_in_pattern(word.text, outcome.before.workspace.ways.get(way))
        changes.append(
            WordChange(word.field, word.text, word.is_added, index, effect, is_from_pattern)
        )
    return changes


def _is_in_pattern(word: str, way: Way | None) -> bool:
    pattern = way.triggers.pattern if way else None
    if pattern is None:
        return False
    literals = re.findall(r"\w+", _REGEX_ESCAPE.sub(" ", pattern).casefold())
    return bare(word) in literals or bool(matched_words(pattern, word.lower()))
