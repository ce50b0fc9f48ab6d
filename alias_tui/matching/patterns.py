"""Where a way's `pattern:` and `commands:` match a turn."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from msgspec import Struct

from alias_tui.matching.grid import Bools
from alias_tui.matching.regexes import matched_words, regex_test
from alias_tui.matching.shell import operative_texts
from alias_tui.model.turn import Turn
from alias_tui.model.way import PatternKey, Triggers

_FENCED = re.compile(r"```.*?```", re.DOTALL)
_URL = re.compile(r"https?://\S+")


class PatternHit(Struct, frozen=True):
    key: PatternKey
    words: str  # The part of the turn that matched.


class PatternHits(NamedTuple):
    """The turns that one way's regexes match."""

    outright: Bools  # These hits fire the way whatever its score is.
    floored: Bools  # These fire it only if its score reaches the keyword floor.


class _Haystack(NamedTuple):
    """The texts that one kind of regex is tried on, each with the turns that hold it."""

    key: PatternKey
    turns_by_text: dict[str, list[int]]
    has_floor: bool = False  # A hit fires the way only if its score reaches the keyword floor.


class PatternSearch:
    """Tries any way's regexes on a fixed list of turns."""

    def __init__(self, turns: Sequence[Turn], is_scanned: Bools | None = None) -> None:
        self._turn_count = len(turns)
        self._parts = _Haystack("commands", {})
        self._descriptions = _Haystack("pattern", {})
        self._whole_prompts = _Haystack("pattern", {})
        self._masked_prompts = _Haystack("pattern", {}, has_floor=True)
        for turn_index, turn in enumerate(turns):
            if is_scanned is None or is_scanned[turn_index]:
                for haystack, text in self._searched_texts(turn):
                    haystack.turns_by_text.setdefault(text, []).append(turn_index)

    def hits(self, files: Sequence[Triggers]) -> PatternHits:
        outright = np.zeros(self._turn_count, bool)
        floored = np.zeros(self._turn_count, bool)
        for haystack, text, _ in self._matches(files):
            (floored if haystack.has_floor else outright)[haystack.turns_by_text[text]] = True
        return PatternHits(outright, floored)

    def first_hit(self, files: Sequence[Triggers]) -> PatternHit | None:
        """Give the words that a way's regexes match, for a search of a single turn."""
        for haystack, text, regex in self._matches(files):
            return PatternHit(haystack.key, matched_words(regex, text) or text)
        return None

    def _searched_texts(self, turn: Turn) -> list[tuple[_Haystack, str]]:
        if turn.is_command:
            parts = [(self._parts, text) for text in operative_texts(turn.text)]
            described = [(self._descriptions, turn.description)] if turn.description else []
            return parts + described
        prompt = turn.text.lower()
        masked = _URL.sub(" ", _FENCED.sub(" ", prompt))
        return [(self._whole_prompts, prompt), (self._masked_prompts, masked)]

    def _matches(self, files: Sequence[Triggers]) -> Iterator[tuple[_Haystack, str, str]]:
        for triggers in files:
            prompts = self._whole_prompts if triggers.pattern_strict else self._masked_prompts
            for haystack in (self._parts, self._descriptions, prompts):
                regex = triggers[haystack.key]
                if regex and haystack.turns_by_text:
                    for text in filter(regex_test(regex), haystack.turns_by_text):
                        yield haystack, text, regex
