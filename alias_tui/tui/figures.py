"""How scores look, wherever they are shown."""

from collections.abc import Sequence

from textual.content import Content

from alias_tui.evaluation.changes import Flip
from alias_tui.authoring.effects import Blame
from alias_tui.evaluation.outcome import Outcome
from alias_tui.evaluation.scores import Tally
from alias_tui.matching.reading import Reading
from alias_tui.text import moved
from alias_tui.tui.content import BAD, DIM, GOOD, WARN, bold, line, lines

UNKNOWN = "…"
VERDICT_STYLES = {"better": GOOD, "worse": BAD, "trade-off": WARN, "same": ""}


def trend(before: float, after: float) -> str:
    """The style of a figure that is better when lower."""
    return GOOD if after < before else BAD if after > before else ""


def misses(before: Tally, after: Tally | None) -> str:
    if not (intents := (after or before).intents):
        return "n/a"
    return f"{moved(before.misses, after.misses) if after else UNKNOWN}/{intents}"


def bleed(before: Tally, after: Tally | None) -> str:
    return moved(before.bleed, after.bleed) if after else UNKNOWN


def counts(before: Tally | None, after: Tally | None) -> str:
    return f"bleed {bleed(before, after)} · misses {misses(before, after)}" if before else ""


def close_mark(reading: Reading) -> tuple[str, str]:
    return "≈" if reading.is_close else " ", bold(WARN)


def flip_style(flip: Flip) -> str:
    return GOOD if flip.is_fix else BAD if flip.is_cost else WARN


def verdict(outcome: Outcome) -> Content:
    return line(
        (f" {outcome.verdict.upper()} ", f"reverse {bold(VERDICT_STYLES[outcome.verdict])}")
    )


def outcome_text(outcome: Outcome) -> Content:
    return lines([line(verdict(outcome), (f" {outcome.totals}", "bold")), *outcome.lines()])


def raised_by(worst: Sequence[Blame] | None) -> Content:
    """Each word, and what it adds to the figure. None is not known yet."""
    if not worst:
        return line((UNKNOWN if worst is None else "no single word", DIM))
    return Content("  ").join(
        line((found.word.text, bold(WARN)), (f" {found.raises_by:+.2f}", DIM)) for found in worst
    )
