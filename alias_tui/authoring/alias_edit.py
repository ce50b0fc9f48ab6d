"""An alias as a row of words that can be switched off, added to and typed over."""

import difflib
import functools
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import Self

from alias_tui.storage.alias import FIELDS, Alias, Field

_PUNCTUATION = ",;:!?()[]{}\"'“”‘’"


@dataclass(frozen=True)
class Word:
    field: Field
    text: str
    on: bool = True
    added: bool = False


def bare(word: str) -> str:
    """A word without its case and the punctuation of prose. `.env` keeps its dot."""
    return word.lstrip(_PUNCTUATION).rstrip(_PUNCTUATION + ".").casefold() or word


@dataclass(frozen=True)
class AliasEdit:
    base: Alias  # The saved alias that the edit started from.
    words: tuple[Word, ...]

    @classmethod
    def of(cls, base: Alias, edited: Alias | None = None) -> Self:
        """The words that `edited` dropped stay in place, switched off."""
        new = edited or base
        return cls(base, tuple(w for field in FIELDS for w in _aligned(field, base, new)))

    @functools.cached_property
    def alias(self) -> Alias:
        return Alias(*map(self._value, FIELDS))

    @property
    def is_edited(self) -> bool:
        return self.alias != self.base

    def toggled(self, index: int) -> Self:
        return self.switched(lambda at, word: at == index, not self.words[index].on)

    def toggled_everywhere(self, index: int) -> Self:
        chosen = self.words[index]
        return self.switched(lambda at, word: bare(word.text) == bare(chosen.text), not chosen.on)

    def places_of(self, text: str) -> list[int]:
        return [at for at, word in enumerate(self.words) if bare(word.text) == bare(text)]

    def without(self, text: str, field: Field = "vocabulary") -> Self:
        return self.switched(lambda at, word: (word.field, word.text) == (field, text), False)

    def with_word(self, text: str) -> Self:
        """Switch `text` on in the vocabulary, appending it if it is not there."""
        if not any((word.field, word.text) == ("vocabulary", text) for word in self.words):
            return replace(self, words=(*self.words, Word("vocabulary", text, added=True)))
        return self.switched(lambda at, word: (word.field, word.text) == ("vocabulary", text), True)

    def switched(self, chosen: Callable[[int, Word], bool], on: bool) -> Self:
        words = (replace(w, on=on) if chosen(at, w) else w for at, w in enumerate(self.words))
        return replace(self, words=tuple(words))

    def merged_onto(self, theirs: Alias) -> "AliasEdit":
        """This edit's removals and additions, applied to an alias that changed meanwhile."""
        merged = AliasEdit.of(theirs)
        for word in self.words:
            if not word.on and not word.added:
                merged = merged.without(word.text, word.field)
        words = list(merged.words)
        for at, word in enumerate(self.words):
            if word.on and word.added and word.text not in theirs[word.field].split():
                # After the nearest word that it followed, so that prose keeps its order.
                earlier = [w.text for w in self.words[:at] if w.field == word.field]
                same = [place for place, w in enumerate(words) if w.field == word.field]
                places = (p for text in reversed(earlier) for p in same if words[p].text == text)
                start = sum(w.field == "description" for w in words) * (word.field != "description")
                words.insert(next(places, start - 1) + 1, word)
        return replace(merged, words=tuple(words))

    def _value(self, field: Field) -> str:
        kept = [word.text for word in self.words if word.on and word.field == field]
        # An untouched field keeps its own spacing, so that off and on again is no edit.
        return self.base[field] if kept == self.base[field].split() else " ".join(kept)


def _aligned(field: Field, base: Alias, edited: Alias) -> Iterator[Word]:
    old, new = base[field].split(), edited[field].split()
    if old == new:
        yield from (Word(field, text) for text in old)
        return
    matcher = difflib.SequenceMatcher(None, old, new, autojunk=False)
    for action, old_start, old_end, new_start, new_end in matcher.get_opcodes():
        yield from (Word(field, text, on=action == "equal") for text in old[old_start:old_end])
        if action != "equal":
            yield from (Word(field, text, added=True) for text in new[new_start:new_end])
