"""The rows of the queue: a way, each of its edits, and any word to reword it around."""

from collections.abc import Hashable, Iterator
from dataclasses import dataclass

from textual.content import Content

from alias_tui.authoring.tuning.suggestion import Rewording, Suggestion, WayTuning
from alias_tui.evaluation.flips import signed
from alias_tui.tui.content import BAD, DIM, GOOD, WARN, bold, fitted, fitted_id, line
from alias_tui.tui.figures import gain_style

_FIGURES_WIDTH = 26


@dataclass(frozen=True, eq=False)
class QueueRow:
    tuning: WayTuning
    part: Suggestion | Rewording | None = None  # None stands for the way with all of its edits.
    is_left_out: bool = False

    @property
    def key(self) -> Hashable:
        return self.tuning.way, id(self.part)


def rows_of(tuning: WayTuning, *, is_left_out: bool) -> Iterator[QueueRow]:
    yield QueueRow(tuning, None, is_left_out)
    if not is_left_out:
        yield from (QueueRow(tuning, part) for part in tuning.suggestions)
        yield from (QueueRow(tuning, part) for part in tuning.rewordings)


def draw_row(row: QueueRow, width: int, may_wrap: bool) -> list[Content]:
    room, tuning, part = width - _FIGURES_WIDTH, row.tuning, row.part
    if isinstance(part, Rewording):
        name = line((fitted(f'  ✎ reword without "{part.word}"', room), WARN))
        return [line(name, _figures(part.shift.fixes, part.shift.costs, part.shift.net))]
    if isinstance(part, Suggestion):
        sign = (" − ", BAD) if part.move.action == "remove" else (" + ", GOOD)
        text = f"{part.move.text}, again" if part.move.is_repeat else part.move.text
        name = line(" ", sign, fitted(text, room - 4))
        if not part.flips:
            return [line(name, (f"{'widens the margins':>{_FIGURES_WIDTH}}", DIM))]
        return [line(name, _figures(len(part.fixes), len(part.costs), part.shift.net))]
    name = line((fitted_id(tuning.way, room), DIM if row.is_left_out else "bold"))
    if row.is_left_out:
        return [line(name, (f"{'left out':>{_FIGURES_WIDTH}}", DIM))]
    flips = tuning.flips
    fixes = sum(flip.is_fix for flip in flips)
    figures = _figures(fixes, len(flips) - fixes, tuning.net).stylize("bold")
    return [line(name, figures) if tuning.suggestions else name]


def _figures(fixes: int, costs: int, net: float) -> Content:
    return line(
        (f" fixes {fixes:<3}", "" if fixes else DIM),
        (f" costs {costs:<2}", WARN if costs else DIM),
        (f"{signed(net):>7}", bold(gain_style(net))),
    )
