"""How scores look, wherever they are shown."""

from collections.abc import Sequence

from alias_tui.curation.effects import Blame, Verdict
from alias_tui.scoring.column import Tally
from alias_tui.scoring.curve import Curve
from alias_tui.text import moved
from alias_tui.tui.spans import Line, Span

UNKNOWN = "…"
VERDICT_MARKS: dict[Verdict, tuple[str, str]] = {
    "discriminating": ("▲", "good"),
    "neutral": ("·", ""),
    "causing bleed": ("▼", "bad"),
}


def trend(before: float, after: float) -> str:
    """The tone of a figure that is better when lower."""
    return "good" if after < before else "bad" if after > before else ""


def misses(before: Tally, after: Tally | None) -> str:
    if not before.intents:
        return "n/a"
    return f"{moved(before.misses, after.misses) if after else UNKNOWN}/{before.intents}"


def bleed(before: Tally, after: Tally | None) -> str:
    return moved(before.bleed, after.bleed) if after else UNKNOWN


def close_mark(curve: Curve, cosine: float) -> str:
    return "≈" if curve.is_close(cosine) else " "


def gauge(cosine: float, bar: float, tone: str, width: int) -> Line:
    """A meter from 0 to twice the bar, with the bar as a line in its middle."""
    half = width // 2
    filled = round(half * cosine / bar) if bar > 0 else width * (cosine >= bar)
    filled = max(half + 1, filled) if cosine >= bar else min(half, max(0, filled))
    left, right = min(filled, half), min(half, max(0, filled - half))
    return [
        Span("━" * left, tone),
        Span("╌" * (half - left) + "┃", "dim"),
        Span("━" * right, tone),
        Span("╌" * (half - right), "dim"),
    ]


def blame_spans(worst: Sequence[Blame], cosine: float) -> Line:
    """Each word, and what the cosine falls by without it."""
    if not worst:
        return [Span("no single word", "dim")]
    return [
        span
        for found in worst
        for span in (
            Span(found.word.text, "warn bold"),
            Span(f" {found.cosine_without - cosine:+.2f}  ", "dim"),
        )
    ]
