"""What today's engine makes of a turn before embedding it: the surface, and its chunks."""

import functools
import math
import re
from collections import Counter

from msgspec import Struct

from alias_tui.model.turn import Turn, cut_reply

MOST_CHUNKS = 12
_SHORTEST_CHUNK = 12
_PROMPT_BUDGET = 110
_COMMAND_BUDGET = 75
_CHARACTERS_A_TOKEN = 4
_REMEMBERED_SURFACES = 40_000
# The harness's own messages start like this, and reach the hook as if they were prompts.
_ENVELOPES = (
    "<task-notification",
    "<system-reminder",
    "<local-command",
    "<command-",
    "<persisted-output",
    "[attend",
    "silence is a valid reply to the messages below;",
    "base directory for this skill:",
)
_STOP_WORD_TEXT = """
a about agent all an and any approve approved are as at be been being blocker blockers body branch
but by can claude code context could description did diff do does down each file files final for
from had has have i if in into is it its just may me merge might more most must my nit nits no not
of on only or other our out own plan please pr project prompt report result return review same scope
session ship should so some subagent such suggestion suggestions summary task than that the their
then these they this those title to tool tools up use user using verdict very was we were will with
would yes you your
"""
_STOP_WORDS = frozenset(_STOP_WORD_TEXT.split())
_SENTENCE_END = re.compile(r"[.!?](?=[ \t\n\r\f])")
_TERM = re.compile(r"[\w-]+")
# This takes milliseconds to compile, so that waits until a text is not ASCII.
_CJK = "[\u3040-\u30ff\u3400-\u4dbf\u4e00-\u9fff\uac00-\ud7af\uf900-\ufaff\U00020000-\U0002a6df]"


class Surface(Struct, frozen=True):
    text: str
    chunks: tuple[str, ...] | None  # None means that the turn is scored as a whole, with no body.
    is_reduced: bool = False
    is_skipped: bool = False  # The engine does not scan the turn, so nothing fires by any rule.

    @property
    def is_contested(self) -> bool:
        """Whether ways compete for the chunks, in which case the bar plays no part."""
        return self.chunks is not None and len(self.chunks) > 1


def surface_of(turn: Turn) -> Surface:
    if turn.is_command:
        return _command_surface(turn.text, turn.context, turn.description)
    return _prompt_surface(turn.text, turn.context)


def terms_of(text: str) -> list[str]:
    """List a text's lower-cased words, without the engine's stop words."""
    return [term for term in _TERM.findall(text.lower()) if term not in _STOP_WORDS]


@functools.lru_cache(maxsize=_REMEMBERED_SURFACES)
def _prompt_surface(prompt: str, reply: str) -> Surface:
    text = prompt.lower()
    if text.lstrip().startswith(_ENVELOPES):
        return Surface("", (), is_skipped=True)
    text = f"{text}\n{cut_reply(reply)}".strip()
    is_reduced = _size(text) > _PROMPT_BUDGET
    if is_reduced:
        text = _reduced(text, _PROMPT_BUDGET)
    collapsed = (" ".join(sentence.split()) for sentence in _sentences(text))
    chunks = dict.fromkeys(chunk for chunk in collapsed if len(chunk) >= _SHORTEST_CHUNK)
    return Surface(text, tuple(chunks)[:MOST_CHUNKS], is_reduced)


@functools.lru_cache(maxsize=_REMEMBERED_SURFACES)
def _command_surface(command: str, context: str, description: str) -> Surface:
    text = f"{' '.join(context.split())} {command} {description}".strip()
    is_reduced = _size(text) > _COMMAND_BUDGET
    return Surface(_reduced(text, _COMMAND_BUDGET) if is_reduced else text, None, is_reduced)


def _size(text: str) -> int:
    """Estimate a text's length in tokens, as the engine does."""
    cjk_characters = 0 if text.isascii() else len(re.findall(_CJK, text))
    return max(len(text.split()), len(text) // _CHARACTERS_A_TOKEN, cjk_characters)


def _sentences(text: str) -> list[str]:
    """Split a text at each blank line, and after each mark that ends a sentence."""
    separated = _SENTENCE_END.sub(lambda mark: f"{mark[0]}\n\n", text)
    return list(filter(None, map(str.strip, separated.split("\n\n"))))


def _reduced(text: str, budget: int) -> str:
    """Keep the most salient sentences that fit the budget, in their order."""
    sentences = _sentences(text)
    if len(sentences) == 1:
        return _bag(sentences[0], budget)
    sentence_terms = [terms_of(sentence) for sentence in sentences]
    counts = Counter([term for terms in sentence_terms for term in terms])
    highest_count = max(counts.values(), default=0)
    saliences = [
        _salience([counts[term] for term in terms], highest_count) for terms in sentence_terms
    ]
    ranked = sorted(range(len(sentences)), key=saliences.__getitem__, reverse=True)
    kept, room = [], budget
    for index in ranked:
        size = _size(sentences[index])
        if size <= room:
            kept.append(index)
            room -= size
    if not kept:
        return _bag(sentences[ranked[0]], budget)
    return " ".join(sentences[index] for index in sorted(kept))


def _salience(term_counts: list[int], highest_count: int) -> float:
    """Give the mean softmax weight of a sentence's terms, without the divisor that all share."""
    # Summing by each count's share of the terms keeps equal means exactly equal, so that the
    # earlier sentence wins a tie.
    return sum(
        math.exp(count - highest_count) * (term_counts.count(count) / len(term_counts))
        for count in sorted(set(term_counts))
    )


def _bag(sentence: str, budget: int) -> str:
    """Keep the occurrences of a sentence's most frequent terms, in their order."""
    terms = terms_of(sentence)
    counts = Counter(terms)
    kept = sorted(range(len(terms)), key=lambda index: -counts[terms[index]])[:budget]
    bag = " ".join(terms[index] for index in sorted(kept))
    return bag or sentence[: _CHARACTERS_A_TOKEN * budget]
