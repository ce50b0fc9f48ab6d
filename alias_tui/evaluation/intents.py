"""How well intents test a way: whether there are enough, and how they fare by other measures."""

from collections import Counter
from collections.abc import Iterable

from msgspec import Struct

from alias_tui.evaluation.roles import Role
from alias_tui.evaluation.scores import Scores
from alias_tui.matching.matches import Matches
from alias_tui.model.turn import Turn

ENOUGH_INTENTS = 3


class EngineTestRow(Struct, frozen=True):
    """One row of the engine's own test, which has a rule of its own for passing."""

    turn: Turn
    way: str | None  # None means that the turn must fire nothing.
    failure: str | None


def untested_ways(scores: Scores) -> list[str]:
    return [way for way in scores.competitors if scores.tally(way).intents < ENOUGH_INTENTS]


def firing_after_reply(scores: Scores, way: str | None = None) -> int:
    """Count the intents, of one way or of all, that fire after a neutral reply."""
    if not scores.corpus.matcher.takes_replies:
        return scores.tally(way).firing if way else scores.totals.firing
    evidence = scores.after_reply
    counts = (evidence.matches.fires & evidence.table.grid(Role.INTENT_AFTER_REPLY)).counts()
    return int(counts[scores.corpus.index_of[way]] if way else counts.sum())


def stages_after_reply(scores: Scores, ways: Iterable[str]) -> dict[str, int]:
    """Count some ways' intents by the stage that they reach after a neutral reply."""
    evidence, stages = scores.after_reply, Counter[str]()
    for way in ways:
        for turn_index in evidence.table.indices(way, Role.INTENT_AFTER_REPLY).tolist():
            reading = evidence.matches.reading(way, turn_index)
            stages[reading.stage or ("fired" if reading.fires else "under-the-bar")] += 1
    return dict(stages.most_common())


def run_engine_test(scores: Scores, *, with_every_intent: bool = False) -> list[EngineTestRow]:
    """Judge the golden rows as the engine's own test does.

    A row passes if its way fires by any rule, and no way in its `must_not` column outranks it.
    """
    rivals: dict[tuple[Turn, str], set[str]] = {}
    for probe in scores.workspace.probes:
        if probe.label and (probe.is_golden or with_every_intent):
            rivals.setdefault((probe.turn, probe.way), set()).update(probe.must_not_outrank)
    silent = list(dict.fromkeys(scores.workspace.silent))
    if not (rivals or silent):
        return []
    matches = scores.match([*(turn for turn, _ in rivals), *silent])
    rows = [
        EngineTestRow(turn, way, _failure(matches, turn_index, way, must_not))
        for turn_index, ((turn, way), must_not) in enumerate(rivals.items())
    ]
    for turn_index, turn in enumerate(silent, len(rivals)):
        fired = matches.corpus.ways_on(matches.injected, turn_index)
        rows.append(EngineTestRow(turn, None, f"it fires {', '.join(fired)}" if fired else None))
    return rows


def _failure(matches: Matches, turn_index: int, way: str, must_not: set[str]) -> str | None:
    if not matches.injected.at(matches.corpus.index_of[way], turn_index):
        return "its way does not fire"
    figure = matches.reading(way, turn_index).figure
    for rival in sorted(must_not & matches.aliases.keys()):
        reading = matches.reading(rival, turn_index)
        if not reading.excluded_because and reading.figure > figure:
            return f"{rival} outranks its way"
    return None
