"""This check fails if an edited `pattern:` or `commands:` is invalid, or fires far more widely."""

import functools
from collections.abc import Iterator, Sequence

import numpy as np
from msgspec import Struct

from alias_tui.evaluation.gate.check import Check, Finding, is_material_rise, rise_limit, status_of
from alias_tui.evaluation.gate.earlier import Alignment
from alias_tui.evaluation.roles import Role
from alias_tui.evaluation.scores import Scores
from alias_tui.matching.corpus import Corpus
from alias_tui.matching.patterns import PatternHits, PatternSearch
from alias_tui.matching.prepared import PreparedTurns
from alias_tui.matching.regexes import pattern_faults
from alias_tui.model.baseline import RecordedSource
from alias_tui.model.panel import Expectations
from alias_tui.model.settings import Settings
from alias_tui.model.turn import Turn
from alias_tui.model.way import Triggers
from alias_tui.text import counted, listed

# A regex is also tried on these turns, so that one which matches everything is caught in a
# workspace with no probes. No way is about more than two of either kind.
_ROUTINE_COMMANDS = ("ls -la", "cat notes.txt", "pwd", "rm old.tmp", "cp a.txt b.txt", "date")
_ROUTINE_PROMPTS = (
    "what time is it in the other office",
    "put the green one next to the blue one",
    "i am back from lunch",
    "that was a long week",
    "my keyboard is sticky today",
    "it should rain on sunday",
)
_MOST_ROUTINE_HITS = 2
_WAYS_NAMED = 4


class _EditedRegexes(Struct, frozen=True):
    way: str
    hits_before: PatternHits
    hits_after: PatternHits


def check_patterns(scores: Scores, earlier: Alignment | None, limits: Expectations) -> Check:
    failures = list(_unsound_regexes(scores.corpus, earlier))
    if earlier:
        for edit in _edited_regexes(scores.probes.matches.prepared, earlier):
            harm = _harm(scores, edit, _earlier_floor_probability(earlier), limits)
            if harm:
                failures.append(Finding(f"{edit.way}: {harm}", edit.way))
    invalid = _invalid_regexes(scores.corpus)
    findings = list(dict.fromkeys((*failures, *invalid)))
    message = "Every pattern is sound."
    if findings:
        message = f"{listed(failures or findings, _WAYS_NAMED, '; ')}."
    harmed_count = len({finding.way for finding in failures})
    figure = f"{counted(harmed_count, 'way')} harmed, {len(invalid)} invalid"
    limit = rise_limit(limits.way_bleed_rise, limits.way_bleed_rise_count)
    return Check("patterns", status_of(failures), figure, limit, message, lambda: findings)


def ways_with_edited_regexes(scores: Scores, earlier: Alignment) -> set[str]:
    return {edit.way for edit in _edited_regexes(scores.probes.matches.prepared, earlier)}


@functools.lru_cache(maxsize=2)
def _invalid_regexes(corpus: Corpus) -> list[Finding]:
    return [
        Finding(f"{way}: {fault}", way)
        for way in corpus.ways
        for fault in pattern_faults(corpus.triggers(way))
    ]


@functools.lru_cache(maxsize=6)
def _unsound_regexes(corpus: Corpus, earlier: Alignment | None) -> list[Finding]:
    """List the regexes that are newly invalid, and those that match nearly anything."""
    findings = []
    for way in corpus.ways:
        files = corpus.triggers(way)
        former = _former_regexes(way, earlier)
        if former is not None and former == _regexes_of(files):
            continue
        faults = list(_catch_all_faults(files))
        if former is not None:
            # Only the first of the files that share an id is recorded.
            faults += pattern_faults(files[:1])
            known = {*_catch_all_faults([former]), *pattern_faults([former])}
            faults = [fault for fault in faults if fault not in known]
        findings += [Finding(f"{way}: {fault}", way) for fault in faults]
    return findings


@functools.lru_cache(maxsize=4)
def _edited_regexes(prepared: PreparedTurns, earlier: Alignment) -> list[_EditedRegexes]:
    """List the ways whose regexes were edited. Another keyword floor is an edit of them all."""
    corpus, edits = prepared.corpus, []
    search = functools.cache(prepared.pattern_search)
    has_floor_moved = (
        _earlier_floor_probability(earlier) != corpus.settings.keyword_floor_probability
    )
    for way in corpus.ways:
        files, former = corpus.triggers(way)[:1], _former_regexes(way, earlier)
        if not files or former is None:
            continue
        if former != _regexes_of(files) or (has_floor_moved and former.pattern):
            edits.append(_EditedRegexes(way, search().hits([former]), search().hits(files)))
    return edits


def _former_regexes(way: str, earlier: Alignment | None) -> Triggers | None:
    """Give the regexes that a way had, which for a new way are none, or None if that is unknown."""
    if earlier is None:
        return None
    recorded = earlier.baseline.ways.get(way)
    if recorded is None:
        return Triggers()
    return _regexes_of([recorded.source]) if recorded.source else None


def _regexes_of(files: Sequence[Triggers | RecordedSource]) -> Triggers | None:
    """Give the regexes of a way that is one file, and None for any other."""
    if len(files) != 1:
        return None
    return Triggers(files[0].pattern, files[0].pattern_strict, files[0].commands)


def _earlier_floor_probability(earlier: Alignment) -> float:
    recorded = earlier.baseline.settings.get("keyword_floor_probability")
    return recorded if isinstance(recorded, int | float) else Settings.keyword_floor_probability


def _catch_all_faults(files: Sequence[Triggers]) -> Iterator[str]:
    outright, floored = _routine_search().hits(files)
    prompt_hits, command_hits = np.split(outright | floored, [len(_ROUTINE_PROMPTS)])
    if prompt_hits.sum() > _MOST_ROUTINE_HITS:
        yield "its pattern: matches nearly any prompt"
    if command_hits.sum() > _MOST_ROUTINE_HITS:
        yield "its commands: matches routine commands, such as ls, cat and pwd"


@functools.cache
def _routine_search() -> PatternSearch:
    commands = (Turn(command, lane="command") for command in _ROUTINE_COMMANDS)
    return PatternSearch([*map(Turn, _ROUTINE_PROMPTS), *commands])


def _harm(
    scores: Scores, edit: _EditedRegexes, earlier_floor_probability: float, limits: Expectations
) -> str | None:
    matches, table = scores.probes.matches, scores.probes.table
    was = matches.pattern_fires(edit.way, edit.hits_before, earlier_floor_probability)
    now = matches.pattern_fires(edit.way, edit.hits_after)
    wrong = table.indices(edit.way, Role.NEGATIVE, Role.QUIET, Role.STRAY)
    before, after = int(was[wrong].sum()), int(now[wrong].sum())
    if is_material_rise(before, after, limits.way_bleed_rise, limits.way_bleed_rise_count):
        return f"its pattern fires on {before}→{after} prompts that are not its own"
    intents = table.indices(edit.way, Role.INTENT)
    by_alias = scores.fires(edit.way)
    before, after = (int(np.sum((side | by_alias)[intents])) for side in (was, now))
    if before - after > max(1, limits.way_recall_drop * before):
        return f"{before}→{after} of its intents fire, counting those that its pattern fires"
    return None
