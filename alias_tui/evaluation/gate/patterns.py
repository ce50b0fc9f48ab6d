"""This check fails if an edited `pattern:` or `commands:` is invalid, or fires far more widely."""

import functools
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from alias_tui.evaluation.gate.check import Check, Finding, rise_limit, status_of
from alias_tui.evaluation.gate.earlier import Alignment
from alias_tui.evaluation.roles import Role
from alias_tui.evaluation.scores import Scores
from alias_tui.matching.corpus import Corpus
from alias_tui.matching.grid import Bools
from alias_tui.matching.patterns import PatternSearch, pattern_faults
from alias_tui.matching.prepared import PreparedTurns
from alias_tui.model.panel import Expectations
from alias_tui.model.turn import Turn
from alias_tui.model.way import Triggers
from alias_tui.text import counted, listed

# Few workspaces have probes in the command lane, so a regex is also tried on these. No way is about
# most of them.
_ROUTINE_COMMANDS = ("ls -la", "cat notes.txt", "pwd", "rm old.tmp", "cp a.txt b.txt", "date")
_MOST_ROUTINE_HITS = 2


@dataclass(frozen=True)
class _EditedRegexes:
    way: str
    hits_before: tuple[Bools, Bools]
    hits_after: tuple[Bools, Bools]
    fault: str | None  # This holds what is wrong whatever the scores are.


def check_patterns(scores: Scores, earlier: Alignment | None, limits: Expectations) -> Check:
    failures = []
    for edit in _edited_regexes(scores.probes.matches.prepared, earlier) if earlier else []:
        fault = edit.fault or _harm(scores, edit, limits)
        if fault:
            failures.append(Finding(f"{edit.way}: {fault}", edit.way))
    invalid = _invalid_regexes(scores.corpus)
    findings = list(dict.fromkeys((*failures, *invalid)))
    message = f"{listed(failures or findings, 4, '; ')}." if findings else "Every pattern is sound."
    figure = f"{counted(len(failures), 'way')} harmed, {len(invalid)} invalid"
    limit = rise_limit(limits.way_bleed_rise, limits.way_bleed_rise_count)
    return Check("patterns", status_of(failures), figure, limit, message, lambda: findings)


@functools.lru_cache(maxsize=2)
def _invalid_regexes(corpus: Corpus) -> list[Finding]:
    return [
        Finding(f"{way}: {fault}", way)
        for way in corpus.ways
        for fault in pattern_faults(corpus.triggers(way))
    ]


@functools.lru_cache(maxsize=4)
def _edited_regexes(prepared: PreparedTurns, earlier: Alignment) -> list[_EditedRegexes]:
    corpus, edits = prepared.corpus, []
    search = functools.cache(prepared.pattern_search)
    for way, file in corpus.workspace.every_way.items():
        recorded, new = earlier.baseline.ways.get(way), file.triggers
        if way in corpus.switched_off or (recorded and not recorded.source):
            continue
        old = Triggers()
        if recorded and recorded.source:
            source = recorded.source
            old = Triggers(source.pattern, source.pattern_strict, source.commands)
        if old != Triggers(new.pattern, new.pattern_strict, new.commands):
            fault = next(_new_faults(old, new), None)
            edits.append(_EditedRegexes(way, search().hits([old]), search().hits([new]), fault))
    return edits


def _new_faults(old: Triggers, new: Triggers) -> Iterator[str]:
    yield from (fault for fault in pattern_faults([new]) if fault not in pattern_faults([old]))
    routine = [Turn(command, lane="command") for command in _ROUTINE_COMMANDS]
    search = PatternSearch(routine, [True] * len(routine))
    before, after = (int(search.hits([triggers])[0].sum()) for triggers in (old, new))
    if after > max(before, _MOST_ROUTINE_HITS):
        yield f"its commands: matches {after} of {len(routine)} routine commands, such as ls"


def _harm(scores: Scores, edit: _EditedRegexes, limits: Expectations) -> str | None:
    matches, table = scores.probes.matches, scores.probes.table
    was, now = (
        matches.pattern_fires(edit.way, hits) for hits in (edit.hits_before, edit.hits_after)
    )
    wrong = table.indices(edit.way, Role.NEGATIVE, Role.QUIET, Role.STRAY)
    before, after = int(was[wrong].sum()), int(now[wrong].sum())
    if after - before > max(limits.way_bleed_rise * before, limits.way_bleed_rise_count):
        return f"its pattern fires on {before}→{after} prompts that are not its own"
    intents = table.indices(edit.way, Role.INTENT)
    by_alias = scores.fires(edit.way)
    before, after = (int(np.sum((side | by_alias)[intents])) for side in (was, now))
    if before - after > max(1, limits.way_recall_drop * before):
        return f"{before}→{after} of its intents fire, counting those that its pattern fires"
    return None
