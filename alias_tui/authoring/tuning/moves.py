"""The edits that the search may try on one way, and the rules that every tuned alias keeps."""

import functools
import math
from collections import Counter

from alias_tui.authoring.alias_edit import bare
from alias_tui.authoring.tuning.description import FUNCTION_WORDS, cuts, without_word
from alias_tui.authoring.tuning.suggestion import Move
from alias_tui.authoring.tuning.wording import Wording, phrases_of, stems_of, terms_of
from alias_tui.evaluation.pasting import WayText, is_quoted_in, pasted_intents, was_copied, words_of
from alias_tui.evaluation.roles import Role
from alias_tui.evaluation.scores import Scores
from alias_tui.model.decision import RefusedSuggestion
from alias_tui.model.turn import Turn
from alias_tui.model.way import FIELDS, Alias
from alias_tui.model.workspace import Workspace

MOST_GROWTH = 1.5
# These shares of the saved words stay, in each field and in the alias's whole text.
_LEAST_SHARE_KEPT = {"description": 1 / 2, "vocabulary": 1 / 3, "text": 1 / 2}
_MOST_EXAMPLE_WORDS = 25
_MOST_TERMS = 40
_FEWEST_TERMS_FOR_A_REPEAT = 5  # Among fewer, each word weighs much already.
_FEWEST_LETTERS_OF_A_NAME_PART = 4


class WayMoves:
    """The moves of one way. Growth and loss are measured from the alias as it is saved."""

    def __init__(self, scores: Scores, wording: Wording, way: str) -> None:
        self.way, self.start, self._wording = way, scores.aliases[way], wording
        self._base = scores.workspace.ways[way].alias
        self._name_parts = _name_parts(way, self.start)
        self._refusals = refusals_of(scores.workspace, way)
        self._intents = scores.probes.table.turns_of(way, Role.INTENT)
        texts = (" ".join(turn.text.split()) for turn in self._intents)
        self._sentences = [text for text in texts if " " in text]
        self.pasted = pasted_intents(scores, way)
        self.applied = functools.cache(self._applied)
        self._guarded = wording.guarded_texts_in(self.start.text)
        labels = scores.workspace.labels
        # A command or a prompt with a reply was most likely labelled from a real conversation.
        self._quotable = [
            turn
            for turn in self._intents
            if turn.is_bare_prompt
            and not (labels[turn, way].is_fitted or labels[turn, way].is_golden)
            and not wording.guarded_texts_in(turn.text)
        ]

    def removals(self) -> list[Move]:
        """Offer each word of the alias, and each part that the description can do without."""
        words = dict.fromkeys(bare(word) for word in self.start.text.split())
        phrases = [text for text in cuts(self.start.description) if bare(text) not in words]
        texts = [text for text in (*words, *phrases) if text not in FUNCTION_WORDS]
        return self.allowed([Move("remove", text) for text in texts])

    def examples(self) -> list[Move]:
        """Offer each intent that may be quoted, unless the alias holds an example already."""
        moves = [
            Move("add", " ".join(turn.text.split()), "an intent", example=turn)
            for turn in self._quotable
            if 1 < len(turn.text.split()) <= _MOST_EXAMPLE_WORDS
        ]
        return [] if self.pasted else self.allowed(moves)

    def terms(self) -> list[Move]:
        """Offer the words of the way's text that its vocabulary lacks, the most telling first."""
        uses = self._wording.terms_of_way[self.way]

        def distinction(term: str) -> float:
            return (1 + math.log(uses[term])) * self._wording.rarity(term)

        terms = sorted(filter(self._is_new, uses), key=distinction, reverse=True)
        return [Move("add", term, "the way's text") for term in terms[:_MOST_TERMS]]

    def repeats(self) -> list[Move]:
        """Offer each word of the vocabulary a second time, which makes it weigh more."""
        terms = dict.fromkeys(terms_of(self.start.vocabulary))
        if len(terms) < _FEWEST_TERMS_FOR_A_REPEAT:
            return []
        return [Move("add", term, "the vocabulary", is_repeat=True) for term in terms]

    def phrases(self) -> dict[Turn, list[Move]]:
        """Offer the words and the short phrases of each intent that may be quoted.

        A word that is in no other intent, and not in the way's text, is a detail of one anecdote.
        """
        texts = [" ".join(self._wording.terms_of_way[self.way]), self._base.vocabulary]
        texts += [turn.text for turn in self._quotable]
        uses = Counter(stem for text in texts for stem in stems_of(text))
        return {
            turn: [
                Move("add", phrase, "the way's intents")
                for phrase in phrases_of(turn.text)
                if self._is_new(phrase) and all(uses[stem] > 1 for stem in stems_of(phrase))
            ]
            for turn in self._quotable
        }

    def stuck_words(self, alias: Alias) -> list[Move]:
        """Give the removals of the description's words that only a rewording can make."""
        moves = [Move("remove", term) for term in dict.fromkeys(terms_of(alias.description))]
        return [
            move
            for move in moves
            if not (self.is_name_word(move.text) or self.is_refused(move))
            and is_quoted_in(move.text, (self.applied(move, alias) or alias).description)
        ]

    def allowed(self, moves: list[Move]) -> list[Move]:
        return [move for move in moves if self.applied(move, self.start)]

    def _applied(self, move: Move, alias: Alias) -> Alias | None:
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
            and (is_quoted_in(refusal.word, move.text) or refusal.word == move.text)
            for refusal in self._refusals
        )

    def is_name_word(self, word: str) -> bool:
        return bool(stems_of(word)) and stems_of(word) <= stems_of(self.way) | self._name_parts

    def _is_new(self, text: str, alias: Alias | None = None) -> bool:
        """Say whether at least half of a text's terms are not yet in the vocabulary."""
        stems = stems_of(" ".join(terms_of(text)) or text)
        known = stems & stems_of((alias or self.start).vocabulary)
        return bool(stems) and 2 * len(known) <= len(stems)

    def _removed(self, text: str, alias: Alias) -> Alias | None:
        if self.is_name_word(text) or is_quoted_in(text, self._example_in(alias)):
            return None
        # A list's first item says what the description is about, if it holds the way's name.
        if alias.description.startswith(f"{text},") and stems_of(text) & stems_of(self.way):
            return None
        kept = [word for word in alias.vocabulary.split() if bare(word) != text]
        is_in_vocabulary = len(kept) < len(alias.vocabulary.split())
        description = cuts(alias.description).get(text)
        edited = Alias(
            description or without_word(alias.description, text, self._wording.usage),
            " ".join(kept) if is_in_vocabulary else alias.vocabulary,
        )
        is_gutted = any(
            _size(edited, part) < min(_size(alias, part), share * _size(self._base, part))
            for part, share in _LEAST_SHARE_KEPT.items()
        )
        if edited == alias or is_gutted:
            return None
        loses_name = not self._name_parts <= stems_of(edited.text) or any(
            stems_of(self.way) & (stems_of(alias[part]) - stems_of(edited[part]))
            or set(words_of(self.way)) & (set(words_of(alias[part])) - set(words_of(edited[part])))
            for part in FIELDS
            if edited[part] != alias[part]
        )
        return None if loses_name else edited

    def _added(self, move: Move, alias: Alias) -> Alias | None:
        removed_words = _bare_words(self._base.vocabulary) - _bare_words(alias.vocabulary)
        is_repeat = move.is_repeat and terms_of(alias.vocabulary).count(move.text) == 1
        if not (move.example or is_repeat or self._is_new(move.text, alias)):
            return None
        if removed_words & _bare_words(move.text):
            return None
        # A word goes before the example, which then still reads as a sentence.
        example = self._example_in(alias)
        ending = example if alias.vocabulary.endswith(example) else ""
        parts = alias.vocabulary.removesuffix(ending).rstrip(), move.text, ending
        edited = Alias(alias.description, " ".join(filter(None, parts)))
        base_size = len(self._base.text.split())
        is_only_growth = move.example and len(alias.text.split()) <= base_size
        if len(edited.text.split()) > MOST_GROWTH * base_size and not is_only_growth:
            return None
        if self._wording.guarded_texts_in(edited.text) - self._guarded:
            return None
        before, after = WayText(self._base.text, ""), WayText(edited.text, "")
        copied = [
            turn
            for turn in self._intents
            if turn not in self.pasted
            and (is_quoted_in(turn.text, edited.text) or was_copied(turn.text, before, after))
        ]
        may_copy = len(copied) <= (not self.pasted) and set(copied) <= set(self._quotable)
        return edited if may_copy else None

    def _example_in(self, alias: Alias) -> str:
        examples = (text for text in self._sentences if is_quoted_in(text, alias.vocabulary))
        return max(examples, key=len, default="")


def refusals_of(workspace: Workspace, way: str) -> list[RefusedSuggestion]:
    return [d for d in workspace.decisions if isinstance(d, RefusedSuggestion) and d.way == way]


def _name_parts(way: str, alias: Alias) -> frozenset[str]:
    """Give the stems of the alias's words that stand in for a compound name that it lacks."""
    name = way.rpartition("/")[2].casefold()
    if name in words_of(alias.text):
        return frozenset()
    parts = [
        word
        for word in words_of(alias.text)
        if len(word) >= _FEWEST_LETTERS_OF_A_NAME_PART
        and (name.startswith(word) or name.endswith(word))
    ]
    return stems_of(" ".join(parts))


def _size(alias: Alias, part: str) -> int:
    return len(getattr(alias, part).split())


def _bare_words(text: str) -> set[str]:
    return set(map(bare, text.split())) - FUNCTION_WORDS
