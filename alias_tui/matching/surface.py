"""What today's engine makes of a prompt before it embeds it: the surface, and its chunks."""

import functools
import math
import re
from collections import Counter
from dataclasses import dataclass
from fractions import Fraction

from alias_tui.storage import limits
from alias_tui.storage.prompts import Prompt

_BUDGET = 110
_REPLY_BYTES = 2000
_SHORTEST_CHUNK = 12
MOST_CHUNKS = 12

# The harness's own messages, which reach the hook as if they were prompts.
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
_SENTENCE_END = re.compile(r"(?<=[.!?])(?=[ \t\n\r\f])|\n\n")
_TERM = re.compile(r"[\w-]+")
_CJK_RANGES = (
    (0x3040, 0x30FF),
    (0x3400, 0x4DBF),
    (0x4E00, 0x9FFF),
    (0xAC00, 0xD7AF),
    (0xF900, 0xFAFF),
    (0x20000, 0x2A6DF),
)


@dataclass(frozen=True, slots=True)
class Surface:
    text: str
    chunks: tuple[str, ...] | None  # None for a matcher that makes none.
    is_reduced: bool = False
    is_skipped: bool = False  # Nothing fires, by any rule.


@functools.lru_cache(maxsize=limits.PROMPTS)
def surface_of(prompt: Prompt) -> Surface:
    text = prompt.text.lower()
    if text.lstrip().startswith(_ENVELOPES):
        return Surface("", (), is_skipped=True)
    reply = prompt.reply.encode()[:_REPLY_BYTES].decode(errors="ignore")
    text = f"{text}\n{reply}".strip()
    if is_reduced := _size(text) > _BUDGET:
        text = _reduced(text)
    collapsed = (" ".join(sentence.split()) for sentence in _sentences(text))
    chunks = dict.fromkeys(chunk for chunk in collapsed if len(chunk) >= _SHORTEST_CHUNK)
    return Surface(text, tuple(chunks)[:MOST_CHUNKS], is_reduced)


def _size(text: str) -> int:
    codes = () if text.isascii() else map(ord, text)
    cjk = sum(low <= code <= high for code in codes for low, high in _CJK_RANGES)
    return max(len(text.split()), len(text) // 4, cjk)


def _sentences(text: str) -> list[str]:
    return list(filter(None, map(str.strip, _SENTENCE_END.split(text))))


def _terms(text: str) -> list[str]:
    return [term for term in _TERM.findall(text.lower()) if term not in _STOP_WORDS]


def _reduced(text: str) -> str:
    sentences = _sentences(text)
    if len(sentences) == 1:
        return _bag(sentences[0])
    counts = Counter(_terms(text))
    most = max(counts.values(), default=0)

    def salience(at: int) -> Fraction:
        # The softmax's divisor is the same for all. Fractions keep equal means exactly equal.
        weights = [Fraction(math.exp(counts[term] - most)) for term in _terms(sentences[at])]
        return sum(weights, Fraction()) / max(1, len(weights))

    ranked = sorted(range(len(sentences)), key=salience, reverse=True)
    kept, room = [], _BUDGET
    for at in ranked:
        if (size := _size(sentences[at])) <= room:
            kept.append(at)
            room -= size
    return " ".join(sentences[at] for at in sorted(kept)) or _bag(sentences[ranked[0]])


def _bag(sentence: str) -> str:
    terms = _terms(sentence)
    counts = Counter(terms)
    kept = sorted(range(len(terms)), key=lambda at: -counts[terms[at]])[:_BUDGET]
    return " ".join(terms[at] for at in sorted(kept)) or sentence[: 4 * _BUDGET]
