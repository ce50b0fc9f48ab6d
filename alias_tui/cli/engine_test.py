"""The result of the engine's own test, whose rule for passing differs from our `firing`."""

from collections.abc import Sequence

from alias_tui.cli.output import Json, out_of
from alias_tui.evaluation.intents import EngineTestRow


def engine_test_json(rows: Sequence[EngineTestRow], *, brief: bool = False) -> Json | None:
    """Give the test's counts and failures, or None if there are no golden rows."""
    if not rows:
        return None
    counts = {"rows": len(rows), "passed": sum(row.failure is None for row in rows)}
    failures = [
        {**row.turn.as_probe_row(), "way": row.way, "reason": row.failure}
        for row in rows
        if row.failure
    ]
    return counts if brief else {**counts, "failures": failures}


def engine_test_lines(rows: Sequence[EngineTestRow]) -> list[str]:
    """Give one sentence on the test, or none if there are no golden rows."""
    passed = out_of(sum(row.failure is None for row in rows), len(rows))
    return [f"By the engine's own rule, {passed} golden rows pass."] if rows else []
