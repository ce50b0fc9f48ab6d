"""How well a way's intents test it: whether there are enough, and whether they survive a reply."""

from collections.abc import Sequence

import numpy as np

from alias_tui.evaluation.scores import Scores
from alias_tui.storage.prompts import Prompt
from alias_tui.evaluation.roles import Role

ENOUGH_INTENTS = 3
NEUTRAL_REPLY = "That is done, and everything looks fine. Let me know what you would like next."


def untested(scores: Scores) -> list[str]:
    return [way for way in scores.competitors if scores.tally(way).intents < ENOUGH_INTENTS]


def intents_of(scores: Scores, way: str) -> list[Prompt]:
    return [scores.index.prompts[place] for place in scores.rows(way, Role.INTENT).tolist()]


def takes_replies(scores: Scores) -> bool:
    return NEUTRAL_REPLY in scores.scorer.matcher.surface(Prompt("thanks", NEUTRAL_REPLY)).text


def firing_with_reply(scores: Scores, ways: Sequence[str]) -> dict[str, int]:
    """How many of each way's intents fire after a neutral reply, as most live prompts have one."""
    pairs = [
        (way, Prompt(its.text, NEUTRAL_REPLY)) for way in ways for its in intents_of(scores, way)
    ]
    fires = scores.on(*(prompt for _, prompt in pairs)).fires
    positions = np.array([scores.index.position[way] for way, _ in pairs], np.intp)
    counts = np.bincount(
        positions[fires.at(positions, np.arange(len(pairs)))], minlength=len(scores.aliases)
    )
    return {way: int(counts[scores.index.position[way]]) for way in ways}
