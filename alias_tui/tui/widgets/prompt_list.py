"""Prompts against a way, before and after the draft."""

import numpy as np
from textual.content import Content

from alias_tui.matching.reading import Reading
from alias_tui.evaluation.roles import Role
from alias_tui.text import moved
from alias_tui.tui.content import BAD, DIM, GOOD, KEY, WARN, bold, fitted, fitted_id, line, wrapped
from alias_tui.tui.figures import UNKNOWN, close_mark
from alias_tui.tui.snapshot import Pairing, Snapshot
from alias_tui.tui.widgets.virtual_list import Heading, VirtualList

_ROOM_FOR_PROBABILITY, _ROOM_FOR_SOURCE = 96, 18
_MOST_LINES = 3

# What a prompt of each role is called while it does not fire, and while it does.
_STEADY = {
    Role.INTENT: (("miss", WARN), ("intent", GOOD)),
    Role.NEGATIVE: (("negative", DIM), ("bleed", BAD)),
    Role.QUIET: (("no fire", DIM), ("bleed", BAD)),
    Role.STRAY: (("no fire", DIM), ("stray", BAD)),
}
_UNLABELLED = (("no fire", DIM), ("fires", KEY))

# By role. Confirmed bleed leads, then misses, strays and panel fires; what is sound comes last.
_ORDER_IF_FIRING = np.array([6, 5, 1, 1, 3, 4])
_ORDER_IF_SILENT = np.array([6, 2, 6, 6, 6, 6])


class PromptList(VirtualList[Pairing]):
    HELP = (
        "Prompts with their score, saved → draft. ≈ is a close call, which the engine may decide "
        "the other way. bleed is confirmed; a stray is the intent of the way after ←, so only "
        "suspected; a miss is an intent that does not fire; fires is an unlabelled prompt. Those "
        "that the draft starts or stops firing come first, after any that is pinned (»)."
    )

    def __init__(self, state: Snapshot, id: str) -> None:
        super().__init__(self._draw_pair, id)
        self.state = state
        self.pinned: Pairing | None = None
        self.way: str | None = None  # Rows of any other way name theirs.
        self.names_sources = True

    def _draw_pair(self, pair: Pairing, width: int, may_wrap: bool) -> list[Content]:
        before, after = self.state.readings(pair)
        scores = self.state.scores
        role = scores.index.role(pair.way, pair.prompt) if scores and after else Role.OTHER
        lead = _figures(role, before, after, width >= _ROOM_FOR_PROBABILITY)
        room = width - lead.cell_length
        text, tail = ("» " if pair == self.pinned else "") + str(pair.prompt), self._tail(pair)
        if not may_wrap:
            most = max(_ROOM_FOR_SOURCE, room - len(text)) - 3
            tail = f" {tail[:2]}{fitted_id(tail[2:], most)}".rstrip() if tail else ""
            return [line(lead, fitted(text, room - len(tail)), (tail, DIM))]
        rows = [line(part) for part in wrapped(text, room, _MOST_LINES)]
        if tail and rows[-1].cell_length + len(tail) + 2 <= room:
            rows[-1] = line(rows[-1], (f"  {tail}", DIM))
        elif tail:
            rows.append(line((fitted_id(tail, room), DIM)))
        return [
            line(" " * lead.cell_length if number else lead, row) for number, row in enumerate(rows)
        ]

    def _tail(self, pair: Pairing) -> str:
        """Whose prompt it is, or else the other way that it fires."""
        if self.way and pair.way != self.way:
            return f"→ {pair.way}"
        base = self.state.base
        if (
            not self.names_sources
            or base is None
            or (place := base.index.place.get(pair.prompt)) is None
        ):
            return ""
        source = base.index.source(place)
        return "" if source in (pair.way, "negatives") else f"← {source}"


def _figures(role: Role, before: Reading | None, after: Reading | None, is_wide: bool) -> Content:
    if after is None:
        figure = f"{before.figure:.3f}→{UNKNOWN}" if before else ""
        return line((f"{UNKNOWN:14}{figure:>11}  {'':{12 if is_wide else 0}}", DIM))
    state, style = _STEADY.get(role, _UNLABELLED)[after.fires]
    if (before.fires if before else False) != after.fires:
        noun = _STEADY[role][True][0] if role in _STEADY else "prompt"
        is_good = after.fires == (role is Role.INTENT)
        state = f"{noun} {'starts' if after.fires else 'stops'}"
        style = bold((GOOD if is_good else BAD) if role in _STEADY else WARN)
    old = before or after
    chances = f" p {moved(old.probability, after.probability, '.2f'):9}" if is_wide else ""
    return line(
        (f"{state:14}", style),
        f"{moved(old.figure, after.figure, '.3f'):>11}",
        close_mark(after),
        (f"{chances} ", DIM),
    )


def rows_for(state: Snapshot, way: str) -> list[Pairing | Heading]:
    """The prompts worth showing for a way. Their order is by saved figures, so it holds still."""
    if (base := state.base) is None:
        return []
    scores, changes = state.scores or base, state.outcome and state.draft and state.outcome.changes
    flipped = [Pairing(*pair) for pair in changes.pairs(way)] if changes else []
    roles, fires = scores.index.roles[scores.index.position[way]], scores.fires(way)
    is_labelled = (roles == Role.INTENT.value) | (roles == Role.NEGATIVE.value)
    places = np.flatnonzero(is_labelled | (fires & (roles != Role.OTHER.value)))
    order = np.where(
        fires[places], _ORDER_IF_FIRING[roles[places]], _ORDER_IF_SILENT[roles[places]]
    )
    ranked = places[np.lexsort((-base.matches.figures(way)[places], order))].tolist()
    steady = (Pairing(scores.index.prompts[place], way) for place in ranked)
    own: list[Pairing | Heading] = list(dict.fromkeys((*flipped, *steady)))
    rivals = [
        Pairing(prompt, other)
        for prompt, other in (
            changes.pairs(None, "rival") if changes and way in state.draft.edits else ()
        )
        if other != way
    ]
    if not rivals:
        return own
    return [
        *own[: len(flipped)],
        Heading("on rivals, by competition"),
        *rivals,
        Heading("unchanged"),
        *own[len(flipped) :],
    ]
