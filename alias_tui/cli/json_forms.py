"""The JSON of the values that several commands print."""

from collections.abc import Iterable, Sequence

from msgspec import to_builtins

from alias_tui.cli.output import Json
from alias_tui.cli.wording import TURN_CHARACTERS
from alias_tui.evaluation.flips import Flip
from alias_tui.evaluation.intents import EngineTestRow
from alias_tui.evaluation.outcome import Outcome
from alias_tui.evaluation.roles import Role
from alias_tui.matching.patterns import PatternHit
from alias_tui.model.curve import Curve
from alias_tui.project.looking import BlamedGroup
from alias_tui.text import shortened

_EXAMPLES_IN_A_GROUP = 5


def curve_json(curve: Curve) -> Json:
    return {"a": curve.a, "b": curve.b, "bar": curve.bar, "source": curve.source}


def hit_json(hit: PatternHit | None) -> Json | None:
    """Give which regex of a way matched, and the text that it matched."""
    return {"key": hit.key, "text": hit.words} if hit else None


def fire_group_json(blamed: BlamedGroup) -> Json:
    """Give a group of a way's fires, with the words to blame and a few of its turns."""
    group = blamed.group
    return {
        "kind": group.kind,
        "title": group.title,
        "fires": group.fires,
        "matched": hit_json(group.regex_hit),
        "blame": [{"word": blame.word, "stops": blame.stopped_share} for blame in blamed.blames],
        "examples": [turn.headline for turn in group.turns[:_EXAMPLES_IN_A_GROUP]],
    }


def brief_fire_group_json(blamed: BlamedGroup, characters: int = TURN_CHARACTERS) -> Json:
    group = blamed.group
    return without_empty(
        {
            "title": shortened(group.title, characters),
            "fires": group.fires,
            "regex": group.regex_hit and group.regex_hit.key,
            "blame": {blame.word: blame.stopped_share for blame in blamed.blames},
        }
    )


def bar_move_json(outcome: Outcome) -> Json | None:
    return to_builtins(outcome.bar_move) if outcome.bar_move else None


def probe_flips(flips: Iterable[Flip]) -> list[Flip]:
    """Keep the flips of probes and panel prompts as they are written, none of which is private."""
    return [f for f in flips if not f.role.is_reviewed and f.role is not Role.INTENT_AFTER_REPLY]


def probe_flips_json(flips: Iterable[Flip]) -> list[Json]:
    return [flip.as_json() for flip in probe_flips(flips)]


def gained_and_lost(flips: Iterable[Flip]) -> Json:
    """Give the probes and panel prompts that start and stop firing."""
    listed = probe_flips(flips)
    return {
        "gained": [flip.turn.text for flip in listed if flip.starts],
        "lost": [flip.turn.text for flip in listed if not flip.starts],
    }


def way_flips_json(outcome: Outcome, way: str) -> Json:
    """Give the flips of an edited way, and those that competition causes in other ways."""
    own_flips = outcome.changes.flips(way)
    return {
        **gained_and_lost(own_flips),
        "changes": probe_flips_json(own_flips),
        "rivals": probe_flips_json(outcome.changes.flips(None, "rival")),
    }


def without_empty(document: Json) -> Json:
    """Leave out the keys that say nothing, as a brief form does."""
    return {key: value for key, value in document.items() if value not in (None, "", [], {})}


def engine_test_json(rows: Sequence[EngineTestRow], *, brief: bool = False) -> Json | None:
    """Give the counts of the engine's own test, and its failures, or None if it has no rows."""
    if not rows:
        return None
    counts = {"rows": len(rows), "passed": sum(row.failure is None for row in rows)}
    failures = [
        {**row.turn.as_probe_row(), "way": row.way, "reason": row.failure}
        for row in rows
        if row.failure
    ]
    return counts if brief else {**counts, "failures": failures}
