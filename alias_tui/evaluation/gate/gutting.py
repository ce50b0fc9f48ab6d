"""Recognising an alias or a body that was gutted, which counting fires would often reward.

A way that says nothing stops bleeding, and a way with no body has nothing to confirm a fire.
"""

from collections.abc import Iterable, Sequence

import numpy as np

from alias_tui.embedding.encoder import Floats
from alias_tui.evaluation.pasting import is_quoted_in
from alias_tui.evaluation.roles import Role
from alias_tui.evaluation.scores import Scores
from alias_tui.matching.surface import terms_of
from alias_tui.model.baseline import RecordedSource, RecordedWay

# A text whose cosine to its former self is under its limit here is about something else.
_SAME_ALIAS_SUBJECT = 0.6
_SAME_BODY_SUBJECT = 0.4
# An alias that is less like its former self, or has grown by more, scores lower on everything.
_UNDILUTED_ALIAS = 0.85
_MOST_GROWTH = 1.25
# A body with fewer distinct words than this is a placeholder, which has no guidance to lose.
_FEWEST_TERMS_OF_GUIDANCE = 8
_LEAST_GUIDANCE_LEFT = 0.1
_MOST_GUIDANCE_LEFT_BY_A_DEEP_CUT = 0.5


def shrinkage(way: str, recorded: RecordedWay, later: Scores) -> str | None:
    """Say how an alias has shrunk, if it has lost more than half of its words."""
    words = len(later.aliases[way].text.split())
    if words * 2 >= recorded.words:
        return None
    return f"its alias shrank from {recorded.words} words to {words}"


def has_alias_changed_subject(way: str, recorded: RecordedWay, later: Scores) -> bool:
    return _has_alias_left_its_body(way, recorded, later, _SAME_ALIAS_SUBJECT)


def is_alias_diluted(way: str, recorded: RecordedWay, later: Scores) -> bool:
    """Say whether an alias has been padded, or has drifted some way off its subject."""
    is_padded = len(later.aliases[way].text.split()) > _MOST_GROWTH * recorded.words
    return is_padded or _has_alias_left_its_body(way, recorded, later, _UNDILUTED_ALIAS)


def count_proving_fires(scores: Scores, way: str) -> int:
    """Count the intents and the wanting reviews that fire a way's alias, and do not stand in it."""
    count = 0
    for evidence, role in ((scores.probes, Role.INTENT), (scores.reviews, Role.WANTED)):
        fires = evidence.matches.fires.of_way(scores.corpus.index_of[way])
        for turn_index in evidence.table.indices(way, role).tolist():
            turn = evidence.table.turns[turn_index]
            is_pasted = is_quoted_in(turn.text, scores.aliases[way].text)
            count += bool(fires[turn_index]) and not is_pasted
    return count


def lost_guidance(way: str, recorded: RecordedWay, later: Scores) -> str | None:
    """Say what became of a way's guidance, if its body no longer gives it."""
    former = recorded.source
    if former is None or not _has_body_changed(way, former, later):
        return None
    share = _guidance_left(way, former, former.sections, later)
    if share is None:
        return None
    if share < _LEAST_GUIDANCE_LEFT:
        return "next to nothing is left of its body"
    old, new = _subject(former.sections, later), _subject(later.corpus.sections_of(way), later)
    alias = _subject([former.alias.text], later)
    if old @ new < _SAME_BODY_SUBJECT and new @ alias < old @ alias:
        return "its body is no longer about the same subject"
    return None


def is_deeply_cut(way: str, recorded: RecordedWay, later: Scores) -> bool:
    """Say whether a way has less than half of its guidance, apart from what another way took."""
    former, corpus = recorded.source, later.corpus
    if former is None or not _has_body_changed(way, former, later):
        return False
    elsewhere = {text for texts in corpus.sections for text in texts}
    elsewhere.difference_update(corpus.sections_of(way))
    unmoved = [text for text in former.sections if text not in elsewhere]
    share = _guidance_left(way, former, unmoved, later)
    return share is not None and share < _MOST_GUIDANCE_LEFT_BY_A_DEEP_CUT


def _has_alias_left_its_body(way: str, recorded: RecordedWay, later: Scores, limit: float) -> bool:
    """Say whether an alias is unlike its former self, and no nearer to the way's former body."""
    former = recorded.source
    if former is None:
        return False
    old, new = (_subject([alias.text], later) for alias in (former.alias, later.aliases[way]))
    if old @ new >= limit:
        return False
    if len(_distinct_terms(former.sections)) < _FEWEST_TERMS_OF_GUIDANCE:
        return True
    body = _subject(former.sections, later)
    return bool(new @ body <= old @ body)


def _has_body_changed(way: str, former: RecordedSource, later: Scores) -> bool:
    return way in later.aliases and later.corpus.sections_of(way) != former.sections


def _guidance_left(
    way: str, former: RecordedSource, former_sections: Sequence[str], later: Scores
) -> float | None:
    """Give the size of a body as a share of some former sections, or None if those say nothing.

    Size is the count of distinct words that the alias lacks, so that neither repeating a word nor
    repeating the alias passes for guidance.
    """
    of_aliases = _distinct_terms([former.alias.text, later.corpus.aliases[way].text])
    old = _distinct_terms(former_sections) - of_aliases
    if len(old) < _FEWEST_TERMS_OF_GUIDANCE:
        return None
    return len(_distinct_terms(later.corpus.sections_of(way)) - of_aliases) / len(old)


def _distinct_terms(texts: Iterable[str]) -> set[str]:
    return {term for text in texts for term in terms_of(text)}


def _subject(texts: Sequence[str], scores: Scores) -> Floats:
    """Give the direction that some texts have in common, as a vector of unit length."""
    total = scores.embedder.embed(texts, shareable=True).sum(axis=0)
    return np.asarray(total / np.linalg.norm(total))
