"""Recognising the ways that were moved by hand, so that each is compared with its former self."""

from collections.abc import Collection, Hashable
from typing import NamedTuple

from alias_tui.evaluation.gate.recording import source_of
from alias_tui.evaluation.roles import Role
from alias_tui.evaluation.scores import Scores
from alias_tui.matching.sections import way_sections
from alias_tui.model.baseline import Baseline, RecordedSource
from alias_tui.model.turn import Turn
from alias_tui.model.way import NO_ALIAS
from alias_tui.model.workspace import Workspace


class _Marks(NamedTuple):
    """These tell a way from other ways, the surest first. A mark that the way lacks is None."""

    whole_content: Hashable | None
    alias: Hashable | None
    intents: Hashable | None
    body_sections: Hashable | None


def moves_since_baseline(baseline: Baseline, later: Scores) -> dict[str, str]:
    """Give the later id of each recorded way that has moved."""
    corpus = later.corpus
    gone = {}
    for way, recorded in baseline.ways.items():
        if way not in corpus.index_of:
            intents = [row.turn for row in baseline.turns if row.labels.get(way) == 1]
            gone[way] = _source_marks(recorded.source, intents)
    if not gone:
        return {}
    new = {}
    for way in corpus.ways:
        if way not in baseline.ways:
            source = source_of(corpus, way, corpus.aliases.get(way, NO_ALIAS))
            new[way] = _source_marks(source, later.probes.table.turns_of(way, Role.INTENT))
    return _paired(gone, new)


def moves_between(earlier: Workspace, later: Workspace) -> dict[str, str]:
    """Give the later id of each way of an earlier workspace that has moved."""
    gone = {way: _file_marks(earlier, way) for way in earlier.every_way.keys() - later.every_way}
    new = {way: _file_marks(later, way) for way in later.every_way.keys() - earlier.every_way}
    return _paired(dict(sorted(gone.items())), dict(sorted(new.items())))


def _source_marks(source: RecordedSource | None, intents: Collection[Turn]) -> _Marks:
    alias = source.alias if source and source.alias != NO_ALIAS else None
    return _Marks(source, alias, frozenset(intents) or None, (source and source.sections) or None)


def _file_marks(workspace: Workspace, way: str) -> _Marks:
    file = workspace.every_way[way]
    alias = None if file.alias == NO_ALIAS else file.alias
    intents = (probe.turn for probe in workspace.probes if probe.way == way and probe.label == 1)
    return _Marks(file.text, alias, frozenset(intents) or None, way_sections(file) or None)


def _paired(gone: dict[str, _Marks], new: dict[str, _Marks]) -> dict[str, str]:
    """Pair each way that is gone with a new one that bears one of its marks, the surest first.

    Ways that bear the same mark cannot be told apart by it, so they are paired in the given order.
    """
    moves: dict[str, str] = {}
    for mark_index in range(len(_Marks._fields)):
        taken = set(moves.values())
        bearers: dict[Hashable, list[str]] = {}
        for way, marks in new.items():
            if way not in taken and marks[mark_index] is not None:
                bearers.setdefault(marks[mark_index], []).append(way)
        for way, marks in gone.items():
            if way not in moves and bearers.get(marks[mark_index]):
                moves[way] = bearers[marks[mark_index]].pop(0)
    return moves
