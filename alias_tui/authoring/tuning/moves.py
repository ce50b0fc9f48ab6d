"""The edits that the search may try on one way, and the rules that every tuned alias keeps."""

import functools
import math
import re
from collections import Counter
from dataclasses import dataclass, field

from alias_tui.authoring.alias_edit import bare
from alias_tui.authoring.tuning.description import FUNCTION_WORDS, Usage, cuts, without_word
from alias_tui.authoring.tuning.suggestion import Action
from alias_tui.caching import cached_property
from alias_tui.evaluation.pasting import pasted_intents, stands_in, was_copied, words_of
from alias_tui.evaluation.roles import Role
from alias_tui.evaluation.scores import Scores
from alias_tui.model.decision import RefusedSuggestion
from alias_tui.model.turn import Turn
from alias_tui.model.way import Alias

MOST_GROWTH = 1.5
KEPT = {"description": .5, "vocabulary": .5}
_LEAST_SHARE_KEPT = 0.5
_MOST_EXAMPLE_WORDS = 25
_MOST_TERMS = 40
_FEWEST_TELLING_WORDS = 3  # A shorter text stands in an alias by chance, and gives nothing away.
_TERM = re.compile(r"[^\W\d_]{3,}(?:-[^\W\d_]+)*")
_ENDING = re.compile(r"(?<=\w{3})(?:ing|ed|es|e|s)$")


@dataclass(frozen=True)
class Move:
    """An edit that can be made to any version of a way's alias."""

    action: Action
    text: str
    source: str = field(default="", compare=False)
    # The text was taken from these intents, so a fire on them says nothing for the move.
    taken_from: tuple[Turn, ...] = field(default=(), compare=False)
    is_example: bool = False


class Wording:
    """What all the ways of a workspace share: their public words, and the texts to keep out."""

    def __init__(self, scores: Scores) -> None:
        self.scores = scores
        self.prose = {
            way: " ".join([alias.description, *_body_sections(scores, way)])
            for way, alias in scores.aliases.items()
        }
        vocabularies = (alias.vocabulary for alias in scores.aliases.values())
        self.usage = Usage(vocabularies, self.prose.values())

    @cached_property
    def ways_using(self) -> Counter[str]:
        """The number of ways whose description or body holds each term."""
        return Counter(term for prose in self.prose.values() for term in set(terms_of(prose)))

    @cached_property
    def _guarded_runs(self) -> dict[tuple[str, ...], list[str]]:
        """The reviewed turns, calibration probes and golden rows, by their first words."""
        workspace = self.scores.workspace
        engine_rows = (p.turn for p in workspace.probes if p.is_fitted or p.is_golden)
        runs: dict[tuple[str, ...], list[str]] = {}
        for turn in (*workspace.review_of, *workspace.silent, *engine_rows):
            runs.setdefault(words_of(turn.text)[:_FEWEST_TELLING_WORDS], []).append(turn.text)
        return runs

    def guarded_texts_in(self, text: str) -> set[str]:
        """Give the reviewed turns, calibration probes and golden rows that stand in a text."""
        words = words_of(text)
        runs = (words[start : start + _FEWEST_TELLING_WORDS] for start in range(len(words)))
        return {
            guarded
            for run in runs
            if len(run) == _FEWEST_TELLING_WORDS or run == words
            for guarded in self._guarded_runs.get(run, ())
            if stands_in(guarded, text)
        }


class WayMoves:
    """The moves of one way. Growth is measured from `base`, which is the alias as it is saved."""

    def __init__(self, wording: Wording, way: str, base: Alias) -> None:
        scores = wording.scores
        self.way, self.start, self._base, self._wording = way, scores.aliases[way], base, wording
        self._name_stems = {_stem(word) for word in words_of(way)}
        self._refusals = [
            decision
            for decision in scores.workspace.decisions
            if isinstance(decision, RefusedSuggestion) and decision.way == way
        ]
        self._intents = scores.probes.table.turns_of(way, Role.INTENT)
        self._pasted = set(pasted_intents(scores, way))
        self._guarded = wording.guarded_texts_in(self.start.text)
        labels = scores.workspace.labels
        self._quotable = [
            turn
            for turn in self._intents
            if not (labels[turn, way].is_fitted or labels[turn, way].is_golden)
            and not wording.guarded_texts_in(turn.text)
        ]

    def removals(self) -> list[Move]:
        words = dict.fromkeys(bare(word) for word in self.start.text.split())
        phrases = [text for text in cuts(self.start.description) if bare(text) not in words]
        return self.allowed([Move("remove", text) for text in (*words, *phrases)])

    def examples(self) -> list[Move]:
        """Offer each intent that may be quoted, unless the alias holds an example already."""
        if self._pasted:
            return []
        return self.allowed(
            [
                Move("add", " ".join(turn.text.split()), "an intent", (turn,), is_example=True)
                for turn in self._quotable
                if not turn.is_command and 1 < len(turn.text.split()) <= _MOST_EXAMPLE_WORDS
            ]
        )

    def terms(self) -> list[Move]:
        """Offer the words of the way's body and intents that set it apart from other ways most."""
        wording = self._wording
        in_body = Counter(terms_of(wording.prose[self.way]))
        in_intents = Counter(term for turn in self._quotable for term in set(terms_of(turn.text)))
        uses = in_body + in_intents

        def distinction(term: str) -> float:
            rarity = math.log((1 + len(wording.prose)) / (1 + wording.ways_using[term]))
            return (1 + math.log(uses[term]) + in_intents[term]) * rarity

        moves = []
        for term in sorted(uses, key=distinction, reverse=True)[: 2 * _MOST_TERMS]:
            sources = [turn for turn in self._quotable if term in terms_of(turn.text)]
            is_one_off = uses[term] == 1
            source = "the way's text" if in_body[term] else "an intent"
            moves.append(Move("add", term, source, tuple(sources) if is_one_off else ()))
        known = _stems(self.start.vocabulary)
        return [m for m in moves if not _stems(m.text) <= known][:_MOST_TERMS]

    def allowed(self, moves: list[Move]) -> list[Move]:
        return [move for move in moves if self.applied(move, self.start)]

    def applied(self, move: Move, alias: Alias) -> Alias | None:
        """Make a move, or give None if it changes nothing or breaks a rule."""
        if self.is_refused(move):
            return None
        if move.action == "remove":
            return self._removed(move.text, alias)
        return self._added(move, alias)

    def is_refused(self, move: Move) -> bool:
        """Say whether the author refused the move, or a word or phrase that it holds."""
        return any(
            refusal.action == move.action
            and (stands_in(refusal.word, move.text) or refusal.word == move.text)
            for refusal in self._refusals
        )

    def is_name_word(self, word: str) -> bool:
        parts = words_of(word)
        return bool(parts) and all(_stem(part) in self._name_stems for part in parts)

    def _removed(self, text: str, alias: Alias) -> Alias | None:
        if self.is_name_word(text):
            return None
        kept = [word for word in alias.vocabulary.split() if bare(word) != text]
        is_in_vocabulary = len(kept) < len(alias.vocabulary.split())
        description = cuts(alias.description).get(text)
        edited = Alias(
            description or without_word(alias.description, text, self._wording.usage),
            " ".join(kept) if is_in_vocabulary else alias.vocabulary,
        )
        lost = set(words_of(alias.text)).difference(words_of(edited.text))
        lost_from_description = _stems(alias.description) - _stems(edited.description)
        is_gutted = any(
            len(edited[part].split()) < KEPT[part] * len(self._base[part].split())
            for part in ("description", "vocabulary")
            if edited[part] != alias[part]
        ) or 2 * len(edited.text.split()) < len(self._base.text.split())
        loses_name = self._name_stems & lost_from_description or lost & set(words_of(self.way))
        return None if edited == alias or is_gutted or loses_name else edited

    def _added(self, move: Move, alias: Alias) -> Alias | None:
        if _stems(move.text) <= _stems(alias.vocabulary):
            return None
        edited = Alias(alias.description, f"{alias.vocabulary} {move.text}".strip())
        size, base_size = len(edited.text.split()), len(self._base.text.split())
        is_only_growth = move.is_example and len(alias.text.split()) <= base_size
        if size > MOST_GROWTH * base_size and not is_only_growth:
            return None
        if self._wording.guarded_texts_in(edited.text) - self._guarded:
            return None
        copied = [
            turn
            for turn in self._intents
            if turn not in self._pasted
            and (
                stands_in(turn.text, edited.text)
                or was_copied(turn.text, (self._base.text, ""), (edited.text, ""))
            )
        ]
        may_copy = len(copied) <= (not self._pasted) and set(copied) <= set(self._quotable)
        return edited if may_copy else None


@functools.lru_cache(maxsize=4096)
def terms_of(text: str) -> list[str]:
    """List a text's plain words, without function words, numbers, paths and identifiers."""
    words = (bare(word) for word in text.split())
    return [word for word in words if _TERM.fullmatch(word) and word not in FUNCTION_WORDS]


def _body_sections(scores: Scores, way: str) -> tuple[str, ...]:
    from alias_tui.matching.sections import way_sections

    return way_sections(scores.workspace.ways[way])


def _stems(text: str) -> set[str]:
    return {_stem(word) for word in words_of(text)}


@functools.lru_cache(maxsize=4096)
def _stem(word: str) -> str:
    return _ENDING.sub("", word)
