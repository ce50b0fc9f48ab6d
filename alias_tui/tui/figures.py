"""How scores, flips and verdicts look, wherever they are shown."""

from collections.abc import Sequence

from textual.content import Content

from alias_tui.authoring.effects import Blame
from alias_tui.evaluation.flips import Flip
from alias_tui.evaluation.outcome import Outcome
from alias_tui.matching.reading import Reading
from alias_tui.text import moved
from alias_tui.tui.content import BAD, DIM, GOOD, WARN, bold, joined, line, lines

UNKNOWN = "…"
VERDICT_STYLES = {"better": GOOD, "worse": BAD, "trade-off": WARN, "same": ""}


def gain_style(gain: float) -> str:
    return GOOD if gain > 0 else BAD if gain < 0 else ""


def faults(before: int, after: int) -> tuple[str, str]:
    """Show a count that is better when lower, as "before→after" if it has moved."""
    return moved(before, after), gain_style(before - after)


def successes(before: int, after: int) -> tuple[str, str]:
    """Show a count that is better when higher, as "before→after" if it has moved."""
    return moved(before, after), gain_style(after - before)


def close_mark(reading: Reading) -> tuple[str, str]:
    return "≈" if reading.is_close else " ", bold(WARN)


def flip_style(flip: Flip) -> str:
    return gain_style(flip.worth) or WARN


def verdict_badge(outcome: Outcome) -> Content:
    style = bold(VERDICT_STYLES[outcome.verdict])
    return line((f" {outcome.verdict.upper()} ", f"reverse {style}"))


def outcome_text(outcome: Outcome) -> Content:
    """Give the verdict with its whole explanation. This may wait, so call it in a thread."""
    totals = outcome.headline.partition(": ")[2]
    return lines([line(verdict_badge(outcome), (f" {totals}", "bold")), *outcome.lines()])


def blamed_words(blames: Sequence[Blame] | None) -> Content:
    """Show words with what each adds to a figure. None means that they are not known yet."""
    if not blames:
        return line((UNKNOWN if blames is None else "no single word", DIM))
    words = (line((b.word.text, bold(WARN)), (f" {b.raises_by:+.2f}", DIM)) for b in blames)
    return joined("  ", words)
