"""The rows of the busiest ways and of their groups of fires, and what is said under a group."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from textual.content import Content

from alias_tui.authoring.effects import GroupBlame
from alias_tui.evaluation.tally import Tally
from alias_tui.evaluation.traffic.comparison import ComparedGroup
from alias_tui.evaluation.traffic.groups import FireGroup
from alias_tui.evaluation.traffic.replay import WayTraffic
from alias_tui.model.review import Judgement
from alias_tui.project.reviewing import WordDrop
from alias_tui.text import moved
from alias_tui.tui.content import DIM, KEY, LABEL, WARN, Part, bold, fitted, joined, line
from alias_tui.tui.figures import UNKNOWN, blamed_words, faults, shift_text, successes
from alias_tui.tui.replay.rows import MARKS, count_cell, flips_text
from alias_tui.tui.widgets.virtual_list import Cell

_WIDTH_FOR_WORDS = 90  # A group's row names its judgements in words where it is this wide.


def way_cells(
    way: str, traffic: tuple[WayTraffic, WayTraffic], tallies: tuple[Tally, Tally] | None
) -> list[Cell]:
    """Give a way's figures in the order of `way_headings`. Without reviews there are no tallies."""
    before, after = traffic
    fires = count_cell(before.fires, after.fires)
    regex = count_cell(before.pattern_fires, after.pattern_fires)
    conversations = count_cell(before.conversations, after.conversations)
    if tallies is None:
        return [(way, ""), fires, regex, conversations]
    was, now = tallies
    firing, style = successes(was.wanted_firing, now.wanted_firing)
    wanted = (f"{firing} of {now.wanted}", style) if now.wanted else ("n/a", DIM)
    wrong_regex = faults(was.pattern_misfires, now.pattern_misfires)
    if not (was.pattern_misfires or now.pattern_misfires):
        wrong_regex = "0", DIM
    wrong = faults(was.misfires, now.misfires)
    return [(way, ""), fires, wrong, wanted, regex, wrong_regex, conversations]


def way_headings(has_reviews: bool) -> list[str]:
    if has_reviews:
        return ["way", "fires", "wrong", "wanted", "regex", "wrong", "conversations"]
    return ["way", "fires", "regex", "conversations"]


@dataclass(frozen=True)
class GroupRow:
    compared: ComparedGroup
    judgements: Counter[Judgement | None]  # These count the group's distinct turns.
    blames: Sequence[GroupBlame] | None  # None means that they are not known yet.

    @property
    def group(self) -> FireGroup:
        return self.compared.group

    @property
    def key(self) -> tuple[str, bool]:
        return self.group.title, self.compared.is_new


def draw_group(row: GroupRow, width: int, count_width: int) -> Content:
    group = row.group
    is_missed = group.kind == "missed"
    count = (str(group.fires).rjust(count_width), WARN)
    if not is_missed:
        count = count_cell(*row.compared.fires, count_width)
    is_roomy = width >= _WIDTH_FOR_WORDS
    notes: list[Part] = []
    for judgement, (mark, style) in MARKS.items():
        if judgement and row.judgements[judgement] and not is_missed:
            number = row.judgements[judgement]
            notes.append((f"{number} {judgement}" if is_roomy else f"{mark}{number}", style))
    words = ", ".join(blame.word for blame in _telling(row.blames or ())[: 2 if is_roomy else 1])
    right = line(" ", joined(" · " if is_roomy else " ", notes), "  ")
    right = line(right, (fitted(words, 24 if is_roomy else 12), WARN))
    title = fitted(group.title, width - count_width - 2 - right.cell_length)
    is_faint = group.is_remainder or not (row.compared.firing or is_missed)
    style = WARN if is_missed else DIM if is_faint else KEY if group.regex_hit else ""
    return line(count, "  ", (title, style), right)


def group_advice(row: GroupRow, drop: WordDrop | None, has_reviews: bool) -> list[Part]:
    """Say what is to blame for a group's fires, and what switching the first word off would do."""
    group = row.group
    if group.kind == "missed":
        return [("Your reviews want the way on these turns. Press → and then f for an edit.", DIM)]
    if not row.compared.firing:
        return [("The draft stops all of these fires.", DIM)]
    if group.regex_hit:
        return [(f"The way's {group.regex_hit.key}: line fires these, and not its alias.", DIM)]
    blames = line(("to blame: ", LABEL), blamed_words(row.blames and _telling(row.blames)))
    if not row.blames:
        return [blames]
    lead = line(("without ", LABEL), (row.blames[0].word, bold(KEY)), "  ")
    return [
        blames,
        line(lead, flips_text(drop.traffic) if drop else (UNKNOWN, DIM)),
        line(" " * lead.cell_length, shift_text(drop.shift, has_reviews) if drop else ""),
    ]


def _telling(blames: Sequence[GroupBlame]) -> list[GroupBlame]:
    """Keep the word that is most to blame, and any other whose removal would stop a fire."""
    return [*blames[:1], *(blame for blame in blames[1:] if blame.stopped_share)]


def way_summary(traffic: tuple[WayTraffic, WayTraffic]) -> str:
    def changed(field: str) -> str:
        return moved(getattr(traffic[0], field), getattr(traffic[1], field), ",")

    summary = f"{changed('command_fires')} on commands · {changed('prompt_fires')} on prompts"
    has_regex_fires = any(side.pattern_fires for side in traffic)
    return f"{summary} · {changed('pattern_fires')} by a regex" if has_regex_fires else summary
