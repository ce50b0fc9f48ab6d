"""A list of turns, each with what it does to a way before and after the draft."""

from textual.content import Content

from alias_tui.evaluation.roles import Role
from alias_tui.matching.reading import Ruling
from alias_tui.model.decision import NEGATIVES_SOURCE
from alias_tui.text import moved
from alias_tui.tui.content import BAD, DIM, GOOD, KEY, WARN, bold, fitted, fitted_id, line, wrapped
from alias_tui.tui.figures import STATUS_WIDTH, UNKNOWN, close_mark
from alias_tui.tui.state import Pairing, State
from alias_tui.tui.widgets.virtual_list import VirtualList

_WIDTH_FOR_PROBABILITY = 96
_LEAST_REMARK_WIDTH = 20
_MOST_LINES = 3

# Each role has a noun for its flips, and a word for a turn that does not fire and one that does.
_WORDS = {
    Role.INTENT: ("intent", ("miss", WARN), ("intent fires", GOOD)),
    Role.INTENT_AFTER_REPLY: ("intent", ("miss", WARN), ("intent fires", GOOD)),
    Role.NEGATIVE: ("bleed", ("negative", DIM), ("wrongly fires", BAD)),
    Role.QUIET: ("bleed", ("no fire", DIM), ("wrongly fires", BAD)),
    Role.STRAY: ("stray", ("no fire", DIM), ("stray fires", BAD)),
    Role.WANTED: ("wanted", ("wanted, missed", WARN), ("wanted fires", GOOD)),
    Role.MISFIRE: ("misfire", ("no fire", DIM), ("misfire", BAD)),
}
_UNLABELLED = ("turn", ("no fire", DIM), ("fires", KEY))


class PromptList(VirtualList[Pairing]):
    HELP = (
        "Each turn has its score, saved→draft, and ≈ marks a close call. A misfire is a real turn "
        "that your review does not want to fire the way. A prompt that wrongly fires is labelled 0 "
        "or expects silence. A stray is an intent of the way after ←, so it is only suspected. A "
        "miss is an intent that does not fire. $ marks a command, and » the turn that is pinned."
    )

    def __init__(self, state: State, id: str | None = None, title: str | None = None) -> None:
        super().__init__(self.draw_pair, id, title=title)
        self.state = state
        self.pinned: Pairing | None = None
        self.way: str | None = None  # A row of any other way names that way.
        self.names_every_way = False
        self.names_sources = True

    def draw_pair(self, pair: Pairing, width: int, may_wrap: bool) -> list[Content]:
        role, (before, after) = self.state.role(pair), self.state.rulings(pair)
        lead = line(_status(role, before, after), _figures(before, after, width))
        is_plain = role is Role.INTENT_AFTER_REPLY or pair.turn in self.state.workspace.review_of
        text = pair.turn.headline if is_plain or pair.turn.is_command else str(pair.turn)
        text = f"» {text}" if pair == self.pinned else text
        remark, room = self._remark(pair, role, after), width - lead.cell_length
        if not may_wrap:
            remark = _shortened(remark, max(_LEAST_REMARK_WIDTH, room - len(text) - 1))
            remark = f" {remark}" if remark else ""
            return [line(lead, fitted(text, room - line(remark).cell_length), (remark, DIM))]
        rows = [line(row) for row in wrapped(text, room, _MOST_LINES)]
        if remark and rows[-1].cell_length + len(remark) + 2 <= room:
            rows[-1] = line(rows[-1], (f"  {remark}", DIM))
        elif remark:
            rows.append(line((_shortened(remark, room), DIM)))
        return [line(lead, rows[0]), *(line(" " * lead.cell_length, row) for row in rows[1:])]

    def _remark(self, pair: Pairing, role: Role, ruling: Ruling | None) -> str:
        """Say whatever most explains a row: the other way, the stage, the rule or the source."""
        if self.names_every_way or (self.way and pair.way != self.way):
            return f"→ {pair.way}"
        reading = ruling.reading if ruling else None
        is_lost = role.should_fire and not _fires(role, ruling)
        stage = reading.state if reading and reading.stage else "under the bar"
        if role is Role.INTENT_AFTER_REPLY:
            return f"after a reply: {stage}" if is_lost else "after a reply"
        if is_lost and reading and reading.stage:
            return stage
        if ruling and ruling.regex_hit and ruling.keyword == "fires":
            hit = f'{ruling.regex_hit.key} "{ruling.regex_hit.words}"'
            return f"+ {hit}" if ruling.fires else hit
        if ruling and ruling.boosted_by:
            return ruling.rule
        scores = self.state.latest_scores
        if not (self.names_sources and scores and pair.turn in scores.probes.table.turn_index):
            return ""
        source = scores.probes.table.source(scores.probes.table.turn_index[pair.turn])
        is_own = role is Role.INTENT or source in (pair.way, NEGATIVES_SOURCE)
        return "" if is_own else f"← {source}"


def _shortened(remark: str, width: int) -> str:
    if remark.startswith(("← ", "→ ")):
        return remark[:2] + fitted_id(remark[2:], width - 2).rstrip()
    if len(remark) > width:
        remark = remark.removeprefix("after a ")
    return fitted(remark, width).rstrip()


def _fires(role: Role, ruling: Ruling | None) -> bool:
    """Say whether a fire counts as the totals count it: a parent's boost alone is no misfire."""
    if ruling is None:
        return False
    return ruling.is_injected and not (role is Role.MISFIRE and ruling.boosted_by)


def _status(role: Role, before: Ruling | None, after: Ruling | None) -> tuple[str, str]:
    noun, if_silent, if_firing = _WORDS.get(role, _UNLABELLED)
    fires = _fires(role, after)
    text, style = if_firing if fires else if_silent
    if after is None:
        text, style = UNKNOWN, DIM
    elif fires != _fires(role, before):
        text = f"{noun} {'starts' if fires else 'stops'}"
        style = bold(WARN if role not in _WORDS else GOOD if fires == role.should_fire else BAD)
    return f"{text:{STATUS_WIDTH}}", style


def _figures(before: Ruling | None, after: Ruling | None, width: int) -> Content:
    old, new = (ruling.reading if ruling else None for ruling in (before, after))
    figure, mark, chance = f"{old.figure:.3f}→{UNKNOWN}" if old and not after else "", (" ", ""), ""
    if new:
        old, mark = old or new, close_mark(new)
        figure = moved(old.figure, new.figure, ".3f")
        chance = f" p {moved(old.probability, new.probability, '.2f')}"
    is_wide = width >= _WIDTH_FOR_PROBABILITY
    return line(f"{figure:>11}", mark, (f"{chance:13}" if is_wide else " ", DIM))
