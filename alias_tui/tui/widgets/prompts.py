"""Prompts against a way, before and after the draft."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from alias_tui.scoring.roles import Role
from alias_tui.scoring.scores import Scores
from alias_tui.text import moved
from alias_tui.tui.figures import UNKNOWN, close_mark, gauge
from alias_tui.tui.spans import Line, Span, fitted, fitted_id, width_of
from alias_tui.tui.state.studio import Studio
from alias_tui.tui.widgets.rows import Rows

_ROOM_FOR_GAUGE, _ROOM_FOR_SOURCE = 96, 124

# By whether it fired before, and whether it fires now.
_INTENT = (("miss", "warn"), ("gained", "good bold"), ("lost", "bad bold"), ("intent", "good"))
_CONFIRMED = (
    ("negative", "dim"),
    ("new bleed", "bad bold"),
    ("fixed", "good bold"),
    ("bleed", "bad"),
)
_STRAY = (("no fire", "dim"), ("new stray", "bad bold"), ("fixed", "good bold"), ("stray", "bad"))
_UNLABELLED = (("no fire", "dim"), ("starts", "warn bold"), ("stops", "key bold"), ("fires", "key"))
_STATES = {
    Role.INTENT: _INTENT,
    Role.NEGATIVE: _CONFIRMED,
    Role.QUIET: _CONFIRMED,
    Role.STRAY: _STRAY,
}
# By role. Confirmed bleed leads, then misses, strays and panel fires; what is sound comes last.
_ORDER_IF_FIRING = np.array([6, 5, 1, 1, 3, 4])
_ORDER_IF_SILENT = np.array([6, 2, 6, 6, 6, 6])
_ORDER_IF_FLIPPED = np.array([-1, -4, -5, -5, -3, -2])


class Match(NamedTuple):
    prompt: str
    way: str


class PromptRows(Rows[Match]):
    HELP = (
        "The way's prompts, with their cosine and probability (p), saved → draft. ≈ is a close "
        "call: within 0.02 of the bar, where the engine may decide the other way. bleed is "
        "confirmed; a stray is another way's intent, so only suspected; a miss is an intent that "
        "does not fire; fires is an unlabelled panel prompt. Prompts that the draft gains, loses "
        "or fixes come first, after any that is pinned (»)."
    )

    def __init__(self, studio: Studio, id: str, moved: Callable[[], object]) -> None:
        super().__init__(self._draw_match, id, moved=moved)
        self.studio = studio
        self.pinned: Match | None = None

    def _draw_match(self, match: Match, width: int) -> list[Line]:
        saved, scores = self.studio.saved, self.studio.scores
        pin = "» " * (match == self.pinned)
        before = cosine_of(saved, match) if saved else None
        if saved is None or before is None:
            return [[Span(fitted(UNKNOWN, 10)), Span(fitted(pin + match.prompt, width - 10))]]
        after = cosine_of(scores, match) if scores else None
        if scores is None or after is None:
            line = [Span(f"{UNKNOWN:10}{f'{before:.3f}→{UNKNOWN}':>11}{'':14}", "dim")]
        else:
            states = _STATES.get(role_of(scores, match), _UNLABELLED)
            state, tone = states[2 * saved.curve.fires(before) + scores.curve.fires(after)]
            chances = moved(saved.curve.probability(before), scores.curve.probability(after), ".2f")
            line = [
                Span(f"{state:10}", tone),
                Span(f"{moved(before, after, '.3f'):>11}"),
                Span(close_mark(scores.curve, after), "warn bold"),
                Span(f" p {chances:9} ", "dim"),
            ]
            if width >= _ROOM_FOR_GAUGE:
                line += [*gauge(after, scores.bar, tone, 12), Span(" ")]
        row = saved.index.row.get(match.prompt)
        source = ""
        if width >= _ROOM_FOR_SOURCE and row is not None:
            origin = saved.index.source(row)
            source = " " + fitted_id("" if origin == match.way else origin, 22)
        room = width - width_of(line) - len(source)
        return [[*line, Span(fitted(pin + match.prompt, room)), Span(source, "dim")]]


def cosine_of(scores: Scores, match: Match) -> float | None:
    """None while the prompt is not embedded, or if the way has gone."""
    if match.way not in scores.columns:
        return None
    if (row := scores.index.row.get(match.prompt)) is not None:
        return float(scores.columns[match.way].cosines[row])
    return scores.cosine(*match) if scores.vectors.has([match.prompt]) else None


def role_of(scores: Scores, match: Match) -> Role:
    row = scores.index.row.get(match.prompt)
    return Role.OTHER if row is None else scores.columns[match.way].role(row)


def matches_of(saved: Scores, scores: Scores, way: str) -> tuple[list[Match], int, int]:
    """The prompts worth showing for a way, and how many of them it gains and loses."""
    old, new = saved.columns[way], scores.columns[way]
    fired, fires = old.cosines >= saved.bar, new.cosines >= scores.bar
    is_labelled = (new.roles == Role.INTENT.value) | (new.roles == Role.NEGATIVE.value)
    rows = np.flatnonzero(is_labelled | ((fired | fires) & (new.roles != Role.OTHER.value)))
    roles, fired, fires = new.roles[rows], fired[rows], fires[rows]
    steady = np.where(fires, _ORDER_IF_FIRING[roles], _ORDER_IF_SILENT[roles])
    order = np.where(fired != fires, _ORDER_IF_FLIPPED[roles], steady)
    ranked = rows[np.lexsort((-old.cosines[rows], order))].tolist()
    prompts = scores.index.prompts
    gained, lost = int((fires & ~fired).sum()), int((fired & ~fires).sum())
    return [Match(prompts[row], way) for row in ranked], gained, lost
