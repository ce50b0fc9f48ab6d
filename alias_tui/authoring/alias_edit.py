"""An alias as a row of words that can be switched off, added to and typed over."""

import difflib
import functools
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass, replace
from typing import Self

from alias_tui.caching import cached_property
from alias_tui.model.way import FIELDS, Alias, Field

_PUNCTUATION = ",;:!?()[]{}\"'“”‘’"


@dataclass(frozen=True)
class Word:
    field: Field
    text: str
    is_on: bool = True
    is_added: bool = False


@functools.lru_cache(maxsize=8192)
def bare(word: str) -> str:
    """Take a word's letter case and the punctuation of prose away. `.env` keeps its dot."""
    return word.lstrip(_PUNCTUATION).rstrip(_PUNCTUATION + ".").casefold() or word


@dataclass(frozen=True)
class AliasEdit:
    base: Alias  # This is the saved alias that the edit started from.
    words: tuple[Word, ...]

    @classmethod
    def of(cls, base: Alias, edited: Alias | None = None) -> Self:
        """Line two aliases up. The words that `edited` dropped stay in place, switched off."""
        words = (word for field in FIELDS for word in _aligned(field, base, edited or base))
        return cls(base, tuple(words))

    @cached_property
    def alias(self) -> Alias:
        return Alias(*map(self._text_of, FIELDS))

    @property
    def is_edited(self) -> bool:
        return self.alias != self.base

    def indices_of(self, text: str) -> list[int]:
        """List where a word stands in either field, whatever its case and punctuation."""
        return self.indices_where(lambda word: bare(word.text) == bare(text))

    def indices_where(self, is_chosen: Callable[[Word], bool]) -> list[int]:
        return [index for index, word in enumerate(self.words) if is_chosen(word)]

    def toggled(self, word_index: int) -> Self:
        is_on = not self.words[word_index].is_on
        return self.switched([word_index], is_on=is_on)

    def toggled_everywhere(self, word_index: int) -> Self:
        """Toggle a word, and switch its other occurrences the same way."""
        indices = self.indices_of(self.words[word_index].text)
        is_on = not self.words[word_index].is_on
        return self.switched(indices, is_on=is_on)

    def with_word(self, text: str) -> Self:
        """Switch a word on in the vocabulary, appending it if it is not there."""
        indices = self.indices_where(lambda word: (word.field, word.text) == ("vocabulary", text))
        if indices:
            return self.switched(indices, is_on=True)
        return replace(self, words=(*self.words, Word("vocabulary", text, is_added=True)))

    def switched(self, indices: Collection[int], *, is_on: bool) -> Self:
        words = (
            replace(word, is_on=is_on) if index in indices else word
            for index, word in enumerate(self.words)
        )
        return replace(self, words=tuple(words))

    def merged_onto(self, theirs: Alias) -> "AliasEdit":
        """Apply this edit's removals and additions to an alias that has changed meanwhile."""
        removed = {(w.field, w.text) for w in self.words if not w.is_on and not w.is_added}
        merged = AliasEdit.of(theirs)
        indices = merged.indices_where(lambda word: (word.field, word.text) in removed)
        merged = merged.switched(indices, is_on=False)
        words = list(merged.words)
        for index, word in enumerate(self.words):
            if word.is_on and word.is_added and word.text not in theirs[word.field].split():
                words.insert(_insertion_index(words, word.field, self.words[:index]), word)
        return replace(merged, words=tuple(words))

    def _text_of(self, field: Field) -> str:
        kept = [word.text for word in self.words if word.is_on and word.field == field]
        # An untouched field keeps its own spacing, so that off and on again is no edit.
        return self.base[field] if kept == self.base[field].split() else " ".join(kept)


def _insertion_index(words: list[Word], field: Field, preceding: tuple[Word, ...]) -> int:
    """Put an added word after the nearest word that it followed, so prose keeps its order."""
    for earlier in reversed(preceding):
        for index, word in enumerate(words):
            if word.field == earlier.field == field and word.text == earlier.text:
                return index + 1
    return 0 if field == "description" else sum(word.field == "description" for word in words)


def _aligned(field: Field, base: Alias, edited: Alias) -> Iterator[Word]:
    old, new = base[field].split(), edited[field].split()
    if old == new:
        yield from (Word(field, text) for text in old)
        return
    matcher = difflib.SequenceMatcher(None, old, new, autojunk=False)
    for action, old_start, old_end, new_start, new_end in matcher.get_opcodes():
        yield from (Word(field, text, is_on=action == "equal") for text in old[old_start:old_end])
        if action != "equal":
            yield from (Word(field, text, is_added=True) for text in new[new_start:new_end])
