"""The queue of bleed: groups that open to their pairs, or with no intents, the nearest aliases."""

from collections.abc import Hashable, Iterator
from dataclasses import dataclass, field

from textual.content import Content

from alias_tui.evaluation.bleed import STANDINGS, Group, Pair, grouped
from alias_tui.evaluation.overlap import AliasPair
from alias_tui.text import counted, moved
from alias_tui.tui.content import BAD, DIM, GOOD, KEY, WARN, bold, fitted_id, line
from alias_tui.tui.widgets.virtual_list import Heading, VirtualList

VIEWS = {
    "target": "by target",
    "domain": "by domain",
    "pairs": "pairs",
    "overlap": "nearest aliases",
}
_GROUPS_WORTH_HEADINGS = 5
_STYLES = {"confirmed": bold(BAD), "suspected": WARN, "panel": KEY}
_HEADINGS = {
    "confirmed": "Confirmed",
    "suspected": "Suspected",
    "panel": "Unlabelled panel prompts",
}

Key = tuple[str, str]
Entry = Pair | Group | AliasPair


@dataclass(frozen=True)
class BleedQueue:
    """Ranked as saved, so that rows keep their places under an edit."""

    before: dict[Key, Pair] = field(default_factory=dict)
    after: dict[Key, Pair] = field(default_factory=dict)
    nearest: list[AliasPair] = field(default_factory=list)


class BleedList(VirtualList[Entry]):
    HELP = (
        "Each row is a count of prompts. A group opens to its pairs: a source, and the way that "
        "its prompts fire. A pair that the draft mends stays, at 0, until you save. The filter "
        "takes words of ids and prompts, from:WAY and to:WAY. Nearest aliases needs no probes."
    )

    def __init__(self) -> None:
        super().__init__(self._draw_entry, "queue", key=_key)
        self.view = next(iter(VIEWS))
        self.filter_text = ""
        self.opened: set[str] = set()
        self.queue = BleedQueue()
        self.summary = ""

    def relist(self, empty: str, *, reset: bool = False) -> None:
        pairs = [
            pair
            for pair in (self.queue.after | self.queue.before).values()
            if pair.matches(self.filter_text)
        ]
        pairs.sort(key=lambda pair: pair.rank)
        self.summary = "" if self.view == "overlap" else counted(len(self.standing(pairs)), "pair")
        self.fill(
            list(self._rows(pairs)), "Nothing matches." if self.filter_text else empty, reset=reset
        )

    def standing(self, pairs: list[Pair] | tuple[Pair, ...]) -> list[Pair]:
        """Those that still bleed under the draft, as they now are."""
        return [self.queue.after[pair.key] for pair in pairs if pair.key in self.queue.after]

    def _rows(self, pairs: list[Pair]) -> Iterator[Entry | Heading]:
        if self.view == "overlap":
            terms = self.filter_text.casefold().split()
            yield from (
                its
                for its in self.queue.nearest
                if all(t in " ".join(its.ways).casefold() for t in terms)
            )
        elif self.view == "pairs":
            for standing in STANDINGS:
                if listed := [pair for pair in pairs if pair.standing == standing]:
                    yield Heading(f"{_HEADINGS[standing]} ({len(listed)})")
                    yield from listed
        else:
            saved = grouped((pair for pair in pairs if pair.key in self.queue.before), self.view)
            places = {group.name: place for place, group in enumerate(saved)}
            groups = sorted(grouped(pairs, self.view), key=lambda g: places.get(g.name, len(saved)))
            worst = _making_half(saved) or len(groups)
            titles = {0: f"{worst} of {len(groups)} cause half the bleed", worst: "the rest"}
            for number, group in enumerate(groups):
                if number in titles and worst < len(groups) >= _GROUPS_WORTH_HEADINGS:
                    yield Heading(titles[number])
                yield group
                yield from group.pairs if group.name in self.opened else ()

    def _draw_entry(self, entry: Entry, width: int, may_wrap: bool) -> list[Content]:
        if isinstance(entry, AliasPair):
            return _two_ids(
                line((f"{entry.cosine:7.3f} ", KEY)), *entry.ways, " ↔ ", width, may_wrap
            )
        if isinstance(entry, Group):
            sides = (
                [side[p.key] for p in entry.pairs if p.key in side]
                for side in (self.queue.before, self.queue.after)
            )
            was, now = (Group(entry.name, tuple(pairs)).bleed for pairs in sides)
            count = moved(was, now)
            mark = "▾" if entry.name in self.opened else "▸"
            return [
                line(
                    (f"{count:>5} ", bold(WARN)),
                    f"{mark} ",
                    (fitted_id(entry.name, width - 3 - max(5, len(count))), "bold"),
                )
            ]
        pairs = (self.queue.before.get(entry.key), self.queue.after.get(entry.key))
        before, after = (len(side.crossings) if side else 0 for side in pairs)
        count = moved(before, after) + ("!" if entry.worse_than else "")
        lead = line((f"{count:>7} ", _STYLES[entry.standing] if after else GOOD))
        if self.view == "target":
            return [line(lead, (f"← {fitted_id(entry.source, width - 10)}", DIM))]
        return _two_ids(lead, entry.source, entry.target, " → ", width, may_wrap)


def _two_ids(
    lead: Content, one: str, other: str, sign: str, width: int, may_wrap: bool
) -> list[Content]:
    room = width - lead.cell_length - len(sign)
    if may_wrap and len(one) + len(other) > room:
        return [
            line(lead, (fitted_id(one, room + len(sign)), DIM)),
            line(" " * lead.cell_length, (sign, DIM), fitted_id(other, room)),
        ]
    share = min(len(one), max(room // 2, room - len(other)))
    return [line(lead, (fitted_id(one, share) + sign, DIM), fitted_id(other, room - share))]


def _making_half(groups: list[Group]) -> int:
    left, count = sum(group.bleed for group in groups) / 2, 0
    while left > 0:
        left, count = left - groups[count].bleed, count + 1
    return count


def _key(entry: Entry) -> Hashable:
    return (
        entry.key
        if isinstance(entry, Pair)
        else entry.name
        if isinstance(entry, Group)
        else entry.ways
    )
