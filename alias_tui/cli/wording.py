"""The sentences and the table that several commands print."""

from collections.abc import Mapping, Sequence

from alias_tui.cli.output import out_of, print_table
from alias_tui.evaluation.intents import EngineTestRow
from alias_tui.model.turn import Turn
from alias_tui.project import Project
from alias_tui.project.looking import BlamedGroup
from alias_tui.text import shortened

TURN_CHARACTERS = 100


def short_turn(turn: Turn) -> str:
    """Put a turn on one line, without its context. A real turn may be pages long."""
    return shortened(turn.headline, TURN_CHARACTERS)


def lost_stages(stages: Mapping[str, int]) -> str:
    """Count the intents that are lost at each stage, as in "3 not admitted, 1 capped"."""
    lost = sorted((item for item in stages.items() if item[0] != "fired"), key=lambda s: -s[1])
    return ", ".join(f"{count:,} {stage.replace('-', ' ')}" for stage, count in lost)


def after_reply_sentence(project: Project, way: str | None = None) -> str:
    """Say how many intents still fire after a reply of the assistant, and why the rest do not.

    The engine scores a prompt together with the reply before it, which dilutes the prompt.
    """
    stages = project.stages_after_reply(way)
    firing, lost = out_of(stages.get("fired", 0), sum(stages.values())), lost_stages(stages)
    return f"Intents firing after a neutral reply: {firing}.{f' Lost: {lost}.' if lost else ''}"


def print_fire_groups(groups: Sequence[BlamedGroup]) -> None:
    # A heading that starts with ">" aligns its column to the right.
    headers = (">fires", "turns", "words to blame, and the share that stops without each")
    print_table(
        headers, ((each.group.fires, each.group.title, _blame_text(each)) for each in groups)
    )


def _blame_text(blamed: BlamedGroup) -> str:
    if blamed.group.regex_hit:
        return f"its {blamed.group.regex_hit.key}: line"
    shares = (f"{b.word} {b.stopped_share:.0%}" for b in blamed.blames if b.stopped_share)
    words = ", ".join(blame.word for blame in blamed.blames)
    return ", ".join(shares) or f"no single word; {words} raise the score most"


def engine_test_lines(rows: Sequence[EngineTestRow]) -> list[str]:
    """Say how many golden rows pass, if there are any. They are the engine's own routing test."""
    passed = out_of(sum(row.failure is None for row in rows), len(rows))
    return [f"By the engine's own rule, {passed} golden rows pass."] if rows else []
