"""Phrases that the tables of several commands share."""

from collections.abc import Mapping, Sequence

from alias_tui.cli.output import print_table
from alias_tui.model.turn import Turn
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


def print_fire_groups(groups: Sequence[BlamedGroup]) -> None:
    print_table(
        (">fires", "turns", "words to blame, and the share that stops without each"),
        (
            (
                blamed.group.fires,
                blamed.group.title,
                ", ".join(f"{blame.word} {blame.stopped_share:.0%}" for blame in blamed.blames),
            )
            for blamed in groups
        ),
    )
