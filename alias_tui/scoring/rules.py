"""The engine's rules beyond the raw fire: parent boost, keywords and near misses."""

import functools
import re
from dataclasses import dataclass
from typing import Any, Literal

import re2

from alias_tui.files.ways import Way, ancestors
from alias_tui.scoring.scores import Scores

BOOSTED_AT, KEYWORD_AT, NEAR_MISS_AT = 0.40, 0.15, 0.45

_CODE_AND_URLS = re.compile(r"```.*?(?:```|\Z)|~~~.*?(?:~~~|\Z)|\bhttps?://\S+", re.DOTALL)
_SENTENCE_BREAK = re.compile(r"(?<!\be\.g)(?<!\bi\.e)(?<!\bvs)[.!?。！？]\s+\S|\S *\n\s*\S")
CHUNKING_NOTE = (
    "This prompt has several sentences. Engines after July 2026 match such a prompt chunk by "
    "chunk, which is not modelled here."
)


@dataclass(frozen=True)
class Outcome:
    way: str
    cosine: float
    probability: float
    fires: bool  # The raw fire.
    close_call: bool
    boosted_by: str | None  # The fired ancestor, if the way fires only through it.
    keyword: Literal["fires", "vetoed"] | None
    matched: str | None
    pattern_fault: str | None

    @property
    def near_miss(self) -> bool:
        return not self.fires and self.probability >= NEAR_MISS_AT

    @property
    def injected(self) -> bool:
        return self.fires or self.boosted_by is not None or self.keyword == "fires"

    def remarks(self) -> list[str]:
        """The other rules that bear on this way, in words."""
        found = [
            self.boosted_by and f"parent boost from {self.boosted_by}",
            self.keyword == "fires" and f'keyword "{self.matched}" fires',
            self.keyword == "vetoed" and f'keyword "{self.matched}" vetoed',
            self.near_miss and "near miss",
            self.pattern_fault and f"invalid pattern: {self.pattern_fault}",
        ]
        return [remark for remark in found if remark]


def try_prompt(scores: Scores, prompt: str) -> list[Outcome]:
    """What the engine would do with each way, highest cosine first."""
    ranking = scores.ranking(prompt)
    searched = _CODE_AND_URLS.sub(" ", prompt)
    outcomes: dict[str, Outcome] = {}
    injected: set[str] = set()
    for way, cosine in sorted(ranking):  # By id, so that an ancestor is settled first.
        probability, fires = scores.curve.probability(cosine), scores.curve.fires(cosine)
        parent = None
        if not fires and probability >= BOOSTED_AT:
            parent = next((found for found in reversed(ancestors(way)) if found in injected), None)
        source = scores.workspace.ways[way]
        matched, fault = match_pattern(source, searched)
        is_let_through = source.pattern_strict or probability >= KEYWORD_AT
        keyword: Literal["fires", "vetoed"] = "fires" if is_let_through else "vetoed"
        outcome = outcomes[way] = Outcome(
            way=way,
            cosine=cosine,
            probability=probability,
            fires=fires,
            close_call=scores.curve.is_close(cosine),
            boosted_by=parent,
            keyword=None if matched is None else keyword,
            matched=matched,
            pattern_fault=fault,
        )
        if outcome.injected:
            injected.add(way)
    return [outcomes[way] for way, _ in ranking]


def has_several_sentences(prompt: str) -> bool:
    return _SENTENCE_BREAK.search(prompt.strip()) is not None


def match_pattern(way: Way, text: str) -> tuple[str | None, str | None]:
    """What the way's `pattern:` matches in `text`, and why it is invalid if it is."""
    compiled = _compiled(way.pattern) if way.pattern else None
    if compiled is None or isinstance(compiled, str):
        return None, compiled
    found = compiled.search(text)
    return (found.group(0) if found else None), None


@functools.cache
def _compiled(pattern: str) -> Any:
    """RE2 takes linear time and has no look-around, both like the engine's regex library."""
    options = re2.Options()
    options.case_sensitive = False
    options.log_errors = False
    try:
        return re2.compile(pattern, options)
    except re2.error as error:
        cause = error.args[0]
        return cause.decode(errors="replace") if isinstance(cause, bytes) else str(cause)
